"""The columns that describe the position."""

from ....compiled.jit import Record, compiled
from ....compiled.primitives import count, first_n, has, lowest, wide, without_lowest
from ...estimates.attempts import Job, job_on, needed_among, tiles_lacking
from ...estimates.decks import TYPICAL_TARGET, building_yield, next_card_danger
from ...rules.cards import (
    buildings_forbidden,
    development_limit,
    entertainment_cap,
    held_developments,
    met_with,
)
from ...rules.danger import escape_toll, is_closed, timer_chance, timer_icon
from ...rules.dice import chance
from ...rules.dinosaurs import loose_tiles
from ...rules.markers import seats_after
from ...rules.mission import can_complete, missing_entertainment, missing_of_diet, missing_of_medal
from ...terms import (
    BUILDING_DECK,
    DEFENCE,
    DIG_SITE,
    LABORATORY,
    MAX_PENS,
    NOBODY,
    NUM_DIETS,
    NUM_MEDALS,
    TIMER_ICONS,
    Phase,
)
from .columns import PERCENT, TENTHS, rounded


@compiled
def _write_turn(rules: Record, state: Record, row: Record) -> None:
    seat = wide(state.seat)
    row.phase[state.phase] = 1
    row.players = rules.players
    if state.phase != Phase.HAMMOND:
        current = seat if state.actor == NOBODY else state.actor
        row.seats_to_come = rules.players - 1 - seats_after(rules, state.hammond, current)
    for each in range(rules.players):
        job = job_on(rules, state, wide(state.marker[each]))
        if job != Job.NOTHING:
            row.markers[job - 1] += 1
    row.options[0] = rules.errata
    row.options[1] = rules.harder_continuous
    row.options[2] = rules.harder_sixth_round
    row.rounds_left = rounded(float(rules.max_rounds - state.round_number))
    for ability in range(DEFENCE + 1):
        row.skills[ability] = rounded(PERCENT * chance(rules, state, seat, ability, TYPICAL_TARGET))


@compiled
def _write_danger(rules: Record, state: Record, basis: Record, row: Record) -> None:
    row.danger_left = rules.danger_limit - state.danger
    row.toll = rounded(float(escape_toll(rules, state.escaped) + basis.card_toll))
    row.timer_chance = rounded(PERCENT * timer_chance(rules, state, basis.favourite))
    row.rounds_to_grey = (TIMER_ICONS - timer_icon(state)) % TIMER_ICONS
    row.card_danger = rounded(TENTHS * next_card_danger(rules, state))
    for enclosure in range(rules.num_enclosures):
        row.loose_enclosures += loose_tiles(state, enclosure) != 0
    row.continuous = state.continuous != 0
    row.tiles_stopped = is_closed(rules, state, DIG_SITE) or is_closed(rules, state, LABORATORY)
    row.buildings_stopped = buildings_forbidden(rules, state)


@compiled
def _write_tiles(rules: Record, state: Record, row: Record) -> None:
    dug = state.park | state.top_row | state.bottom_row
    row.to_dig = tiles_lacking(rules, dug)
    row.to_pen = tiles_lacking(rules, state.park)
    row.to_research = tiles_lacking(rules, state.park | state.top_row)
    row.needed_on_site = count(needed_among(rules, dug, state.dig_site))
    for diet in range(NUM_DIETS):
        row.missing_diets[diet] = missing_of_diet(rules, state.park, diet)
        row.bottom_row[diet] = count(state.bottom_row & rules.diet_tiles[diet])
        row.top_row[diet] = count(state.top_row & rules.diet_tiles[diet])
    for medal in range(NUM_MEDALS):
        row.missing_medals[medal] = missing_of_medal(rules, state.park, medal)
    for pens in range(1, MAX_PENS + 1):
        row.empty_enclosures[pens - 1] = count(rules.enclosures_with[pens] & ~state.filled)
    row.in_dead_end = not can_complete(rules, state.park, state.filled, first_n(rules.num_tiles))


@compiled
def _write_cards(rules: Record, state: Record, row: Record) -> None:
    missing = missing_entertainment(rules, state)
    row.missing_entertainment = missing
    row.headroom = min(entertainment_cap(rules, state.park) - state.entertainment, missing)
    row.free_building_spaces = rules.building_spaces - count(state.buildings)
    dug = state.park | state.top_row | state.bottom_row
    rest = met_with(rules, state, BUILDING_DECK, state.buildings, dug)
    best = 0.0
    total = 0.0
    while rest:
        each = building_yield(rules, state, lowest(rest))
        total += each
        if has(state.met[BUILDING_DECK], lowest(rest)):
            best = max(best, each)
        rest = without_lowest(rest)
    row.best_yield = rounded(TENTHS * best)
    row.total_yield = rounded(TENTHS * total)
    row.team_developments = count(held_developments(state))
    row.hand_room = development_limit(rules, state) - count(state.developments[state.seat])


@compiled
def write_context(rules: Record, state: Record, basis: Record, row: Record) -> None:
    row.seats_before = basis.seats_before
    _write_turn(rules, state, row)
    _write_danger(rules, state, basis, row)
    _write_tiles(rules, state, row)
    _write_cards(rules, state, row)
