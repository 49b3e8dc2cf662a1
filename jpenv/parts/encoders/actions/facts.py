"""A row of features for each legal action, for a policy that scores them. Other rows are zero."""

import math

from ...compiled.header import Status, next_legal
from ...compiled.jit import Array, Record, compiled, inlined
from ...compiled.primitives import clear, copy_record, record_at, record_type, scratch, wide
from ...compiled.sets import count, has
from ...core.encoders import CompiledEncoder
from ..analysis.outlook import OUTLOOK, net_gain, survey
from ..analysis.trades import aid_gain, completion_gain, half_gain, is_aid, sale_gain, score_change
from ..analysis.worth import WORTH, appraise, leader_stake
from ..knowledge import hidden_tiles, unseen_in_hand
from ..records import BONE_PILE, FIRST_PART, NOBODY, PLANT, TILE_SLOTS
from ..rules.chisels import price_of_crack
from ..rules.scoring import score
from ..rules.trade import can_buy, price_of_purchase
from .action_columns import FIELDS, MOST_COUNT, MOST_POINTS, MOST_RATE, ROW
from .flat import seat_from

_ENDGAME = 12
_SPARE = 1.5
_NEAR = record_type([("own", "i8", TILE_SLOTS), ("others", "i8", TILE_SLOTS)])


def actions_encoder(rules: Record) -> CompiledEncoder:
    return CompiledEncoder("actions-v0", write_actions, FIELDS, leading=(int(rules.num_actions),))


@inlined
def _count(value: int) -> int:
    return min(wide(value), MOST_COUNT)


@inlined
def _points(value: float) -> int:
    return max(min(math.floor(4 * value + 0.5), MOST_POINTS), -MOST_POINTS)


@inlined
def _rate(value: float) -> int:
    return max(min(math.floor(16 * value + 0.5), MOST_RATE), 0)


@compiled
def write_actions(rules: Record, state: Record, viewer: int, out: Array) -> None:
    clear(out)
    if viewer != state.seat or state.status != Status.PLAYING:
        return
    worth = scratch(WORTH)
    outlook = scratch(OUTLOOK)
    near = scratch(_NEAR)
    context = scratch(ROW)
    appraise(rules, state, viewer, worth)
    survey(rules, state, worth, outlook)
    _count_chisels_near(rules, state, near)
    _describe_table(rules, state, worth, outlook, context)
    _describe_seats(rules, state, worth, context)
    action = next_legal(state, -1)
    while action >= 0:
        row = record_at(out, action, ROW)
        copy_record(row, context)
        if action < rules.buy_tile:
            _describe_gap(rules, state, worth, outlook, near, action, row)
        elif action < rules.pick:
            _describe_tile(rules, state, worth, outlook, near, action, row)
        elif action < rules.complete:
            _describe_trade(rules, state, worth, action, row)
        else:
            _describe_other(rules, state, worth, outlook, action, row)
        action = next_legal(state, action)


@inlined
def _count_chisels_near(rules: Record, state: Record, near: Record) -> None:
    for gap in range(rules.gaps):
        if state.chisel[gap] != NOBODY:
            for end in range(2):
                near.own[rules.gap_tiles[gap, end]] += state.chisel[gap] == state.seat
                near.others[rules.gap_tiles[gap, end]] += state.chisel[gap] != state.seat


@inlined
def _describe_gap(
    rules: Record, state: Record, worth: Record, outlook: Record, near: Record, action: int, row: Record
) -> None:
    gap = action - (rules.crack if action < rules.take_back else rules.take_back)
    a = rules.gap_tiles[gap, 0]
    b = rules.gap_tiles[gap, 1]
    looser = a if count(state.links[a]) <= count(state.links[b]) else b
    row.rocks = state.rocks[gap]
    row.links = count(state.links[looser])
    row.own_near = near.own[a] + near.own[b]
    row.others_near = near.others[a] + near.others[b]
    row.tile_stake = _points(worth.tile_stake[state.seat, looser])
    row.nearer_edge = _count(outlook.nearer_edge[gap])
    row.farther_edge = _count(outlook.farther_edge[gap])
    if action >= rules.take_back:
        row.is_take_back = 1
        row.plan_rate = _rate(outlook.duty[gap])
        return
    row.is_crack = 1
    row.price = price_of_crack(state, gap)
    row.chisels_left = state.sharp[state.seat] - price_of_crack(state, gap)
    if outlook.cut_cost[gap] > 0:
        row.gain = _points(outlook.split_gain[gap])
        row.split_size = outlook.split_size[gap]
        row.split_own = outlook.split_own[gap]
        row.split_others = outlook.split_others[gap]
        row.cut_cost = _count(outlook.cut_cost[gap])
        row.cut_gain = _points(outlook.cut_gain[gap])
        row.best_cut = net_gain(outlook, gap) >= outlook.best
    row.bought_gain = _points(outlook.bought_gain[gap])
    row.foothold = _rate(outlook.foothold[gap])
    row.threat = _points(outlook.threat[gap])
    row.far_threat = _points(outlook.far_threat[gap])
    row.plan_rate = _rate(outlook.plan_rate[gap])
    row.best_plan = outlook.plan_rate[gap] >= outlook.best_plan_rate
    row.plan_cost = _count(outlook.plan_cost[gap])
    row.plan_size = outlook.plan_size[gap]
    row.plan_own = outlook.plan_own[gap]
    row.plan_others = outlook.plan_others[gap]


@inlined
def _describe_tile(
    rules: Record, state: Record, worth: Record, outlook: Record, near: Record, action: int, row: Record
) -> None:
    tile = action - (rules.buy_tile if action < rules.peek else rules.peek)
    row.links = count(state.links[tile])
    row.own_near = near.own[tile]
    row.others_near = near.others[tile]
    row.plan_rate = _rate(outlook.tile_rate[tile])
    if action < rules.peek:
        row.is_buy_tile = 1
        row.price = price_of_purchase(state)
        row.gain = _points(worth.tile_stake[state.seat, tile])
    if has(hidden_tiles(state, wide(state.seat)), tile):
        row.unknown = 1
    elif state.piece[tile] == BONE_PILE:  # A peek showed it, and it cannot be had.
        row.bone_pile = 1
        row.gain = 0
    else:
        _describe_piece(rules, state, worth, wide(state.piece[tile]), row)
        row.score_change = _points(score_change(rules, state, wide(state.piece[tile]), False) - row.price)


@inlined
def _describe_trade(rules: Record, state: Record, worth: Record, action: int, row: Record) -> None:
    seat = wide(state.seat)
    if action < rules.buy_piece:
        piece = action - rules.pick
        row.is_pick = 1
        row.gain = _points(worth.stake[seat, piece])
        row.score_change = _points(score_change(rules, state, piece, False))
    elif action < rules.sell:
        piece = action - rules.buy_piece
        row.is_buy_piece = 1
        row.price = price_of_purchase(state)
        row.gain = _points(leader_stake(rules, worth, seat, piece))
        row.score_change = _points(score_change(rules, state, piece, True) - row.price)
    else:
        piece = action - rules.sell
        plants = wide(state.loose[seat, PLANT])
        row.is_sale = 1
        row.gain = _points(sale_gain(rules, worth, seat, piece))
        if piece == PLANT:
            row.score_change = _points(1.0 + rules.plant_points[plants - 1] - rules.plant_points[plants])
    _describe_piece(rules, state, worth, piece, row)


@compiled
def _describe_piece(rules: Record, state: Record, worth: Record, piece: int, row: Record) -> None:
    seat = wide(state.seat)
    rival_gain = 0.0
    row.plant = piece == PLANT
    row.bone_pile = piece == BONE_PILE
    row.with_leader = state.leader[piece] > 0
    row.copies_held = _count(worth.hand[seat, piece])
    row.seen_copies = _count(worth.seen[piece])
    row.unseen_copies = _count(worth.unseen[piece])
    for other in range(rules.players):
        rival_gain = max(rival_gain, worth.gain[other, piece] * (other != seat))
    row.rival_gain = _points(rival_gain)
    if piece < FIRST_PART:
        return
    kind = rules.kind_of[piece]
    first = rules.first_part[kind]
    last = rules.first_part[kind] + rules.parts[kind]
    row.bonus = _count(max(rules.points[kind] - rules.parts[kind], 0))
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
def _describe_other(
    rules: Record, state: Record, worth: Record, outlook: Record, action: int, row: Record
) -> None:
    if action < rules.play:
        kind = action - rules.complete
        row.is_completion = 1
        row.gain = _points(completion_gain(rules, state, worth, kind))
        row.bonus = _count(max(rules.points[kind] - rules.parts[kind], 0))
    elif action == rules.end_turn:
        row.is_end = 1
        row.chisels_left = min(state.sharp[state.seat], state.may_save)
        row.threat = _points(outlook.standing_threat)
        row.far_threat = _points(outlook.standing_far_threat)
    elif action >= rules.award_first_half:
        row.gain = _points(half_gain(rules, state, worth, action))
    else:
        row.is_chisel_aid = is_aid(rules, action)
        row.bought_gain = _points(aid_gain(rules, outlook, action))
        if action < rules.buy_ignore_rocks:
            row.card = 1 + rules.item_effect[action - rules.play]
        else:
            row.price = price_of_purchase(state)
            row.chisels_left = _count(state.sharp[state.seat] + 2 * (action == rules.buy_sharpening))


@compiled
def _describe_table(rules: Record, state: Record, worth: Record, outlook: Record, row: Record) -> None:
    pool = leader = 0
    for piece in range(rules.pieces):
        pool = pool + wide(state.pool[piece])
        leader = leader + wide(state.leader[piece])
    row.players = rules.players
    row.pool_size = _count(pool)
    row.leader_size = _count(leader)
    row.tiles = count(state.slab)
    row.endgame = max(_ENDGAME - count(state.slab), 0)
    row.hidden_tiles = count(hidden_tiles(state, wide(state.seat)))
    row.pending = _count(state.pending)
    row.supply = _count(state.supply)
    row.sales_left = _count(state.sales_left)
    row.purchase_price = price_of_purchase(state)
    row.can_buy = can_buy(state)
    row.ignore_rocks = _count(state.ignore_rocks)
    row.phase[state.phase] = 1
    row.best_gain = _points(outlook.best)
    row.best_sharpened = _points(outlook.best_sharpened)
    row.best_ignoring_rocks = _points(outlook.best_ignoring_rocks)
    row.best_plan_rate = _rate(outlook.best_plan_rate)
    row.standing_threat = _points(outlook.standing_threat)
    row.standing_far_threat = _points(outlook.standing_far_threat)


@compiled
def _describe_seats(rules: Record, state: Record, worth: Record, row: Record) -> None:
    viewer = wide(state.seat)
    own = 0.0
    best_other = 0.0
    for place in range(rules.players):
        seat = seat_from(rules, viewer, place)
        standing = score(rules, state, seat) + worth.prospects[seat]
        own, best_other = (standing, 0.0) if place == 0 else (own, max(best_other, standing))
        spare = 0
        best = 0.0
        for piece in range(rules.pieces):
            spare += worth.hand[seat, piece] * (worth.loss[seat, piece] < _SPARE)
            best = max(best, worth.stake[seat, piece] * (worth.seen[piece] > 0 and piece != BONE_PILE))
        row.seat_active[place] = seat == state.active
        row.score[place] = min(score(rules, state, seat), 127)
        row.prospects[place] = _points(worth.prospects[seat])
        row.best_purchase[place] = _points(best)
        row.sharp[place] = state.sharp[seat]
        row.dull[place] = state.dull[seat]
        row.amber[place] = _count(state.amber[seat])
        row.claim[place] = state.claim[seat]
        row.plants[place] = _count(worth.hand[seat, PLANT])
        row.bone_piles[place] = worth.hand[seat, BONE_PILE]
        row.spare[place] = _count(spare)
        row.cards[place] = count(state.items[seat])
        row.unseen_held[place] = _count(unseen_in_hand(rules, state, viewer, seat))
    row.lead = _points(own - best_other)
