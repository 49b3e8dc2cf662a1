"""The `rows` observation: a row for each tile with its six sides, one for each piece, and the rest."""

import numpy as np

from ...compiled.engine import NO_ACTION
from ...compiled.jit import Array, Record, compiled, inlined
from ...compiled.primitives import (
    WORD_BITS,
    clear,
    count,
    first_n,
    has,
    lowest,
    put,
    where_between,
    wide,
    without_lowest,
)
from ...core.encoders import Field
from ...observations.rows import Rows, RowsEncoder, flag, number
from ..knowledge import hidden_tiles, tiles_showing
from ..outline import DIRECTIONS
from ..terms import BONE_PILE, FIRST_PART, MAX_CRACK_COST, MAX_PIECES, MAX_SEATS, MAX_TILES, NOBODY, PLANT
from .flat import INT8_MAX, SEAT_FIELDS, seat_from, table_fields, write_table

SIDES = len(DIRECTIONS)
# The columns that are there whatever the number of seats.
_OF_TILE = 4
_OF_SIDE = 2
_OF_PIECE = 9


class PartsRows(RowsEncoder):
    """`neighbours` has the tile beyond each tile's sides, or -1. `same_skeleton` pairs different pieces."""

    def __init__(self, rules: Record) -> None:
        seats = int(rules.seats)
        tiles = np.arange(rules.tiles)
        pieces = np.arange(rules.pieces)
        first, second = rules.gap_tiles[: rules.gaps].T
        side = rules.gap_direction[: rules.gaps]
        gaps, self.neighbours = np.full((2, len(tiles), SIDES), -1)
        gaps[first, side] = gaps[second, side + SIDES // 2] = np.arange(rules.gaps)
        self.neighbours[first, side] = second
        self.neighbours[second, side + SIDES // 2] = first
        kinds = np.where(pieces >= FIRST_PART, rules.kind_of[pieces], -1)
        self.same_skeleton = (kinds[:, None] == kinds) & (kinds >= 0) & (pieces[:, None] != pieces)

        on_sides = np.where(gaps[..., None] < 0, NO_ACTION, gaps[..., None] + [rules.crack, rules.take_back])
        on_tiles = np.column_stack(
            [on_sides.reshape(len(tiles), -1), rules.buy_tile + tiles, rules.peek + tiles]
        )
        completions = np.where(kinds < 0, NO_ACTION, rules.complete + kinds)
        trades = [start + pieces for start in (rules.pick, rules.buy_piece, rules.sell)]
        others = np.arange(rules.play, rules.num_actions)[None]
        tables = {
            "tiles": Rows("A tile, or zeros once it is gone.", _tile_fields(seats), on_tiles),
            "pieces": Rows("A piece.", _piece_fields(seats), np.column_stack([*trades, completions])),
            "table": Rows("All of `flat` that is not on the slab.", table_fields(rules), others),
        }
        super().__init__(_write, tables)


def _tile_fields(seats: int) -> list[Field]:
    return [
        flag("present", "The tile is on the slab."),
        number("piece", MAX_PIECES, "1 plus the row of its piece, or 0 if the viewer does not know it."),
        flag("face_down", "It lies face down."),
        flag("first_half", "It is in the first half, while a half is being chosen."),
        flag("peeked", "By seat: that player has peeked at it.", seats),
        Field(
            "sides",
            (SIDES, _OF_SIDE + seats),
            0,
            [1, MAX_CRACK_COST - 1, *[1] * seats],
            "By side, clockwise from the east: the gap is open; its rocks; by seat, a chisel is in it.",
        ),
    ]


def _piece_fields(seats: int) -> list[Field]:
    return [
        flag("bone_pile", "It is the bone pile."),
        flag("plant", "It is the plant."),
        number("parts", MAX_PIECES, "The parts of its skeleton."),
        number("points", INT8_MAX, "The points of its skeleton."),
        number("on_slab", MAX_TILES, "Its copies that the viewer knows to be on the slab."),
        number("unseen", MAX_TILES, "Its copies whose place the viewer does not know."),
        number("pool", MAX_TILES, "Its copies among the tiles being shared out."),
        number("leader", MAX_TILES, "The Field Leader's copies."),
        number("own_secret", MAX_TILES, "The viewer's loose copies that were bought face down."),
        number("loose", MAX_TILES, "By seat: loose copies that the viewer knows.", seats),
    ]


@compiled
def _write(rules: Record, state: Record, viewer: int, out: Array) -> None:
    clear(out)
    width = _OF_TILE + rules.seats + SIDES * (_OF_SIDE + rules.seats)
    pieces = rules.tiles * width
    table = pieces + rules.pieces * (_OF_PIECE + rules.seats)
    _write_tiles(rules, state, viewer, out, width)
    _write_sides(rules, state, max(viewer, 0), out, width)
    write_table(rules, state, viewer, out, table)
    _write_pieces(rules, state, viewer, out, pieces, table + (SEAT_FIELDS + 1) * rules.seats)


@inlined
def _write_tiles(rules: Record, state: Record, viewer: int, out: Array, width: int) -> None:
    hidden = hidden_tiles(state, viewer)
    rest = wide(state.slab)
    while rest:
        tile = lowest(rest)
        at = put(out, tile * width, 1)
        at = put(out, at, (1 + wide(state.piece[tile])) * wide(not has(hidden, tile)))
        at = put(out, at, has(state.face_down, tile))
        put(out, at, has(state.first_half, tile))
        rest = without_lowest(rest)
    for place in range(rules.players):
        rest = wide(state.peeked[seat_from(rules, viewer, place)])
        while rest:
            out[lowest(rest) * width + _OF_TILE + place] = 1
            rest = without_lowest(rest)


@inlined
def _write_sides(rules: Record, state: Record, own: int, out: Array, width: int) -> None:
    columns = _OF_SIDE + rules.seats
    start = _OF_TILE + rules.seats
    players = rules.players
    for first in range(0, rules.gaps, WORD_BITS):
        rest = where_between(state.crack_cost, first, 1, MAX_CRACK_COST)
        rest |= where_between(state.chisel, first, 0, MAX_SEATS)
        rest &= first_n(rules.gaps - first) if rules.gaps - first < WORD_BITS else -1
        while rest:
            gap = first + lowest(rest)
            owner = wide(state.chisel[gap])
            column = wide(owner != NOBODY) * (_OF_SIDE + owner - own + players * wide(owner < own))
            side = start + wide(rules.gap_direction[gap]) * columns
            near = rules.gap_tiles[gap, 0] * width + side
            far = rules.gap_tiles[gap, 1] * width + side + SIDES // 2 * columns
            out[near + 1] = out[far + 1] = state.rocks[gap]
            out[near + column] = out[far + column] = 1
            rest = without_lowest(rest)


@inlined
def _write_pieces(rules: Record, state: Record, viewer: int, out: Array, at: int, unseen: int) -> None:
    """It copies what the viewer knows of the hands from the table's `unseen`, and `loose` after that."""
    seen = ~hidden_tiles(state, viewer)
    for piece in range(rules.pieces):
        kind = rules.kind_of[piece]
        at = put(out, at, piece == BONE_PILE)
        at = put(out, at, piece == PLANT)
        at = put(out, at, rules.parts[kind] * wide(piece >= FIRST_PART))
        at = put(out, at, rules.points[kind] * wide(piece >= FIRST_PART))
        at = put(out, at, count(tiles_showing(state, piece) & seen))
        at = put(out, at, out[unseen + piece])
        at = put(out, at, state.pool[piece])
        at = put(out, at, state.leader[piece])
        at = put(out, at, state.secret[max(viewer, 0), piece])
        for place in range(rules.seats):
            at = put(out, at, out[unseen + (1 + place) * rules.pieces + piece])
