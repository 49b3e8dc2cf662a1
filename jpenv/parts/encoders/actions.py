"""The `actions` encoders: a row of features for each legal action, for a policy that scores them."""

from collections.abc import Sequence
from dataclasses import replace

from ...compiled.engine import Writer
from ...compiled.header import Status, next_legal
from ...compiled.jit import Array, Record, compiled, inlined
from ...compiled.primitives import (
    WORD_BITS,
    clear,
    copy_record,
    count,
    has,
    lowest,
    record_at,
    record_type,
    scratch,
    where_between,
    wide,
    without_lowest,
)
from ...core.encoders import CompiledEncoder, Field
from ..estimates.cuts import CUTS
from ..estimates.holes import HOLES, survey_holes
from ..estimates.outlook import CHISEL_POINTS, CHISELS, COSTS, OUTLOOK, net_gain, survey, survey_cuts
from ..estimates.worth import (
    WORTH,
    aid_gain,
    appraise,
    completion_gain,
    half_gain,
    is_aid,
    leader_stake,
    sale_gain,
    score_change,
)
from ..knowledge import hidden_tiles, unseen_in_hand
from ..rules.chisels import price_of_crack
from ..rules.hands import score
from ..rules.trade import can_buy, price_of_purchase
from ..terms import BONE_PILE, FIRST_PART, MAX_KINDS, MAX_SEATS, PLANT, TILE_SLOTS, Effect
from .action_columns import FIELDS, MOST_COUNT, MOST_POINTS, ROW, as_count, as_points, as_rate, row_type
from .flat import seat_from

_ENDGAME = 12
_SPARE = 1.5
NEAR = record_type([("own", "i8", TILE_SLOTS), ("others", "i8", TILE_SLOTS)])
_SIDES = 6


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


def _counts(name: str, size: int, meaning: str) -> Field:
    return Field(name, (size,), 0, MOST_COUNT, meaning)


def _points(name: str, size: int, meaning: str) -> Field:
    return Field(name, (size,), -MOST_POINTS, MOST_POINTS, f"{meaning} Quarter points.")


_OF_ACTION = (
    Field("effect", (len(Effect),), 0, 1, "For a card: its effect."),
    _counts("amount", 1, "For a card: its amount."),
    _points("opened_gain", 1, "For a tile: the gain from the best cut that buying it opens in this turn."),
    _counts("opened_cost", 1, "That cut's chisels."),
    Field("best_opening", (1,), 0, 1, "No tile opens a better cut."),
    _points("opened_far_gain", 1, "The gain if the mover had one more chisel."),
    _points("opened_threat", 1, "The most that the next player could gain by a cut that it opens."),
    _counts("cut_size", 1, "The tiles of the cut that `cut_gain` or `opened_gain` is for."),
    _points("hole_gain", 1, "For a crack: the best gain from a cut through it and a tile to buy."),
    _points("hole_threat", 1, "The most that the next player could gain by such a cut now."),
    _points("hole_threat_after", 1, "The same after the crack, also by a cut that needs this chisel."),
    _counts("copies_in_pool", 1, "For a known piece: its copies among the tiles being shared out."),
    _counts("own_parts", 3, "The mover's other missing parts: in the pool, for sale, and seen nowhere."),
    _counts("rival_parts", 3, "The same for the player who lacks the piece and has most of its skeleton."),
)
_OF_POSITION = (
    _points("best_opened", 2, "As `best_gain`, after buying a tile; and with one more chisel."),
    _points("standing_hole_threat", 2, "The same two for `standing_threat`."),
    _counts("cuts_by_cost", COSTS, "By cost, from 1 chisel: the cuts that the active player has."),
    _counts("size_by_cost", COSTS, "The tiles of the largest of them."),
    _points("gain_by_cost", COSTS, "The gain from the best of them."),
    _points("threat_by_cost", COSTS, "The same for the next player, as far as one purchase takes them."),
    _counts("tiles_by_links", _SIDES, "The tiles with one open gap, with two, and so on."),
    _counts("parts_held", MAX_SEATS * MAX_KINDS, "By seat and kind: the different parts known to be held."),
    _points("second_purchase", MAX_SEATS, "By seat: the worth of the second best known piece that is left."),
    _points("unseen_stake", MAX_SEATS, "By seat: the mean worth of a face-down tile."),
    _counts("own_cards", len(Effect), "By effect: the amounts on the viewer's cards."),
    _counts("may_save", 1, "Chisels that may stay sharp after this turn."),
    Field("concealed", (1,), 0, 1, "Hands are concealed."),
)

# The context columns stay at the end of the row.
DETAILED_FIELDS = (
    *(field for field in FIELDS if not field.context),
    *_OF_ACTION,
    *(field for field in FIELDS if field.context),
    *(replace(field, context=True) for field in _OF_POSITION),
)
DETAILED_ROW = row_type(DETAILED_FIELDS)


@compiled
def detail_position(
    rules: Record, state: Record, worth: Record, outlook: Record, holes: Record, row: Record
) -> None:
    row.best_opened[0] = as_points(holes.best)
    row.best_opened[1] = as_points(holes.best_with_one_more)
    row.standing_hole_threat[0] = as_points(holes.threat)
    row.standing_hole_threat[1] = as_points(holes.threat_with_one_more)
    _detail_slab(state, outlook, row)
    _detail_hands(rules, state, worth, row)
    cards = state.items[state.seat]
    while cards != 0:
        effect = rules.item_effect[lowest(cards)]
        row.own_cards[effect] = as_count(row.own_cards[effect] + rules.item_amount[lowest(cards)])
        cards = without_lowest(cards)
    row.may_save = as_count(state.may_save)
    row.concealed = rules.concealed


@inlined
def _detail_slab(state: Record, outlook: Record, row: Record) -> None:
    for cost in range(COSTS):
        row.cuts_by_cost[cost] = as_count(outlook.cuts_by_cost[cost])
        row.size_by_cost[cost] = as_count(outlook.size_by_cost[cost])
        row.gain_by_cost[cost] = as_points(outlook.gain_by_cost[cost])
        row.threat_by_cost[cost] = as_points(outlook.threat_by_cost[cost])
    tiles = state.slab
    while tiles != 0:
        links = count(state.links[lowest(tiles)])
        if links > 0:
            row.tiles_by_links[links - 1] = as_count(row.tiles_by_links[links - 1] + 1)
        tiles = without_lowest(tiles)


@inlined
def _detail_hands(rules: Record, state: Record, worth: Record, row: Record) -> None:
    viewer = wide(state.seat)
    hidden = hidden_tiles(state, viewer)
    for place in range(rules.players):
        seat = seat_from(rules, viewer, place)
        best = 0.0
        second = 0.0
        for piece in range(BONE_PILE + 1, rules.pieces):
            stake = worth.stake[seat, piece] * (worth.seen[piece] > 0)
            second = max(second, min(best, stake))
            best = max(best, stake)
        row.second_purchase[place] = as_points(second)
        if hidden != 0:
            row.unseen_stake[place] = as_points(worth.tile_stake[seat, lowest(hidden)])
        for piece in range(FIRST_PART, rules.pieces):
            row.parts_held[place * MAX_KINDS + rules.kind_of[piece]] += worth.hand[seat, piece] > 0


@inlined
def detail_action(
    rules: Record, state: Record, worth: Record, outlook: Record, holes: Record, action: int, row: Record
) -> None:
    if action < rules.take_back:
        gap = action - rules.crack
        row.cut_size = as_count(outlook.cut_size[gap])
        row.hole_gain = as_points(holes.gap_gain[gap])
        row.hole_threat = as_points(holes.gap_threat[gap])
        row.hole_threat_after = as_points(holes.gap_threat_after[gap])
    elif rules.buy_tile <= action < rules.peek:
        tile = action - rules.buy_tile
        cost = wide(holes.tile_cost[tile])
        row.opened_gain = as_points(holes.tile_gain[tile])
        row.opened_cost = cost
        row.best_opening = cost > 0 and holes.tile_gain[tile] - CHISEL_POINTS * cost >= holes.best
        row.opened_far_gain = as_points(holes.tile_gain_with_one_more[tile])
        row.opened_threat = as_points(holes.tile_threat[tile])
        row.cut_size = as_count(holes.tile_cut_size[tile])
        if not has(hidden_tiles(state, wide(state.seat)), tile):
            _detail_piece(rules, state, worth, wide(state.piece[tile]), row)
    elif rules.pick <= action < rules.complete:
        # Picks, purchases and sales each have an action for every piece.
        _detail_piece(rules, state, worth, (action - rules.pick) % rules.pieces, row)
    elif rules.play <= action < rules.buy_ignore_rocks:
        row.effect[rules.item_effect[action - rules.play]] = 1
        row.amount = as_count(rules.item_amount[action - rules.play])


@compiled
def _detail_piece(rules: Record, state: Record, worth: Record, piece: int, row: Record) -> None:
    row.copies_in_pool = as_count(state.pool[piece])
    if piece < FIRST_PART:
        return
    first = rules.first_part[rules.kind_of[piece]]
    last = first + rules.parts[rules.kind_of[piece]]
    rival = -1
    most = 0
    for seat in range(rules.players):
        held = 0
        for part in range(first, last):
            held += wide(worth.hand[seat, part] > 0)
        if seat != state.seat and worth.hand[seat, piece] == 0 and held > most:
            rival = seat
            most = held
    for part in range(first, last):
        where = 0 if state.pool[part] > 0 else 1 if worth.seen[part] > 0 else 2
        row.own_parts[where] += part != piece and worth.hand[state.seat, part] == 0
        row.rival_parts[where] += part != piece and rival >= 0 and worth.hand[rival, part] == 0


@compiled
def write_actions(rules: Record, state: Record, viewer: int, out: Array) -> None:
    clear(out)
    if viewer == state.seat and state.status == Status.PLAYING:
        _write_legal(rules, state, viewer, out)


@compiled
def _write_legal(rules: Record, state: Record, viewer: int, out: Array) -> None:
    worth = scratch(WORTH)
    outlook = scratch(OUTLOOK)
    near = scratch(NEAR)
    context = scratch(ROW)
    appraise(rules, state, viewer, worth)
    survey(rules, state, worth, outlook)
    _describe_position(rules, state, worth, outlook, near, context)
    action = next_legal(state, -1)
    while action >= 0:
        row = record_at(out, action, ROW)
        copy_record(row, context)
        _describe_action(rules, state, worth, outlook, near, action, row)
        action = next_legal(state, action)


@compiled
def _write_detailed(rules: Record, state: Record, viewer: int, out: Array) -> None:
    clear(out)
    if viewer == state.seat and state.status == Status.PLAYING:
        _write_legal_detailed(rules, state, viewer, out)


@compiled
def _write_legal_detailed(rules: Record, state: Record, viewer: int, out: Array) -> None:
    worth = scratch(WORTH)
    outlook = scratch(OUTLOOK)
    near = scratch(NEAR)
    context = scratch(DETAILED_ROW)
    cuts = scratch(CUTS)
    chisels = scratch(CHISELS)
    holes = scratch(HOLES)
    appraise(rules, state, viewer, worth)
    survey_cuts(rules, state, worth, cuts, chisels, outlook)
    survey_holes(rules, state, worth, cuts, chisels, outlook, holes)
    _describe_position(rules, state, worth, outlook, near, context)
    detail_position(rules, state, worth, outlook, holes, context)
    action = next_legal(state, -1)
    while action >= 0:
        row = record_at(out, action, DETAILED_ROW)
        copy_record(row, context)
        _describe_action(rules, state, worth, outlook, near, action, row)
        detail_action(rules, state, worth, outlook, holes, action, row)
        action = next_legal(state, action)


@inlined
def _describe_position(
    rules: Record, state: Record, worth: Record, outlook: Record, near: Record, context: Record
) -> None:
    """Fills `near` and `context`."""
    count_chisels_near(rules, state, near)
    describe_table(rules, state, worth, outlook, context)
    describe_seats(rules, state, worth, context)


@inlined
def _describe_action(
    rules: Record, state: Record, worth: Record, outlook: Record, near: Record, action: int, row: Record
) -> None:
    if action < rules.buy_tile:
        describe_gap(rules, state, worth, outlook, near, action, row)
    elif action < rules.pick:
        describe_tile(rules, state, worth, outlook, near, action, row)
    elif action < rules.complete:
        describe_trade(rules, state, worth, action, row)
    else:
        describe_other(rules, state, worth, outlook, action, row)


def actions_encoder(rules: Record) -> CompiledEncoder:
    return _encoder(rules, "actions-v0", write_actions, _write_legal, FIELDS)


def detailed_actions_encoder(rules: Record) -> CompiledEncoder:
    return _encoder(rules, "actions-v1", _write_detailed, _write_legal_detailed, DETAILED_FIELDS)


def _encoder(
    rules: Record, name: str, write: Writer, write_legal: Writer, fields: Sequence[Field]
) -> CompiledEncoder:
    encoder = CompiledEncoder(name, write, fields, leading=(int(rules.num_actions),))
    encoder.write_legal = write_legal
    return encoder
