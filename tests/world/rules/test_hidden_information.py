"""Ruling 20: the order of the unseen cards and the luck to come reach no seat."""

import random

import pytest

import jpenv
from tests.lockstep.outputs import as_bytes, state_encoders_of
from tests.lockstep.world.park import DECKS

from .samples import TABLES, sampled_positions, state_of


def twin_of(position, rng):
    """The same position with other secrets."""
    exported = position.to_dict()
    exported["rng"] = f"{rng.getrandbits(64):016x}"
    for deck in DECKS:
        rng.shuffle(exported["state"][deck]["unseen"])
    return jpenv.Position.from_dict(exported)


def refusal(position):
    illegal = min(set(range(position.game.num_actions)) - set(position.legal_actions()))
    with pytest.raises(ValueError) as error:
        position.apply(illegal)
    return str(error.value)


def shown_to(position, seat):
    view = position.view(seat, seed=0)
    return {
        **{
            encoder: as_bytes(position.observe(seat, encoder)) for encoder in state_encoders_of(position.game)
        },
        "mask": as_bytes(view.action_mask),
        "history": view.history,
        "the view's generator": view.rng.random(),
        "drawing": position.render(seat),
        "key": position.key(seat),
        "scores": list(position.scores()),
        "refusal": refusal(position),
        "resample": position.resample(seat, seed=5).to_dict(),
        "resample of the view": view.resample(5).to_dict(),
    }


def test_the_samples_cover_every_phase():
    phases = {state_of(position)["phase"] for table in TABLES for position in sampled_positions(table)}
    assert phases == {
        *("place", "hammond", "act", "replace", "pen", "deck", "consent"),
        *("discard building", "discard development", "over"),
    }


@pytest.mark.parametrize("table", TABLES)
def test_ruling_20_changing_what_is_hidden_changes_nothing_that_a_seat_is_shown(table):
    rng = random.Random(1)
    reordered = set()
    for position in sampled_positions(table):
        twin = twin_of(position, rng)
        reordered |= {deck for deck in DECKS if state_of(twin)[deck] != state_of(position)[deck]}
        for seat in {position.seat, rng.randrange(position.game.players)}:
            assert shown_to(twin, seat) == shown_to(position, seat)
    assert reordered == set(DECKS)


@pytest.mark.parametrize("table", TABLES)
def test_ruling_20_a_resampled_position_is_valid_looks_the_same_and_keeps_the_known_order(table):
    for seed, position in enumerate(sampled_positions(table)):
        seat = seed % position.game.players
        resampled = position.resample(seat, seed=seed)
        before = state_of(position)
        after = jpenv.Position.from_dict(resampled.to_dict()).to_dict()["state"]
        for deck in DECKS:
            before[deck]["unseen"].sort()
            after[deck]["unseen"].sort()
        assert after == before
        assert shown_to(resampled, seat) == shown_to(position, seat)
