"""The scores and rewards that follow from what the mission still asks for."""

from ...compiled.header import Status
from ...compiled.jit import Record, compiled, inlined
from .danger import is_lost
from .mission import missing_entertainment, missing_medals, missing_tiles

# Weights in the potential. The three for trouble add up to less than the 1 that a loss costs.
_MEDALS = 0.25
_DANGER = 0.5
_ESCAPE = 0.1
_CONTINUOUS_CARD = 0.1


@inlined
def _tile_share(rules: Record, tiles: int) -> float:
    return 1.0 - missing_tiles(rules, tiles) / rules.wanted_tiles


@inlined
def _entertainment_share(rules: Record, state: Record) -> float:
    return 1.0 - missing_entertainment(rules, state) / (rules.wanted_entertainment - 1)


@compiled
def score(rules: Record, state: Record, seat: int) -> float:
    return (_tile_share(rules, state.park) + _entertainment_share(rules, state)) / 2


@compiled
def outcome(rules: Record, state: Record, seat: int) -> float:
    if state.status != Status.TERMINATED:
        return 0.0
    return -1.0 if is_lost(rules, state) else 1.0


@compiled
def potential(rules: Record, state: Record, seat: int) -> float:
    """A lost game keeps only what can never be taken away, so that playing on is never worth less."""
    parked = _tile_share(rules, state.park)
    medals = missing_medals(rules, 0)
    lasting = parked + _MEDALS * (medals - missing_medals(rules, state.park)) / max(medals, 1)
    if is_lost(rules, state):
        return lasting - 1.0
    researched = _tile_share(rules, state.park | state.top_row)
    dug = _tile_share(rules, state.park | state.top_row | state.bottom_row)
    in_laboratory = (researched + dug - 2 * parked) / 3
    trouble = _DANGER * (state.danger - 1) / (rules.danger_limit - 1)
    trouble += (_ESCAPE if state.escaped else 0.0) + (_CONTINUOUS_CARD if state.continuous else 0.0)
    won = 1.0 if state.status == Status.TERMINATED else 0.0
    return lasting + in_laboratory + _entertainment_share(rules, state) - trouble + won
