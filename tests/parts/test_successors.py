"""The successors of a position, against every arrangement of the hidden tiles that the model allows."""

from collections import Counter

import pytest

import jpenv
from tests.lockstep.parts.knowledge import Knowledge, clone
from tests.lockstep.parts.player import counted, listed

from .rules.scene import ROW, held, scene
from .rules.test_resampling import CASES, PILE, T1, T2, T3, V1, V2


def with_arrangement(knowledge, true_state, arrangement):
    state = clone(knowledge.known)
    for player, true_player in zip(state["players"], true_state["players"], strict=True):
        player["items"] = true_player["items"]
    for (where, which), piece in arrangement:
        if where == "slab":
            state["tiles"][which] = piece
            continue
        for key in ["loose"] if knowledge.concealed else ["loose", "secret"]:
            state["players"][which][key] = counted([*listed(state["players"][which][key]), piece])
    return state


def by_the_model(before, action):
    """The probability of each thing that seat 0 may know after the action."""
    saved = before.to_dict()
    knowledge = Knowledge(saved["options"], saved["state"], 0)
    ways = knowledge.arrangements()
    outcomes = Counter()
    for arrangement, number in ways.items():
        state = with_arrangement(knowledge, saved["state"], arrangement)
        after = jpenv.Position.from_dict({**saved, "state": state})
        after.apply(action)
        outcomes[after.key(0)] += number / ways.total()
    return outcomes


@pytest.mark.parametrize(
    "action", ["buy tile 19", "crack 19-20", "crack 20-21", "crack 21-22", "crack 24-25"]
)
@pytest.mark.parametrize("case", CASES)
def test_few_tiles_turned_up_are_exact_whatever_the_hands_hide(case, action):
    options, (mover, *others), hidden, _ = CASES[case]
    played = ["Ground Radar"] if options.get("items") else []
    mover = {**mover, "sharp": 1, "amber": 1}
    if options.get("hands") == "concealed":
        others = [others[0], {"loose": held(V2)}]
    before = scene(mover, *others, tiles=hidden, face_down=list(hidden), played_items=played, options=options)
    found = before.position.successors(action, seed=0)
    assert found.exact
    listed_outcomes = {after.key(0): probability for probability, after in found}
    assert len(listed_outcomes) == len(found)
    assert listed_outcomes == pytest.approx(by_the_model(before.position, action))


def test_a_peek_shows_each_piece_by_its_copies():
    hidden = {19: "plant", 20: "plant", 21: T1}
    game = scene({"items": ["Ground Radar"]}, tiles=hidden, face_down=list(hidden), options={"items": 1})
    game.play("play Ground Radar")
    found = game.position.successors("peek at tile 21")
    seen = {after.to_dict()["state"]["tiles"]["21"]: probability for probability, after in found}
    assert seen == pytest.approx({"plant": 2 / 3, T1: 1 / 3})


def test_a_piece_that_must_be_in_a_hand_is_never_turned_up():
    hidden = {19: V2, 20: "plant"}
    rival = {"loose": held(V1, T1), "secret": held(T1)}
    found = scene({"sharp": 1}, rival, tiles=hidden, face_down=list(hidden)).position.successors(
        "crack 19-20"
    )
    assert [after.to_dict()["state"]["pool"] for _, after in found] == [{"plant": 1}, {V2: 1}]


def test_many_tiles_turned_up_are_sampled_and_one_seed_shows_every_action_the_same_tiles():
    before = scene({"sharp": 1}, slab=ROW, face_down=list(ROW)).position
    three, two = (
        before.successors(action, seed=0, samples=20, max_outcomes=1)
        for action in ("crack 21-22", "crack 20-21")
    )
    assert not three.exact and sum(probability for probability, _ in three) == pytest.approx(1)
    pools = [[Counter(after.to_dict()["state"]["pool"]) for _, after in found] for found in (three, two)]
    assert len(pools[0]) > 1
    assert all(any(smaller <= larger for smaller in pools[1]) for larger in pools[0])


def test_the_last_bone_piles_are_sampled_when_they_may_join_unseen_parts():
    rivals = [{"loose": held(T1, T2, PILE), "secret": held(T2)}, {"loose": held(V1), "secret": held(V1)}]
    before = scene({}, *rivals, slab=(), leader=held(T3)).position
    found = before.successors("end turn", seed=0, samples=2000)
    assert not found.exact
    outcomes = Counter()
    for probability, after in found:
        outcomes[after.key(0)] += probability
    assert len(outcomes) == 2
    assert outcomes == pytest.approx(by_the_model(before, "end turn"), abs=0.04)
