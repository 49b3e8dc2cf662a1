"""The columns of the `actions` encoder. They are the same for every component set."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ...compiled.jit import inlined
from ...compiled.primitives import record_type, wide
from ...core.encoders import Field
from ..terms import MAX_SEATS, Phase

# Estimates are in quarter points, and rates in sixteenths of a point for each chisel.
MOST_POINTS = 127
MOST_RATE = 64
MOST_COUNT = 30


def _flag(name: str, meaning: str) -> tuple[str, int, int, str]:
    return name, 0, 1, meaning


def _count(name: str, meaning: str) -> tuple[str, int, int, str]:
    return name, 0, MOST_COUNT, meaning


def _points(name: str, meaning: str) -> tuple[str, int, int, str]:
    return name, -MOST_POINTS, MOST_POINTS, f"{meaning} Quarter points."


def _rate(name: str, meaning: str) -> tuple[str, int, int, str]:
    return name, 0, MOST_RATE, f"{meaning} Sixteenths of a point for each chisel."


_OF_ACTION = (
    _flag("is_crack", "It cracks a gap."),
    _flag("is_take_back", "It takes a chisel back."),
    _flag("is_buy_tile", "It buys a tile from the slab."),
    _flag("is_pick", "It picks a tile."),
    _flag("is_buy_piece", "It buys a tile from the Field Leader."),
    _flag("is_sale", "It sells a tile."),
    _flag("is_completion", "It commits bone piles."),
    _flag("is_chisel_aid", "It sharpens chisels or lets them ignore rocks."),
    _flag("is_end", "It ends the turn."),
    ("card", 0, 7, "For a card: 1 plus the number of its effect."),
    _points("gain", "The estimated change in the mover's lead from the tiles that change hands at once."),
    _points("score_change", "The change in the mover's running score, for a known piece."),
    _count("price", "Its cost in sharp chisels, or in amber."),
    _count("rocks", "The gap's rocks."),
    _count("chisels_left", "Sharp chisels after a crack, or at the end of the turn."),
    _count("split_size", "The tiles that it splits off."),
    _count("split_own", "The mover's share of them."),
    _count("split_others", "The other players' share."),
    _count("cut_cost", "The chisels for the best cut through the gap that this turn can finish."),
    _points("cut_gain", "The gain from that cut."),
    _flag("best_cut", "No affordable cut is better."),
    _points(
        "bought_gain",
        "The gain from the best cut through the gap that needs a purchase, or what an aid adds.",
    ),
    _points("threat", "The most that the next player could then gain by a cut through the gap."),
    _points("far_threat", "The same, if they buy sharpening."),
    _rate(
        "plan_rate",
        "The best gain of a later cut through the gap, a cut with this chisel, or one with this tile.",
    ),
    _flag("best_plan", "No later cut has a better rate."),
    _count("plan_cost", "The chisels that this later cut still needs."),
    _count("plan_size", "Its tiles."),
    _count("plan_own", "The mover's chisels in it."),
    _count("plan_others", "The most chisels that another player has in it."),
    _rate("foothold", "What this chisel saves if the next player finishes a cut that they have begun."),
    _count("nearer_edge", "The cost of cracking from the gap's nearer end to the edge."),
    _count("farther_edge", "The same from its other end."),
    _count("links", "The open gaps of the tile, or of the gap's looser tile."),
    _count("own_near", "The mover's chisels round the tile, or round the gap's two tiles."),
    _count("others_near", "The other players' chisels there."),
    _points("tile_stake", "The estimated worth of the gap's looser tile."),
    _flag("unknown", "The tile is face down."),
    _flag("plant", "The piece is a plant."),
    _flag("bone_pile", "It is a bone pile."),
    _count("bonus", "The points of its skeleton beyond one for each part."),
    _count("copies_held", "The mover's copies of it."),
    _count("parts_missing", "Its skeleton's other parts that the mover lacks."),
    _count(
        "parts_in_reach", "Those of them that are face up on the slab, in the pool or with the Field Leader."
    ),
    _count("parts_gone", "Those of them of which no copy is left to get."),
    _count("seen_copies", "Its copies that are known to be left."),
    _count("unseen_copies", "Its copies whose place is not known."),
    _flag("with_leader", "The Field Leader has a copy."),
    _points("rival_gain", "The most that it would be worth to another player."),
    _count("rival_missing", "The fewest parts of its skeleton that another player who lacks it needs."),
)

_OF_TABLE = (
    _count("players", "Seats at the table."),
    ("tiles", 0, 60, "Tiles on the slab."),
    _count("endgame", "How far the slab is below 12 tiles."),
    ("hidden_tiles", 0, 60, "Tiles that the viewer has not seen."),
    _count("pool_size", "Tiles being shared out."),
    _count("leader_size", "The Field Leader's tiles."),
    _count("pending", "Decisions left in this phase."),
    _count("supply", "Amber that no player holds."),
    _count("purchase_price", "The price of the next purchase."),
    _flag("can_buy", "The active player can make it."),
    _count("sales_left", "Sales left in this turn."),
    _count("ignore_rocks", "Chisels that will ignore rocks."),
    _points("lead", "The viewer's estimated final score, less that of the best other player."),
    _points("best_gain", "The active player's best affordable cut, less 0.4 points for each chisel."),
    _points("best_sharpened", "The same after buying sharpening."),
    _points("best_ignoring_rocks", "The same after buying two rock-free chisels."),
    _rate("best_plan_rate", "The best gain of a later cut."),
    _points("standing_threat", "The most that the next player could gain by one cut, as the slab stands."),
    _points("standing_far_threat", "The same, if they buy sharpening."),
)

_OF_SEAT = (
    _flag("seat_active", "It is that seat's turn. Seats run clockwise from the viewer."),
    ("score", 0, 127, "The running score, up to 127."),
    _points("prospects", "What the hand should add to it."),
    _count("sharp", "Sharp chisels."),
    _count("dull", "Dull chisels."),
    _count("amber", "Amber."),
    _count("claim", "Chisels in the current split, until the seat's picks begin."),
    _count("plants", "Plants."),
    _count("bone_piles", "Known bone piles."),
    _count("spare", "Known loose tiles that are worth less than 1.5 points."),
    _count("unseen_held", "Loose tiles that the viewer does not know."),
    _count("cards", "Item cards."),
    _points("best_purchase", "The worth of the best known piece that is left."),
)

FIELDS = (
    *(Field(name, (1,), low, high, meaning) for name, low, high, meaning in _OF_ACTION),
    *(Field(name, (1,), low, high, meaning, context=True) for name, low, high, meaning in _OF_TABLE),
    Field("phase", (len(Phase),), 0, 1, "The phase.", context=True),
    *(Field(name, (MAX_SEATS,), low, high, meaning, context=True) for name, low, high, meaning in _OF_SEAT),
)


def row_type(fields: Sequence[Field]) -> np.dtype[Any]:
    """One row, so that compiled code can write its columns by name."""
    return record_type(
        [(each.name, "i1", each.shape if math.prod(each.shape) > 1 else ()) for each in fields]
    )


ROW = row_type(FIELDS)


@inlined
def as_count(value: int) -> int:
    return min(wide(value), MOST_COUNT)


@inlined
def as_points(value: float) -> int:
    return max(min(math.floor(4 * value + 0.5), MOST_POINTS), -MOST_POINTS)


@inlined
def as_rate(value: float) -> int:
    return max(min(math.floor(16 * value + 0.5), MOST_RATE), 0)
