"""The `actions` observation: a row of facts for each legal action, for one network that scores them all."""

from ....compiled.header import Status, next_legal
from ....compiled.jit import Array, Record, compiled
from ....compiled.primitives import clear, copy_record, record_at, scratch
from ....core.encoders import CompiledEncoder
from .columns import FIELDS, HIGH, LOW, ROW
from .context import write_context
from .facts import write_facts


@compiled
def _write(rules: Record, state: Record, seat: int, out: Array) -> None:
    clear(out)
    if seat != state.seat or state.status != Status.PLAYING:
        return
    context = scratch(ROW)
    write_context(rules, state, context)
    action = next_legal(state, -1)
    while action >= 0:
        row = record_at(out, action, ROW)
        copy_record(row, context)
        write_facts(rules, state, action, row)
        for column in range(len(LOW)):
            out[action, column] = min(max(out[action, column], LOW[column]), HIGH[column])
        action = next_legal(state, action)


def actions_encoder(rules: Record) -> CompiledEncoder:
    return CompiledEncoder("actions-v0", _write, FIELDS, leading=(int(rules.num_actions),))
