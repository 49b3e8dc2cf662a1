"""examples/pig.py gets the whole library from its one registration."""

import ast
import os
import pickle
import subprocess
import sys

import gymnasium
import numpy as np
import pettingzoo
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, parallel_api_test

import jpenv
import jpenv_agents
from jpenv import kit
from jpenv.core import registry
from jpenv_agents.cli import main

from .reports import EXAMPLES

PIG = EXAMPLES / "pig.py"
pytestmark = pytest.mark.xdist_group("pig")


@pytest.fixture
def game():
    from examples import pig

    # Each test's registrations are undone, and a module runs only once.
    registry.add(pig.Pig.registration)
    return jpenv.game("pig", target=20)


def python(*arguments, folder, **variables):
    environment = {**os.environ, **variables}
    return subprocess.run(
        [sys.executable, *arguments], cwd=folder, env=environment, capture_output=True, text=True
    )


def printed(*arguments, folder, **variables):
    done = python(*arguments, folder=folder, **variables)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def finished(game, seed=0):
    position = game.start(seed)
    while not position.done:
        position.apply("hold" if position.observe()[1] >= 10 else "roll")
    return position


def test_it_imports_only_what_is_public():
    modules = set()
    for node in ast.walk(ast.parse(PIG.read_text())):
        if isinstance(node, ast.ImportFrom):
            modules.add(node.module)
        elif isinstance(node, ast.Import):
            modules |= {each.name for each in node.names}
    assert {each for each in modules if each.startswith("jpenv")} == {"jpenv", "jpenv.kit", "jpenv_agents"}


@pytest.mark.parametrize("players", [2, 4])
def test_it_keeps_to_the_limits(game, players):
    kit.check(jpenv.game(game, players=players), games=3)


def test_its_option_changes_the_game_and_is_checked(game):
    assert 20 <= finished(game).scores().max() <= 25
    assert eval(repr(game)) == game != jpenv.game("pig")
    with pytest.raises(jpenv.OptionError, match="pig: target: .* 120"):
        jpenv.game("pig", target=121)
    with pytest.raises(jpenv.OptionError, match="did you mean 'target'"):
        jpenv.game("pig", targt=20)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_pettingzoo(game):
    api_test(jpenv.env(game))
    parallel_api_test(jpenv.parallel_env(game))
    if hasattr(pettingzoo, "make"):
        assert pettingzoo.make("aec", "jpenv/Pig-v0", target=20).unwrapped.game == game


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_gymnasium(game):
    check_env(jpenv.gym_env(game, opponents="heuristic", on_illegal="random"), skip_render_check=True)
    assert gymnasium.make("jpenv/Pig-v0", target=20).unwrapped.game == game
    envs = gymnasium.make_vec("jpenv/Pig-v0", 8, target=20)
    envs.reset(seed=0)
    rewards = [envs.step(np.zeros(8, int))[1] for _ in range(100)]
    assert set(np.unique(rewards)) == {-1, 0, 1}


def test_sb3(game):
    envs = jpenv.sb3_env(game, 4, opponents="random", seed=0)
    assert envs.reset().shape == (4, 4)
    assert any(envs.step(np.zeros(4, int))[2].any() for _ in range(100))


def test_the_batch_pays_the_dense_reward(game):
    batch = jpenv.batch(game, 32, reward="score", autoreset=False)
    batch.reset(0)
    earned = sum(batch.step(batch.random_actions()).reward for _ in range(3))
    assert earned.any() and np.array_equal(earned, batch.scores())
    assert len(np.unique(batch.state(), axis=0)) > 4


def test_positions_and_replays_are_saved_and_shown(game, tmp_path, capsys):
    position = finished(game)
    position.save(tmp_path / "position.json")
    assert np.array_equal(jpenv.Position.load(tmp_path / "position.json").states, position.states)
    jpenv.Replay.of(position).save(tmp_path / "game.json")
    assert np.array_equal(jpenv.Replay.load(tmp_path / "game.json").end.states, position.states)
    with pytest.raises(SystemExit, match="0"):
        main(["replay", str(tmp_path / "game.json")])
    assert f"Seat {position.outcome().argmax()} wins" in capsys.readouterr().out
    assert "turn_total" in position.picture().svg()
    assert "- roll" in game.start(0).observe(encoder="text")


def test_the_outcomes_of_a_roll_are_sampled(game):
    outcomes = game.start(0).successors("roll", samples=600, seed=0)
    chances = {int(after.record.turn_total): chance for chance, after in outcomes}
    assert chances == pytest.approx(dict.fromkeys([0, 2, 3, 4, 5, 6], 1 / 6), abs=0.06)


def test_search_with_random_rollouts_beats_random(game):
    result = jpenv_agents.evaluate(jpenv.game(game, target=30), ["mcts", "random"], games=200)
    assert result.agents[0].interval[0] > 0.6


def test_agents_that_it_lacks_are_refused(game):
    with pytest.raises(jpenv.OptionError, match="pig-v0 has no agent 'greedy'; valid: random, heuristic"):
        jpenv_agents.load("greedy", game)
    with pytest.raises(jpenv.InputError, match="pig"):
        jpenv_agents.load("ppo", game)


def test_workers_play_the_same_games(game):
    here, there = (
        jpenv_agents.evaluate(game, ["heuristic", "random"], games=40, workers=workers)
        for workers in (None, 1)
    )
    assert here.agents[0].win_rate == there.agents[0].win_rate > 0.5
    assert here.replay(3).actions == there.replay(3).actions


def test_it_trains_and_the_network_plays_and_guides_the_search(game, tmp_path):
    run = jpenv_agents.train("pig", steps=60_000, options={"target": 20}, out=tmp_path / "a", progress=False)
    trained = jpenv_agents.load(run.folder, game)
    assert jpenv_agents.evaluate(game, [trained, "random"], games=400).agents[0].interval[0] > 0.5
    expert = f"expert?network={run.folder}&simulations=20"
    result = jpenv_agents.evaluate(game, [expert, "random"], games=200)
    assert result.agents[0].interval[0] > 0.5


def test_a_pickle_registers_it_in_a_fresh_process(game, tmp_path):
    position = finished(game)
    (tmp_path / "position").write_bytes(pickle.dumps(position))
    code = "import pickle; print(pickle.load(open('position', 'rb')).scores().tolist())"
    assert printed("-c", code, folder=tmp_path) == str(position.scores().tolist())


def test_a_game_that_a_script_defines_reaches_a_fresh_process_and_workers(tmp_path):
    rules = PIG.read_text().partition('if __name__ == "__main__":')[0]
    script = """
import pickle, jpenv_agents
pickle.dump(jpenv.game("pig", target=2).start(0), open("position", "wb"))
print(jpenv_agents.evaluate("pig", ["heuristic", "random"], games=20, workers=1).games)
"""
    # With -c there is no file that another process could import, as in a notebook.
    assert printed("-c", rules + script, folder=tmp_path) == "20"
    code = """
import pickle
position = pickle.load(open("position", "rb"))
while not position.done:
    position.apply("roll")
print(sorted(position.outcome().tolist()))
"""
    assert printed("-c", code, folder=tmp_path) == "[-1.0, 1.0]"


def test_a_data_file_imports_no_code(game, tmp_path):
    finished(game).save(tmp_path / "position.json")
    done = python("-c", "import jpenv; jpenv.Position.load('position.json')", folder=tmp_path)
    assert "unknown game 'pig-v0'" in done.stderr


def test_openspiel_has_it_although_it_came_later(tmp_path):
    pytest.importorskip("pyspiel")
    code = """
import jpenv.openspiel, pyspiel, pig
game = pyspiel.load_game("jpenv_pig(target=10,players=3)")
state = game.new_initial_state()
while not state.is_terminal():
    state.apply_action(0)
print(game.get_type().max_num_players, sorted(state.returns()))
"""
    assert printed("-c", code, folder=tmp_path, PYTHONPATH=str(EXAMPLES)) == "4 [-0.5, -0.5, 1.0]"


def test_the_command_line_finds_a_file(tmp_path):
    words = "-m jpenv_agents.cli evaluate pig heuristic random --target 15 --games 20 --json out.json"
    printed(*words.split(), folder=tmp_path, JPENV_GAMES=str(PIG))
    assert '"target":15' in "".join((tmp_path / "out.json").read_text().split())


def install(folder, **entry_points):
    (folder / "games-1.dist-info").mkdir()
    (folder / "games-1.dist-info" / "METADATA").write_text("Name: games\nVersion: 1\n")
    lines = [f"{name} = {module}" for name, module in entry_points.items()]
    (folder / "games-1.dist-info" / "entry_points.txt").write_text("\n".join(["[jpenv.games]", *lines]))
    return os.pathsep.join([str(folder), str(EXAMPLES)])


def test_the_command_line_finds_an_installed_package_beside_a_broken_one(tmp_path):
    path = install(tmp_path, broken="no_such_module", pig="pig")
    done = python("-m", "jpenv_agents.cli", "play", "--help", folder=tmp_path, PYTHONPATH=path, COLUMNS="200")
    assert "pig: The score that wins." in done.stdout
    assert "world or pig" in done.stdout
    assert "broken = no_such_module gave no game: ModuleNotFoundError" in done.stderr


def test_an_installed_package_may_be_imported_before_jpenv(tmp_path):
    (tmp_path / "rules.py").write_text("from jpenv import kit\nLIMIT = kit.MAX_SEATS\n")
    (tmp_path / "plugin.py").write_text("from rules import LIMIT\nimport pig\n")
    code = "import rules, jpenv; print(jpenv.game('pig').id)"
    path = install(tmp_path, pig="plugin")
    assert printed("-W", "error::UserWarning", "-c", code, folder=tmp_path, PYTHONPATH=path) == "pig-v0"


@pytest.mark.parametrize(("name", "fault"), [("missing.py", "that exists"), ("json.py", "rename the file")])
def test_a_file_that_cannot_be_imported_is_named(tmp_path, name, fault):
    (tmp_path / "games").mkdir()
    (tmp_path / "games" / "json.py").touch()
    done = python("-c", "import jpenv; jpenv.game('pig')", folder=tmp_path, JPENV_GAMES=f"games/{name}")
    assert f"JPENV_GAMES=games/{name} gave no game" in done.stderr and fault in done.stderr


def test_its_successors_are_sampled_without_hooks(game):
    found = game.start(0).successors("roll", samples=6000, seed=0)
    totals = {int(after.record.turn_total): probability for probability, after in found}
    assert not found.exact and len(found) == 6
    assert totals == pytest.approx(dict.fromkeys([0, 2, 3, 4, 5, 6], 1 / 6), abs=0.02)


def test_its_events_are_its_moves_and_outcomes(game):
    def doubled(events, seat):
        return sum(2 * each.amount for each in events if each.kind == "outcome" and each.seat == seat)

    position = jpenv.game(game, reward=doubled).start(0)
    rng = np.random.default_rng(0)
    while not position.done:
        reward = position.apply(rng.choice(position.legal_actions()))
    assert [each.kind for each in position.events] == ["move", "outcome", "outcome"]
    assert reward.tolist() == (2 * position.outcome()).tolist() != [0, 0]


def test_a_language_model_can_play_it(game):
    def complete(messages):
        assert all(f"`{kind.pattern}`" in messages[0]["content"] for kind in game.ruleset.action_kinds)
        return messages[1]["content"].partition("\n- ")[2].partition("\n")[0].upper()

    agent = jpenv_agents.ChatAgent(game, complete)
    result = jpenv_agents.evaluate(game, [agent, "random"], games=2)
    assert not result.forfeits and agent.fallbacks == 0 < agent.calls
