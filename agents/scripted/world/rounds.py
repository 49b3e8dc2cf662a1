"""What the team can expect from a round, given who goes where and who starts.

The seats are followed in order. Counts of tiles are expected values, and so need not be whole.
"""

from jpenv.compiled.jit import Record, compiled, inlined
from jpenv.compiled.sets import count, has
from jpenv.world.api import (
    BUILDING_DECK,
    CARNIVORE,
    DANGER_CARD,
    DIG_SITE,
    FIRST_ENCLOSURE,
    HERBIVORE,
    LABORATORY,
    MAIN_STREET,
    NOWHERE,
    clockwise,
)

from .weights import W


@inlined
def _as_chance(amount: float) -> float:
    return min(max(amount, 0.0), 1.0)


@compiled
def round_worth(rules: Record, state: Record, survey: Record) -> float:
    """For the markers in `survey.space`, with `survey.first` holding the Hammond marker."""
    kept = survey.kept
    fed_diet = survey.research_diet
    other_diet = CARNIVORE + HERBIVORE - fed_diet
    # Tiles that the plan does not use take up no room if they can be swapped out.
    filling = kept if rules.errata else -1
    clutter = count(state.bottom_row & filling & ~kept)
    dug = float(count(state.bottom_row & kept))
    undug = float(survey.to_dig)
    feed = float(count(state.bottom_row & kept & rules.diet_tiles[fed_diet]))
    fed = float(count(state.top_row & kept & rules.diet_tiles[fed_diet]))
    others = float(count(state.top_row & kept & rules.diet_tiles[other_diet]))
    tile_worth = 0.0
    worth = 0.0
    cleared = 0.0
    penned = 0.0
    steps = 0.0
    shopping = 1.0
    for turn in range(rules.players):
        seat = clockwise(rules, survey.first, turn)
        space = survey.space[seat]
        if space == NOWHERE:
            continue
        is_open = cleared if has(survey.closed, space) else 1.0
        passing = is_open * survey.chance[seat, space]
        gain = is_open * survey.gain[seat, space]
        if space == DIG_SITE:
            room = _as_chance(rules.row_tiles - dug - clutter)
            needed = _as_chance(undug)
            tile_worth += needed * (room * gain + (1 - room) * is_open * survey.swap_gain[seat, space])
            moved = needed * room * passing if survey.wanted else 0.0
            dug = dug + moved
            undug = undug - moved
        elif space == LABORATORY:
            room = _as_chance(rules.row_tiles - fed - others)
            stock = _as_chance(dug)
            tile_worth += stock * (room * gain + (1 - room) * is_open * survey.swap_gain[seat, space])
            moved = stock * room * passing
            alike = min(moved, feed)
            dug = dug - moved
            feed = feed - alike
            fed = fed + alike
            others = others + moved - alike
        elif space < FIRST_ENCLOSURE or has(state.filled, space - FIRST_ENCLOSURE):
            worth += gain * shopping if space == MAIN_STREET else gain
            shopping *= W.second_shopper if space == MAIN_STREET else 1.0
            cleared += passing if space == DANGER_CARD else 0.0
        elif space < rules.first_building_space:
            pens = rules.pens[space - FIRST_ENCLOSURE]
            fed_ready = _as_chance(fed - pens + 1)
            others_ready = _as_chance(others - pens + 1)
            fed_gain = fed_ready * survey.batch_gain[seat, fed_diet, pens]
            others_gain = others_ready * survey.batch_gain[seat, other_diet, pens]
            if fed_gain > others_gain:
                moved = fed_ready * survey.batch_chance[seat, fed_diet, pens]
                fed -= moved * pens
            else:
                moved = others_ready * survey.batch_chance[seat, other_diet, pens]
                others -= moved * pens
            tile_worth = tile_worth + max(fed_gain, others_gain)
            penned = max(penned, moved)
        else:
            building = space - rules.first_building_space
            step = float(survey.steps[seat, building])
            before = (
                min(max(survey.headroom - steps, 0.0), step)
                if has(state.met[BUILDING_DECK], building)
                else 0.0
            )
            after = min(max(survey.next_headroom - steps, 0.0), step)
            steps += passing * (before + penned * (after - before))
    # The rows that the next round starts with
    tile_worth += W.stocked * min(dug, 1.0) + W.well_stocked * min(dug, 2.0)
    tile_worth -= W.crowded * _as_chance(fed + others - rules.row_tiles + 1) * _as_chance(dug + undug)
    return worth + survey.tile_urgency * tile_worth + survey.step_worth * steps
