"""Evaluates a search's leaf: the heuristic's choice as the prior, and its progress by the round's end."""

from jpenv.compiled.chance import derive
from jpenv.compiled.header import Status, count_legal, next_legal
from jpenv.compiled.jit import Array, Record, compiled, inlined
from jpenv.compiled.primitives import wide
from jpenv.world.api import ENGINE, potential

from .heuristic import choose

# The share of the prior that is spread over all legal actions.
_DOUBT = 0.2
_play = ENGINE.play
_resample = ENGINE.resample


@compiled
def evaluate(rules: Record, state: Record, priors: Array, values: Array) -> None:
    action = next_legal(state, -1)
    this_round = wide(state.round_number)
    while action >= 0:
        priors[action] = _DOUBT / count_legal(state)
        action = next_legal(state, action)
    _draw_own_luck(rules, state)
    first = True
    while state.status == Status.PLAYING and state.round_number == this_round:
        action = choose(rules, state)
        priors[action] += (1 - _DOUBT) * first
        first = False
        _play(rules, state, action)
    for seat in range(rules.players):
        values[seat] = potential(rules, state, seat)


@inlined
def _draw_own_luck(rules: Record, state: Record) -> None:
    """Placing markers rolls no dice. If all such leaves met the same ones, the search would plan for them."""
    for seat in range(rules.players):
        state.rng = derive(state.rng, wide(state.marker[seat]) + 1)
    for choice in (state.phase, state.hammond, state.actor, state.swap, state.chosen):
        state.rng = derive(state.rng, choice)
    _resample(rules, state, wide(state.seat))
