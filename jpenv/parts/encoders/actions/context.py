"""The columns that describe the position."""

from ....compiled.jit import Record, compiled
from ....compiled.primitives import wide
from ....compiled.sets import count
from ...knowledge import hidden_tiles, unseen_in_hand
from ...rules.scoring import score
from ...rules.trade import can_buy, price_of_purchase
from ...terms import BONE_PILE, PLANT
from ..flat import seat_from
from .columns import as_count, as_points, as_rate

_ENDGAME = 12
_SPARE = 1.5


@compiled
def describe_table(rules: Record, state: Record, worth: Record, outlook: Record, row: Record) -> None:
    pool = 0
    leader = 0
    for piece in range(rules.pieces):
        pool = pool + wide(state.pool[piece])
        leader = leader + wide(state.leader[piece])
    row.players = rules.players
    row.pool_size = as_count(pool)
    row.leader_size = as_count(leader)
    row.tiles = count(state.slab)
    row.endgame = max(_ENDGAME - count(state.slab), 0)
    row.hidden_tiles = count(hidden_tiles(state, wide(state.seat)))
    row.pending = as_count(state.pending)
    row.supply = as_count(state.supply)
    row.sales_left = as_count(state.sales_left)
    row.purchase_price = price_of_purchase(state)
    row.can_buy = can_buy(state)
    row.ignore_rocks = as_count(state.ignore_rocks)
    row.phase[state.phase] = 1
    row.best_gain = as_points(outlook.best)
    row.best_sharpened = as_points(outlook.best_sharpened)
    row.best_ignoring_rocks = as_points(outlook.best_ignoring_rocks)
    row.best_plan_rate = as_rate(outlook.best_plan_rate)
    row.standing_threat = as_points(outlook.standing_threat)
    row.standing_far_threat = as_points(outlook.standing_far_threat)


@compiled
def describe_seats(rules: Record, state: Record, worth: Record, row: Record) -> None:
    viewer = wide(state.seat)
    own = 0.0
    best_other = 0.0
    for place in range(rules.players):
        seat = seat_from(rules, viewer, place)
        standing = score(rules, state, seat) + worth.prospects[seat]
        if place == 0:
            own = standing
        else:
            best_other = max(best_other, standing)
        spare = 0
        best = 0.0
        for piece in range(rules.pieces):
            spare += worth.hand[seat, piece] * (worth.loss[seat, piece] < _SPARE)
            best = max(best, worth.stake[seat, piece] * (worth.seen[piece] > 0 and piece != BONE_PILE))
        row.seat_active[place] = seat == state.active
        row.score[place] = min(score(rules, state, seat), 127)
        row.prospects[place] = as_points(worth.prospects[seat])
        row.best_purchase[place] = as_points(best)
        row.sharp[place] = state.sharp[seat]
        row.dull[place] = state.dull[seat]
        row.amber[place] = as_count(state.amber[seat])
        row.claim[place] = state.claim[seat]
        row.plants[place] = as_count(worth.hand[seat, PLANT])
        row.bone_piles[place] = worth.hand[seat, BONE_PILE]
        row.spare[place] = as_count(spare)
        row.cards[place] = count(state.items[seat])
        row.unseen_held[place] = as_count(unseen_in_hand(rules, state, viewer, seat))
    row.lead = as_points(own - best_other)
