"""The log that TensorBoard reads."""

import os
import time
import warnings
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from tensorboard.compat.proto.event_pb2 import Event, SessionLog
from tensorboard.compat.proto.summary_pb2 import Summary
from tensorboard.summary.writer.record_writer import RecordWriter


class EventLog:
    """TensorBoard's own writer has a thread, which on a full disk dies and can leave its caller waiting."""

    def __init__(self, folder: Path, step: int) -> None:
        folder.mkdir(exist_ok=True)
        # TensorBoard reads a folder's files in the order of their names.
        self._file = (folder / f"events.out.tfevents.{time.time():.6f}.{os.getpid()}").open("ab")
        self._add(file_version="brain.Event:2")
        # This drops what a killed run logged after its last save.
        self._add(step=step + 1, session_log=SessionLog(status=SessionLog.START))

    def write(self, figures: Mapping[str, float], step: int) -> None:
        """Logs scalars by their tags."""
        values = [Summary.Value(tag=tag, simple_value=float(value)) for tag, value in figures.items()]
        self._add(step=step, summary=Summary(value=values))

    def close(self) -> None:
        with suppress(OSError):
            self._file.close()

    def _add(self, **fields: Any) -> None:
        if self._file.closed:
            return
        try:
            RecordWriter(self._file).write(Event(wall_time=time.time(), **fields).SerializeToString())
            self._file.flush()
        except OSError as fault:
            self.close()
            warnings.warn(f"{self._file.name}: {fault.strerror}; training goes on without it", stacklevel=2)
