"""Which tiles the team means to pen, and what it is worth to dig, research or pen each."""

from jpenv.compiled.jit import Array, Record, compiled
from jpenv.compiled.primitives import count, first_n, lowest, only, without_lowest
from jpenv.world.api import (
    BUILDING_DECK,
    CARNIVORE,
    DEFENCE,
    FINANCE,
    HERBIVORE,
    MAX_PENS,
    NUM_DIETS,
    NUM_MEDALS,
    RESEARCH,
    TYPICAL_TARGET,
    chance,
    easiest,
    escape_toll,
    has_room,
    highest_defence,
    met_with,
    missing_of_diet,
    missing_of_group,
    missing_of_medal,
    missing_tiles,
    needed_among,
    tiles_lacking,
)

from .survey import NEVER, W

# Without the errata nothing can be swapped out, so a blocked row may stay blocked for good.
_JAMMED = 10.0
# A test is not thought worse than this, since a development may yet help with it.
_LEAST_CHANCE = 0.2
# A needed tile keeps part of its worth, however troublesome it is.
_MOST_DISLIKE = 0.8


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


@compiled
def _expert(rules: Record, state: Record, ability: int) -> int:
    expert = 0
    best = 0.0
    for seat in range(rules.players):
        skill = chance(rules, state, seat, ability, TYPICAL_TARGET)
        if skill > best:
            expert = seat
            best = skill
    return expert


@compiled
def _failures(rules: Record, state: Record, seat: int, ability: int, target: int) -> float:
    """How many failed rolls come before a success, on average."""
    return 1 / max(chance(rules, state, seat, ability, target), _LEAST_CHANCE) - 1


@compiled
def _fun_brought(rules: Record, state: Record, before: int, tiles: int) -> float:
    """What tiles do for entertainment, through the next medal gate and the buildings' conditions."""
    worth = 0.0
    for medal in range(NUM_MEDALS):
        if missing_of_medal(rules, state.park, medal):
            worth = W.gate * min(
                missing_of_medal(rules, before, medal), count(tiles & rules.medal_tiles[medal])
            )
            break
    locked = state.buildings & ~state.met[BUILDING_DECK]
    if locked:
        locked &= ~met_with(rules, state, BUILDING_DECK, locked, before)
        unlocked = met_with(rules, state, BUILDING_DECK, locked, before | tiles)
        while unlocked:
            worth += W.unlock * rules.step[lowest(unlocked)]
            unlocked = without_lowest(unlocked)
    return worth


@compiled
def _scarcity(rules: Record, kept: int, tile: int) -> float:
    """The share of its group, or of its medal, that the mission still needs. At 1 it cannot be avoided."""
    group = rules.group[tile]
    medal = rules.medal[tile]
    return max(
        missing_of_group(rules, kept, group) / count(rules.group_tiles[group] & ~kept),
        missing_of_medal(rules, kept, medal) / count(rules.medal_tiles[medal] & ~kept),
    )


@compiled
def _note_move(rules: Record, state: Record, survey: Record, tile: int, worth: float, digging: bool) -> None:
    """Adds what the move does for the next batch, into a free place or in place of another tile."""
    kept = survey.kept | (only(tile) & survey.wanted)
    top_row = state.top_row if digging else state.top_row | only(tile)
    bottom_row = state.bottom_row ^ only(tile)
    row = state.bottom_row if digging else state.top_row
    flow = W.dig_flow if digging else W.research_flow
    survey.swap_worth[tile] = -NEVER
    if has_room(rules, row):
        survey.worth[tile] = worth + flow * (
            survey.delay - batch_delay(rules, survey, top_row, bottom_row, kept)
        )
        return
    survey.worth[tile] = worth
    rest = (row & ~kept if row & ~kept else row) if rules.errata else 0
    while rest:
        dropped = only(lowest(rest))
        delay = batch_delay(rules, survey, top_row & ~dropped, bottom_row & ~dropped, kept)
        loss = (W.drop_dug if digging else W.drop_researched) if dropped & kept else 0.0
        if worth - loss + flow * (survey.delay - delay) > survey.swap_worth[tile]:
            survey.swap_worth[tile] = worth - loss + flow * (survey.delay - delay)
            survey.dropped[tile] = dropped
        rest = without_lowest(rest)


@compiled
def value_digs(rules: Record, state: Record, survey: Record) -> None:
    digger = _expert(rules, state, FINANCE)
    researcher = _expert(rules, state, RESEARCH)
    keeper = _expert(rules, state, DEFENCE)
    rest = state.dig_site
    # Any dig turns up a new tile, which matters when the site shows none for the next batch.
    stuck = not survey.wanted or survey.delay > W.blocked
    cycle = W.cycle if stuck and survey.to_dig and state.bag else 0.0
    while rest:
        tile = lowest(rest)
        worth = cycle
        if only(tile) & survey.wanted:
            scarcity = _scarcity(rules, survey.kept, tile)
            onward = _failures(rules, state, researcher, RESEARCH, rules.research[tile])
            onward += _failures(rules, state, keeper, DEFENCE, rules.defence[tile])
            worth += W.dig + _fun_brought(rules, state, survey.kept, only(tile))
            worth += W.medal * min(missing_of_medal(rules, survey.kept, rules.medal[tile]), 1)
            worth += scarcity * (
                W.scarce + W.hard_dig * _failures(rules, state, digger, FINANCE, rules.dig[tile])
            )
            worth -= min(
                (1 - scarcity) * (W.hard_onward * onward + W.escape * rules.escape[tile]),
                _MOST_DISLIKE * W.dig,
            )
        if worth:
            _note_move(rules, state, survey, tile, worth, True)
        rest = without_lowest(rest)


@compiled
def value_research(rules: Record, state: Record, survey: Record) -> None:
    researcher = _expert(rules, state, RESEARCH)
    rest = state.bottom_row & survey.kept
    while rest:
        tile = lowest(rest)
        worth = W.research + _fun_brought(rules, state, state.park | state.top_row, only(tile))
        worth += W.hard_research * _failures(rules, state, researcher, RESEARCH, rules.research[tile])
        _note_move(rules, state, survey, tile, worth, False)
        rest = without_lowest(rest)


@compiled
def best_tile(
    rules: Record, state: Record, seat: int, ability: int, tiles: int, worth: Array
) -> tuple[int, float, float]:
    """The tile from which a seat expects most, its chance and that gain; or -1 if none gains anything."""
    best = -1
    passing = 0.0
    most = 0.0
    while tiles:
        tile = lowest(tiles)
        if worth[tile] > most:
            each = chance(
                rules, state, seat, ability, rules.dig[tile] if ability == FINANCE else rules.research[tile]
            )
            if each * worth[tile] > most:
                best = tile
                passing = each
                most = each * worth[tile]
        tiles = without_lowest(tiles)
    return best, passing, most


@compiled
def _note_batch(rules: Record, state: Record, survey: Record, diet: int, tiles: int) -> None:
    pens = count(tiles)
    target = highest_defence(rules, tiles)
    worth = (
        W.pen + W.pen_more * (pens - 1) + W.pen_gate / W.gate * _fun_brought(rules, state, state.park, tiles)
    )
    worth -= min(W.pen_escape * escape_toll(rules, tiles), W.pen / 2)
    worth -= W.pen_regret * max(survey.regret[diet, pens] - survey.delay, 0.0)
    for seat in range(rules.players):
        passing = chance(rules, state, seat, DEFENCE, target)
        if passing * worth > survey.batch_gain[seat, diet, pens]:
            survey.batch_tiles[seat, diet, pens] = tiles
            survey.batch_chance[seat, diet, pens] = passing
            survey.batch_gain[seat, diet, pens] = passing * worth


@compiled
def value_batches(rules: Record, state: Record, survey: Record) -> None:
    """Values the batches of the top row, and those that this round's research could complete."""
    for diet in range(NUM_DIETS):
        alike = survey.kept & rules.diet_tiles[diet]
        tiles = alike & state.top_row
        ready = tiles
        while tiles:
            if count(tiles) <= MAX_PENS and survey.regret[diet, count(tiles)] < NEVER:
                _note_batch(rules, state, survey, diet, tiles)
            tiles = (tiles - 1) & ready
        while count(ready) < MAX_PENS and alike & state.bottom_row & ~ready:
            ready |= easiest(rules.research, alike & state.bottom_row & ~ready)
            if survey.regret[diet, count(ready)] < NEVER:
                _note_batch(rules, state, survey, diet, ready)
