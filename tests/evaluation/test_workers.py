import subprocess
import sys
import time

import cloudpickle
import psutil
import pytest

import jpenv_agents
from jpenv_agents import evaluate
from jpenv_agents.workers import processes
from jpenv_agents.workers.bundles import Bundle, files_of, portable_name
from jpenv_agents.workers.processes import ProcessWorker, WorkerLostError

from .helpers import games_of, killing, mini, player
from .players import Fickle


@pytest.fixture(scope="module")
def in_process():
    return evaluate(mini(), {"fickle": Fickle, "greedy": "greedy"}, games=80)


@pytest.mark.parametrize("workers", [None, 1, 2])
def test_any_number_of_workers_gives_the_same_games(in_process, workers):
    before = psutil.Process().children(recursive=True)
    result = evaluate(mini(), {"fickle": player("Fickle"), "greedy": "greedy"}, games=80, workers=workers)
    assert games_of(result) == games_of(in_process) and not result.forfeits
    assert result.agents == in_process.agents
    assert set(psutil.Process().children(recursive=True)) <= set(before)


def test_a_live_agent_is_sent_to_the_workers(in_process):
    agent = jpenv_agents.load(player("Fickle"), mini())
    assert games_of(evaluate(mini(), [agent, "greedy"], games=80, workers=2)) == games_of(in_process)


def test_a_worker_killed_from_outside_changes_no_game(in_process, tmp_path):
    with killing(tmp_path):
        result = evaluate(mini(), [player(f"Fickle?pause={tmp_path}"), "greedy"], games=80, workers=2)
    assert games_of(result) == games_of(in_process) and not result.forfeits
    assert list(result.notes.values()) == [1] and "a worker was lost" in str(result)


def test_a_script_without_a_main_guard_can_use_workers(tmp_path):
    (tmp_path / "script.py").write_text(
        "import jpenv_agents\n"
        "print('started')\n"
        "agents = [lambda view: view.legal_actions[0], 'greedy']\n"
        "result = jpenv_agents.evaluate('parts', agents, 2, workers=1)\n"
        "print(result.games, result.forfeits)\n"
    )
    assert (
        subprocess.check_output([sys.executable, "script.py"], cwd=tmp_path, text=True) == "started\n2 []\n"
    )


def test_a_folder_with_the_packages_name_does_not_confuse_a_worker(tmp_path):
    (tmp_path / "work/jpenv").mkdir(parents=True)
    (tmp_path / "script.py").write_text(
        "import jpenv_agents\nprint(jpenv_agents.evaluate('parts', ['random', 'greedy'], 2, workers=1).games)"
    )
    assert subprocess.check_output([sys.executable, "../script.py"], cwd=tmp_path / "work") == b"2\n"


def test_compiling_does_not_count_against_the_time_limit():
    def service(compiling):
        from contextlib import nullcontext

        from numba.core.compiler_lock import global_compiler_lock

        processes.progress.start(0.2, place=2)
        with global_compiler_lock if compiling else nullcontext():
            time.sleep(0.6 if compiling else 60)
        return "answered"

    worker = ProcessWorker(cloudpickle.dumps(service))
    try:
        assert worker.call(True) == "answered"
        with pytest.raises(WorkerLostError, match="no answer within 0.2 s") as lost:
            worker.call(False)
        assert (lost.value.is_timeout, lost.value.place) == (True, 2)
    finally:
        worker.close()


@pytest.mark.parametrize("workers", [None, 1])
def test_compiling_does_not_count_as_thinking_time(workers):
    def compiler(view):
        from numba.core.compiler_lock import global_compiler_lock

        with global_compiler_lock:
            time.sleep(0.1)
        return view.legal_actions[0]

    timing = evaluate(mini(max_turns=2), [compiler, "random"], 2, workers=workers).timing[0]
    assert timing.seconds_per_decision < 0.05


def test_a_bundle_holds_an_agent_with_the_modules_that_it_imports(tmp_path, monkeypatch):
    sources = {
        "mine/agent.py": "import numpy, helper\nfrom loose import part\n",
        "mine/helper.py": "from package.inner import thing\n",
        "mine/package/__init__.py": "",
        "mine/package/inner.py": "thing = 1\n",
        "mine/loose/part.py": "",
        "mine/private.py": "",
    }
    for name, text in sources.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)
    folder = Bundle.of(files_of("mine/agent.py:Agent")).unpack(str(tmp_path / "node"))
    assert {str(each.relative_to(folder)) for each in folder.rglob("*.py")} == sources.keys() - {
        "mine/private.py"
    }
    monkeypatch.chdir(tmp_path / "mine")
    assert [each.name for each in files_of("package.inner:thing")] == ["__init__.py", "inner.py"]


def test_a_run_folder_is_sent_as_its_weights_and_named_by_a_relative_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "greedy").mkdir()
    for name in ("agent.safetensors", "checkpoint.safetensors"):
        (tmp_path / "greedy" / name).touch()
    for before in ("", "expert?network="):
        name = f"{before}{tmp_path}/greedy"
        assert files_of(name) == [tmp_path / "greedy/agent.safetensors"]
        assert portable_name(name) == f"{before}./greedy"


def test_evaluate_works_inside_a_users_own_pool(tmp_path):
    (tmp_path / "script.py").write_text(
        "import multiprocessing, jpenv_agents\n"
        "def score(workers):\n"
        f"    agents = [{player('Steady')!r}, 'greedy']\n"
        "    result = jpenv_agents.evaluate('parts', agents, 2, workers=workers)\n"
        "    return result.games, result.forfeits\n"
        "if __name__ == '__main__':\n"
        "    with multiprocessing.Pool(2) as pool:\n"
        "        print(pool.map(score, [None, 1]))\n"
    )
    output = subprocess.check_output([sys.executable, "script.py"], cwd=tmp_path, text=True)
    assert output == "[(2, []), (2, [])]\n"
