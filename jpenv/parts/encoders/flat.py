"""Everything that a seat knows, as one vector."""

import numpy as np

from ...compiled.header import ALL_SEEING, Status
from ...compiled.jit import Array, Record, compiled, inlined
from ...compiled.primitives import count, put, put_set, put_values, put_where_between, wide
from ...core.encoders import CompiledEncoder, Field
from ..knowledge import hidden_in_hand, hidden_tiles, hides_tiles, known_items, tiles_showing
from ..rules.hands import score
from ..terms import MAX_CRACK_COST, MAX_PURCHASES, PLANT, ROCK_FREE_BY_PURCHASE, Effect, Phase

INT8_MAX = 127
PHASES = len(Phase)
SEAT_FIELDS = 9


def flat_encoder(rules: Record) -> CompiledEncoder:
    return CompiledEncoder("flat-v0", write_flat, flat_fields(rules))


def state_encoder(rules: Record) -> CompiledEncoder:
    seats = int(rules.seats)
    pieces = int(rules.pieces)
    secret = Field("secret", (seats, pieces), 0, rules.copies[:pieces], "Loose tiles bought face down.")
    items = Field("items", (seats, int(rules.items)), 0, 1, "The cards that each seat holds.")
    return CompiledEncoder("state-v0", _write_state, [*flat_fields(rules), secret, items])


def flat_fields(rules: Record) -> list[Field]:
    return [*slab_fields(rules), *table_fields(rules)]


def slab_fields(rules: Record) -> list[Field]:
    seats = int(rules.seats)
    tiles = int(rules.tiles)
    gaps = int(rules.gaps)
    return [
        Field("tile_present", (tiles,), 0, 1, "The tile is on the slab."),
        Field("tile_face_down", (tiles,), 0, 1, "It lies face down."),
        Field("tile_first_half", (tiles,), 0, 1, "It is in the first half, while a half is being chosen."),
        Field("tile_piece", (int(rules.pieces), tiles), 0, 1, "By piece: the tile is known to show it."),
        Field("tile_peeked", (seats, tiles), 0, 1, "By seat: that player has peeked at the tile."),
        Field("gap_cost", (gaps,), 0, MAX_CRACK_COST, "1 plus the rocks for an open gap, else 0."),
        Field("gap_rocks", (gaps,), 0, MAX_CRACK_COST - 1, "The gap's rocks, also under a chisel."),
        Field("gap_chisel", (seats, gaps), 0, 1, "By seat: that player's chisel is in the gap."),
    ]


def table_fields(rules: Record) -> list[Field]:
    seats = int(rules.seats)
    pieces = int(rules.pieces)
    kinds = int(rules.kinds)
    items = int(rules.items)
    copies = rules.copies[:pieces]
    most_loose = copies.copy()
    most_loose[PLANT] = rules.most_plants
    chisels = rules.chisels
    most_skeletons = rules.copies[rules.first_part[:kinds]] + rules.copies[0]

    def granted(effect: Effect) -> int:
        return int(np.sum(rules.item_amount[:items], where=rules.item_effect[:items] == effect))

    rock_free = MAX_PURCHASES * ROCK_FREE_BY_PURCHASE + granted(Effect.IGNORE_ROCKS)
    return [
        Field("seat_present", (seats,), 0, 1, "Someone sits there. Seats run clockwise from the viewer."),
        Field("seat_active", (seats,), 0, 1, "It is that seat's turn."),
        Field("seat_deciding", (seats,), 0, 1, "That seat decides now."),
        Field("sharp", (seats,), 0, chisels, "Sharp chisels."),
        Field("dull", (seats,), 0, chisels, "Dull chisels."),
        Field("amber", (seats,), 0, rules.amber, "Amber."),
        Field("claim", (seats,), 0, chisels, "Chisels in the current split, until the seat's picks begin."),
        Field("score", (seats,), 0, INT8_MAX, "The running score, up to 127."),
        Field("cards_held", (seats,), 0, 2, "Item cards in hand."),
        Field("unseen_held", (seats,), 0, rules.tiles, "Loose tiles that the viewer does not know."),
        Field("unseen", (pieces,), 0, copies, "By piece: copies whose place the viewer does not know."),
        Field(
            "loose", (seats, pieces), 0, most_loose, "By seat and piece: loose tiles that the viewer knows."
        ),
        Field("skeletons", (seats, kinds), 0, most_skeletons, "By seat and kind: completed skeletons."),
        Field("own_secret", (pieces,), 0, copies, "The viewer's loose tiles that were bought face down."),
        Field("pool", (pieces,), 0, copies, "Tiles being shared out."),
        Field("leader", (pieces,), 0, copies, "The Field Leader's tiles."),
        Field("own_items", (items,), 0, 1, "The viewer's cards."),
        Field("played_items", (items,), 0, 1, "Cards played so far."),
        Field("phase", (PHASES,), 0, 1, "The phase; none once the game is over."),
        Field("pending", (1,), 0, max(rules.tiles, chisels), "Decisions left for the mover in this phase."),
        Field("supply", (1,), 0, rules.amber, "Amber that no player holds."),
        Field("purchases", (1,), 0, MAX_PURCHASES, "Purchases made in this turn."),
        Field("sales_left", (1,), 0, 1 + granted(Effect.EXTRA_SALE), "Sales left in this turn."),
        Field("ignore_rocks", (1,), 0, rock_free, "Chisels that will ignore rocks."),
        Field("discount", (1,), 0, granted(Effect.DISCOUNT), "Amber off the next purchase."),
        Field("may_save", (1,), 1, 1 + granted(Effect.SAVE), "Chisels that may stay sharp after this turn."),
        Field("turns_left", (1,), 0, INT8_MAX, "Turns until `max_turns`, up to 127."),
        Field("concealed", (1,), 0, 1, "Hands are concealed."),
    ]


@inlined
def seat_from(rules: Record, viewer: int, place: int) -> int:
    """The seat `place` steps clockwise from the viewer. Places past the last player are empty seats."""
    seat = max(viewer, 0) + place
    if place >= rules.players:
        return place
    return seat if seat < rules.players else seat - rules.players


@compiled
def write_flat(rules: Record, state: Record, viewer: int, out: Array) -> None:
    write_table(rules, state, viewer, out, write_slab(rules, state, viewer, out))


@compiled
def _write_state(rules: Record, state: Record, viewer: int, out: Array) -> None:
    at = write_table(rules, state, viewer, out, write_slab(rules, state, viewer, out))
    for seat in range(rules.seats):
        at = put_values(out, at, state.secret[seat], rules.pieces)
    for seat in range(rules.seats):
        at = put_set(out, at, known_items(state, ALL_SEEING, seat), rules.items)


@compiled
def write_slab(rules: Record, state: Record, viewer: int, out: Array) -> int:
    tiles = rules.tiles
    gaps = rules.gaps
    seen = ~hidden_tiles(state, viewer)
    at = put_set(out, 0, state.slab, tiles)
    at = put_set(out, at, state.face_down, tiles)
    at = put_set(out, at, state.first_half, tiles)
    for piece in range(rules.pieces):
        at = put_set(out, at, tiles_showing(state, piece) & seen, tiles)
    for place in range(rules.seats):
        at = put_set(out, at, state.peeked[seat_from(rules, viewer, place)], tiles)
    at = put_values(out, at, state.crack_cost, gaps)
    at = put_values(out, at, state.rocks, gaps)
    for place in range(rules.seats):
        seat = seat_from(rules, viewer, place)
        at = put_where_between(out, at, state.chisel, gaps, seat, seat)
    return at


@compiled
def write_table(rules: Record, state: Record, viewer: int, out: Array, at: int) -> int:
    own = max(viewer, 0)
    playing = state.status == Status.PLAYING
    at = _write_hands(rules, state, viewer, out, _write_seats(rules, state, viewer, out, at))
    for place in range(rules.seats):
        at = put_values(out, at, state.skeletons[seat_from(rules, viewer, place)], rules.kinds)
    at = put_values(out, at, state.secret[own], rules.pieces)
    at = put_values(out, at, state.pool, rules.pieces)
    at = put_values(out, at, state.leader, rules.pieces)
    at = put_set(out, at, state.items[own], rules.items)
    at = put_set(out, at, state.played_items, rules.items)
    at = put_set(out, at, wide(playing) << wide(state.phase), PHASES)
    at = put(out, at, state.pending)
    at = put(out, at, state.supply)
    at = put(out, at, state.purchases)
    at = put(out, at, state.sales_left)
    at = put(out, at, state.ignore_rocks)
    at = put(out, at, state.discount)
    at = put(out, at, state.may_save)
    at = put(out, at, min(rules.max_turns - state.turn, INT8_MAX))
    return put(out, at, rules.concealed)


@inlined
def _write_seats(rules: Record, state: Record, viewer: int, out: Array, start: int) -> int:
    """The fields from `seat_present` to `cards_held`, a seat at a time. An empty seat's are zeros."""
    step = rules.seats
    put_set(out, start, 0, SEAT_FIELDS * step)
    for place in range(rules.players):
        seat = seat_from(rules, viewer, place)
        values = (
            wide(1),
            wide(seat == state.active),
            wide(seat == state.seat and state.status == Status.PLAYING),
            wide(state.sharp[seat]),
            wide(state.dull[seat]),
            wide(state.amber[seat]),
            wide(state.claim[seat]),
            wide(min(score(rules, state, seat), INT8_MAX)),
            count(state.items[seat]),
        )
        for field in range(SEAT_FIELDS):
            out[start + field * step + place] = values[field]
    return start + SEAT_FIELDS * step


@inlined
def _write_hands(rules: Record, state: Record, viewer: int, out: Array, unseen_held: int) -> int:
    """The fields `unseen_held`, `unseen` and `loose`, in one pass over the hands."""
    unseen = unseen_held + rules.seats
    hidden = hidden_tiles(state, viewer)
    at = unseen
    for piece in range(rules.pieces):
        at = put(out, at, count(tiles_showing(state, piece) & hidden))
    for place in range(rules.seats):
        seat = seat_from(rules, viewer, place)
        total = 0
        put_values(out, at, state.loose[seat], rules.pieces)
        if place < rules.players and hides_tiles(rules, state, viewer, seat):
            for piece in range(rules.pieces):
                copies = hidden_in_hand(rules, state, viewer, seat, piece)
                out[at + piece] -= copies
                out[unseen + piece] += copies
                total += copies
        out[unseen_held + place] = total
        at += rules.pieces
    return at
