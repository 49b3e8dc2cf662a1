"""What the mission still asks for, whether that is in reach, and the scores and rewards that follow.

If the empty enclosures cannot take what the mission lacks, the team is in a dead end.
"""

from ...compiled.header import Status
from ...compiled.jit import Record, compiled, inlined
from ...compiled.primitives import count
from ..terms import (
    BRONZE,
    BUILDING_DECK,
    CARNIVORE,
    GOLD,
    HERBIVORE,
    MAX_TILES,
    NUM_GROUPS,
    NUM_MEDALS,
    SILVER,
)
from .danger import is_lost

OUT_OF_REACH = 4 * MAX_TILES
# Weights in the potential. The three for trouble add up to less than the 1 that a loss costs.
_MEDALS = 0.25
_DANGER = 0.5
_ESCAPE = 0.1
_CONTINUOUS_CARD = 0.1
_MEDAL_STEP = 0.06
_SHARED_PEN = 0.08
_BUILDING = 0.02
_CONDITION_MET = 0.04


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


@compiled
def _most_medals(rules: Record, tiles: int, bronze: int, silver: int, gold: int) -> int:
    return (
        min(bronze, count(tiles & rules.medal_tiles[BRONZE]))
        + min(silver, count(tiles & rules.medal_tiles[SILVER]))
        + min(gold, count(tiles & rules.medal_tiles[GOLD]))
    )


@compiled
def _fewest_of_diet(
    rules: Record, park: int, supply: int, diet: int, bronze: int, silver: int, gold: int
) -> int:
    """How few tiles of the supply complete both groups of a diet, and bring these medals."""
    first = supply & rules.group_tiles[2 * diet]
    second = supply & rules.group_tiles[2 * diet + 1]
    for_first = missing_of_group(rules, park, 2 * diet)
    for_second = missing_of_group(rules, park, 2 * diet + 1)
    medals = bronze + silver + gold
    if (
        count(first) < for_first
        or count(second) < for_second
        or _most_medals(rules, first | second, bronze, silver, gold) < medals
    ):
        return OUT_OF_REACH
    # The tiles that serve a group and a medal at once are a maximum flow, which is the least of its cuts.
    serving_both = min(
        min(for_first + for_second, medals),
        min(
            for_first + _most_medals(rules, second, bronze, silver, gold),
            for_second + _most_medals(rules, first, bronze, silver, gold),
        ),
    )
    return for_first + for_second + medals - serving_both


@compiled
def _can_pen_exactly(singles: int, doubles: int, triples: int, fewest: int, most: int) -> bool:
    """Whether some of these enclosures have from `fewest` to `most` pens together."""
    for used_triples in range(triples + 1):
        for used_doubles in range(doubles + 1):
            pens = 3 * used_triples + 2 * used_doubles
            if max(pens, fewest) <= min(pens + singles, most):
                return True
    return False


@compiled
def _can_share_out(rules: Record, filled: int, supply: int, carnivores: int, herbivores: int) -> bool:
    """Whether the empty enclosures can take at least so many of each diet, with no pen left half empty."""
    singles = count(rules.enclosures_with[1] & ~filled)
    doubles = count(rules.enclosures_with[2] & ~filled)
    triples = count(rules.enclosures_with[3] & ~filled)
    most_carnivores = count(supply & rules.diet_tiles[CARNIVORE])
    most_herbivores = count(supply & rules.diet_tiles[HERBIVORE])
    for used_triples in range(triples + 1):
        for used_doubles in range(doubles + 1):
            pens = 3 * used_triples + 2 * used_doubles
            used_singles = max(carnivores - pens, 0)
            if (
                used_singles <= singles
                and pens + used_singles <= most_carnivores
                and _can_pen_exactly(
                    singles - used_singles,
                    doubles - used_doubles,
                    triples - used_triples,
                    herbivores,
                    most_herbivores,
                )
            ):
                return True
    return False


@compiled
def fewest_tiles(rules: Record, park: int, filled: int, supply: int, enough: int) -> int:
    """How few tiles of the supply complete the mission's groups and medals, such that they can be penned.

    Tiles that only fill up an enclosure are not counted. The search stops at a result of `enough` or less.
    """
    supply &= ~park
    bronze = missing_of_medal(rules, park, BRONZE)
    silver = missing_of_medal(rules, park, SILVER)
    gold = missing_of_medal(rules, park, GOLD)
    fewest = OUT_OF_REACH
    # The loops share out the missing medals between the diets.
    for b in range(bronze + 1):
        for s in range(silver + 1):
            for g in range(gold + 1):
                carnivores = _fewest_of_diet(rules, park, supply, CARNIVORE, b, s, g)
                if carnivores >= fewest:
                    continue
                herbivores = _fewest_of_diet(rules, park, supply, HERBIVORE, bronze - b, silver - s, gold - g)
                if carnivores + herbivores < fewest and _can_share_out(
                    rules, filled, supply, carnivores, herbivores
                ):
                    fewest = carnivores + herbivores
                    if fewest <= enough:
                        return fewest
    return fewest


@compiled
def can_complete(rules: Record, park: int, filled: int, supply: int) -> bool:
    return fewest_tiles(rules, park, filled, supply, OUT_OF_REACH) < OUT_OF_REACH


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


@inlined
def _lasting(rules: Record, state: Record) -> float:
    """The progress that can never be taken away."""
    medals = missing_medals(rules, 0)
    earned = medals - missing_medals(rules, state.park)
    return _tile_share(rules, state.park) + _MEDALS * earned / max(medals, 1)


@inlined
def _standing(rules: Record, state: Record) -> float:
    parked = _tile_share(rules, state.park)
    researched = _tile_share(rules, state.park | state.top_row)
    dug = _tile_share(rules, state.park | state.top_row | state.bottom_row)
    in_laboratory = (researched + dug - 2 * parked) / 3
    trouble = _DANGER * (state.danger - 1) / (rules.danger_limit - 1)
    trouble += (_ESCAPE if state.escaped else 0.0) + (_CONTINUOUS_CARD if state.continuous else 0.0)
    won = 1.0 if state.status == Status.TERMINATED and not is_lost(rules, state) else 0.0
    return _lasting(rules, state) + in_laboratory + _entertainment_share(rules, state) - trouble + won


@compiled
def potential(rules: Record, state: Record, seat: int) -> float:
    """A lost game keeps only what can never be taken away, so that playing on is never worth less."""
    return _lasting(rules, state) - 1.0 if is_lost(rules, state) else _standing(rules, state)


@compiled
def milestones(rules: Record, state: Record, seat: int) -> float:
    """For a learner that loses every game at first: a loss takes nothing back, and early steps count."""
    working = state.buildings & state.met[BUILDING_DECK]
    buildings = _BUILDING * count(state.buildings) + _CONDITION_MET * count(working)
    researched = state.park | state.top_row
    missing = missing_medals(rules, state.park) + missing_medals(rules, researched)
    missing += missing_medals(rules, researched | state.bottom_row)
    medals = _MEDAL_STEP * (3 * missing_medals(rules, 0) - missing)
    shared_pens = _SHARED_PEN * (count(state.park) - count(state.filled))
    return _standing(rules, state) + buildings + medals + shared_pens
