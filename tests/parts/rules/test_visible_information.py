"""The flat observation and the drawing leave out nothing that a seat can see.

Each family below changes one thing about a position, in many ways. Whenever the model says that a seat can
tell two positions of a family apart, its observations must differ, and so must its drawings and its keys.
"""

import pytest

from tests.lockstep.parts.components import components_of
from tests.lockstep.parts.knowledge import Knowledge

from .scene import WHOLE_SLAB, gaps, held, scene

STANDARD = components_of({})
CARDS = list(STANDARD.items)
LOOSE = [piece for piece in STANDARD.pieces if piece != "Pterodactyl"]
PARTS = [piece for piece in LOOSE if piece in STANDARD.skeleton_of]
SEATS = range(3)
SMALL = {"slab": [19, 20, 21], "tiles": dict.fromkeys([19, 20, 21], "plant")}
RADAR = {"played_items": ["Ground Radar"]}


def one_player(seat, player, **state):
    return {**SMALL, "players": [player if other == seat else {} for other in SEATS], **state}


def each_player(variants):
    return [one_player(seat, player) for seat in SEATS for player in variants]


def in_this_turn(key, values):
    turn = {"purchases": 3} if key == "ignore_rocks" else {}
    cards = ["Tool Roll", "Supply Crate", "Trade Voucher", "Museum Grant", "Rock Hammer", "Market Stall"]
    return [{"played_items": cards, "this_turn": {**turn, key: value}} for value in values]


def picking(**state):
    return {**SMALL, "phase": "pick", "pending": 1, "pool": {"plant": 2}, **state}


FAMILIES = {
    "which tiles are left": [{"slab": [t for t in WHOLE_SLAB if t != gone]} for gone in WHOLE_SLAB],
    "the piece on a cell": [{**SMALL, "tiles": {**SMALL["tiles"], 19: piece}} for piece in STANDARD.pieces],
    "which tile is face down": [{"slab": WHOLE_SLAB, "face_down": [tile]} for tile in range(43)],
    "where a rock is": [{"slab": WHOLE_SLAB, "rocks": {gap: 1}} for gap in STANDARD.gaps],
    "how many rocks": [{"rocks": rocks} for rocks in ({}, {"19-20": 1}, {"19-20": 2})],
    "rocks under a chisel": [
        {"slab": [13, 19, 20], "chisels": {"19-20": 1}, "rocks": rocks}
        for rocks in ({}, {"19-20": 1}, {"19-20": 2})
    ],
    "where a chisel is": [{"slab": WHOLE_SLAB, "chisels": {gap: 1}} for gap in STANDARD.gaps],
    "whose chisel is where": [
        {"slab": WHOLE_SLAB, "chisels": dict(zip(["19-20", "21-22", "23-24"], owners, strict=True))}
        for owners in [(0, 1, 2), (0, 2, 1), (1, 0, 2), (1, 2, 0), (2, 0, 1), (2, 1, 0)]
    ],
    "sharp chisels": each_player([{"sharp": n} for n in range(13)]),
    "amber": each_player([{"amber": n} for n in range(21)]),
    "loose tiles": each_player([{"loose": {piece: 1}} for piece in LOOSE]),
    "copies of a loose tile": each_player(
        [{"loose": {piece: n}} for piece in ("plant", "Velociraptor 1") for n in range(1, 5)]
    ),
    "secret tiles": each_player([{"loose": {PARTS[0]: 2}, "secret": {PARTS[0]: n}} for n in (1, 2)]),
    "skeletons": each_player([{"skeletons": {name: 1}} for name in STANDARD.parts]),
    "cards in hand": each_player([{}, {"items": CARDS[:2]}, *({"items": [card]} for card in CARDS)]),
    "played cards": [{"played_items": [card]} for card in CARDS],
    "the Field Leader's tiles": [{**SMALL, "leader": {piece: 1}} for piece in STANDARD.pieces],
    "the tiles on offer": [picking(pool={piece: 1}) for piece in STANDARD.pieces],
    "picks left": [picking(pool={"plant": 5}, pending=n) for n in (1, 2, 3)],
    "claims": [
        picking(players=[{}, {"claim": first}, {"claim": second}])
        for first in range(3)
        for second in range(3)
    ],
    "who is active and who decides": [picking(active=a, seat=s) for a in SEATS for s in SEATS],
    "the phase": [
        {"slab": [13, 19, 20], "chisels": {"19-20": 0}, "face_down": [13], **state}
        | {"played_items": ["Ground Radar", "Crowbar"], "players": [{"sharp": sharp}, {}, {}]}
        for sharp, state in [
            (11, {}),
            (11, {"phase": "take back", "pending": 1}),
            (11, {"phase": "peek", "pending": 1}),
            (11, {"phase": "lift"}),
            (10, {}),
            (10, {"phase": "place"}),
        ]
    ],
    "chisels to take back": [
        one_player(0, {"sharp": 9}, phase="take back", pending=n, chisels=gaps(0, "19-20 21-22 23-24"))
        | {"slab": range(12, 26)}
        for n in (1, 2, 3)
    ],
    "purchases": in_this_turn("purchases", range(4)),
    "sales": in_this_turn("sales_left", range(3)),
    "ignoring rocks": in_this_turn("ignore_rocks", range(9)),
    "discount": in_this_turn("discount", range(4)),
    "saving": in_this_turn("may_save", range(1, 5)),
    "the last turns before truncation": [{"turn": turn} for turn in (0, *range(490, 500))],
    "who peeked where": [
        one_player(seat, {"peeked": [tile]}, face_down=[19, 20], **RADAR)
        for seat in SEATS
        for tile in (19, 20)
    ],
    "which half is the first": [
        {"slab": [12, 13, 19, 20], "phase": "choose half", "chisels": gaps(0, crack)}
        for crack in ("12-13 13-19 19-20", "12-19 13-19 13-20")
    ],
    "the part that a bone pile stood for, which must still be face down": [
        one_player(1, {"skeletons": held("Triceratops")}, stand_ins=held(part), face_down=[19])
        | {"tiles": {**SMALL["tiles"], 19: part}}
        for part in STANDARD.parts["Triceratops"]
    ],
}


def build(hands, players=({}, {}, {}), **state):
    options = {"players": 3, "items": 2, "hands": hands}
    return options, scene(*players, options=options, **state)


def confusions(seat, games):
    """Pairs of indices that the model tells apart and the observation, the drawing or the key does not."""
    first_with = {}
    confused = []
    summaries = [Knowledge(options, game.lockstep.state, seat).visible() for options, game in games]
    for index, (_, game) in enumerate(games):
        position = game.position
        shown = {
            "flat": position.observe(seat, "flat").tobytes(),
            "drawing": position.render(seat),
            "key": position.key(seat),
        }
        for channel, value in shown.items():
            earlier = first_with.setdefault((channel, value), index)
            if summaries[earlier] != summaries[index]:
                confused.append((channel, earlier, index))
    assert len(set(summaries)) > 1
    return confused


def check_family(family, hands):
    games = [build(hands, **variant) for variant in FAMILIES[family]]
    # A large family is about the slab, or already gives each variant to each seat.
    for seat in SEATS if len(games) < 30 else [1]:
        assert confusions(seat, games) == []


@pytest.mark.parametrize("family", FAMILIES)
def test_ruling_22_a_seat_is_shown(family):
    check_family(family, "open")


@pytest.mark.parametrize("family", ["loose tiles", "copies of a loose tile", "skeletons"])
def test_ruling_22_with_concealed_hands_a_seat_is_still_shown(family):
    check_family(family, "concealed")
