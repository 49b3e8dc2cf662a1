"""The columns that describe the position, and those that describe one action."""

from ....compiled.jit import Record, compiled, inlined
from ....compiled.primitives import (
    WORD_BITS,
    count,
    has,
    lowest,
    record_type,
    where_between,
    wide,
    without_lowest,
)
from ...estimates.outlook import net_gain
from ...estimates.worth import (
    aid_gain,
    completion_gain,
    half_gain,
    is_aid,
    leader_stake,
    sale_gain,
    score_change,
)
from ...knowledge import hidden_tiles, unseen_in_hand
from ...rules.chisels import price_of_crack
from ...rules.scoring import score
from ...rules.trade import can_buy, price_of_purchase
from ...terms import BONE_PILE, FIRST_PART, MAX_SEATS, PLANT, TILE_SLOTS
from ..flat import seat_from
from .columns import as_count, as_points, as_rate

_ENDGAME = 12
_SPARE = 1.5
NEAR = record_type([("own", "i8", TILE_SLOTS), ("others", "i8", TILE_SLOTS)])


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


@inlined
def count_chisels_near(rules: Record, state: Record, near: Record) -> None:
    for first in range(0, rules.gaps, WORD_BITS):
        gaps = where_between(state.chisel, first, 0, MAX_SEATS)
        while gaps != 0:
            gap = first + lowest(gaps)
            for end in range(2):
                near.own[rules.gap_tiles[gap, end]] += state.chisel[gap] == state.seat
                near.others[rules.gap_tiles[gap, end]] += state.chisel[gap] != state.seat
            gaps = without_lowest(gaps)


@inlined
def describe_gap(
    rules: Record, state: Record, worth: Record, outlook: Record, near: Record, action: int, row: Record
) -> None:
    gap = action - (rules.crack if action < rules.take_back else rules.take_back)
    a, b = rules.gap_tiles[gap, 0], rules.gap_tiles[gap, 1]
    looser = a if count(state.links[a]) <= count(state.links[b]) else b
    row.rocks = state.rocks[gap]
    row.links = count(state.links[looser])
    row.own_near = near.own[a] + near.own[b]
    row.others_near = near.others[a] + near.others[b]
    row.tile_stake = as_points(worth.tile_stake[state.seat, looser])
    row.nearer_edge = as_count(outlook.nearer_edge[gap])
    row.farther_edge = as_count(outlook.farther_edge[gap])
    if action >= rules.take_back:
        row.is_take_back = 1
        row.plan_rate = as_rate(outlook.duty[gap])
        return
    row.is_crack = 1
    row.price = price_of_crack(state, gap)
    row.chisels_left = state.sharp[state.seat] - price_of_crack(state, gap)
    if outlook.cut_cost[gap] > 0:
        row.gain = as_points(outlook.split_gain[gap])
        row.split_size = outlook.split_size[gap]
        row.split_own = outlook.split_own[gap]
        row.split_others = outlook.split_others[gap]
        row.cut_cost = as_count(outlook.cut_cost[gap])
        row.cut_gain = as_points(outlook.cut_gain[gap])
        row.best_cut = net_gain(outlook, gap) >= outlook.best
    row.bought_gain = as_points(outlook.bought_gain[gap])
    row.foothold = as_rate(outlook.foothold[gap])
    row.threat = as_points(outlook.threat[gap])
    row.far_threat = as_points(outlook.far_threat[gap])
    row.plan_rate = as_rate(outlook.plan_rate[gap])
    row.best_plan = outlook.plan_rate[gap] >= outlook.best_plan_rate
    row.plan_cost = as_count(outlook.plan_cost[gap])
    row.plan_size = outlook.plan_size[gap]
    row.plan_own = outlook.plan_own[gap]
    row.plan_others = outlook.plan_others[gap]


@inlined
def describe_tile(
    rules: Record, state: Record, worth: Record, outlook: Record, near: Record, action: int, row: Record
) -> None:
    tile = action - (rules.buy_tile if action < rules.peek else rules.peek)
    row.links = count(state.links[tile])
    row.own_near = near.own[tile]
    row.others_near = near.others[tile]
    row.plan_rate = as_rate(outlook.tile_rate[tile])
    if action < rules.peek:
        row.is_buy_tile = 1
        row.price = price_of_purchase(state)
        row.gain = as_points(worth.tile_stake[state.seat, tile])
    if has(hidden_tiles(state, wide(state.seat)), tile):
        row.unknown = 1
    elif state.piece[tile] == BONE_PILE:  # A peek showed it, and it cannot be had.
        row.bone_pile = 1
        row.gain = 0
    else:
        _describe_piece(rules, state, worth, wide(state.piece[tile]), row)
        row.score_change = as_points(score_change(rules, state, wide(state.piece[tile]), False) - row.price)


@inlined
def describe_trade(rules: Record, state: Record, worth: Record, action: int, row: Record) -> None:
    seat = wide(state.seat)
    if action < rules.buy_piece:
        piece = action - rules.pick
        row.is_pick = 1
        row.gain = as_points(worth.stake[seat, piece])
        row.score_change = as_points(score_change(rules, state, piece, False))
    elif action < rules.sell:
        piece = action - rules.buy_piece
        row.is_buy_piece = 1
        row.price = price_of_purchase(state)
        row.gain = as_points(leader_stake(rules, worth, seat, piece))
        row.score_change = as_points(score_change(rules, state, piece, True) - row.price)
    else:
        piece = action - rules.sell
        plants = wide(state.loose[seat, PLANT])
        row.is_sale = 1
        row.gain = as_points(sale_gain(rules, worth, seat, piece))
        if piece == PLANT:
            row.score_change = as_points(1.0 + rules.plant_points[plants - 1] - rules.plant_points[plants])
    _describe_piece(rules, state, worth, piece, row)


@compiled
def _describe_piece(rules: Record, state: Record, worth: Record, piece: int, row: Record) -> None:
    seat = wide(state.seat)
    rival_gain = 0.0
    row.plant = piece == PLANT
    row.bone_pile = piece == BONE_PILE
    row.with_leader = state.leader[piece] > 0
    row.copies_held = as_count(worth.hand[seat, piece])
    row.seen_copies = as_count(worth.seen[piece])
    row.unseen_copies = as_count(worth.unseen[piece])
    for other in range(rules.players):
        rival_gain = max(rival_gain, worth.gain[other, piece] * (other != seat))
    row.rival_gain = as_points(rival_gain)
    if piece < FIRST_PART:
        return
    kind = rules.kind_of[piece]
    first = rules.first_part[kind]
    last = rules.first_part[kind] + rules.parts[kind]
    row.bonus = as_count(max(rules.points[kind] - rules.parts[kind], 0))
    row.rival_missing = rules.parts[kind]
    for part in range(first, last):
        if part != piece and worth.hand[seat, part] == 0:
            row.parts_missing += 1
            row.parts_in_reach += worth.seen[part] > 0
            row.parts_gone += worth.seen[part] + worth.unseen[part] == 0
    for other in range(rules.players):
        if other != seat and worth.hand[other, piece] == 0:
            missing = 0
            for part in range(first, last):
                missing += wide(worth.hand[other, part] == 0)
            row.rival_missing = min(wide(row.rival_missing), missing)


@compiled
def describe_other(
    rules: Record, state: Record, worth: Record, outlook: Record, action: int, row: Record
) -> None:
    if action < rules.play:
        kind = action - rules.complete
        row.is_completion = 1
        row.gain = as_points(completion_gain(rules, state, worth, kind))
        row.bonus = as_count(max(rules.points[kind] - rules.parts[kind], 0))
    elif action == rules.end_turn:
        row.is_end = 1
        row.chisels_left = min(state.sharp[state.seat], state.may_save)
        row.threat = as_points(outlook.standing_threat)
        row.far_threat = as_points(outlook.standing_far_threat)
    elif action >= rules.award_first_half:
        row.gain = as_points(half_gain(rules, state, worth, action))
    else:
        row.is_chisel_aid = is_aid(rules, action)
        row.bought_gain = as_points(aid_gain(rules, outlook, action))
        if action < rules.buy_ignore_rocks:
            row.card = 1 + rules.item_effect[action - rules.play]
        else:
            row.price = price_of_purchase(state)
            row.chisels_left = as_count(state.sharp[state.seat] + 2 * (action == rules.buy_sharpening))
