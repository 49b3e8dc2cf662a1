"""`jpenv compile`. A game of the library takes minutes from a cold cache, so a toy game stands in."""

from pathlib import Path

from jpenv_agents.cli.compile import jobs_for, run_jobs
from tests.compiled.programs import run

EXAMPLES = Path(__file__).parents[2] / "examples"
PROGRAM = f"""
import sys
from pathlib import Path
sys.path.insert(0, {str(EXAMPLES)!r})
import jpenv, jpenv_agents, pig
from jpenv_agents.cli import main

if not Path("compiled").exists():
    Path("compiled").touch()
    sys.modules["torch"] = None
    main(["compile", "pig", "--workers", "1"])
batch = jpenv.batch("pig", 200, threads=2)
batch.reset(seed=1)
batch.step(batch.random_actions())
env = jpenv.gym_env("pig")
_, info = env.reset(seed=1)
env.step(info["action_mask"].argmax())
jpenv_agents.evaluate(jpenv.game("pig"), ["mcts?simulations=3", "random"], games=2, progress=False)
"""


def test_nothing_compiles_afterwards_and_what_cannot_run_is_named(tmp_path):
    report = run(tmp_path, PROGRAM).stdout
    assert "pig, rules: " in report and "pig, training by ppo: left out: " in report
    assert "compiling" not in run(tmp_path, PROGRAM).stderr


def test_the_games_take_turns_in_worker_processes():
    assert [job.game for job in jobs_for(["parts", "world"])[:4]] == ["parts", "world"] * 2
    jobs = [job for job in jobs_for(["parts"]) if job.subject == "encoder flat-v0"]
    done = {each.job.subject: each.obstacle for each in run_jobs(jobs, workers=2)}
    assert done == {"encoder flat-v0": None}
