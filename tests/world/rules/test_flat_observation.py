"""Every number of the flat observation, worked out from the model's position and each field's description."""

import numpy as np
import pytest

from tests.lockstep.world.components import LOCATIONS, MEDALS
from tests.lockstep.world.conditions import holds

from .samples import TABLES, park_of, sampled_positions

PHASES = (
    *("place", "hammond", "act", "replace", "pen", "deck", "consent"),
    *("discard building", "discard development", "over"),
)
SEATS = 6


def flags(names, present):
    return [name in present for name in names]


def tracks(park):
    level = park.mission["entertainment"]
    needed = park.tiles_per_medal()
    lacking = {medal: max(needed - park.number_of(medal=medal), 0) for medal in MEDALS}
    spaces = park.components.tracks
    return {
        "phase": flags(PHASES, [park.phase]),
        "timer": flags(range(6), [park.round % 6]),
        "rounds_left": min(park.max_rounds - park.round, 100),
        "danger": park.danger,
        "entertainment": park.entertainment,
        "entertainment_cap": min(
            [spaces["entertainment_limit"], *(spaces[m] - 1 for m in MEDALS if lacking[m])]
        ),
        "mission_entertainment": level,
        "missing_groups": [max(n - park.number_of(group=g), 0) for g, n in park.groups_asked().items()],
        "missing_medals": [lacking[medal] * (spaces[medal] <= level) for medal in MEDALS],
        "options": [park.errata, park.harder_continuous, park.harder_sixth_round],
    }


def tiles(park):
    names = park.components.tiles
    places = ("bag", "dig_site", "bottom_row", "top_row", "escaped")
    return {
        **{place: flags(names, getattr(park, place)) for place in places},
        "park": flags(names, park.dinosaurs()),
        "named": flags(names, [park.swap, *park.chosen]),
        "enclosures": [flags(names, held) for held in park.enclosures.values()],
    }


def cards(park):
    buildings = park.components.buildings
    developments = park.components.developments
    fields = {
        "buildings": flags(buildings, park.buildings),
        "removed_buildings": flags(buildings, park.removed_buildings),
        "building_conditions": [
            not park.errata or holds(park, c.get("condition")) for c in buildings.values()
        ],
        "development_conditions": [holds(park, card.get("condition")) for card in developments.values()],
        "asked": flags(developments, [park.asked]),
        "continuous": flags(park.components.danger_cards, [park.continuous]),
    }
    decks = {"building": buildings, "development": developments, "danger": park.components.danger_cards}
    for kind, names in decks.items():
        deck = getattr(park, f"{kind}_deck")
        places = {name: place for place, name in enumerate(deck.known, len(deck.unseen) + 1)}
        fields[f"unseen_{kind}_cards"] = flags(names, deck.unseen)
        fields[f"{kind}_deck"] = [places.get(name, 0) for name in names]
    return fields


def seats(park, viewer):
    components = park.components
    order = [park.left_of(viewer, places) for places in range(park.players)]
    spaces = [*LOCATIONS, "danger card", *components.pens, *components.buildings]

    def by_seat(names, held):
        return [flags(names, held(seat)) for seat in order] + [flags(names, [])] * (SEATS - park.players)

    return {
        "seats": flags(range(SEATS), range(park.players)),
        "deciding": by_seat([park.seat], lambda seat: [seat]),
        "actor": by_seat([park.actor], lambda seat: [seat]),
        "hammond": by_seat([park.hammond], lambda seat: [seat]),
        "developments": by_seat(components.developments, lambda seat: park.developments[seat]),
        "employees": by_seat(components.employees, lambda seat: [park.employees[seat]]),
        "markers": by_seat(spaces, lambda seat: [park.markers[seat]]),
    }


@pytest.mark.parametrize("table", TABLES)
def test_ruling_20_every_field_holds_what_its_description_says(table):
    for position in sampled_positions(table, per_phase=10):
        park = park_of(position, table)
        slices = position.game.encoder("flat-v0").slices
        shared = tracks(park) | tiles(park) | cards(park)
        for seat in range(park.players):
            observation = position.observe(seat, "flat-v0")
            expected = {
                name: np.ravel(value).tolist() for name, value in (shared | seats(park, seat)).items()
            }
            assert {name: observation[where].tolist() for name, where in slices.items()} == expected
