"""The player that takes the most progress that it can expect from its own next roll."""

from jpenv.compiled.header import next_legal, uniform
from jpenv.compiled.jit import Record, compiled
from jpenv.compiled.primitives import copy_record, scratch
from jpenv.world.api import ATTEMPT, STATE, Job, attempt_chance, plan_attempt, potential, suppose_success

# With no progress in sight, any success beats doing nothing. Lots settle what is still level.
_SUCCESS = 1e-4
_LOTS = 1e-9


@compiled
def choose(rules: Record, state: Record) -> int:
    attempt = scratch(ATTEMPT)
    after = scratch(STATE)
    now = potential(rules, state, 0)
    best = -1
    most = -100.0
    action = next_legal(state, -1)
    while action >= 0:
        plan_attempt(rules, state, action, attempt)
        copy_record(after, state)
        suppose_success(rules, after, attempt)
        gain = potential(rules, after, 0) - now + (0.0 if attempt.job == Job.TRADE else _SUCCESS)
        worth = attempt.ready * attempt_chance(rules, state, attempt, attempt.seat) * gain
        worth += _LOTS * uniform(state)
        if worth > most:
            best = action
            most = worth
        action = next_legal(state, action)
    return best
