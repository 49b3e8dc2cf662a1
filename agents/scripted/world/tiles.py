"""What it is worth to dig, research or pen each tile."""

from jpenv.compiled.jit import Array, Record, compiled
from jpenv.compiled.sets import count, lowest, only, without_lowest
from jpenv.world.api import (
    BUILDING_DECK,
    DEFENCE,
    FINANCE,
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
    missing_of_group,
    missing_of_medal,
)

from .batches import batch_delay
from .survey import NEVER
from .weights import W

# A test is not thought worse than this, since a development may yet help with it.
_LEAST_CHANCE = 0.2
# A needed tile keeps part of its worth, however troublesome it is.
_MOST_DISLIKE = 0.8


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
    """Those of the top row, and those that this round's research could complete."""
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
