"""Every number of the flat observation is what its field says, worked out from the model's knowledge."""

from collections import Counter

import numpy as np
import pytest

from tests.lockstep.parts.knowledge import Knowledge
from tests.lockstep.parts.model import Model

from .samples import TABLES, sampled_positions, situations, state_of

PHASES = ["main", "take back", "choose half", "pick", "peek", "lift", "place"]


def expected_fields(options, state, seat, done):
    knowledge = Knowledge(options, state, seat)
    model = Model(options, state, Counter())
    known = knowledge.known
    components = model.components
    slab = model.slab
    tiles = range(len(components.sides))
    gaps = components.gaps
    own = state["players"][seat]
    first_half = slab.halves()[0] if state["phase"] == "choose half" else set()
    clockwise = [(seat + offset) % options["players"] for offset in range(options["players"])]

    def by_seat(value):
        rows = [value(other) for other in clockwise]
        return rows + [np.zeros_like(rows[0])] * (len(components.seat_bonuses) - len(rows))

    def by_piece(counts):
        return [counts.get(piece, 0) for piece in components.pieces]

    def of_player(key):
        return by_seat(lambda other: state["players"][other][key])

    return {
        "tile_present": [tile in slab.tiles for tile in tiles],
        "tile_face_down": [tile in slab.face_down for tile in tiles],
        "tile_first_half": [tile in first_half for tile in tiles],
        "tile_piece": [[known["tiles"].get(str(t)) == piece for t in tiles] for piece in components.pieces],
        "tile_peeked": by_seat(lambda other: [tile in model.players[other].peeked for tile in tiles]),
        "gap_cost": [(1 + slab.rocks.get(gap, 0)) * (gap in slab.open_gaps()) for gap in gaps],
        "gap_rocks": [slab.rocks.get(gap, 0) for gap in gaps],
        "gap_chisel": by_seat(lambda other: [slab.chisels.get(gap) == other for gap in gaps]),
        "seat_present": by_seat(lambda other: 1),
        "seat_active": by_seat(lambda other: other == state["active"]),
        "seat_deciding": by_seat(lambda other: other == state["seat"] and not done),
        **{key: of_player(key) for key in ("sharp", "dull", "amber", "claim")},
        "score": by_seat(lambda other: model.scores()[other]),
        "cards_held": by_seat(lambda other: len(model.players[other].items)),
        "unseen_held": by_seat(lambda other: knowledge.places.count(("hand", other))),
        "unseen": by_piece(Counter(knowledge.pieces)),
        "loose": by_seat(lambda other: by_piece(known["players"][other]["loose"])),
        "skeletons": by_seat(lambda other: list(map(model.players[other].skeletons.count, components.parts))),
        "own_secret": by_piece(own["secret"]),
        "pool": by_piece(state["pool"]),
        "leader": by_piece(state["leader"]),
        "own_items": [card in own["items"] for card in components.items],
        "played_items": [card in state["played_items"] for card in components.items],
        "phase": [phase == state["phase"] and not done for phase in PHASES],
        "pending": state["pending"],
        "supply": state["supply"],
        **state["this_turn"],
        "turns_left": min(500 - state["turn"], 127),
        "concealed": knowledge.concealed,
    }


@pytest.mark.parametrize("table", TABLES)
def test_ruling_22_the_flat_observation_holds_what_a_player_with_perfect_memory_knows(table):
    options = TABLES[table]
    for position in sampled_positions(table):
        slices = position.game.encoder("flat-v0").slices
        for seat in range(options["players"]):
            observation = position.observe(seat, "flat-v0")
            expected = expected_fields(options, state_of(position), seat, position.done)
            assert {name: observation[part].tolist() for name, part in slices.items()} == {
                name: np.ravel(value).astype(int).tolist() for name, value in expected.items()
            }


def test_the_sampled_positions_cover_every_phase_and_every_kind_of_hidden_knowledge():
    positions = [position for table in TABLES for position in sampled_positions(table)]
    covered = {situation for position in positions for situation in situations(position, state_of(position))}
    assert covered == {*PHASES, "over", "secret", "peeked", "glimpses", "stand-ins"}
