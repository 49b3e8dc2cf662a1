"""Which tiles the team means to pen, and in enclosures of which sizes."""

from jpenv.compiled.jit import Record, compiled
from jpenv.compiled.sets import count, first_n, lowest, only, without_lowest
from jpenv.world.outlook.needs import easiest, needed_among, tiles_lacking
from jpenv.world.rules.mission import missing_of_diet, missing_tiles
from jpenv.world.terms import CARNIVORE, HERBIVORE, MAX_PENS, NUM_DIETS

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
                kept, lacking = with_it, lacking - 1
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
def _note_plan(survey: Record, diet: int, owed: int, doubles: int, triples: int, cost: float) -> None:
    for pens, used in ((1, owed - 2 * doubles - 3 * triples), (2, doubles), (3, triples)):
        if used > 0:
            survey.regret[diet, pens] = min(survey.regret[diet, pens], cost)


@compiled
def _share_enclosures(rules: Record, state: Record, survey: Record, meat: int, plants: int) -> None:
    """Tries each way to pen so many carnivores and herbivores."""
    empty = ~state.filled
    singles, doubles = count(rules.enclosures_with[1] & empty), count(rules.enclosures_with[2] & empty)
    triples = count(rules.enclosures_with[3] & empty)
    carnivores, herbivores = rules.diet_tiles[CARNIVORE], rules.diet_tiles[HERBIVORE]
    spare = (state.top_row | state.bottom_row) & ~survey.kept
    most_meat = min(count(carnivores & ~state.park), meat + MAX_PENS - 1)
    most_plants = min(count(herbivores & ~state.park), plants + MAX_PENS - 1)
    least = NEVER
    for meat_triples in range(min(triples, most_meat // 3) + 1):
        for meat_doubles in range(min(doubles, (most_meat - 3 * meat_triples) // 2) + 1):
            meat_left = meat - 3 * meat_triples - 2 * meat_doubles
            meat_cost = _cost_of_diet(meat, count(spare & carnivores), meat_doubles, meat_triples)
            for plant_triples in range(min(triples - meat_triples, most_plants // 3) + 1):
                for plant_doubles in range(
                    min(doubles - meat_doubles, (most_plants - 3 * plant_triples) // 2) + 1
                ):
                    plants_left = plants - 3 * plant_triples - 2 * plant_doubles
                    if max(meat_left, 0) + max(plants_left, 0) > singles:
                        continue
                    cost = meat_cost + _cost_of_diet(
                        plants, count(spare & herbivores), plant_doubles, plant_triples
                    )
                    _note_plan(survey, CARNIVORE, meat, meat_doubles, meat_triples, cost)
                    _note_plan(survey, HERBIVORE, plants, plant_doubles, plant_triples, cost)
                    if cost < least:
                        least = cost
                        survey.fillers[CARNIVORE] = max(-meat_left, 0)
                        survey.fillers[HERBIVORE] = max(-plants_left, 0)
    for diet in range(NUM_DIETS):
        for pens in range(1, MAX_PENS + 1):
            if survey.regret[diet, pens] < NEVER:
                survey.regret[diet, pens] += W.big_first * (MAX_PENS - pens) - least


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
    least, blocked = NEVER, W.blocked if rules.errata else _JAMMED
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
    goal = survey.kept = _keep_needed(rules, state)
    survey.to_dig = tiles_lacking(rules, goal)
    survey.wanted = needed_among(rules, goal, state.dig_site)
    # Tiles for medals that the groups do not bring along count toward their diets too.
    while tiles_lacking(rules, goal) > missing_tiles(rules, goal):
        needed = needed_among(rules, goal, state.dig_site)
        goal |= easiest(rules.dig, needed if needed else needed_among(rules, goal, first_n(rules.num_tiles)))
    for diet in range(NUM_DIETS):
        for pens in range(MAX_PENS + 1):
            survey.regret[diet, pens] = NEVER
    waiting = goal & ~state.park
    meat = count(waiting & rules.diet_tiles[CARNIVORE]) + missing_of_diet(rules, goal, CARNIVORE)
    plants = count(waiting & rules.diet_tiles[HERBIVORE]) + missing_of_diet(rules, goal, HERBIVORE)
    _share_enclosures(rules, state, survey, meat, plants)
    _find_fillers(rules, state, survey)
    survey.delay = batch_delay(rules, survey, state.top_row, state.bottom_row, survey.kept)
