"""Plans a turn: the cuts that it can finish, the lines to build, what it leaves open, and its trades."""

import math

from jpenv.compiled.header import Status, next_legal, uniform
from jpenv.compiled.jit import Array, Record, compiled, inlined
from jpenv.compiled.primitives import count, has, scratch, wide
from jpenv.parts.api import (
    BONE_PILE,
    ENGINE,
    OUTLOOK,
    PLANT,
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
    outcome,
    price_of_crack,
    price_of_purchase,
    sale_gain,
    score,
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
_MERIT_SPREAD = 0.5
# Values are in tenths of the lead, with a bonus for winning.
_POINT = 0.1
_WIN = 0.2
# Points for each of `_terms`, by least squares on the final leads in the heuristic's games against itself.
_WEIGHTS = (1.03, -0.72, 0.91, -0.56, -0.97, 1.11, 0.92, 0.27, 0.24, 0.49, -0.18, 0.61, 0.63, 0.41)
_play = ENGINE.play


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


@compiled
def evaluate(rules: Record, state: Record, priors: Array, values: Array) -> None:
    viewer = wide(state.seat)
    turn = wide(state.turn)
    action = _set_priors(rules, state, priors)
    while action >= 0:
        _play(rules, state, action)
        action = choose(rules, state) if state.status == Status.PLAYING and state.turn == turn else -1
    worth = scratch(WORTH)
    outlook = scratch(OUTLOOK)
    total = 0.0
    appraise(rules, state, viewer, worth)
    survey(rules, state, worth, outlook)
    for seat in range(rules.players):
        terms = _terms(rules, state, worth, outlook, seat)
        standing = float(score(rules, state, seat))
        for term in range(len(_WEIGHTS)):
            standing += _WEIGHTS[term] * terms[term] * (state.status == Status.PLAYING)
        values[seat] = standing
        total = total + standing
    for seat in range(rules.players):
        lead = values[seat] - (total - values[seat]) / (rules.players - 1)
        values[seat] = _POINT * lead + _WIN * outcome(rules, state, seat)


@inlined
def _set_priors(rules: Record, state: Record, priors: Array) -> int:
    """Returns the best action, or -1 if the game is over."""
    worth = scratch(WORTH)
    outlook = scratch(OUTLOOK)
    appraise(rules, state, wide(state.seat), worth)
    survey(rules, state, worth, outlook)
    best = next_legal(state, -1)
    action = best
    while action >= 0:
        priors[action] = merit(rules, state, worth, outlook, action)
        best = action if priors[action] > priors[best] else best
        action = next_legal(state, action)
    highest = priors[best]
    action = next_legal(state, -1)
    while action >= 0:
        priors[action] = math.exp((priors[action] - highest) / _MERIT_SPREAD)
        action = next_legal(state, action)
    return best


@compiled
def _terms(rules: Record, state: Record, worth: Record, outlook: Record, seat: int) -> tuple[float, ...]:
    """What a seat has going for it at the start of a turn, beyond its score."""
    time = worth.time
    active = 1.0 * (seat == state.active)
    wanted = 0.0
    for piece in range(rules.pieces):
        wanted = max(wanted, (worth.gain[seat, piece] - 1) * (worth.seen[piece] > 0 and piece != BONE_PILE))
    return (
        worth.prospects[seat],
        time * worth.prospects[seat],
        time * wide(state.amber[seat]),
        time * wide(state.sharp[seat]),
        time * wide(state.dull[seat]),
        time * wide(state.held[seat]),
        time * worth.hand[seat, PLANT],
        time * worth.hand[seat, BONE_PILE],
        wanted,
        active,
        active * wanted,
        active * outlook.best,
        active * outlook.best_sharpened,
        outlook.standing_threat * (seat == next_seat(rules, state.active)),
    )
