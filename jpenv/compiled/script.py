"""Chance under a script, which lets `successors.py` visit each outcome of a step in turn.

A rule that leaves something to chance takes a `script`. In real play it is None, and the rule draws from
the state's generator. Otherwise the rule asks here which way to go. Each such question is a node in the
step's tree of outcomes, and a script is one path through that tree.
"""

from .header import below, derive, uniform
from .jit import Record, compiled, inlined
from .primitives import record_type, wide

# A SCRIPT record, or None in real play. Numba compiles the two cases apart, so real play pays nothing.
Script = Record

_MAX_DEPTH = 32

SCRIPT = record_type(
    [
        # It follows from the seed and the path alone, so like paths of different actions draw alike.
        ("rng", "i8"),
        ("probability", "f8"),  # Of the path so far.
        ("budget", "i8"),  # The most outcomes: below this node when sampling, and else in the whole tree.
        ("may_sample", "i8"),
        ("sampled", "i8"),  # Whether some node on the path did not list all its outcomes.
        # The nodes on the path that have more than one branch.
        ("depth", "i8"),
        ("branches", "i4", _MAX_DEPTH),
        ("taken", "i4", _MAX_DEPTH),
    ]
)


@inlined
def pick_below(state: Record, script: Script, limit: int) -> int:
    """One of the equally likely numbers from 0 to `limit - 1`, in real play or under a script."""
    if script is None:
        return below(state, limit)
    return _scripted_below(script, wide(limit))


@compiled
def _scripted_below(script: Script, limit: int) -> int:
    if script.may_sample and limit > script.budget:
        return min(int(_sample_quantile(script) * limit), limit - 1)
    script.probability /= limit
    return take_branch(script, limit)


@compiled
def happens(script: Script, probability: float) -> bool:
    """Whether an event of this probability happens on the script's path."""
    if probability <= 0.0 or probability >= 1.0:
        take_branch(script, 1)
        return probability >= 1.0
    if script.may_sample and script.budget < 2:
        return _sample_quantile(script) < probability
    happened = take_branch(script, 2) == 0
    script.probability *= probability if happened else 1.0 - probability
    return happened


@compiled
def sample_seed(script: Script) -> int:
    """For chance whose outcomes cannot be listed: a seed to draw it from, another for each sample."""
    _sample_quantile(script)
    return derive(script.rng, 0)


@inlined
def can_list(script: Script, outcomes: int) -> bool:
    """Whether the walk is trying to be exact, and has room for so many outcomes."""
    return not script.may_sample and outcomes <= script.budget


@compiled
def take_branch(script: Script, branches: int) -> int:
    """Which of a node's branches the path takes. The caller multiplies its probability into the script's."""
    taken = 0
    if script.depth == _MAX_DEPTH:  # Only an exact walk can get so deep, and this ends it.
        script.sampled = 1
    elif branches > 1:
        taken = wide(script.taken[script.depth])
        script.branches[script.depth] = branches
        script.depth += 1
        if script.may_sample:
            script.budget //= branches
    script.rng = derive(script.rng, taken)
    return taken


@inlined
def _sample_quantile(script: Script) -> float:
    """Systematic sampling: the node's whole budget goes on evenly spaced points with one random offset."""
    points = wide(script.budget) if script.may_sample else 1
    offset = uniform(script)
    script.sampled = 1
    script.probability /= points
    return (take_branch(script, points) + offset) / points


@inlined
def rewind(script: Script, seed: int, budget: int, may_sample: bool) -> None:
    """Goes back to the root, to follow the path in `taken`."""
    script.rng = seed
    script.probability = 1.0
    script.budget = budget
    script.may_sample = may_sample
    script.sampled = 0
    script.depth = 0


@inlined
def branches_left(script: Script) -> int:
    """The branches off this path that are still to be visited. Each has at least one outcome."""
    left = 0
    for node in range(script.depth):
        left += wide(script.branches[node]) - wide(script.taken[node]) - 1
    return left


@inlined
def next_path(script: Script) -> bool:
    """Moves on to the next path, depth first. Returns False if there is none."""
    for node in range(script.depth - 1, -1, -1):
        script.taken[node] += 1
        if script.taken[node] < script.branches[node]:
            return True
        script.taken[node] = 0
    return False
