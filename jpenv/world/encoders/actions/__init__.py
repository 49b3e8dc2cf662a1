"""The `actions` observation: a row of facts for each legal action, for one network that scores them all."""

from ....compiled.header import Status, next_legal
from ....compiled.jit import Array, Record, compiled
from ....compiled.primitives import clear, copy_record, record_at, record_type, scratch
from ....core.encoders import CompiledEncoder
from .columns import FIELDS, HIGH, LOW, ROW
from .context import write_context
from .facts import BASIS, find_basis, write_facts

_COLUMNS = len(LOW)
_VALUES = record_type([("values", "i1", _COLUMNS)])


@compiled
def _write(rules: Record, state: Record, seat: int, out: Array) -> None:
    clear(out)
    if seat == state.seat and state.status == Status.PLAYING:
        _write_legal(rules, state, seat, out)


@compiled
def _write_legal(rules: Record, state: Record, seat: int, out: Array) -> None:
    basis = scratch(BASIS)
    context = scratch(ROW)
    find_basis(rules, state, basis)
    write_context(rules, state, basis, context)
    action = next_legal(state, -1)
    while action >= 0:
        row = record_at(out, action, ROW)
        copy_record(row, context)
        write_facts(rules, state, basis, action, row)
        values = record_at(out, action, _VALUES).values
        for column in range(_COLUMNS):
            values[column] = min(max(values[column], LOW[column]), HIGH[column])
        action = next_legal(state, action)


def actions_encoder(rules: Record) -> CompiledEncoder:
    encoder = CompiledEncoder("actions-v0", _write, FIELDS, leading=(int(rules.num_actions),))
    encoder.write_legal = _write_legal
    return encoder
