"""The columns that describe one action."""

from ....compiled.jit import Record, compiled
from ....compiled.primitives import copy_record, record_type, scratch, wide
from ...analysis.attempts import ATTEMPT, Job, attempt_chance, job_on, plan_attempt, suppose_success
from ...analysis.order import FLOW, follow_flow, room_on, stock_on, timer_favourite
from ...records import STATE
from ...rules.danger import card_toll, escape_toll
from ...rules.markers import seats_after
from ...rules.mission import missing_entertainment
from ...rules.scoring import potential
from ...terms import NOWHERE, Phase
from .card_facts import write_card_facts
from .columns import PERCENT, PROGRESS_SCALE, rounded
from .tile_facts import write_tile_facts

# What all the actions of a position share.
BASIS = record_type(
    [
        ("potential", "f8"),
        ("card_toll", "i8"),
        ("favourite", "i8"),  # For the timer test.
        # While markers are placed: the seats that would act before the mover, and what they would leave.
        ("seats_before", "i8"),
        ("flow", FLOW),
        ("markers_on", "i8", len(Job)),
    ]
)


@compiled
def find_basis(rules: Record, state: Record, basis: Record) -> None:
    """Fills a zeroed BASIS record."""
    basis.potential = potential(rules, state, 0)
    basis.card_toll = card_toll(rules, state)
    basis.favourite = timer_favourite(rules, state)
    if state.phase == Phase.PLACE:
        basis.seats_before = seats_after(rules, basis.favourite, wide(state.seat))
        follow_flow(rules, state, basis.favourite, basis.seats_before, basis.flow)
        for seat in range(rules.players):
            if state.marker[seat] != NOWHERE:
                basis.markers_on[job_on(rules, state, wide(state.marker[seat]))] += 1


@compiled
def _write_rivals(rules: Record, state: Record, attempt: Record, chance: float, row: Record) -> None:
    best = best_to_come = 0.0
    for seat in range(rules.players):
        if seat != attempt.seat:
            theirs = attempt_chance(rules, state, attempt, seat)
            best = max(best, theirs)
            if state.marker[seat] == NOWHERE:
                best_to_come = max(best_to_come, theirs)
    row.edge = rounded(PERCENT * (chance - best))
    if state.phase == Phase.PLACE and attempt.target:
        row.edge_to_come = rounded(PERCENT * (chance - best_to_come))


@compiled
def _write_order(rules: Record, state: Record, basis: Record, attempt: Record, row: Record) -> None:
    if state.phase == Phase.HAMMOND:
        row.idle_seats = rules.players - follow_flow(rules, state, attempt.seat, rules.players, scratch(FLOW))
    elif state.phase == Phase.PLACE:
        row.stock = stock_on(rules, state, basis.flow, attempt.space)
        row.room = max(room_on(rules, state, basis.flow, attempt.space), 0)
        row.colleagues = basis.markers_on[attempt.job]


@compiled
def write_facts(rules: Record, state: Record, basis: Record, action: int, row: Record) -> None:
    attempt = scratch(ATTEMPT)
    after = scratch(STATE)
    plan_attempt(rules, state, action, attempt)
    copy_record(after, state)
    suppose_success(rules, after, attempt)
    chance = attempt_chance(rules, state, attempt, attempt.seat)
    progress = PROGRESS_SCALE * (potential(rules, after, 0) - basis.potential)
    toll_stopped = escape_toll(rules, state.escaped & ~after.escaped)
    toll_stopped += basis.card_toll - card_toll(rules, after)

    row.job[attempt.job] = 1
    row.swaps = attempt.dropped != 0
    row.ready = attempt.ready
    row.chance = rounded(PERCENT * chance)
    row.progress = rounded(progress)
    row.expected_progress = rounded(progress * chance * attempt.ready)
    row.entertainment = missing_entertainment(rules, state) - missing_entertainment(rules, after)
    row.toll_stopped = rounded(float(toll_stopped))
    if attempt.target:
        row.dice = rules.dice[state.employee[attempt.seat], attempt.ability]
    _write_rivals(rules, state, attempt, chance, row)
    _write_order(rules, state, basis, attempt, row)
    if attempt.tiles and attempt.job != Job.RECAGE:
        write_tile_facts(rules, state, after, attempt, row)
    else:
        write_card_facts(rules, state, attempt, row)
