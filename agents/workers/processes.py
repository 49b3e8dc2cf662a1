"""A worker in a process of its own, which is replaced when it hangs or dies."""

import multiprocessing
import os
import pickle
import shutil
import signal
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from multiprocessing.connection import wait
from types import ModuleType
from typing import Any, NamedTuple

from ..signals import stop_outliving_signals
from ..streams import flush_streams, tolerate_any_encoding
from .base import WorkerFailure
from .supervisor import IS_SUPERVISED, end_signal, fork_worker
from .thread_limits import limit_loaded_libraries, limits_inherited, thread_variables
from .watchdog import UNKNOWN, WATCHDOG_BYTES, Watchdog

_POLL_SECONDS = 0.02
_SECONDS_TO_END = 5
_STARTING = threading.Lock()


class _Raised(NamedTuple):
    error: Exception
    trace: str


class _Setup(NamedTuple):
    service: bytes
    folder: str
    scratch: str | None
    environment: dict[str, str]
    interruptible: bool


class ProcessWorker:
    """`service` is pickled. On closing, a busy worker gets `grace` seconds to act on a Ctrl-C.

    It works in `folder`, and deletes the folder `scratch` if its owner dies without doing so.
    """

    def __init__(
        self, service: bytes, grace: float = 0, folder: str = ".", scratch: str | None = None
    ) -> None:
        environment = {**os.environ, **thread_variables()}
        self._setup = _Setup(service, os.path.abspath(folder), scratch, environment, bool(grace))
        self._grace = grace
        # A fork server replaces a lost worker in a fraction of the time that a new interpreter takes.
        start_method = "forkserver" if sys.platform == "linux" else "spawn"
        self._context: Any = multiprocessing.get_context(start_method)
        self._memory = self._context.RawArray("B", WATCHDOG_BYTES)
        self._watchdog = Watchdog(self._memory)
        self._process: Any = None
        self._closed = False
        self._busy = False

    def call(self, job: Any) -> Any:
        self._watchdog.clear()
        self._start()
        self._busy = True
        try:
            self._pipe.send(job)
            timeout = self._wait_with_watchdog()
            answered = not timeout and self._pipe.poll()
            answer = self._pipe.recv() if answered else self._failure(timeout)
        except (EOFError, OSError):
            answer = self._failure(None)
        self._busy = False
        if isinstance(answer, _Raised):
            raise answer.error from RuntimeError(f"in a worker:\n{answer.trace}")
        return answer

    def interrupt(self) -> None:
        with _STARTING:
            may_save = not self._closed and self._grace and self._busy and self._process.is_alive()
            # On Windows this would end the worker unsaved, and the console sends it a Ctrl-C itself.
            if may_save and sys.platform != "win32":
                with suppress(ProcessLookupError):
                    os.kill(self._process.pid, signal.SIGINT)
            self._closed = True

    def close(self) -> None:
        self.interrupt()
        deadline = time.monotonic() + self._grace
        while self._busy and time.monotonic() < deadline and self._process.is_alive():
            time.sleep(_POLL_SECONDS)
        with _STARTING:
            if self._process is not None and self._process.is_alive():
                self._end()

    def _start(self) -> None:
        with _STARTING:
            if self._closed:
                raise CancelledError
            if self._process is not None and self._process.is_alive():
                return
            if self._context.get_start_method() == "forkserver":
                self._context.set_forkserver_preload([f"{__package__}.preload"])
            self._watchdog.note_thread(UNKNOWN)
            self._pipe, workers_end = self._context.Pipe()
            arguments = (workers_end, self._memory, self._setup)
            process = self._context.Process(target=_serve, args=arguments, name="jpenv-worker")
            with workers_end, _main_hidden(), limits_inherited():
                process.start()
            self._process = process

    def _wait_with_watchdog(self) -> float | None:
        """Waits for an answer or the process's end. Returns the limit if a call passes it first."""
        call = self._watchdog.call
        spent = 0.0
        while not wait([self._pipe, self._process.sentinel], _POLL_SECONDS):
            limit = self._watchdog.limit
            if self._watchdog.call != call:
                call = self._watchdog.call
                spent = 0.0
            elif not self._watchdog.compiling:
                # Counting polls, not reading a clock, charges nobody for a suspended machine.
                spent += _POLL_SECONDS
                if spent >= limit:
                    self._timed_out_call = call
                    return limit
        return None

    def _failure(self, timeout: float | None) -> WorkerFailure:
        if timeout is None:
            wait([self._process.sentinel], 1)
        self._busy = False
        with _STARTING:
            self._end()
        _, agent, slot = self._watchdog.call if timeout is None else self._timed_out_call
        watchdog = self._watchdog
        exit_code = self._process.exitcode
        return WorkerFailure(exit_code, timeout, agent, slot, watchdog.actions, watchdog.thread_starter)

    def _end(self) -> None:
        """Ends the worker, with all that it has started."""
        process = self._process
        if IS_SUPERVISED and process.is_alive():
            with suppress(ProcessLookupError):
                os.kill(process.pid, end_signal())
            process.join(_SECONDS_TO_END)
        if hasattr(os, "killpg"):
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
        process.kill()
        process.join()


@contextmanager
def _main_hidden() -> Iterator[None]:
    """Otherwise the new process would run the user's script again, unless that has a `__main__` guard."""
    main = sys.modules["__main__"]
    sys.modules["__main__"] = ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = main


def _serve(pipe: Any, memory: Any, setup: _Setup) -> None:
    """The main loop of a worker process."""
    if hasattr(os, "setpgrp"):
        # The owner decides what a Ctrl-C means, and an agent that signals its group does not reach the owner.
        os.setpgrp()
    stop_outliving_signals()
    signal.signal(signal.SIGINT, signal.default_int_handler if setup.interruptible else signal.SIG_IGN)
    if IS_SUPERVISED:
        fork_worker(setup.scratch)
    else:
        threading.Thread(target=_end_with_parent, args=(setup.scratch,), daemon=True).start()
    tolerate_any_encoding()
    os.environ.clear()
    os.environ.update(setup.environment)
    limit_loaded_libraries()
    os.chdir(setup.folder)
    sys.path.append(setup.folder)
    watchdog = Watchdog(memory, setup.scratch)
    service = None
    with suppress(EOFError, ConnectionError, KeyboardInterrupt):
        while True:
            job = pipe.recv()
            try:
                with watchdog.running():
                    if service is None:
                        service = pickle.loads(setup.service)
                    answer = service(watchdog, job)
            except Exception as error:
                answer = _Raised(_picklable(error), traceback.format_exc())
            watchdog.stop()
            flush_streams()
            pipe.send(answer)
    _end(setup.scratch)


def _picklable(error: Exception) -> Exception:
    """An agent's own kind of error cannot be rebuilt in a process that never imported the agent."""
    with suppress(Exception):
        if type(error).__module__ in ("builtins", "jpenv.errors"):
            return pickle.loads(pickle.dumps(error))
    plain = RuntimeError(f"{type(error).__name__}: {error}")
    vars(plain)["__notes__"] = getattr(error, "__notes__", [])
    return plain


def _end_with_parent(scratch: str | None) -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    _end(scratch)


def _end(scratch: str | None) -> None:
    if scratch is not None:
        shutil.rmtree(scratch, ignore_errors=True)
    if not IS_SUPERVISED and hasattr(os, "killpg"):
        os.killpg(0, signal.SIGKILL)
    os._exit(1)
