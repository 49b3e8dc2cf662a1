import pickle
import re
import threading
import time
from collections import Counter
from pathlib import Path

import pytest

import jpenv
from jpenv_agents import ChatAgent, Result, evaluate
from jpenv_agents.players.chat.answers import AnswerReader, UnclearAnswerError

MINI = jpenv.game("parts", components="mini")


def read(name, answer):
    game = jpenv.game(name)
    return game.action_name(AnswerReader(game.ruleset.action_names).read(answer, range(game.num_actions)))


@pytest.mark.parametrize(
    "answer",
    [
        "crack 21-22",
        "CRACK 21-22.",
        "crack 22-21",
        "Crack 21 \u2013 22",
        "crack the gap 21-22",
        "**Move:** `crack 21-22`",
        "- crack 21-22 | 1 chisel; breaks off tile 21",
        "```\ncrack 22-21\n```",
        '{"move": "crack 21-22", "reason": "end turn is too slow"}',
        "I could crack 2-3, or end turn.\n\n### Final answer:\n\n*Crack 21-22*",
        "Move: crack 2-3\nWait, that helps the rival.\nMove: crack 21-22",
        "Move: crack 21-22 (better than crack 2-3)",
        "Move: crack 21-22 because crack 2-3 has a rock",
        "Move: crack 21-22\nNext I might end turn.",
        "<think>Move: end turn? No.</think>crack 21-22",
        "crack 2-3 has a rock, and end turn wastes a chisel.\ncrack 21-22",
        "crack 21-22\nThat is cheaper than crack 2-3.",
        "I choose crack 21-22. It is better than crack 2-3.",
        "crack 2-3 is not cheap, so I will crack 21-22.",
        "Move: crack 21-22\n\nWhy this is the best move: it leaves crack 22-23 for later.",
        "Move: crack 21-22\nAlternative move: crack 22-23",
        "Move: crack 21-22\nOpponent's likely move: crack 22-23",
        "Move: crack 21-22\nThis is actually strong, and the rest can wait.",
        "Given their options, my answer is:\nMove: crack 21-22",
        "Move: crack 21-22\nAlternatively, I could play:\nMove: crack 22-23",
        "Move: crack 21-22\nThe opponent would then reply:\nMove: crack 22-23",
        '{"move": "crack 21-22", "backup move": "crack 22-23"}',
        "Easy. Move: crack 21-22, which frees a plant",
        "Move: crack 2-3\nMove: crack 22-23\nFinal move: crack 21-22",
        "First crack 2-3 looked good. <move>crack 21-22</move>",
        "Perhaps end turn.\n\\boxed{\\text{crack 21-22}}",
    ],
)
def test_answers_are_understood_as_models_give_them(answer):
    assert read("parts", answer) == "crack 21-22"


@pytest.mark.parametrize(
    ("name", "answer", "move"),
    [
        ("parts", "buy tile 12", "buy tile 12"),
        ("parts", "END_TURN", "end turn"),
        ("parts", "I pick velociraptor 2!", "pick Velociraptor 2"),
        ("world", "Pass.", "pass"),
        ("world", "Nothing is useful here, so I pass.", "pass"),
        ("world", "Move: Place on the Dig Site", "place on dig site"),
        ("world", "move: neutralize", "neutralise"),
        ("world", "give hammond + 2", "give hammond +2"),
    ],
)
def test_other_moves_are_understood(name, answer, move):
    assert read(name, answer) == move


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ("", "does not choose"),
        ("7", "does not choose"),
        ("Move: crack 0-44", "does not choose"),
        ("I thought of end turn.\nMove: crack 98-99", "does not choose"),
        ("I will not end turn.", "does not choose"),
        ("<think>crack 2-3 looks good, and", "does not choose"),
        ("Move: crack 2-3 or crack 21-22", "several"),
        ("Move: crack 2-3, crack 21-22", "several"),
        ("crack 2-3 and crack 21-22 both look good", "does not choose"),
        ("Looking at the slab, crack 21-22 frees a plant.", "does not choose"),
        ("Move: crack 21-99\nIt prepares crack 22-23.", "does not choose"),
        ("Move: crack 28-44 (sets up crack 28-29)", "does not choose"),
        ("Move: 29-30\nThis prepares crack 28-29.", "does not choose"),
        ("crack 22-23 would lose the game. I'll trade instead.", "does not choose"),
        ("Their last move was crack 22-23. I will buy a tile.", "does not choose"),
        ("My rival's best reply:\ncrack 22-23", "does not choose"),
        ("If they crack 2-3, then I will crack 21-22.", "does not choose"),
        ("Move: crack 22-23\nWait, that hands over the", "does not choose"),
        ("Move: crack 22-23\nI actually prefer another.", "does not choose"),
        ("Move: crack 22-23. But wait, that loses.", "does not choose"),
        ("Move: crack 22-23?", "does not choose"),
        ("Move: crack 22-23 or something better", "does not choose"),
        ("Move: crack 21-22\nThey answer.\nMove: crack 22-23", "several"),
        ("- crack 2-3\n- crack 21-22\n- end turn", "several"),
        ("I will crack 2-3. Then I will end turn.", "several"),
    ],
)
def test_an_answer_that_takes_a_guess_is_refused(answer, reason):
    with pytest.raises(UnclearAnswerError, match=reason):
        read("parts", answer)


@pytest.mark.parametrize("name", ["parts", "world"])
def test_every_action_is_understood_by_its_name(name):
    names = jpenv.game(name).ruleset.action_names
    reader = AnswerReader(names)
    for action, each in enumerate(names):
        assert reader.read(f"Hmm.\n**Move: {each.upper()}**", [action]) == action


class Script:
    def __init__(self, *answers):
        self.answers = list(answers)
        self.asked = []

    def __call__(self, messages):
        self.asked.append(messages)
        return self.answers.pop(0)


def last_listed(messages):
    return "Move: " + [line for line in messages[1]["content"].splitlines() if line.startswith("- ")][-1][2:]


def mumble(messages):
    return "Hmm."


def test_a_bad_answer_is_sent_back_with_its_reason():
    view = MINI.start(0).view(seed=0)
    move = MINI.action_name(view.legal_actions[3])
    script = Script("end turn", "Move: crack 0-1 or crack 1-2", move)
    agent = ChatAgent(MINI, script)
    action = agent.act(view)
    assert (action, action.note, action.fallback) == (view.legal_actions[3], move, False)
    last = script.asked[-1]
    assert [each["role"] for each in last] == ["system", "user", "assistant", "user", "assistant", "user"]
    assert MINI.rules_text() in last[0]["content"] and view.observe("text-v1") in last[1]["content"]
    assert "`end turn` is not a legal move" in last[3]["content"] and "several moves" in last[5]["content"]
    assert (agent.decisions, agent.calls, agent.fallbacks) == (1, 3, 0)


@pytest.mark.parametrize("retries", [0, 3])
def test_if_asked_for_a_seeded_random_move_is_played_and_counted(retries):
    agent = ChatAgent(MINI, mumble, retries=retries, random_fallback=True)
    first, second = (agent.act(MINI.start(0).view(seed=5)) for _ in range(2))
    assert first == second and first in MINI.start(0).legal_actions()
    assert first.fallback and first.note.startswith("Hmm.") and "random move" in first.note
    assert (agent.decisions, agent.calls, agent.fallbacks) == (2, 2 * retries + 2, 2)


def test_a_forced_move_costs_no_call():
    position = MINI.start(0)
    agent = ChatAgent(MINI, last_listed)
    choices = 0
    while not position.done:
        choices += len(position.legal_actions()) > 1
        position.apply(agent.act(position.view(events=True)))
    assert agent.calls == agent.decisions == choices < len(position.history)
    assert agent.fallbacks == 0


def test_calls_for_different_games_run_at_once():
    together = threading.Barrier(4, timeout=60)

    def complete(messages):
        together.wait()
        return last_listed(messages)

    batch = jpenv.batch(MINI, 4, history=True)
    batch.reset(0)
    views = batch.views()
    assert ChatAgent(MINI, complete, concurrency=4).act_batch(views) == [
        each.legal_actions[-1] for each in views
    ]


def test_a_tournament_keeps_the_answers_and_counts_the_fallbacks(tmp_path):
    agent = pickle.loads(pickle.dumps(ChatAgent(MINI, mumble, retries=0, random_fallback=True)))
    evaluate(MINI, [agent, "random"], games=4).save(tmp_path / "result.json")
    result = Result.load(tmp_path / "result.json")
    assert result.notes == {"ChatAgent: it failed to choose a move, and played a fallback": agent.fallbacks}
    replays = [result.replay(number) for number in range(4)]
    assert sum(len(each.move_notes) for each in replays) == agent.fallbacks > 0
    for replay in replays:
        assert {replay.names[replay.end.history[index].seat] for index in replay.move_notes} == {"ChatAgent"}


def test_the_model_is_told_what_followed_its_last_move_but_no_ones_notes():
    prompts = []

    def complete(messages):
        prompts.append(messages[1]["content"])
        return f"A SECRET PLAN\n{last_listed(messages)}"

    evaluate(MINI, [ChatAgent(MINI, complete), ChatAgent(MINI, complete)], games=2)
    assert any("Broken off: " in each.partition("what followed")[2] for each in prompts)
    assert not any("SECRET" in each for each in prompts)


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: ChatAgent("parts", mumble), "game: 'parts'"),
        (lambda: ChatAgent(MINI, "gpt"), "complete: 'gpt'"),
        (lambda: ChatAgent(MINI, mumble, retries=-1), "retries"),
        (lambda: ChatAgent(MINI, mumble, concurrency=0), "concurrency"),
        (lambda: ChatAgent(MINI, mumble).act(MINI.start(0).view(1)), "no move to make"),
    ],
)
def test_bad_input_is_named(build, message):
    with pytest.raises(jpenv.OptionError, match=message):
        build()


def test_a_model_without_a_usable_answer_forfeits():
    agent = ChatAgent(MINI, mumble)
    with pytest.warns(UserWarning, match="forfeited 4 games: it gave no move.*Hmm"):
        result = evaluate(MINI, [agent, "random"], games=4)
    assert result.agents[0].win_rate == 0 and agent.calls == 4 * 3


def moves_of(result):
    return [record.actions for record in result.records()]


class Service:
    """It fails once, at this call."""

    def __init__(self, failing_call):
        self.calls_left = failing_call

    def __call__(self, messages):
        self.calls_left -= 1
        if self.calls_left == 0:
            raise ConnectionResetError("the server went away")
        return last_listed(messages)


@pytest.mark.parametrize("journal", [None, "games.journal"])
@pytest.mark.parametrize(("failing_call", "concurrency"), [(5, 1), (100, 4)])
def test_an_outage_stops_the_evaluation_which_resumes_and_pays_nothing_twice(
    journal, failing_call, concurrency, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    game = jpenv.game(MINI, max_turns=4)
    steady = ChatAgent(game, Service(0))
    undisturbed = evaluate(game, [steady, "random"], games=40)
    assert list(tmp_path.iterdir()) == []
    agent = ChatAgent(game, Service(failing_call), concurrency=concurrency)
    with pytest.raises(jpenv.ServiceError, match="the server went away") as stopped:
        evaluate(game, [agent, "random"], games=40, journal=journal)
    kept = re.search("journal='(.+)', resume=True", str(stopped.value))[1]
    assert not Result.load(kept).complete
    with pytest.raises(jpenv.FileError, match="add --resume"):
        evaluate(game, [agent, "random"], games=40, journal=kept)
    resumed = evaluate(game, [agent, "random"], games=40, journal=kept, resume=True)
    assert moves_of(resumed) == moves_of(undisturbed) and agent.calls == steady.calls


def test_a_batch_that_failed_part_way_is_not_paid_for_again():
    views = [MINI.start(seed).view(seed=0) for seed in range(6)]
    agent = ChatAgent(MINI, Service(4))
    with pytest.raises(jpenv.ServiceError):
        agent.act_batch(views)
    assert agent.act_batch(views) == [view.legal_actions[-1] for view in views] and agent.calls == 6


def slowly(messages):
    time.sleep(0.1)
    with Path("asked").open("a") as file:
        print(hash(messages[1]["content"]), file=file)
    return last_listed(messages)


def test_the_time_limit_is_for_each_answer_and_not_for_the_batch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    game = jpenv.game("parts", max_turns=2)
    result = evaluate(game, [ChatAgent(game, slowly), "random"], games=32, time_limit=0.7)
    assert not result.forfeits and not result.notes
    assert set(Counter(Path("asked").read_text().split()).values()) == {1}
