import pickle
from collections import Counter

import numpy as np
import pytest

import jpenv
import jpenv_agents
from jpenv import Event
from jpenv.core.events import MOVE, OUTCOME
from tests.games import each_game, each_setting, random_play

SECRETIVE = {"players": 3, "items": 2, "components": "standard"}


def total(events, *kinds, seat=None):
    return sum(each.amount for each in events if each.kind in kinds and seat in (None, each.seat))


def subjects(events, kind):
    return {each.subject for each in events if each.kind == kind}


def check_parts(game, before, after, events):
    for seat in range(game.players):
        earned = total(events, "earn", seat=seat) - total(events, "pay", seat=seat)
        assert after.amber[seat] - before.amber[seat] == earned
        skeletons = after.skeletons[seat].sum() - before.skeletons[seat].sum()
        assert skeletons == total(events, "complete", seat=seat)
        placed = events[0].subject.startswith("crack") and events[0].seat == seat and before.phase == 0
        sharpened = total(events, "sharpen", "return sharp", seat=seat) - total(events, "dull", seat=seat)
        assert after.sharp[seat] - before.sharp[seat] == sharpened - placed
    assert int(before.slab ^ after.slab).bit_count() == total(events, "break off", "dig out")
    assert total(events, "split") == total(events, "break off")
    assert after.leader.sum() - before.leader.sum() == total(events, "leftover", "sell") - total(
        events, "buy"
    )
    assert after.stand_ins.sum() - before.stand_ins.sum() == total(events, "stand in")


def check_world(game, before, after, events):
    def named(tiles):
        return {name for tile, name in enumerate(game.ruleset.names.tiles) if tiles >> tile & 1}

    assert after.danger - before.danger == total(events, "danger")
    assert after.entertainment - before.entertainment == total(events, "entertainment")
    assert named(after.park & ~before.park) == subjects(events, "pen")
    assert named(after.escaped) == named(before.escaped) - subjects(events, "recage") | subjects(
        events, "escape"
    )
    assert named(after.dig_site) == named(before.dig_site) - subjects(events, "dig") | subjects(
        events, "from bag"
    )
    dice = [each.amount for each in events if each.kind == "die"]
    assert dice == [face for face in after.roll_dice.ravel().tolist() if face]


@each_setting
def test_events_account_for_what_changed(name, options):
    game = jpenv.game(name, **options)
    check = check_parts if name == "parts" else check_world
    before = None
    for position in random_play(game, 5, most=300):
        if before is None:
            assert position.events == ()
        else:
            seat, action = position.history[-1]
            assert position.events[0] == Event("move", seat, game.action_name(action), 1, "move")
            check(game, before.record, position.record, position.events)
            ending = [each.amount for each in position.events if each.kind == "outcome"]
            assert ending == (position.outcome().tolist() if position.done else [])
        before = position.copy()


@each_game
def test_every_kind_and_cause_occurs_and_can_be_told(name):
    options = {"items": 2} if name == "parts" else {"harder_sixth_round": True}
    game = jpenv.game(name, players=4, **options)
    agent = jpenv_agents.load("heuristic", game)
    missing = {kind.name for kind in (MOVE, OUTCOME, *game.ruleset.event_kinds)} | {
        *game.ruleset.event_causes
    }
    # Discarding a building from under a marker is too rare; a test below has it.
    missing -= {"lose action"}
    for seed in range(300):
        position = game.start(seed)
        while not position.done and missing:
            view = position.view(seed=seed + len(position.moves), events=True)
            position.apply(
                agent.act(view) if view.rng.random() < 0.8 else view.rng.choice(view.legal_actions)
            )
            missing -= {word for event in position.events for word in (event.kind, event.cause)}
            assert all("None" not in each for each in game.ruleset.tell(position.events))
    assert missing == set()


def scene(name, state, **options):
    return jpenv.Position.from_dict({"game": name, "options": options, "state": state})


def test_a_marker_on_a_discarded_building_loses_its_action():
    game = jpenv.game("world")
    built = list(game.ruleset.names.buildings[: game.ruleset.rules.building_spaces + 1])
    state = {"phase": "discard building", "buildings": built, "markers": ["main street", built[0]]}
    position = scene("world", state, players=2)
    position.apply(f"discard {built[0]}")
    assert position.events[1:] == (
        Event("discard", 0, built[0], 1, "move"),
        Event("lose action", 1, built[0], 1, "move"),
    )


def test_each_rise_of_danger_has_its_cause():
    state = {
        "phase": "act",
        "round": 6,
        "seat": 1,
        "markers": [None, "trade zone"],
        "enclosures": {"Enclosure A": ["Velociraptor"]},
        "escaped": ["Velociraptor"],
        "continuous": "Outbreak",
        "danger_deck": {"unseen": ["Tropical Storm"]},
    }
    position = scene("world", state, players=2, harder_sixth_round=True)
    position.apply("pass")
    toll = next(
        each.escape.value for each in position.game.components.dinosaurs if each.name.value == "Velociraptor"
    )
    assert position.events[1] == Event("danger card", None, "Tropical Storm", 1, "grey icon")
    assert [(each.cause, each.amount) for each in position.events if each.kind == "danger"] == [
        ("Tropical Storm", 4),
        ("escaped dinosaurs", toll),
        ("Outbreak", 1),
        ("harder sixth round", 1),
    ]


def test_the_claims_give_the_ranking_with_its_reason():
    game = jpenv.game("parts", players=3)
    causes = Counter()
    for seed in range(3):
        for position in random_play(game, seed):
            stakes = {each.seat: each.amount for each in position.events if each.kind == "stake"}
            if stakes:
                (claim,) = (each for each in position.events if each.kind == "claim")
                clockwise = [(position.events[0].seat + step) % 3 for step in range(3)]
                best = [seat for seat in clockwise if stakes.get(seat) == max(stakes.values())]
                assert (claim.seat, claim.cause) == (best[0], "tie break" if best[1:] else "most chisels")
                causes[claim.cause] += 1
    assert len(causes) == 2


@pytest.mark.parametrize("hands", ["open", "concealed"])
def test_only_the_buyer_learns_a_face_down_part(hands):
    state = {"tiles": {"0": "Triceratops 1", "1": "plant", "2": "plant"}, "face_down": [0]}
    position = scene("parts", state | {"players": [{"amber": 1}, {}]}, components="mini", hands=hands)
    position.apply("buy tile 0")
    assert position.events_for(0)[-1] == Event("dig out", 0, "Triceratops 1", 1, "move")
    assert position.events[-1] == Event("dig out", 0, None, 1, "move")
    assert position.events_for(1) == position.events
    for seen in (
        position.view(1, events=True),
        position.resample(1, events=True),
        position.view(1, events=True).resample(),
    ):
        assert b"Triceratops 1" not in pickle.dumps(getattr(seen, "_moves", None) or seen.moves)
        assert position.states.tobytes() not in pickle.dumps(seen)
    assert position.resample(0, events=True).events_for(0) == position.events_for(0)
    assert position.resample(0, events=True).events_for(1) == position.events


@pytest.mark.parametrize(
    ("name", "options"), [("parts", SECRETIVE), ("parts", SECRETIVE | {"hands": "concealed"}), ("world", {})]
)
def test_steps_that_a_seat_cannot_tell_apart_have_the_same_events(name, options):
    game = jpenv.game(name, **options)
    differing = 0
    for position in (each for seed in range(4) for each in random_play(game, seed)):
        seat = (position.seat + 1) % game.players
        twin = position.resample(seat, len(position.moves), events=True)
        assert twin.view(seat, events=True).recent_events == position.view(seat, events=True).recent_events
        shared = set(twin.legal_actions()) & set(position.legal_actions())
        # With concealed hands, a seat sees a split and then forgets it, so that step is no secret.
        for action in [each for each in shared if not game.action_name(each).startswith(("crack", "award"))][
            ::3
        ]:
            first, second = position.copy(), twin.copy()
            first.apply(action)
            second.apply(action)
            if first.key(seat) == second.key(seat):
                assert first.events_for(seat) == second.events_for(seat)
                assert first.events == second.events
                differing += first.events_for(position.seat) != second.events_for(position.seat)
    assert differing > 0 or name == "world"


@each_game
def test_events_do_not_depend_on_when_or_where_they_are_asked_for(name):
    game = jpenv.game(name)
    batch = jpenv.batch(game, 2, history=True)
    batch.reset(0)
    env = jpenv.env(game)
    for _ in range(700):
        if not batch.position(1).history:
            eager = batch.position(1)
            env.reset(options={"position": eager})
            steps = []
        actions = batch.random_actions()
        batch.step(actions)
        eager.apply(actions[1])
        env.step(actions[1])
        steps.append(eager.events)
        if len(steps) % 17 == 0 and not eager.done:
            copies = (
                batch.position(1),
                batch.gather([1]).position(0),
                pickle.loads(pickle.dumps(env.position)),
            )
            assert [each.events for each in (*copies, env.position)] == [eager.events] * 4
            own = [index for index, move in enumerate(eager.history) if move.seat == eager.seat]
            recent = sum(steps[max(own, default=0) :], ())
            seen = batch.views(events=True)[1].recent_events
            assert [each._replace(subject=None) for each in seen] == [
                each._replace(subject=None) for each in recent
            ]


def test_a_loaded_position_knows_its_last_move_and_all_later_events():
    position = jpenv.game("parts").start(0)
    position.apply(position.legal_actions()[0])
    while "end turn" not in map(position.game.action_name, position.legal_actions()):
        position.apply(position.legal_actions()[0])
    position.apply("end turn")
    loaded = jpenv.Position.from_dict(position.to_dict())
    assert len(position.events) > 1
    assert loaded.events == position.events[:1]
    seen = set()
    for _ in range(20):
        action = position.legal_actions()[0]
        position.apply(action)
        loaded.apply(action)
        assert loaded.events == position.events
        seen.update(event.kind for event in loaded.events)
    assert "turn" in seen


def test_an_agent_that_asks_for_events_gets_them():
    kinds = set()

    class Watchful:
        uses_events = True

        def act(self, view):
            kinds.update(event.kind for event in view.recent_events)
            return view.legal_actions[-1]

    env = jpenv.gym_env("parts", opponents=Watchful, seat=0)
    env.reset(seed=0)
    for _ in range(10):
        env.step(env.action_masks().nonzero()[0][-1])
    assert kinds >= {"move", "turn", "sharpen"}


def amber_and_outcome(events, seat):
    return total(events, "earn", "outcome", seat=seat) - total(events, "pay", seat=seat)


def test_a_reward_function_pays_alike_in_positions_batches_and_envs():
    game = jpenv.game("parts", components="mini", reward=amber_and_outcome)
    batch = jpenv.batch(pickle.loads(pickle.dumps(game)), 3)
    batch.reset(0)
    position = batch.position(2)
    env = jpenv.env(game)
    env.reset(options={"position": position})
    paid = np.zeros(2)
    while not position.done:
        actions = batch.random_actions()
        reward = position.apply(actions[2])
        env.step(actions[2])
        assert batch.step(actions).reward[2].tolist() == reward.tolist() == list(env.rewards.values())
        paid += reward
    assert position.record.amber.any()
    assert paid.tolist() == (position.record.amber[:2] + position.outcome()).tolist()
    assert jpenv.Position.from_dict(position.to_dict()).game.reward == "outcome"


def test_a_single_learner_is_paid_for_the_others_moves_too():
    env = jpenv.gym_env("world", seat=0, opponents="random", reward=lambda events: -total(events, "danger"))
    env.reset(seed=0)
    paid, done = 0, False
    while not done:
        _, reward, done, _, _ = env.step(env.action_masks().argmax())
        paid += reward
    assert paid == 1 - env.position.summary()["danger"] < 0


def test_a_reward_function_sees_only_what_its_seat_knows():
    state = {"tiles": {"0": "Triceratops 1", "1": "plant", "2": "plant"}, "face_down": [0]}
    start = scene("parts", state | {"players": [{"amber": 1}, {}]}, components="mini")
    for reward, paid in (
        (lambda events, seat: "Triceratops 1" in subjects(events, "dig out"), [1, 0]),
        (lambda events: "Triceratops 1" in subjects(events, "dig out"), [0, 0]),
        (lambda events, scale=2: [scale, 3], [2, 3]),
    ):
        assert jpenv.batch_from([start], reward=reward).step(
            [start.game.action_id("buy tile 0")]
        ).reward.tolist() == [paid]


@pytest.mark.parametrize(
    ("reward", "error"),
    [
        (lambda events, seat: None, jpenv.OptionError),
        (lambda events, seat: [1, 2], jpenv.OptionError),
        (lambda events: [1, 2, 3], jpenv.OptionError),
        (lambda events: np.nan, jpenv.OptionError),
        (lambda events: "1", jpenv.OptionError),
        (lambda events: 1 / 0, ZeroDivisionError),
    ],
)
def test_a_faulty_reward_function_leaves_the_game_as_it_was(reward, error):
    position = jpenv.game("parts", reward=reward).start(0)
    before = position.to_dict()
    batch = jpenv.batch_from([position], history=True)
    with pytest.raises(error, match=r"reward: <lambda> gave|zero"):
        position.apply(position.legal_actions()[0])
    with pytest.raises(error):
        batch.step(batch.random_actions())
    with pytest.raises(jpenv.IllegalActionError):
        position.apply("end turn")
    assert position.to_dict() == batch.position(0).to_dict() == before


def test_a_function_with_other_parameters_is_refused():
    with pytest.raises(jpenv.OptionError, match=r"must take \(events, seat\) or \(events\)"):
        jpenv.game("parts", reward=lambda a, b, c: 0)


def test_reading_events_that_were_left_out_is_refused():
    position = jpenv.game("parts").start(0)
    batch = jpenv.batch_from([position], history=True)
    assert position.view().recent_events == ()
    batch.step(position.legal_actions()[:1])
    position.apply(position.legal_actions()[0])
    forgetful = jpenv.batch_from([position])
    bare = [position.view(), position.resample(0).view(events=True), batch.views()[0]]
    bare += [
        forgetful.views(events=True)[0],
        forgetful.position(0).view(),
        forgetful.position(0).view(events=True),
    ]
    for view in bare:
        with pytest.raises(jpenv.OptionError, match="events=True"):
            view.recent_events  # noqa: B018
        with pytest.raises(jpenv.OptionError, match="events=True"):
            view.observe("text-v1")
    with pytest.raises(jpenv.OptionError, match="history=True"):
        forgetful.observe(encoder="text-v1")
    texts = [batch.observe(encoder="text-v1")[0], batch.views(encoder="text-v1")[0].observation]
    assert texts == [position.view(events=True).observe("text-v1")] * 2
