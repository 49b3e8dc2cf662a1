"""What the markers that lie now leave for each seat, and will achieve by the end of the round.

The seats are followed in the order in which they act. Amounts are expected values, and so need not be whole.
"""

from ...compiled.jit import Array, Record, compiled, inlined
from ...compiled.primitives import (
    clear_record,
    copy_record,
    count,
    has,
    lowest,
    only,
    record_type,
    scratch,
    wide,
    without_lowest,
)
from ..rules.cards import (
    buildings_forbidden,
    entertainment_cap,
    held_by_others,
    holder_of,
    met_with,
    step_for,
)
from ..rules.danger import card_toll, escape_toll, is_closed, timer_chance
from ..rules.dice import chance
from ..rules.dinosaurs import highest_defence, loose_tiles
from ..rules.turns import clockwise
from ..terms import (
    BUILDING_DECK,
    CARNIVORE,
    DANGER_DECK,
    DEFENCE,
    FINANCE,
    FIRST_ENCLOSURE,
    HERBIVORE,
    MAX_PLAYERS,
    NOBODY,
    NOWHERE,
    NUM_DIETS,
    RESEARCH,
    Phase,
)
from .attempts import Job, boost, card_chance, easiest, job_on, serving_tiles

# Counts only: which tiles the seats will choose is not known.
FLOW = record_type([("bottom_row", "i8"), ("top_row", "i8"), ("alike", "i8"), ("headroom", "i8")])
# What each seat's marker is for, whatever the order.
TASKS = record_type(
    [
        ("job", "i8", MAX_PLAYERS),
        ("chance", "f8", MAX_PLAYERS),  # On the easiest tile that serves the mission, or on the one test.
        ("hard_chance", "f8", MAX_PLAYERS),  # On the hardest such tile.
        ("pen_chance", "f8", (MAX_PLAYERS, NUM_DIETS)),
        ("pens", "i8", MAX_PLAYERS),
        ("step", "i8", MAX_PLAYERS),  # Of entertainment.
        ("toll", "i8", MAX_PLAYERS),  # The danger in each round that a success would end.
        ("closed", "i8"),  # Set of seats that depend on the continuous card being neutralised first.
        ("is_neutralising", "i8"),  # Whether some seat will try that.
        ("unmet", "i8"),  # Set of seats whose building works only once the top row is penned.
        ("headroom", "i8"),  # Steps of entertainment that count.
        ("later_headroom", "i8"),  # The same, once the top row is penned.
    ]
)

FORECAST = record_type(
    [
        ("first", "i8"),  # The seat that is taken to act first.
        ("successes", "f8", MAX_PLAYERS),  # By seat, the chance that its action achieves something.
        ("dug", "f8"),
        ("researched", "f8"),
        ("penned", "f8"),
        ("enclosures_filled", "f8"),
        ("blocked_digs", "f8"),  # Passed tests that would find the row full, and need a swap.
        ("blocked_research", "f8"),
        ("entertainment", "f8"),
        ("later_entertainment", "f8"),  # More of it, if this round's penning lifts a gate or a condition.
        ("recaged", "f8"),
        ("neutralised", "f8"),
        ("toll_ended", "f8"),
        ("timer_chance", "f8"),
        ("shopped", "f8"),
        ("penned_of_diet", "f8", NUM_DIETS),
    ]
)


@compiled
def timer_favourite(rules: Record, state: Record) -> int:
    """The seat with the best chance on this round's timer test; among equals, the first from the holder."""
    favourite = state.hammond
    best = 0.0
    for steps in range(rules.players):
        seat = clockwise(rules, state.hammond, steps)
        passing = timer_chance(rules, state, seat)
        if passing > best:
            favourite = seat
            best = passing
    return favourite


@compiled
def stock_on(rules: Record, state: Record, flow: Record, space: int) -> int:
    """How many attempts on a space would find their tiles. It is 1 where none are taken."""
    job = job_on(rules, state, space)
    if job == Job.PEN:
        return flow.alike - rules.pens[space - FIRST_ENCLOSURE] + 1
    if job == Job.RESEARCH:
        return flow.bottom_row
    return count(state.dig_site) if job == Job.DIG else wide(job != Job.NOTHING)


@compiled
def room_on(rules: Record, state: Record, flow: Record, space: int) -> int:
    """The free places of the row that a space fills, or the free steps of entertainment. Elsewhere 1."""
    job = job_on(rules, state, space)
    if job == Job.DIG:
        return rules.row_tiles - flow.bottom_row
    if job == Job.RESEARCH:
        return rules.row_tiles - flow.top_row
    return flow.headroom if job == Job.ENTERTAIN else wide(job != Job.NOTHING)


@compiled
def follow_flow(rules: Record, state: Record, first: int, seats: int, flow: Record) -> int:
    """Fills `flow` as if so many seats from `first` on succeeded. Returns how many found stock and room."""
    top_row = state.top_row
    flow.bottom_row = count(state.bottom_row)
    flow.top_row = count(top_row)
    flow.alike = max(
        count(top_row & rules.diet_tiles[CARNIVORE]), count(top_row & rules.diet_tiles[HERBIVORE])
    )
    flow.headroom = (
        min(entertainment_cap(rules, state.park), rules.wanted_entertainment) - state.entertainment
    )
    busy = 0
    for steps in range(seats):
        seat = clockwise(rules, first, steps)
        space = wide(state.marker[seat])
        if stock_on(rules, state, flow, space) < 1 or room_on(rules, state, flow, space) < 1:
            continue
        busy += 1
        job = job_on(rules, state, space)
        if job == Job.DIG:
            flow.bottom_row += 1
        elif job == Job.RESEARCH:
            flow.bottom_row -= 1
            flow.top_row += 1
            flow.alike += 1
        elif job == Job.PEN:
            flow.top_row -= rules.pens[space - FIRST_ENCLOSURE]
            flow.alike = min(flow.top_row, max(flow.alike - rules.pens[space - FIRST_ENCLOSURE], 1))
        elif job == Job.ENTERTAIN:
            flow.headroom -= step_for(rules, state, seat, space - rules.first_building_space)
    return busy


@inlined
def _as_chance(amount: float) -> float:
    return min(max(amount, 0.0), 1.0)


@inlined
def _preferring(wanted: int, tiles: int) -> int:
    return tiles & wanted if tiles & wanted else tiles


@compiled
def _target_range(targets: Array, tiles: int) -> tuple[int, int]:
    """The lowest and the highest target among tiles, of which there is at least one."""
    least = most = wide(targets[lowest(tiles)])
    while tiles:
        least = min(least, targets[lowest(tiles)])
        most = max(most, targets[lowest(tiles)])
        tiles = without_lowest(tiles)
    return least, most


@inlined
def _list_row_task(rules: Record, state: Record, seat: int, is_dig: bool, tasks: Record) -> None:
    in_laboratory = state.park | state.top_row | state.bottom_row
    tiles = _preferring(serving_tiles(rules, in_laboratory & ~state.swap), state.dig_site)
    if not is_dig and state.bottom_row:
        tiles = _preferring(serving_tiles(rules, state.park | state.top_row), state.bottom_row)
    if tiles:
        least, most = _target_range(rules.dig if is_dig else rules.research, tiles)
        ability = FINANCE if is_dig else RESEARCH
        tasks.chance[seat] = chance(rules, state, seat, ability, least)
        tasks.hard_chance[seat] = chance(rules, state, seat, ability, most)


@inlined
def _list_pen_task(rules: Record, state: Record, seat: int, pens: int, tasks: Record) -> None:
    """Each diet's easiest batch comes from the top row as far as it can, then from the rows before it."""
    named = state.chosen if seat == state.actor else 0
    tasks.pens[seat] = pens
    for diet in range(NUM_DIETS):
        alike = rules.diet_tiles[diet]
        batch = named
        for source in (state.top_row, state.bottom_row, state.dig_site):
            while count(batch) < pens and source & alike & ~batch:
                batch |= easiest(rules.defence, source & alike & ~batch)
        if count(batch) == pens and not named & ~alike:
            tasks.pen_chance[seat, diet] = chance(rules, state, seat, DEFENCE, highest_defence(rules, batch))
    waiting = state.top_row if state.top_row else state.bottom_row
    tasks.hard_chance[seat] = chance(rules, state, seat, DEFENCE, highest_defence(rules, waiting))
    tasks.chance[seat] = max(tasks.pen_chance[seat, 0], tasks.pen_chance[seat, 1])


@inlined
def _list_building_task(rules: Record, state: Record, seat: int, card: int, tasks: Record) -> None:
    if buildings_forbidden(rules, state):
        tasks.closed |= only(seat)
    if not has(state.met[BUILDING_DECK], card):
        tasks.unmet |= only(seat)
        if not met_with(rules, state, BUILDING_DECK, only(card), state.park | state.top_row):
            return
    tasks.chance[seat] = chance(rules, state, seat, rules.use_ability[card], rules.use_target[card])
    tasks.step[seat] = step_for(rules, state, seat, card)


@inlined
def _list_trade_task(rules: Record, state: Record, seat: int, tasks: Record) -> None:
    """In place of a chance: above a half if some card would help this seat more than its holder."""
    cards = state.asked if state.asked else held_by_others(state, seat)
    while cards:
        card = lowest(cards)
        gain = boost(rules, state, seat, card) - boost(rules, state, holder_of(rules, state, card), card)
        tasks.chance[seat] = max(tasks.chance[seat], (1 + gain) / 2)
        cards = without_lowest(cards)


@inlined
def _headroom(rules: Record, state: Record, park: int) -> int:
    return max(min(entertainment_cap(rules, park), rules.wanted_entertainment) - state.entertainment, 0)


@compiled
def list_tasks(rules: Record, state: Record, tasks: Record) -> None:
    """Fills a TASKS record that starts as zeros."""
    tasks.headroom = _headroom(rules, state, state.park)
    tasks.later_headroom = _headroom(rules, state, state.park | state.top_row)
    for seat in range(rules.players):
        space = wide(state.marker[seat])
        if space == NOWHERE:
            continue
        job = job_on(rules, state, space)
        tasks.job[seat] = job
        if is_closed(rules, state, space):
            tasks.closed |= only(seat)
        if job == Job.DIG or job == Job.RESEARCH:
            _list_row_task(rules, state, seat, job == Job.DIG, tasks)
        elif job == Job.PEN:
            _list_pen_task(rules, state, seat, rules.pens[space - FIRST_ENCLOSURE], tasks)
        elif job == Job.ENTERTAIN:
            _list_building_task(rules, state, seat, space - rules.first_building_space, tasks)
        elif job == Job.RECAGE:
            loose = loose_tiles(state, space - FIRST_ENCLOSURE)
            tasks.chance[seat] = chance(rules, state, seat, DEFENCE, highest_defence(rules, loose))
            tasks.toll[seat] = escape_toll(rules, loose)
        elif job == Job.SHOP:
            has_passed = seat == state.actor and state.phase != Phase.ACT
            passing = chance(rules, state, seat, FINANCE, rules.main_street_target)
            tasks.chance[seat] = 1.0 if has_passed else passing
        elif job == Job.NEUTRALISE and state.continuous:
            tasks.chance[seat] = card_chance(rules, state, seat, DANGER_DECK, lowest(state.continuous))
            tasks.toll[seat] = card_toll(rules, state)
            tasks.is_neutralising = 1
        elif job == Job.TRADE:
            _list_trade_task(rules, state, seat, tasks)


@inlined
def _follow_pen(rules: Record, state: Record, tasks: Record, seat: int, forecast: Record) -> float:
    """Returns the chance that the seat fills its enclosure, with the diet that gives it the best."""
    pens = tasks.pens[seat]
    best = 0.0
    best_diet = 0
    for diet in range(NUM_DIETS):
        alike = rules.diet_tiles[diet]
        arrived = min(forecast.researched, count(state.bottom_row & alike) + forecast.dug)
        waiting = count(state.top_row & alike) + arrived - forecast.penned_of_diet[diet]
        filling = _as_chance(waiting - pens + 1) * tasks.pen_chance[seat, diet]
        if filling > best:
            best = filling
            best_diet = diet
    forecast.penned_of_diet[best_diet] += best * pens
    forecast.penned += best * pens
    forecast.enclosures_filled += best
    return best


@inlined
def _follow_building(tasks: Record, seat: int, passing: float, forecast: Record) -> float:
    step = float(tasks.step[seat])
    now = 0.0 if has(tasks.unmet, seat) else min(max(tasks.headroom - forecast.entertainment, 0.0), step)
    gained = forecast.entertainment + forecast.later_entertainment
    later = max(min(tasks.later_headroom - gained, step) - now, 0.0)
    lifted = _as_chance(forecast.enclosures_filled)
    forecast.entertainment += passing * now
    forecast.later_entertainment += passing * lifted * later
    return passing * _as_chance(now + lifted * later)


@compiled
def _follow_seats(rules: Record, state: Record, tasks: Record, first: int, forecast: Record) -> None:
    clear_record(forecast)
    forecast.first = first
    for turn in range(rules.players):
        seat = clockwise(rules, first, turn)
        job = tasks.job[seat]
        success = tasks.chance[seat] * (forecast.neutralised if has(tasks.closed, seat) else 1.0)
        bottom_row = count(state.bottom_row & ~state.swap) + forecast.dug - forecast.researched
        top_row = count(state.top_row & ~state.swap) + forecast.researched - forecast.penned
        if job == Job.DIG:
            room = _as_chance(rules.row_tiles - bottom_row)
            forecast.blocked_digs += success * (1.0 - room)
            success *= room
            forecast.dug += success
        elif job == Job.RESEARCH:
            success *= _as_chance(bottom_row)
            room = _as_chance(rules.row_tiles - top_row)
            forecast.blocked_research += success * (1.0 - room)
            success *= room
            forecast.researched += success
        elif job == Job.PEN:
            success = _follow_pen(rules, state, tasks, seat, forecast)
        elif job == Job.ENTERTAIN:
            success = _follow_building(tasks, seat, success, forecast)
        elif job == Job.RECAGE:
            forecast.recaged += success
        elif job == Job.NEUTRALISE:
            forecast.neutralised += success
        elif job == Job.SHOP:
            forecast.shopped += success
        forecast.successes[seat] = success
        forecast.toll_ended += success * tasks.toll[seat]


@inlined
def _worth(forecast: Record) -> float:
    """Only compares orders of the same markers."""
    steps = forecast.entertainment + forecast.later_entertainment
    return forecast.dug + forecast.researched + forecast.penned + forecast.shopped + steps / 2


@compiled
def forecast_round(rules: Record, state: Record, tasks: Record, forecast: Record) -> None:
    """Until the Hammond marker has moved, it assumes the best order that starts with a timer favourite."""
    if state.actor != NOBODY:
        _follow_seats(rules, state, tasks, state.actor, forecast)
        forecast.timer_chance = timer_chance(rules, state, state.hammond)
        return
    other = scratch(FORECAST)
    best_timer = -1.0
    for steps in range(rules.players):
        seat = clockwise(rules, state.hammond, steps)
        timer = timer_chance(rules, state, seat)
        if timer < best_timer:
            continue
        _follow_seats(rules, state, tasks, seat, other)
        if timer > best_timer or _worth(other) > _worth(forecast):
            copy_record(forecast, other)
        best_timer = timer
    forecast.timer_chance = best_timer
