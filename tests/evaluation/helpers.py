import threading
import time
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest

import jpenv
from jpenv_agents.cli import main

PLAYERS = Path(__file__).with_name("players.py")
TINY = {
    "game": "parts",
    "options": {"components": "mini"},
    "steps": 256,
    "envs": 16,
    "rollout": 256,
    "eval_opponents": [],
}


def player(name):
    return f"{PLAYERS}:{name}"


def mini(**options):
    return jpenv.game("parts", components="mini", **options)


def games_of(result):
    return [
        (each.number, each.deal, each.wins, each.scores, each.ending, each.actions)
        for each in result.records()
    ]


def is_running(process_id):
    try:
        return Path(f"/proc/{process_id}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def waiting_worker(folder, seconds=300):
    """The id of the process that Fickle holds up."""
    deadline = time.monotonic() + seconds
    while not (folder / "waiting").exists():
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return int((folder / "waiting").read_text())


@contextmanager
def killing(folder, generations=0):
    """Kills the process of the agent that waits, or that one's ancestor."""

    def kill():
        process = psutil.Process(waiting_worker(folder))
        [process, *process.parents()][generations].kill()

    killer = threading.Thread(target=kill, daemon=True)
    killer.start()
    yield
    killer.join()


def succeed(*arguments, command="evaluate"):
    with pytest.raises(SystemExit) as stopped:
        main([command, *map(str, arguments)])
    assert stopped.value.code == 0


def refusal(arguments, capsys, command="evaluate"):
    with pytest.raises(SystemExit) as stopped:
        main([command, *map(str, arguments)])
    assert stopped.value.code == 2
    return capsys.readouterr().err
