"""A row of features for each legal action, for a policy that scores them. Other rows are zero."""

from collections.abc import Sequence

from ....compiled.engine import Writer
from ....compiled.header import Status, next_legal
from ....compiled.jit import Array, Record, compiled, inlined
from ....compiled.primitives import clear, copy_record, record_at, scratch
from ....core.encoders import CompiledEncoder, Field
from ...estimates.cuts import CUTS
from ...estimates.holes import HOLES, survey_holes
from ...estimates.outlook import CHISELS, OUTLOOK, survey, survey_cuts
from ...estimates.worth import WORTH, appraise
from .columns import FIELDS, ROW
from .details import DETAILED_FIELDS, DETAILED_ROW, detail_action, detail_position
from .facts import (
    NEAR,
    count_chisels_near,
    describe_gap,
    describe_other,
    describe_seats,
    describe_table,
    describe_tile,
    describe_trade,
)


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
    _describe_position(rules, state, worth, outlook, near, context)
    action = next_legal(state, -1)
    while action >= 0:
        row = record_at(out, action, ROW)
        copy_record(row, context)
        _describe_action(rules, state, worth, outlook, near, action, row)
        action = next_legal(state, action)


@compiled
def _write_detailed(rules: Record, state: Record, viewer: int, out: Array) -> None:
    clear(out)
    if viewer == state.seat and state.status == Status.PLAYING:
        _write_legal_detailed(rules, state, viewer, out)


@compiled
def _write_legal_detailed(rules: Record, state: Record, viewer: int, out: Array) -> None:
    worth = scratch(WORTH)
    outlook = scratch(OUTLOOK)
    near = scratch(NEAR)
    context = scratch(DETAILED_ROW)
    cuts = scratch(CUTS)
    chisels = scratch(CHISELS)
    holes = scratch(HOLES)
    appraise(rules, state, viewer, worth)
    survey_cuts(rules, state, worth, cuts, chisels, outlook)
    survey_holes(rules, state, worth, cuts, chisels, outlook, holes)
    _describe_position(rules, state, worth, outlook, near, context)
    detail_position(rules, state, worth, outlook, holes, context)
    action = next_legal(state, -1)
    while action >= 0:
        row = record_at(out, action, DETAILED_ROW)
        copy_record(row, context)
        _describe_action(rules, state, worth, outlook, near, action, row)
        detail_action(rules, state, worth, outlook, holes, action, row)
        action = next_legal(state, action)


@inlined
def _describe_position(
    rules: Record, state: Record, worth: Record, outlook: Record, near: Record, context: Record
) -> None:
    """It fills `near` and `context`."""
    count_chisels_near(rules, state, near)
    describe_table(rules, state, worth, outlook, context)
    describe_seats(rules, state, worth, context)


@inlined
def _describe_action(
    rules: Record, state: Record, worth: Record, outlook: Record, near: Record, action: int, row: Record
) -> None:
    if action < rules.buy_tile:
        describe_gap(rules, state, worth, outlook, near, action, row)
    elif action < rules.pick:
        describe_tile(rules, state, worth, outlook, near, action, row)
    elif action < rules.complete:
        describe_trade(rules, state, worth, action, row)
    else:
        describe_other(rules, state, worth, outlook, action, row)


def actions_encoder(rules: Record) -> CompiledEncoder:
    return _encoder(rules, "actions-v0", write_actions, _write_legal, FIELDS)


def detailed_actions_encoder(rules: Record) -> CompiledEncoder:
    return _encoder(rules, "actions-v1", _write_detailed, _write_legal_detailed, DETAILED_FIELDS)


def _encoder(
    rules: Record, name: str, write: Writer, write_legal: Writer, fields: Sequence[Field]
) -> CompiledEncoder:
    encoder = CompiledEncoder(name, write, fields, leading=(int(rules.num_actions),))
    encoder.write_legal = write_legal
    return encoder
