"""Guides `mcts`: the heuristic's choice as the prior, and the progress that it makes by the round's end."""

from jpenv.compiled.header import Status, count_legal, next_legal
from jpenv.compiled.jit import Array, Record, compiled
from jpenv.compiled.primitives import wide
from jpenv.world.engine import ENGINE
from jpenv.world.rules.mission import potential

from .heuristic import choose

# The share of the prior that is spread over all legal actions.
_DOUBT = 0.4
_play = ENGINE.play


@compiled
def advise(rules: Record, state: Record, priors: Array, values: Array) -> None:
    action, this_round = next_legal(state, -1), wide(state.round_number)
    while action >= 0:
        priors[action] = _DOUBT / count_legal(state)
        action = next_legal(state, action)
    first = True
    while state.status == Status.PLAYING and state.round_number == this_round:
        action = choose(rules, state)
        priors[action] += (1 - _DOUBT) * first
        first = False
        _play(rules, state, action)
    for seat in range(rules.players):
        values[seat] = potential(rules, state, seat)
