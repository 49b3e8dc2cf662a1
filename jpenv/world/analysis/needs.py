"""Which tiles the mission still needs."""

from ...compiled.jit import Array, Record, compiled
from ...compiled.sets import count, has, lowest, only, without_lowest
from ..cards import MAX_TARGET
from ..rules.mission import missing_medals, missing_of_group, missing_of_medal, missing_tiles
from ..terms import NUM_GROUPS, NUM_MEDALS

_SETS_OF_MEDALS = 2**NUM_MEDALS


@compiled
def tiles_lacking(rules: Record, tiles: int) -> int:
    """How few more tiles would complete the mission's groups and medals, were there pens for all."""
    groups = missing_tiles(rules, tiles)
    medals = missing_medals(rules, tiles)
    # The tiles that serve a group and a medal at once are a maximum flow, which is the least of its cuts.
    serving_both = min(groups, medals)
    for uncut in range(1, _SETS_OF_MEDALS if serving_both else 0):
        cut = 0
        supply = 0
        for medal in range(NUM_MEDALS):
            if has(uncut, medal):
                supply |= rules.medal_tiles[medal] & ~tiles
            else:
                cut += missing_of_medal(rules, tiles, medal)
        for group in range(NUM_GROUPS):
            cut += min(missing_of_group(rules, tiles, group), count(supply & rules.group_tiles[group]))
        serving_both = min(serving_both, cut)
    return groups + medals - serving_both


@compiled
def serving_tiles(rules: Record, tiles: int) -> int:
    """The other tiles that have a group or a medal that these lack. It is cheaper than `needed_among`."""
    serving = 0
    for group in range(NUM_GROUPS):
        serving |= rules.group_tiles[group] if missing_of_group(rules, tiles, group) else 0
    for medal in range(NUM_MEDALS):
        serving |= rules.medal_tiles[medal] if missing_of_medal(rules, tiles, medal) else 0
    return serving & ~tiles


@compiled
def needed_among(rules: Record, tiles: int, candidates: int) -> int:
    """The candidates that would each leave `tiles` lacking one fewer."""
    lacking = tiles_lacking(rules, tiles)
    needed = 0
    while candidates and lacking:
        tile = only(lowest(candidates))
        if tiles_lacking(rules, tiles | tile) < lacking:
            needed |= tile
        candidates = without_lowest(candidates)
    return needed


@compiled
def easiest(targets: Array, tiles: int) -> int:
    """The tile with the lowest target, as a set. It is empty if `tiles` is."""
    found = 0
    least = MAX_TARGET + 1
    while tiles:
        if targets[lowest(tiles)] < least:
            found = only(lowest(tiles))
            least = targets[lowest(tiles)]
        tiles = without_lowest(tiles)
    return found


@compiled
def pick_tiles(rules: Record, targets: Array, tiles: int, candidates: int, size: int) -> int:
    """Up to `size` candidates to add to `tiles`: needed ones before others, and easy ones before hard."""
    picked = 0
    for _ in range(size):
        needed = needed_among(rules, tiles | picked, candidates & ~picked)
        picked |= easiest(targets, needed if needed else candidates & ~picked)
    return picked
