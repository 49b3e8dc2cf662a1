"""A service in a process of its own, which may hang, crash or fork without harm to its caller."""

import mmap
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
import time
import traceback
from concurrent.futures import CancelledError
from contextlib import suppress
from multiprocessing import connection
from typing import Any, NamedTuple

import cloudpickle
import psutil
from numba.core import event

from jpenv import OptionError
from jpenv.core.registry import WithGames

from ..terminal import flush_streams, tolerate_any_encoding

_POLL_SECONDS = 0.02
_STOP_SIGNALS = ("SIGKILL", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGUSR1", "SIGUSR2", "SIGXCPU")
# Unlike `multiprocessing`, this works within a user's pool, and does not run the user's script again.
_START = f"import sys; sys.path[:] = sys.argv[4:]; import {__name__} as it; it.serve(*sys.argv[1:4])"
# The numbers of a `Progress`.
_CALLS, _LIMIT, _PLACE, _COMPILING = range(4)
_PROGRESS_BYTES = 32
NOWHERE = -1


class Progress(event.Listener):
    """What a service is doing, in memory that its caller can read even after a hang or a crash."""

    def __init__(self, memory: Any = None) -> None:
        self.numbers: Any = memoryview(memory or bytearray(_PROGRESS_BYTES)).cast("d")
        self._compile_seconds = 0.0

    def start(self, limit: float = 0, place: int = NOWHERE) -> None:
        """Marks the start of a call that may take `limit` seconds, or with 0 any time."""
        numbers = self.numbers
        numbers[_CALLS] += 1
        numbers[_LIMIT] = limit
        numbers[_PLACE] = place

    def clock(self) -> float:
        """Seconds on a clock that stands still while Numba compiles."""
        return time.perf_counter() - self._compile_seconds

    def on_start(self, started: Any) -> None:
        if not self.numbers[_COMPILING]:
            self._compile_seconds -= time.perf_counter()
        self.numbers[_COMPILING] += 1

    def on_end(self, ended: Any) -> None:
        self.numbers[_COMPILING] -= 1
        if not self.numbers[_COMPILING]:
            self._compile_seconds += time.perf_counter()


# This process's own. `serve` moves its numbers to memory that the caller can read.
progress = Progress()
# Numba holds this lock to compile, and to load from its cache.
event.register("numba:compiler_lock", progress)


class WorkerLostError(ChildProcessError):
    """A worker ended in mid-job.

    Attributes:
        is_timeout: Whether it was ended for passing its time limit.
        place: What its service was working on, or NOWHERE.
        was_killed: Whether it ended by something that people and schedulers do, and that no crash does.
    """

    is_timeout = False
    place = NOWHERE
    was_killed = False


class ProcessWorker:
    """Calls a pickled service for each job, in `folder`. After a loss, the next job gets a new process.

    On closing, a busy worker gets `grace` seconds to act on a Ctrl-C. If its caller dies, it ends too.
    """

    def __init__(self, service: bytes, grace: float = 0, folder: str = ".") -> None:
        self._service = service
        self._grace = grace
        self._folder = os.path.abspath(folder)
        self._process: Any = None
        self._lock = threading.RLock()
        self._is_closed = False
        self._is_busy = False
        self.has_served = False

    def start(self) -> None:
        """Starts its process, unless it has one, and does not wait for it."""
        with self._lock:
            if self._is_closed:
                raise CancelledError
            if self._process is not None:
                return
            descriptor, self._path = tempfile.mkstemp(prefix="jpenv-")
            with open(descriptor, "r+b") as file:
                file.truncate(_PROGRESS_BYTES)
                self._progress = Progress(mmap.mmap(descriptor, _PROGRESS_BYTES))
            self._pipe, far_end = connection.Pipe()
            handle = far_end.fileno()
            sharing: dict[str, Any] = {"pass_fds": [handle], "start_new_session": True}
            if sys.platform == "win32":
                os.set_handle_inheritable(handle, True)
                sharing = {"close_fds": False}
            # With one thread each, workers share the cores, and results do not depend on their number.
            environment = {"OMP_NUM_THREADS": "1", "VECLIB_MAXIMUM_THREADS": "1", **os.environ}
            command = [sys.executable, "-c", _START, str(handle), self._path, str(os.getpid())]
            command += sys.path
            with far_end:
                self._process = subprocess.Popen(command, cwd=self._folder, env=environment, **sharing)
            self.has_served = False

    def call(self, job: Any) -> Any:
        """The service's answer. It raises the service's error, or a WorkerLostError."""
        self.start()
        self._is_busy = True
        try:
            if not self.has_served:
                self._pipe.send((self._service, bool(self._grace)))
                self.has_served = True
            self._pipe.send(job)
            self._wait()
            answer, error, trace = self._pipe.recv()
        except (EOFError, OSError) as fault:
            raise self._loss(isinstance(fault, TimeoutError)) from None
        self._is_busy = False
        if error is not None:
            raise error from RuntimeError(f"in its own process:\n{trace}")
        return answer

    def interrupt(self) -> None:
        """Takes no more jobs, and asks a job that can save to do so. It does not wait."""
        with self._lock:
            # On Windows this would end the worker unsaved, and the console sends it a Ctrl-C itself.
            if self._grace and self._is_busy and not self._is_closed and sys.platform != "win32":
                self._process.send_signal(signal.SIGINT)
            self._is_closed = True

    def close(self) -> None:
        """Ends the worker, also from another thread during a call."""
        self.interrupt()
        deadline = time.monotonic() + self._grace
        while self._is_busy and time.monotonic() < deadline:
            time.sleep(_POLL_SECONDS)
        self._end()

    def _wait(self) -> None:
        process = self._process
        numbers = self._progress.numbers
        calls = spent = 0.0
        while not self._pipe.poll(_POLL_SECONDS):
            # A forked child may keep the pipe open.
            if process is None or process.poll() is not None:
                raise EOFError
            # Counting polls, not reading a clock, charges nobody for a suspended machine.
            spent = spent + _POLL_SECONDS * (not numbers[_COMPILING]) if numbers[_CALLS] == calls else 0
            calls = numbers[_CALLS]
            if 0 < numbers[_LIMIT] <= spent:
                raise TimeoutError

    def _loss(self, is_timeout: bool) -> WorkerLostError:
        _, limit, place, _ = self._progress.numbers
        with self._lock:
            code = self._end(patience=0 if is_timeout else 1)
            self._is_busy = False
        cause = next((each.name for each in signal.Signals if -each == code), f"exit code {code}")
        loss = WorkerLostError(
            f"no answer within {limit:g} s" if is_timeout else f"its process ended with {cause}"
        )
        vars(loss).update(
            is_timeout=is_timeout, place=int(place), was_killed=cause in _STOP_SIGNALS and not is_timeout
        )
        return loss

    def _end(self, patience: float = 0) -> int | None:
        """Ends the process with its descendants and its process group, and returns its exit code."""
        with self._lock:
            process = self._process
            if process is None:
                return None
            with suppress(subprocess.TimeoutExpired):
                process.wait(patience)
            if process.returncode is None:
                with suppress(psutil.Error):
                    _kill(psutil.Process(process.pid).children(recursive=True))
            _kill([process])
            with suppress(OSError):
                os.unlink(self._path)
            self._process = None
            return process.wait()


def pickled(service: Any) -> bytes:
    """With the games that are registered here, and with the code of a script or a notebook."""
    try:
        return cloudpickle.dumps(WithGames(service))
    except Exception as fault:
        raise OptionError(
            f"workers: a live object cannot be sent to another process ({fault}); "
            "name the agent as 'file.py:Class', or run without workers"
        ) from None


class _Reply(NamedTuple):
    answer: Any = None
    error: Exception | None = None
    trace: str = ""


def serve(handle: str, path: str, caller: str) -> None:
    """The main loop of a worker's process."""
    del sys.argv[1:]
    # Only now, so that nothing in this folder stands in for a package that the caller has imported.
    sys.path.append(os.getcwd())
    pipe = getattr(connection, "PipeConnection", connection.Connection)(int(handle))
    with open(path, "r+b") as file:
        progress.numbers = Progress(mmap.mmap(file.fileno(), _PROGRESS_BYTES)).numbers
    with suppress(OSError):
        os.unlink(path)
    tolerate_any_encoding()
    process = os.getpid()
    service = None
    with suppress(EOFError, ConnectionError, KeyboardInterrupt):
        packed, can_save = pipe.recv()
        signal.signal(signal.SIGINT, signal.default_int_handler if can_save else signal.SIG_IGN)
        threading.Thread(target=_end_with, args=(int(caller),), daemon=True).start()
        while True:
            job = pipe.recv()
            try:
                service = service or pickle.loads(packed)
                reply = _Reply(service(job))
            except Exception as error:
                reply = _Reply(None, _picklable(error), traceback.format_exc())
            if os.getpid() != process:
                os._exit(0)
            progress.start()
            flush_streams()
            pipe.send(tuple(reply))
    _end_all()


def _picklable(error: Exception) -> Exception:
    """An agent's own kind of error cannot be rebuilt in a process that never imported the agent."""
    with suppress(Exception):
        if type(error).__module__ in ("builtins", "jpenv.errors", __name__):
            return pickle.loads(pickle.dumps(error))
    plain = RuntimeError(f"{type(error).__name__}: {error}")
    vars(plain)["__notes__"] = getattr(error, "__notes__", [])
    return plain


def _end_with(caller: int) -> None:
    while os.getppid() == caller if os.name == "posix" else psutil.pid_exists(caller):
        time.sleep(0.1)
    _end_all()


def _end_all() -> None:
    _kill([*psutil.Process().children(recursive=True), psutil.Process()])


def _kill(processes: list[Any]) -> None:
    """Each with the process group that it leads."""
    for each in processes:
        with suppress(AttributeError, OSError):
            os.killpg(each.pid, signal.SIGKILL)
        with suppress(psutil.Error):
            each.kill()
