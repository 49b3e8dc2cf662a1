"""Evaluates a search's leaf: the heuristic's merits as priors, and the likely final lead after its turn."""

import math

from jpenv.compiled.header import Status, next_legal
from jpenv.compiled.jit import Array, Record, compiled, inlined
from jpenv.compiled.primitives import scratch, wide
from jpenv.parts.api import (
    BONE_PILE,
    ENGINE,
    OUTLOOK,
    PLANT,
    WORTH,
    appraise,
    next_seat,
    outcome,
    score,
    survey,
)

from .heuristic import choose, merit

_MERIT_SPREAD = 0.5
# Values are in tenths of the lead, with a bonus for winning.
_POINT = 0.1
_WIN = 0.2
# Points for each of `_terms`, by least squares on the final leads in the heuristic's games against itself.
_WEIGHTS = (1.03, -0.72, 0.91, -0.56, -0.97, 1.11, 0.92, 0.27, 0.24, 0.49, -0.18, 0.61, 0.63, 0.41)
_play = ENGINE.play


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
