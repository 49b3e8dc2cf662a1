"""`jpenv puzzles`, the reward, and puzzles as a suite."""

import hashlib
import json

import numpy as np
import pytest
from scipy import stats

import jpenv
from jpenv import FileError, OptionError
from jpenv_agents import ChatAgent, Result, evaluate_suite, puzzle_reward, read_move
from jpenv_agents.cli import main
from jpenv_agents.evaluation import puzzles
from jpenv_agents.evaluation.analysis.solver import solved_chances
from jpenv_agents.evaluation.planning.entrants import built_in_suites
from jpenv_agents.workers.processes import WorkerLostError
from tests.frozen.formats import SAMPLES
from tests.games import each_game, twin_of

SUITES = {"parts": "parts-puzzles-v0", "world": "world-puzzles-v0"}


def run(*arguments):
    with pytest.raises(SystemExit) as stop:
        main(list(map(str, arguments)))
    return stop.value.code


def rows_of(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def written(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def position_of(row):
    return jpenv.Replay.from_dict(json.loads(row["replay"])).end


def suite_rows(name):
    return rows_of(built_in_suites()[SUITES[name]])


@pytest.fixture(scope="module", params=["parts", "world"])
def drawn(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("puzzles") / "drawn.jsonl"
    assert run("puzzles", request.param, "--players", 3, "--count", 5, "--judge", "net", "--out", path) == 0
    return path


def test_a_row_has_the_agents_prompt_its_best_move_and_every_chance(drawn):
    rows = rows_of(drawn)
    asked = []

    def complete(messages):
        asked.append(messages)
        return next(row for row in rows if row["prompt"] == messages)["completion"][0]["content"]

    game = position_of(rows[0]).game
    result = evaluate_suite(drawn, ChatAgent(game, complete))
    assert game.players == 3 and asked == [row["prompt"] for row in rows] and len(rows) == 5
    assert (result.agents[0].win_rate, result.agents[0].mean_loss) == (1, 0)
    for number, row in enumerate(rows):
        position = position_of(row)
        second, first = sorted(row["chances"])[-2:]
        assert row["moves"] == list(map(game.action_name, position.legal_actions()))
        assert first - second > 0.0199 and not row["solved"] and row["source"] == "model-labelled by net"
        assert result.replay(number).move_notes == {len(position.history): row["completion"][0]["content"]}


def test_a_seed_decides_the_rows_whatever_the_workers_and_the_count(tmp_path, monkeypatch):
    monkeypatch.setattr(puzzles, "_BLOCK", 2)
    files = {"a.jsonl": (1, 3), "b.jsonl": (1, 4, "--workers", 2), "c.jsonl": (2, 3)}
    for name, (seed, *more) in files.items():
        run("puzzles", "world", "--judge", "net", "--out", tmp_path / name, "--seed", seed, "--count", *more)
    first, longer, other = (rows_of(tmp_path / name) for name in files)
    assert first == longer[:3]
    deals = [position_of(row).origin[0] for row in longer + other]
    assert len(set(deals)) == 7 and min(deals) >= 0


def test_drawn_component_sets_show_in_the_prompt(tmp_path):
    run(
        "puzzles",
        "world",
        "--components",
        "random",
        "--judge",
        "net",
        "--count",
        2,
        "--out",
        tmp_path / "a.jsonl",
    )
    rows = rows_of(tmp_path / "a.jsonl")
    assert all(position_of(row).dealt_game.rules_text() in row["prompt"][0]["content"] for row in rows)
    assert evaluate_suite(tmp_path / "a.jsonl", "net").agents[0].win_rate == 1


def test_the_command_refuses_with_the_cause_and_loses_nothing(tmp_path, capsys, monkeypatch):
    out = tmp_path / "kept.jsonl"
    out.write_text("kept")
    monkeypatch.setattr(puzzles, "_MOST_GAMES", 3)
    for arguments, cause in {
        ("world",): "exists already",
        ("world", "--force", "--solved"): "two rivals",
        ("world", "--force", "--judge", "greedy"): "does not know each action's chance",
        ("world", "--force", "--seed", "-1"): "seed: -1 is not valid",
        ("world", "--force", "--max-rounds", "1", "--mission", "hard"): "gave no puzzle",
    }.items():
        assert run("puzzles", *arguments, "--out", out) == 2
        assert cause in capsys.readouterr().err and out.read_text() == "kept"


@each_game
def test_labels_depend_on_nothing_that_the_mover_cannot_know(name):
    position = position_of(next(row for row in suite_rows(name) if not row["solved"]))
    twin = twin_of(position, position.seat, np.random.default_rng(0))
    maker = puzzles.PuzzleMaker(position.game, None, False)
    labels = [maker._judged(each, np.random.default_rng(0), lambda *_: True) for each in (position, twin)]
    assert not np.array_equal(position.state(), twin.state())
    assert labels[0] is not None and labels[0] == labels[1]


def test_a_best_move_that_changes_with_the_seed_is_dropped(monkeypatch):
    position = jpenv.game("world").start(0)
    maker = puzzles.PuzzleMaker(position.game, "net", False)
    first, second = position.legal_actions()[:2]

    def judged(*leaders):
        tables = np.zeros((len(leaders), 1, position.game.num_actions, 4))
        tables[range(len(leaders)), 0, leaders] = 0.5
        answers = iter(tables)
        monkeypatch.setattr(maker._judge, "action_values", lambda states, key: next(answers))
        return maker._judged(position, np.random.default_rng(0), lambda *_: True)

    assert judged(first, first, first, first)[:2] == [0.5, 0]
    assert judged(first, first, first, second) is None


def slow_share(position, seat):
    """Minimax without a table of positions, and without an order of moves."""
    if position.done:
        return (position.outcome()[seat] + 1) / 2
    best = 0
    for action in position.legal_actions():
        following = position.copy()
        following.apply(action)
        best = max(best, slow_share(following, position.seat))
        if best == 1:
            break
    return best if position.seat == seat else 1 - best


def test_solved_puzzles_agree_with_a_plain_minimax():
    solved = [row for row in suite_rows("parts") if row["solved"]]
    for row in solved:
        assert solved_chances(position_of(row)) == row["chances"]
    for row in sorted(solved, key=lambda row: len(row["moves"]))[:4]:
        position = position_of(row)
        afters = [position.copy() for _ in row["moves"]]
        for after, move in zip(afters, row["moves"], strict=True):
            after.apply(move)
        assert [slow_share(after, position.seat) for after in afters] == row["chances"]


def test_an_endgame_that_hides_something_is_not_solved():
    row = next(row for row in suite_rows("parts") if row["solved"])
    data = position_of(row).to_dict()
    data["options"]["items"] = 1
    assert solved_chances(jpenv.Position.from_dict(data)) == row["chances"]
    card = position_of(row).game.components.item_names[0]
    data["state"]["players"][1 - position_of(row).seat]["items"] = [card]
    assert solved_chances(jpenv.Position.from_dict(data)) is None


def test_the_command_can_keep_to_solved_endgames(tmp_path):
    out = tmp_path / "a.jsonl"
    assert run("puzzles", "parts", "--solved", "--judge", "net", "--count", 2, "--out", out) == 0
    for row in rows_of(out):
        assert row["solved"] and row["source"] == "solved by minimax" and set(row["chances"]) <= {0, 0.5, 1}


def test_the_reward_falls_with_the_loss_and_is_least_without_a_legal_move():
    row = suite_rows("world")[0]
    view = position_of(row).view()
    illegal = view.game.action_name(int(view.action_mask.argmin()))
    answers = [
        *(f"I think.\n**Move:** {move.upper()}" for move in row["moves"]),
        f"Move: {illegal}",
        "",
        "No.",
    ]
    columns = {key: [value] * len(answers) for key, value in row.items()}
    expected = [1 - max(row["chances"]) + chance for chance in row["chances"]] + [-1] * 3
    chats = [[{"role": "assistant", "content": answer}] for answer in answers]
    for completions in (answers, chats):
        paid = puzzle_reward(prompts=answers, completions=completions, trainer_state=None, **columns)
        assert paid == pytest.approx(expected)
    assert [read_move(answer, view) for answer in answers] == [*view.legal_actions, None, None, None]


def test_the_reward_reads_every_form_of_a_chat_message():
    row = suite_rows("world")[0]
    best = row["moves"][np.argmax(row["chances"])]
    messages = [
        {"content": None},
        {"tool_calls": []},
        {"content": [{"type": "text", "text": f"Move: {best}"}]},
    ]
    columns = {key: [value] * 3 for key, value in row.items()}
    assert puzzle_reward(completions=[[each] for each in messages], **columns) == [-1, -1, 1]


def test_the_command_writes_no_file_that_a_suite_would_refuse(tmp_path, capsys):
    assert run("puzzles", "world", "--out", tmp_path / "a.json") == 2
    assert "saved as .jsonl" in capsys.readouterr().err


def test_ctrl_c_keeps_the_puzzles_so_far_but_replaces_no_file(tmp_path, monkeypatch):
    def interrupted(maker, key, count, workers):
        yield suite_rows("world")[: count - 1]
        raise KeyboardInterrupt

    monkeypatch.setattr("jpenv_agents.cli.puzzles.draw_puzzles", interrupted)
    out = tmp_path / "a.jsonl"
    for count in (3, 5):
        assert run("puzzles", "world", "--judge", "net", "--count", count, "--out", out, "--force") == 130
        assert rows_of(out) == suite_rows("world")[:2]


def test_a_lost_worker_is_not_reported_as_a_fault_of_the_file(tmp_path, monkeypatch, capsys):
    def lost(*arguments):
        yield []
        raise WorkerLostError("a worker was lost")

    monkeypatch.setattr("jpenv_agents.cli.puzzles.draw_puzzles", lost)
    assert run("puzzles", "world", "--judge", "net", "--out", tmp_path / "a.jsonl") == 2
    assert "error: a worker was lost" in capsys.readouterr().err


def last_legal(view):
    return view.legal_actions[-1]


@each_game
def test_a_suite_reports_the_share_of_best_moves_and_the_mean_loss(name, tmp_path):
    rows = suite_rows(name)[:39]
    losses = np.array([max(row["chances"]) - row["chances"][-1] for row in rows])
    result = evaluate_suite(SUITES[name], [last_legal, "heuristic"], quick=True)
    result.save(tmp_path / "result.json")
    for each in (result, Result.load(tmp_path / "result.json")):
        standing = each.agents[0]
        assert (standing.games, standing.win_rate) == (39, pytest.approx((losses == 0).mean()))
        assert standing.mean_loss == pytest.approx(losses.mean())
        assert standing.loss_interval == pytest.approx(
            stats.t.interval(0.95, 38, losses.mean(), stats.sem(losses))
        )
        assert each.comparisons[0].difference == pytest.approx(standing.win_rate - each.agents[1].win_rate)
    for form in ("html", "md", "tex", "csv"):
        result.save(tmp_path / f"result.{form}")
        shown = str(losses[0]) if form == "csv" else f"{100 * losses.mean():.2f}"
        assert shown in (tmp_path / f"result.{form}").read_text()
    assert "Best moves" in str(result) and "Win rate" not in str(result)


def test_a_stored_result_keeps_its_puzzles_and_losses():
    path = SAMPLES / "puzzles-result.json"
    result = Result.load(path)
    written_loss = json.loads(path.read_text())["agents"][0]["mean_loss"]
    assert result.agents[0].mean_loss == pytest.approx(written_loss) != 0
    assert result.replay(1).actions[:-1] == tuple(
        move for _, move in position_of(suite_rows("world")[1]).history
    )


def test_a_failed_answer_loses_the_whole_chance_also_in_a_process_of_its_own(tmp_path):
    rows = suite_rows("parts")[:3]
    source = "import os\nclass Agent:\n    def act(self, view):\n        {}\n"
    for name, line in {"illegal": "return -1", "crashing": "os._exit(1)"}.items():
        (tmp_path / f"{name}.py").write_text(source.format(line))
        with pytest.warns(UserWarning, match="forfeited 3"):
            result = evaluate_suite(written(tmp_path / "a.jsonl", rows), f"{tmp_path / name}.py:Agent")
        assert result.agents[0].win_rate == 0
        assert result.agents[0].mean_loss == pytest.approx(np.mean([max(row["chances"]) for row in rows]))
        assert result.replay(2).actions == tuple(action for _, action in position_of(rows[2]).history)


def test_what_needs_whole_games_refuses_puzzles(tmp_path):
    result = evaluate_suite("world-puzzles-v0", "random", quick=True)
    for call in (
        result.with_luck,
        result.mean_losses,
        lambda: result.save_dataset(tmp_path / "a.npz", allow_test_deals=True),
    ):
        with pytest.raises(OptionError, match="needs whole games"):
            call()


def test_a_journal_of_other_puzzles_is_not_resumed(tmp_path):
    rows = suite_rows("world")
    evaluate_suite(written(tmp_path / "a.jsonl", rows[:2]), "random", journal=tmp_path / "journal")
    with pytest.raises(FileError, match="the puzzles changed"):
        evaluate_suite(
            written(tmp_path / "a.jsonl", rows[2:4]), "random", journal=tmp_path / "journal", resume=True
        )


def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path):
    rows = suite_rows("world")[:3]
    expected = evaluate_suite(written(tmp_path / "a.jsonl", rows), last_legal).plan.puzzles
    text = "\r\n\r\n".join(json.dumps({**row, "mine": 1}) for row in rows)
    for encoding in ("utf-8-sig", "utf-16"):
        (tmp_path / "a.jsonl").write_bytes(text.encode(encoding))
        assert evaluate_suite(tmp_path / "a.jsonl", last_legal).plan.puzzles == expected


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"chances": [0.5]}, "line 2: its replay must lead"),
        ({"moves": ["pass"]}, "line 2: its replay must lead"),
        ({"chances": [2]}, r"line 2: chances\[0\]"),
        ({"replay": "{"}, "line 2: this is no row"),
        ({"replay": "[]"}, "line 2: this is no replay"),
        ({"format": 2}, "line 2: format"),
        (None, "all of one game"),
    ],
)
def test_a_damaged_row_is_refused_with_its_line(tmp_path, change, cause):
    first, second = suite_rows("world")[:2]
    path = written(
        tmp_path / "a.jsonl", [first, suite_rows("parts")[0] if change is None else second | change]
    )
    with pytest.raises(FileError, match=cause):
        evaluate_suite(path, "random")


@each_game
def test_a_built_in_suite_is_frozen_and_out_of_the_commands_reach(name):
    rows = suite_rows(name)
    digest = hashlib.sha256(json.dumps(rows).encode()).hexdigest()[:16]
    assert digest == {"parts": "29f79d510ac18f93", "world": "78327bb868011461"}[name]
    found = [position_of(row) for row in rows]
    deals = {position.origin[0] for position in found}
    assert len(deals) == len(rows) == 384 and max(deals) < 0
    gains = [puzzles._cue_gains(each, row["chances"]) for each, row in zip(found, rows, strict=True)]
    assert np.mean(gains, axis=0).max() < 1 / 32
