"""The columns that describe one action."""

from ....compiled.jit import Record, compiled
from ....compiled.primitives import copy_record, scratch, wide
from ...analysis.attempts import ATTEMPT, Job, attempt_chance, job_on, plan_attempt, suppose_success
from ...analysis.order import FLOW, follow_flow, room_on, seats_before, stock_on, timer_favourite
from ...records import STATE
from ...rules.danger import card_toll, escape_toll
from ...rules.mission import missing_entertainment
from ...rules.scoring import potential
from ...terms import NOWHERE, Phase
from .card_facts import write_card_facts
from .columns import PERCENT, PROGRESS_SCALE, rounded
from .tile_facts import write_tile_facts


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
def _write_order(rules: Record, state: Record, attempt: Record, row: Record) -> None:
    flow = scratch(FLOW)
    if state.phase == Phase.HAMMOND:
        row.idle_seats = rules.players - follow_flow(rules, state, attempt.seat, rules.players, flow)
    elif state.phase == Phase.PLACE:
        follow_flow(
            rules, state, timer_favourite(rules, state), seats_before(rules, state, attempt.seat), flow
        )
        row.stock = stock_on(rules, state, flow, attempt.space)
        row.room = max(room_on(rules, state, flow, attempt.space), 0)
        for seat in range(rules.players):
            space = wide(state.marker[seat])
            row.colleagues += space != NOWHERE and job_on(rules, state, space) == attempt.job


@compiled
def write_facts(rules: Record, state: Record, action: int, row: Record) -> None:
    attempt = scratch(ATTEMPT)
    after = scratch(STATE)
    plan_attempt(rules, state, action, attempt)
    copy_record(after, state)
    suppose_success(rules, after, attempt)
    chance = attempt_chance(rules, state, attempt, attempt.seat)
    progress = PROGRESS_SCALE * (potential(rules, after, 0) - potential(rules, state, 0))
    toll_stopped = escape_toll(rules, state.escaped & ~after.escaped)
    toll_stopped += card_toll(rules, state) - card_toll(rules, after)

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
    _write_order(rules, state, attempt, row)
    if attempt.tiles and attempt.job != Job.RECAGE:
        write_tile_facts(rules, state, after, attempt, row)
    else:
        write_card_facts(rules, state, attempt, row)
