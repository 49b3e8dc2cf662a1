"""Measures a row in another process, which may have another version of jpenv."""

import subprocess
import sys
import weakref
from pathlib import Path

_FOLDER = Path(__file__).parent
# The folder above this package holds no jpenv, so the process imports the one that its Python has installed.
_PROGRAM = "import sys; from speed.tables import serve; serve(*sys.argv[1:])"


class Remote:
    """A measure whose row is built once, in a process that then waits for its turns."""

    def __init__(self, table: str, row: str, python: str = sys.executable) -> None:
        self._row = row
        self._process = subprocess.Popen(
            [python, "-c", _PROGRAM, table, row],
            cwd=_FOLDER.parent,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        # The process ends when its input does.
        weakref.finalize(self, self._process.communicate)

    def start(self, seconds: float) -> None:
        print(seconds, file=self._process.stdin, flush=True)

    def result(self) -> float:
        assert self._process.stdout is not None
        line = self._process.stdout.readline()
        if not line:
            raise SystemExit(f"the process for the row {self._row!r} failed")
        return float(line)

    def __call__(self, seconds: float) -> float:
        self.start(seconds)
        return self.result()
