"""Ruling 20: the flat observation, the drawing and the key leave out nothing that lies open on the table.

The positions of a family differ in one thing. Every seat must be able to tell them all apart.
"""

from itertools import permutations

import pytest

from tests.lockstep.world.components import LOCATIONS, components_of

from .scene import COMPONENTS, COMPY, DECKS, DILO, GALLI, PROTO, RAPTOR, REX, SINO, scene

SET = components_of(COMPONENTS)
SEATS = range(3)
SITE = list(SET.tiles)[:6]
CARDS = {deck: list(getattr(SET, kind)) for deck, kind in DECKS.items()}


def held_by(seat, *cards):
    return {"developments": [list(cards) * (other == seat) for other in SEATS]}


def decks(deck):
    """Any of three cards have gone under, in any order."""
    cards = CARDS[deck]
    ends = [cards[0], cards[7], cards[-1]]
    middle = [card for card in cards if card not in ends]
    piles = [
        {"unseen": middle + [c for c in ends if c not in k], "known": list(k)}
        for n in range(4)
        for k in permutations(ends, n)
    ]
    return [{deck: pile} for pile in piles]


FAMILIES = {
    "danger": [{"danger": level} for level in range(1, 20)],
    "entertainment": [{"entertainment": level} for level in range(1, 21)],
    "the timer": [{"round": number} for number in range(1, 7)],
    "the last rounds before the cap": [{"round": number} for number in (188, 194, 200)],
    "where a tile is": [
        {"dig_site": SITE, **place}
        for tile in (COMPY, SINO)
        for place in (
            {"dig_site": [*SITE[:5], tile]},
            {"bottom_row": [tile]},
            {"top_row": [tile]},
            *({"enclosures": {name: [tile]}} for name in ("Enclosure A", "Enclosure B", "Annex 8")),
        )
    ],
    "which tiles share a hexagon": [
        {"enclosures": {"Enclosure E": [a, b], "Enclosure F": [c, d]}}
        for a, b, c, d in permutations([REX, RAPTOR, DILO, COMPY])
        if a < b and c < d
    ],
    "escapes": [
        {"enclosures": {"Enclosure E": [REX, COMPY]}, "park": [GALLI], "escaped": escaped}
        for escaped in ([], [REX], [COMPY], [GALLI], [REX, COMPY])
    ],
    "buildings": [{"buildings": [name]} for name in SET.buildings] + [{"removed_buildings": ["Golf Course"]}],
    "developments": [held_by(1, card) for card in SET.developments],
    "who holds a development": [held_by(seat, "Field Guide") for seat in SEATS],
    "the continuous card": [
        {"continuous": name} for name, card in SET.danger_cards.items() if "neutralise" in card
    ],
    **{f"the seen cards of the {deck.replace('_', ' ')}, and their order": decks(deck) for deck in DECKS},
    "who plays which employee": [
        {"employees": list(team), "options": {"employees": "random"}}
        for team in permutations(["Director", "Researcher", "Engineer"])
    ],
    "where a marker is": [
        {"markers": [None, None, space], "actor": 0, "buildings": ["Aviary"], "continuous": "Protest"}
        for space in (None, *LOCATIONS, "danger card", "Aviary", "Enclosure A", "Enclosure H")
    ],
    "whose marker is where": [{"markers": list(spaces)} for spaces in permutations(LOCATIONS[:3])],
    "who acts and who holds the Hammond marker": [
        {"markers": [None] * 3, "hammond": hammond, "actor": actor} for hammond in SEATS for actor in SEATS
    ],
    "the phase": [
        {
            "markers": ["main street", "dig site", "dig site"],
            "phase": phase,
            **held_by(0, "Field Guide", "Credit Line"),
        }
        for phase in ("hammond", "act", "deck", "discard development")
    ],
    "the tile to swap out": [
        {"phase": "replace", "bottom_row": [GALLI, PROTO], "swap": tile} for tile in (GALLI, PROTO)
    ],
    "the tiles to pen": [
        {
            "markers": ["Enclosure G", None, None],
            "phase": "pen",
            "top_row": [REX, DILO, COMPY],
            "chosen": tiles,
        }
        for tiles in ([REX], [DILO], [REX, DILO], [DILO, COMPY])
    ],
    "the card asked for": [
        {"markers": ["trade zone", None, None], "phase": "consent", "asked": card}
        | held_by(2, "Field Guide", "Credit Line")
        for card in ("Field Guide", "Credit Line")
    ],
    "who asks": [
        {"markers": markers, "phase": "consent", "asked": "Field Guide", **held_by(2, "Field Guide")}
        for markers in (["trade zone", None, None], [None, "trade zone", None])
    ],
}


def repeats(values):
    return [
        (values.index(value), index) for index, value in enumerate(values) if values.index(value) != index
    ]


@pytest.mark.parametrize("family", FAMILIES)
def test_ruling_20_every_seat_sees(family):
    positions = [scene("dig site", players=3, **state).position for state in FAMILIES[family]]
    for seat in SEATS:
        assert repeats([position.observe(seat, "flat").tobytes() for position in positions]) == []
        assert repeats([position.render(seat) for position in positions]) == []
        assert repeats([position.key(seat) for position in positions]) == []


def test_one_network_can_tell_missions_options_and_player_counts_apart():
    options = [{}, {"mission": "medium"}, {"mission": "hard"}, {"errata": False}, {"max_rounds": 50}]
    options += [{"harder_continuous": True}, {"harder_sixth_round": True}]
    games = [scene("dig site", options=option) for option in options] + [scene("dig site", players=3)]
    assert repeats([game.position.observe(0, "flat").tobytes() for game in games]) == []
