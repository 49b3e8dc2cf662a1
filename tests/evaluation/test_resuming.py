import json
import os
import resource
import shutil
import signal
import subprocess
import sys
import time
from contextlib import closing

import pytest

from jpenv import FileError
from jpenv_agents import Result, evaluate
from jpenv_agents.evaluation.playing.chunks import Journal

from .helpers import PLAYERS, games_of, is_running, mini, player, refusal, succeed, waiting_worker
from .players import Fickle, Steady

AGENTS = ["greedy", "random", "random"]


@pytest.fixture
def whole(tmp_path):
    return evaluate(mini(), AGENTS, games=32, journal=tmp_path / "journal")


@pytest.mark.parametrize("kept", [0.01, 0.3, 0.45, 0.8, 0.9999])
def test_a_journal_cut_anywhere_resumes_without_losing_or_repeating_a_game(whole, tmp_path, kept):
    journal = tmp_path / "journal"
    content = journal.read_bytes()
    journal.write_bytes(content := content[: int(kept * len(content))])
    if lines := content.count(b"\n"):
        partial = Result.load(journal)
        assert partial.games == 16 * (lines - 1) and "UNFINISHED" in str(partial)
        assert all(game in games_of(whole) for game in games_of(partial))
        for form in ("json", "csv", "html"):
            partial.save(tmp_path / f"partial.{form}")
    resumed = evaluate(mini(), AGENTS, games=32, journal=journal, resume=True)
    assert games_of(resumed) == games_of(whole) == games_of(Result.load(journal))
    assert resumed.agents == whole.agents
    # The lines hold thinking times, so a chunk that was played again would differ.
    assert journal.read_bytes().startswith(content[: content.rfind(b"\n") + 1])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"resume": False}, "add --resume"),
        ({"seed": 1}, "the seed changed"),
        ({"games": 64}, "the number of games"),
        ({"agents": AGENTS[::-1]}, "the agents changed"),
        ({"game": mini(hands="concealed")}, "its options changed"),
        ({"time_limit": 9}, "the time limit changed"),
    ],
)
def test_a_journal_is_never_mixed_with_another_evaluation(whole, tmp_path, change, message):
    before = (tmp_path / "journal").read_bytes()
    same = {"game": mini(), "agents": AGENTS, "games": 32, "journal": tmp_path / "journal", "resume": True}
    with pytest.raises(FileError, match=message):
        evaluate(**{**same, **change})
    assert (tmp_path / "journal").read_bytes() == before


def test_an_edited_agent_is_another_agent(tmp_path):
    agents = [f"{shutil.copy(PLAYERS, tmp_path)}:Steady", Steady()]
    evaluate(mini(), agents, games=2, journal=tmp_path / "journal")
    (tmp_path / "players.py").write_text(PLAYERS.read_text() + "# edited\n")
    with pytest.raises(FileError, match="the code or the files of .* changed"):
        evaluate(mini(), agents, games=2, journal=tmp_path / "journal", resume=True)


def test_a_journal_has_one_writer_and_replaces_no_other_file(whole, tmp_path):
    holder = Journal(tmp_path / "journal", whole.plan, whole.versions, resume=True)
    with closing(holder), pytest.raises(FileError, match="another evaluation is writing"):
        evaluate(mini(), AGENTS, games=32, journal=tmp_path / "journal", resume=True)
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(FileError, match="no journal"):
        evaluate(mini(), AGENTS, games=32, journal=tmp_path / "notes")
    assert (tmp_path / "notes").read_text() == "mine"


def test_a_full_disk_keeps_the_finished_games(whole, tmp_path):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, ((tmp_path / "journal").stat().st_size * 2 // 3, limits[1]))
    try:
        with pytest.raises(OSError, match="the finished games are kept"):
            evaluate(mini(), AGENTS, games=32, journal=tmp_path / "full")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert 0 < Result.load(tmp_path / "full").games < whole.games
    assert games_of(evaluate(mini(), AGENTS, 32, journal=tmp_path / "full", resume=True)) == games_of(whole)


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT, signal.SIGUSR1])
def test_a_stopped_command_leaves_no_worker_and_resumes(stop, tmp_path, capsys):
    out = tmp_path / "r.json"
    journal = tmp_path / "r.json.journal"
    arguments = ["parts", player(f"Fickle?pause={tmp_path}"), "greedy", "--components", "mini"]
    arguments += ["--games", "64", "--json", str(out)]
    command = [sys.executable, "-m", "jpenv_agents.cli", "evaluate", *arguments]
    # A test run in the background would hand down a Ctrl-C that is ignored.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True) as process:
        signal.signal(signal.SIGINT, before)
        worker = waiting_worker(tmp_path)
        while journal.read_bytes().count(b"\n") < 3:
            time.sleep(0.02)
        (os.killpg if stop == signal.SIGINT else os.kill)(process.pid, stop)
        errors = process.communicate(timeout=30)[1]
    assert "Traceback" not in errors and (stop == signal.SIGKILL or "--resume goes on" in errors)
    assert process.returncode == (130 if stop == signal.SIGINT else -stop)
    deadline = time.monotonic() + 10
    while is_running(worker):
        assert time.monotonic() < deadline
    earlier = [json.loads(line) for line in journal.read_text().splitlines()[1:]]
    assert Result.load(journal).games == 32 and "add --resume" in refusal(arguments, capsys)
    succeed(*arguments, "--resume")
    assert games_of(Result.load(out)) == games_of(evaluate(mini(), [Fickle, "greedy"], games=64))
    assert json.loads(saved := out.read_text())["chunks"][:2] == earlier and not journal.exists()
    succeed(*arguments, "--resume")
    assert out.read_text() == saved
