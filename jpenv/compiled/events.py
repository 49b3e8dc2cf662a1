"""How the rules say what they do, at no cost to ordinary play.

The rules call `emit`. On a state record it compiles to nothing. A recording is a state record with a log
behind it, and Numba compiles the same rules apart for that type, where `emit` writes to the log.
"""

from functools import cache
from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils
from numpy.typing import NDArray

from .engine import Engine
from .header import begin_step, is_legal
from .jit import Array, Kernel, Record, inlined
from .primitives import WORD, Emitter, primitive, record_at, wide

NO_SEAT = -1
# In place of a kind: the entry only sets the cause of those that follow.
NEW_CAUSE = -1
# In place of a cause: the one that `because` set last.
CURRENT_CAUSE = -1

_MAX_ENTRIES = 1024
# Kind, seat, subject, amount, cause and secret.
_COLUMNS = 6


@inlined
def emit(
    state: Record,
    kind: int,
    seat: int = NO_SEAT,
    subject: int = 0,
    amount: int = 1,
    cause: int = CURRENT_CAUSE,
    secret: bool = False,
) -> None:
    """Reports an event. If it is `secret`, only `seat` learns its subject."""
    _log(state, wide(kind), wide(seat), wide(subject), wide(amount), wide(cause), wide(secret))


@inlined
def because(state: Record, cause: int) -> None:
    """Gives the cause of the events that follow in this step. At first it is cause 0, the move."""
    _log(state, NEW_CAUSE, NO_SEAT, 0, 1, wide(cause), 0)


def _write_entry(call: Emitter, state: Any, *entry: Any) -> None:
    record = call.types[0]
    if "event_log" not in record.fields:
        return
    builder = call.builder
    counter = cgutils.get_record_member(builder, state, record.offset("events_logged"), WORD)
    log = cgutils.get_record_member(builder, state, record.offset("event_log"), WORD)
    row = builder.load(counter, align=1)
    builder.store(builder.add(row, WORD(1)), counter, align=1)
    with builder.if_then(builder.icmp_signed("<", row, WORD(_MAX_ENTRIES))):
        first = builder.mul(row, WORD(_COLUMNS))
        for column, value in enumerate(entry):
            builder.store(value, builder.gep(log, [builder.add(first, WORD(column))]), align=1)


@primitive(lambda state, kind, seat, subject, amount, cause, secret: types.none, _write_entry)
def _log(state: Record, kind: int, seat: int, subject: int, amount: int, cause: int, secret: int) -> None:
    if "event_log" in state.dtype.fields:
        if state.events_logged < _MAX_ENTRIES:
            state.event_log[state.events_logged] = kind, seat, subject, amount, cause, secret
        state.events_logged += 1


@cache
def _recording_type(state_type: np.dtype[Any]) -> np.dtype[Any]:
    size = state_type.itemsize
    log = {"events_logged": ("i8", size), "event_log": (("i8", (_MAX_ENTRIES, _COLUMNS)), size + 8)}
    state_fields: Any = state_type.fields
    fields: Any = {**state_fields, **log}
    return np.dtype((np.record, np.dtype(fields, align=True)))


@cache
def _recorder(engine: Engine) -> Kernel:
    rules_of = engine.rules_of
    state_type = engine.state_type
    recording_type = _recording_type(state_type)
    apply = engine.apply
    refresh = engine.refresh

    def record_step(data: Array, buffer: Array, action: int) -> int:
        state = record_at(buffer, 0, state_type)
        rules = rules_of(data, state)
        recording = record_at(buffer, 0, recording_type)
        if not is_legal(recording, action):
            return -1
        recording.events_logged = 0
        begin_step(recording, action)
        apply(rules, recording, action)
        refresh(rules, state)
        return recording.events_logged

    return Kernel(record_step)


class Recording:
    """A copy of a state, on which steps are played with their events logged.

    Attributes:
        states: The copy as it stands, as a batch of one.
    """

    def __init__(self, engine: Engine, data: NDArray[np.uint8], state: bytes) -> None:
        self._run = _recorder(engine).run
        self._data = data
        self._buffer = np.empty(_recording_type(engine.state_type).itemsize, np.uint8)
        self._log = self._buffer[len(state) + 8 :].view(np.int64).reshape(-1, _COLUMNS)
        self.states = self._buffer[None, : len(state)]
        self.states[0] = np.frombuffer(state, np.uint8)

    def play(self, action: int) -> NDArray[np.int64] | None:
        """The step's entries, which the next step overwrites. None if the action is not legal."""
        logged = self._run(self._data, self._buffer, action)
        if logged > _MAX_ENTRIES:
            raise RuntimeError(f"a step emitted {logged} events; the most is {_MAX_ENTRIES}")
        return None if logged < 0 else self._log[:logged]
