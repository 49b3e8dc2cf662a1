"""Whether the empty enclosures can still take what the mission lacks. If not, the team is in a dead end."""

from ...compiled.jit import Record, compiled
from ...compiled.sets import count
from ..terms import BRONZE, CARNIVORE, GOLD, HERBIVORE, MAX_TILES, SILVER
from .mission import missing_of_group, missing_of_medal

OUT_OF_REACH = 4 * MAX_TILES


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
