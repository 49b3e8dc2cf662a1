"""Plans a turn: the cuts that it can finish, the lines to build, what it leaves open, and its trades."""

from jpenv.compiled.chance import uniform
from jpenv.compiled.header import next_legal
from jpenv.compiled.jit import Record, compiled, inlined
from jpenv.compiled.primitives import scratch, wide
from jpenv.compiled.sets import count, has
from jpenv.parts.api import (
    BONE_PILE,
    OUTLOOK,
    WORTH,
    Phase,
    aid_gain,
    appraise,
    completion_gain,
    half_gain,
    hidden_tiles,
    is_aid,
    leader_stake,
    net_gain,
    next_seat,
    price_of_crack,
    price_of_purchase,
    sale_gain,
    sharpens,
    survey,
)

# Merits are roughly in points. The turn ends when nothing beats ending it, which has merit 0.
# The weights were tuned by self-play.
_CUT = 0.86
_PLAN = 0.05
_THREAT = 1.03
_FAR_THREAT = 0.47
_CHISEL = 0.24
# It pays more to join another player's line than to lengthen one's own.
_LEAD_IN_LINE = -0.2
_SHARPENING = 0.92
_AMBER = 1.16
# While the slab is large, amber from a sale buys a better tile.
_SALE = 1.57
_COMPLETION = -1.0
_TRADE = 2.36
_PATIENT_TURNS = 40
_NEVER = -100.0
_TIE = 0.01


@compiled
def choose(rules: Record, state: Record) -> int:
    best = next_legal(state, -1)
    if next_legal(state, best) < 0:
        return best
    worth = scratch(WORTH)
    outlook = scratch(OUTLOOK)
    appraise(rules, state, wide(state.seat), worth)
    if state.phase != Phase.PICK:
        survey(rules, state, worth, outlook)
    best_merit = 2 * _NEVER
    action = best
    while action >= 0:
        value = merit(rules, state, worth, outlook, action) + _TIE * uniform(state)
        if value > best_merit:
            best = action
            best_merit = value
        action = next_legal(state, action)
    return best


@compiled
def merit(rules: Record, state: Record, worth: Record, outlook: Record, action: int) -> float:
    seat = wide(state.seat)
    price = _AMBER * price_of_purchase(state)
    if action < rules.take_back:
        return _crack(rules, state, outlook, action - rules.crack)
    if action < rules.buy_tile:
        return -outlook.duty[action - rules.take_back]
    if action < rules.peek:
        tile = action - rules.buy_tile
        if not has(hidden_tiles(state, seat), tile) and state.piece[tile] == BONE_PILE:
            return _NEVER
        return _TRADE * (worth.tile_stake[seat, tile] - price)
    if action < rules.pick:
        return outlook.tile_rate[action - rules.peek]
    if action < rules.buy_piece:
        return worth.stake[seat, action - rules.pick]
    if action < rules.sell:
        return _TRADE * (leader_stake(rules, worth, seat, action - rules.buy_piece) - price)
    if action < rules.complete:
        return _TRADE * (sale_gain(rules, worth, seat, action - rules.sell) + _SALE * worth.time) - 2 * _TIE
    if action < rules.play:
        return completion_gain(rules, state, worth, action - rules.complete) + _COMPLETION
    if action == rules.end_turn:
        return 0.0
    if action >= rules.award_first_half:
        return half_gain(rules, state, worth, action)
    return _aid_or_card(rules, state, outlook, action, price)


@inlined
def _crack(rules: Record, state: Record, outlook: Record, gap: int) -> float:
    finished = _NEVER
    if outlook.cut_cost[gap] > 0:
        # Chisels that ignore rocks go to the rocks first.
        finished = _CUT * net_gain(outlook, gap) + 0.05 * wide(state.rocks[gap]) * (state.ignore_rocks > 0)
        if outlook.split_size[gap] > 0:
            return _CUT * outlook.split_gain[gap] - _CHISEL * price_of_crack(state, gap)
    may_buy = state.amber[next_seat(rules, state.seat)] > 0
    left_open = _THREAT * outlook.threat[gap] + _FAR_THREAT * outlook.far_threat[gap] * (
        1.0 if may_buy else 0.5
    )
    # Two careful players could wait for each other for ever.
    patience = min(max(2 - wide(state.turn) / _PATIENT_TURNS, -1.0), 1.0)
    rank = min(wide(outlook.plan_own[gap]) - wide(outlook.plan_others[gap]), 4)
    building = _PLAN * outlook.plan_rate[gap] + outlook.foothold[gap] + _LEAD_IN_LINE * rank
    return max(finished, building - patience * left_open - _CHISEL * price_of_crack(state, gap))


@inlined
def _aid_or_card(rules: Record, state: Record, outlook: Record, action: int, price: float) -> float:
    is_card = action < rules.buy_ignore_rocks
    if not is_aid(rules, action):
        return 0.1
    chisels = _SHARPENING * sharpens(rules, action) * (count(state.slab) > 0)
    # It has to outrank the cut that could be made without it.
    surplus = aid_gain(rules, outlook, action) + chisels - (1.0 if is_card else price)
    return surplus + _CUT * outlook.best if surplus > 0 else surplus - 1
