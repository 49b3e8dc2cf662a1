"""Notes on moves, and telling an agent how its game ended."""

import json
import pickle

import pytest

import jpenv
import jpenv_agents
from jpenv import NotedAction, Replay
from jpenv_agents.cli import main

MINI = jpenv.game("parts", components="mini")
MARKUP = "</script><b>$bold</b> \x1b[2J\nsecond line \ud800"


def noted_game():
    position = MINI.start(0)
    while not position.done:
        position.apply(NotedAction(position.legal_actions()[-1], f"PLAN-OF-{position.seat} {MARKUP}"))
    return position


def test_notes_survive_a_file_and_a_record_without_them_is_as_before(tmp_path):
    position = noted_game()
    Replay.of(position).save(tmp_path / "game.json")
    replay = Replay.load(tmp_path / "game.json")
    assert replay.move_notes == {
        index: f"PLAN-OF-{move.seat} {MARKUP}" for index, move in enumerate(position.history)
    }
    assert Replay.of(pickle.loads(pickle.dumps(position))) == replay
    assert "move_notes" not in Replay(replay.start, replay.actions).to_dict()
    with pytest.raises(jpenv.FileError, match="there is no move 999"):
        Replay.from_dict(replay.to_dict() | {"move_notes": [[999, "late"]]})


def test_notes_are_shown_as_plain_text_and_only_to_their_own_seat(tmp_path, capsys):
    whole = Replay.of(noted_game())
    replay = Replay(whole.start, whole.noted_actions()[:6])
    replay.save(tmp_path / "game.json")
    for seat, shown in ((None, {0, 1}), (1, {1})):
        replay.save(tmp_path / "game.html", seat)
        page = (tmp_path / "game.html").read_text(encoding="utf-8")
        with pytest.raises(SystemExit, match="0"):
            main(["replay", str(tmp_path / "game.json"), *([] if seat is None else ["--seat", str(seat)])])
        printed = capsys.readouterr().out
        for text in (page, printed):
            assert {each for each in (0, 1) if f"PLAN-OF-{each}" in text} == shown
            assert "\x1b" not in text
        assert "<b>" not in page and "</script><b>$bold</b>" in printed


def test_no_note_reaches_a_seat():
    position = noted_game()
    batch = jpenv.batch_from([position], history=True)
    assert b"PLAN" in pickle.dumps(batch)
    for seen in (
        position.view(0),
        position.resample(0),
        batch.views(events=True),
        batch.views(),
        batch.resample(),
    ):
        assert b"PLAN" not in pickle.dumps(seen)
    assert "PLAN" not in position.observe(0, "text-v1") + json.dumps(position.to_dict())


def talkative(view):
    return NotedAction(view.legal_actions[0], f"seat {view.seat}, move {len(view.history)}")


def test_envs_keep_the_notes_of_learners_and_opponents():
    solo = jpenv.gym_env(MINI, opponents=talkative, seat=0)
    turns = jpenv.env(MINI)
    for env in (solo, turns):
        env.reset(seed=0)
        for _ in range(8):
            env.step(talkative(env.position.view()))
        history = env.position.history
        assert {move.seat for move in history} == {0, 1}
        expected = {index: f"seat {move.seat}, move {index}" for index, move in enumerate(history)}
        assert Replay.of(env.position).move_notes == expected


def test_a_noted_action_checks_its_parts():
    assert NotedAction(3, "x" * 5000 + "end").note == "..." + "x" * 3994 + "end"
    assert pickle.loads(pickle.dumps(NotedAction(3, "why", fallback=True))).fallback
    for arguments in (("end turn", "why"), (1.0, "why"), (1, None)):
        with pytest.raises(jpenv.OptionError, match="is not valid"):
            NotedAction(*arguments)


@pytest.mark.parametrize("is_stateless", [True, False])
def test_an_agent_is_told_once_how_each_game_ended(is_stateless):
    told = []

    class Listener:
        stateless = is_stateless

        def act(self, view):
            return view.rng.choice(view.legal_actions)

        def on_game_end(self, view, outcome):
            assert view.legal_actions == [] and view.resample().done
            told.append((view.seat, outcome.tolist()))

    result = jpenv_agents.evaluate(MINI, [Listener, "greedy"], games=6)
    expected = [
        (each.agents.index("Listener"), [2 * win - 1 for win in each.wins]) for each in result.records()
    ]
    assert sorted(told) == sorted(expected) and not result.forfeits

    env = jpenv.gym_env(MINI, opponents=Listener, seat=0)
    last_movers = set()
    for seed in range(8):
        told.clear()
        env.reset(seed=seed)
        while not env.position.done:
            env.step(env.action_masks().argmax())
        assert told == [(1, env.position.outcome().tolist())]
        last_movers.add(env.position.history[-1].seat)
    assert last_movers == {0, 1}
