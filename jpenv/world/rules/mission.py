"""What the mission still asks for."""

from ...compiled.jit import Record, compiled, inlined
from ...compiled.sets import count
from ..terms import NUM_GROUPS, NUM_MEDALS


@inlined
def missing_of_group(rules: Record, tiles: int, group: int) -> int:
    return max(rules.wanted[group] - count(tiles & rules.group_tiles[group]), 0)


@inlined
def missing_of_diet(rules: Record, tiles: int, diet: int) -> int:
    return missing_of_group(rules, tiles, 2 * diet) + missing_of_group(rules, tiles, 2 * diet + 1)


@inlined
def missing_of_medal(rules: Record, tiles: int, medal: int) -> int:
    return max(rules.wanted_medals[medal] - count(tiles & rules.medal_tiles[medal]), 0)


@compiled
def missing_tiles(rules: Record, tiles: int) -> int:
    missing = 0
    for group in range(NUM_GROUPS):
        missing += missing_of_group(rules, tiles, group)
    return missing


@compiled
def missing_medals(rules: Record, tiles: int) -> int:
    missing = 0
    for medal in range(NUM_MEDALS):
        missing += missing_of_medal(rules, tiles, medal)
    return missing


@inlined
def missing_entertainment(rules: Record, state: Record) -> int:
    return max(rules.wanted_entertainment - state.entertainment, 0)


@inlined
def is_won(rules: Record, state: Record) -> bool:
    return (
        missing_entertainment(rules, state) == 0
        and state.continuous == 0
        and state.escaped == 0
        and missing_tiles(rules, state.park) == 0
    )
