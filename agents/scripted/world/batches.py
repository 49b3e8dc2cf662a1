"""Which tiles the team means to pen, and in enclosures of which sizes."""

from jpenv.compiled.jit import Record, compiled
from jpenv.compiled.sets import count, first_n, lowest, only, without_lowest
from jpenv.world.api import (
    CARNIVORE,
    HERBIVORE,
    MAX_PENS,
    NUM_DIETS,
    easiest,
    missing_of_diet,
    missing_tiles,
    needed_among,
    tiles_lacking,
)

from .survey import NEVER
from .weights import W

# Without the errata nothing can be swapped out, so a blocked row may stay blocked for good.
_JAMMED = 10.0


@compiled
def _keep_needed(rules: Record, state: Record) -> int:
    kept = state.park if rules.errata else state.park | state.top_row
    lacking = tiles_lacking(rules, kept)
    for row in (state.top_row, state.bottom_row):
        while row:
            with_it = kept | only(lowest(row))
            if tiles_lacking(rules, with_it) < lacking:
                kept = with_it
                lacking = lacking - 1
            row = without_lowest(row)
    if not rules.errata and lacking and count(state.bottom_row & ~kept) == rules.row_tiles:
        kept |= easiest(rules.research, state.bottom_row)
    return kept


@compiled
def _cost_of_diet(owed: int, spare: int, doubles: int, triples: int) -> float:
    """Of penning `owed` tiles in these enclosures, and the rest one by one."""
    pens = 2 * doubles + 3 * triples
    fillers = max(pens - owed, 0)
    unfound = max(fillers - spare, 0)
    return max(owed - pens, 0) + W.double * doubles + W.triple * triples + W.filler * (fillers + unfound) / 2


@compiled
def _note_sizes(
    survey: Record, diet: int, doubles: int, triples: int, cost: float, singles_left: int
) -> None:
    """Records the cost of a plan for each size of enclosure that it gives to this diet."""
    pens = 2 * doubles + 3 * triples
    for size, used in ((1, survey.owed[diet] - pens), (2, doubles), (3, triples)):
        if used > 0:
            survey.regret[diet, size] = min(survey.regret[diet, size], cost)
    if singles_left and pens < survey.supply[diet] and survey.owed[diet]:
        # A tile that blocks the top row can still go into a single pen, at the price of one more filler.
        survey.regret[diet, 1] = min(survey.regret[diet, 1], cost + 1 + W.filler)


@compiled
def _share_enclosures(rules: Record, state: Record, survey: Record) -> float:
    """Tries each way to share the empty enclosures between the diets. Returns the least cost."""
    empty = ~state.filled
    spare = (state.top_row | state.bottom_row) & ~survey.kept
    singles = count(rules.enclosures_with[1] & empty)
    doubles = count(rules.enclosures_with[2] & empty)
    triples = count(rules.enclosures_with[3] & empty)
    meat = survey.owed[CARNIVORE]
    plants = survey.owed[HERBIVORE]
    spare_meat = count(spare & rules.diet_tiles[CARNIVORE])
    most_meat = min(survey.supply[CARNIVORE], meat + MAX_PENS - 1)
    most_plants = min(survey.supply[HERBIVORE], plants + MAX_PENS - 1)
    least = NEVER
    for meat_3 in range(min(triples, most_meat // 3) + 1):
        for meat_2 in range(min(doubles, (most_meat - 3 * meat_3) // 2) + 1):
            meat_1 = meat - 3 * meat_3 - 2 * meat_2
            meat_cost = _cost_of_diet(meat, spare_meat, meat_2, meat_3)
            for plants_3 in range(min(triples - meat_3, most_plants // 3) + 1):
                for plants_2 in range(min(doubles - meat_2, (most_plants - 3 * plants_3) // 2) + 1):
                    plants_1 = plants - 3 * plants_3 - 2 * plants_2
                    singles_left = singles - max(meat_1, 0) - max(plants_1, 0)
                    if singles_left < 0:
                        continue
                    cost = meat_cost + _cost_of_diet(plants, count(spare) - spare_meat, plants_2, plants_3)
                    _note_sizes(survey, CARNIVORE, meat_2, meat_3, cost, singles_left)
                    _note_sizes(survey, HERBIVORE, plants_2, plants_3, cost, singles_left)
                    if cost < least:
                        least = cost
                        survey.fillers[CARNIVORE] = max(-meat_1, 0)
                        survey.fillers[HERBIVORE] = max(-plants_1, 0)
    return least


@compiled
def _find_fillers(rules: Record, state: Record, survey: Record) -> None:
    for diet in range(NUM_DIETS):
        for _ in range(survey.fillers[diet]):
            spare = rules.diet_tiles[diet] & ~survey.kept
            near = spare & state.top_row if spare & state.top_row else spare & state.bottom_row
            if near:
                survey.kept |= easiest(rules.defence, near)
            else:
                survey.wanted |= spare & state.dig_site
                survey.to_dig += 1


@compiled
def batch_delay(rules: Record, survey: Record, top_row: int, bottom_row: int, kept: int) -> float:
    """How far such rows are from the next batch that suits the plan."""
    least = NEVER
    blocked = W.blocked if rules.errata else _JAMMED
    for diet in range(NUM_DIETS):
        alike = kept & rules.diet_tiles[diet]
        for pens in range(1, MAX_PENS + 1):
            if survey.regret[diet, pens] >= NEVER:
                continue
            unresearched = max(pens - count(top_row & alike), 0)
            undug = max(unresearched - count(bottom_row & alike), 0)
            cost = survey.regret[diet, pens] + W.unresearched * unresearched + W.undug * undug
            cost += blocked * max(count(top_row & kept & ~alike) + pens - rules.row_tiles, 0)
            if undug and count(bottom_row & kept & ~alike) >= rules.row_tiles:
                cost += blocked
            if undug and not survey.wanted & rules.diet_tiles[diet] & ~kept:
                cost += W.not_on_site
            least = min(least, cost)
    return least if least < NEVER else 0.0


@compiled
def plan_batches(rules: Record, state: Record, survey: Record) -> None:
    goal = _keep_needed(rules, state)
    survey.kept = goal
    survey.to_dig = tiles_lacking(rules, goal)
    survey.wanted = needed_among(rules, goal, state.dig_site)
    # Tiles for medals that the groups do not bring along count toward their diets too.
    while tiles_lacking(rules, goal) > missing_tiles(rules, goal):
        needed = needed_among(rules, goal, state.dig_site)
        goal |= easiest(rules.dig, needed if needed else needed_among(rules, goal, first_n(rules.num_tiles)))
    for diet in range(NUM_DIETS):
        outside = rules.diet_tiles[diet] & ~state.park
        survey.owed[diet] = count(goal & outside) + missing_of_diet(rules, goal, diet)
        survey.supply[diet] = count(outside)
        for pens in range(MAX_PENS + 1):
            survey.regret[diet, pens] = NEVER
    least = _share_enclosures(rules, state, survey)
    for diet in range(NUM_DIETS):
        for pens in range(1, MAX_PENS + 1):
            if survey.regret[diet, pens] < NEVER:
                survey.regret[diet, pens] += W.big_first * (MAX_PENS - pens) - least
    _find_fillers(rules, state, survey)
    survey.delay = batch_delay(rules, survey, state.top_row, state.bottom_row, survey.kept)
