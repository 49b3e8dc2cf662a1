"""The columns for an action that moves tiles toward the park."""

from ....compiled.jit import Record, compiled
from ....compiled.sets import count, first_n, lowest, without_lowest
from ...analysis.attempts import Job, tiles_beyond
from ...analysis.decks import best_chance
from ...analysis.needs import tiles_lacking
from ...rules.conditions import met_with
from ...rules.danger import escape_toll
from ...rules.laboratory import has_room
from ...rules.mission import missing_medals, missing_of_diet, missing_of_medal, missing_tiles
from ...rules.reach import can_complete
from ...terms import BUILDING_DECK, CARNIVORE, DEFENCE, HERBIVORE, MAX_PENS, NUM_MEDALS, RESEARCH
from .columns import PERCENT, rounded


@compiled
def _most_pens(rules: Record, state: Record, tiles: int) -> int:
    """The largest empty enclosure that so many tiles of one diet can fill."""
    for pens in range(min(count(tiles), MAX_PENS), 0, -1):
        if rules.enclosures_with[pens] & ~state.filled:
            return pens
    return 0


@compiled
def _write_mission(rules: Record, state: Record, before: int, after: int, row: Record) -> None:
    row.groups = missing_tiles(rules, before) - missing_tiles(rules, after)
    row.medals = missing_medals(rules, before) - missing_medals(rules, after)
    for medal in range(NUM_MEDALS):
        if missing_of_medal(rules, state.park, medal):
            row.next_gate = missing_of_medal(rules, before, medal) - missing_of_medal(rules, after, medal)
            break
    locked = state.buildings & ~met_with(rules, state, BUILDING_DECK, state.buildings, before)
    unlocked = met_with(rules, state, BUILDING_DECK, locked, after)
    steps = 0.0
    while unlocked:
        steps += rules.step[lowest(unlocked)]
        unlocked = without_lowest(unlocked)
    row.unlocks = rounded(steps)


@compiled
def write_tile_facts(rules: Record, state: Record, after: Record, attempt: Record, row: Record) -> None:
    job = attempt.job
    tiles = attempt.tiles
    beyond = tiles_beyond(after, job)
    tile = lowest(tiles)
    before = tiles_beyond(state, job)
    _write_mission(rules, state, before, beyond, row)
    lacking = tiles_lacking(rules, beyond)
    lacking_before = tiles_lacking(rules, before)
    lacking_without = lacking_before if beyond & ~tiles == before else tiles_lacking(rules, beyond & ~tiles)
    row.needed = lacking_before - lacking
    row.unneeded = count(tiles) - lacking_without + lacking
    row.escape = escape_toll(rules, tiles)

    diet = CARNIVORE if tiles & rules.diet_tiles[CARNIVORE] else HERBIVORE
    waiting = after.top_row if job == Job.PEN else beyond & ~after.park
    alike = waiting & rules.diet_tiles[diet]
    row.alike = count(alike & ~tiles)
    row.unlike = count(waiting & ~alike)
    row.diet_lacking = missing_of_diet(rules, beyond, diet)
    if job == Job.PEN:
        row.pens = count(tiles)
        row.onward_chance = PERCENT
        row.dead_end = not can_complete(rules, after.park, after.filled, first_n(rules.num_tiles))
        return
    row.pens = _most_pens(rules, state, alike)
    onward = best_chance(rules, state, DEFENCE, rules.defence[tile])
    if job == Job.DIG:
        onward *= best_chance(rules, state, RESEARCH, rules.research[tile])
    elif not has_room(rules, after.top_row):
        row.jams = row.pens == 0 and _most_pens(rules, state, waiting & ~alike) == 0
    row.onward_chance = rounded(PERCENT * onward)
