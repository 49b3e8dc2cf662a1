"""A row of features for each legal action, for a policy that scores them. Other rows are zero."""

from ....compiled.header import Status, next_legal
from ....compiled.jit import Array, Record, compiled
from ....compiled.primitives import clear, copy_record, record_at, scratch
from ....core.encoders import CompiledEncoder
from ...analysis.outlook import OUTLOOK, survey
from ...analysis.worth import WORTH, appraise
from .columns import FIELDS, ROW
from .context import describe_seats, describe_table
from .facts import NEAR, count_chisels_near, describe_gap, describe_other, describe_tile, describe_trade


@compiled
def write_actions(rules: Record, state: Record, viewer: int, out: Array) -> None:
    clear(out)
    if viewer == state.seat and state.status == Status.PLAYING:
        _write_legal(rules, state, viewer, out)


@compiled
def _write_legal(rules: Record, state: Record, viewer: int, out: Array) -> None:
    worth = scratch(WORTH)
    outlook = scratch(OUTLOOK)
    near = scratch(NEAR)
    context = scratch(ROW)
    appraise(rules, state, viewer, worth)
    survey(rules, state, worth, outlook)
    count_chisels_near(rules, state, near)
    describe_table(rules, state, worth, outlook, context)
    describe_seats(rules, state, worth, context)
    action = next_legal(state, -1)
    while action >= 0:
        row = record_at(out, action, ROW)
        copy_record(row, context)
        if action < rules.buy_tile:
            describe_gap(rules, state, worth, outlook, near, action, row)
        elif action < rules.pick:
            describe_tile(rules, state, worth, outlook, near, action, row)
        elif action < rules.complete:
            describe_trade(rules, state, worth, action, row)
        else:
            describe_other(rules, state, worth, outlook, action, row)
        action = next_legal(state, action)


def actions_encoder(rules: Record) -> CompiledEncoder:
    encoder = CompiledEncoder("actions-v0", write_actions, FIELDS, leading=(int(rules.num_actions),))
    encoder.write_legal = _write_legal
    return encoder
