"""What all workers have in common."""

import signal
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from .watchdog import UNKNOWN, Watchdog

# Each worker holds a copy of one service, and calls it for each job.
Service = Callable[[Watchdog, Any], Any]

_STOP_SIGNALS = ("SIGKILL", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGUSR1", "SIGUSR2", "SIGXCPU")


class Resources(NamedTuple):
    """What a job asks of a Ray cluster."""

    cpus: int = 1
    gpu: Literal["no", "yes", "if there is one"] = "no"


@dataclass(frozen=True)
class WorkerFailure:
    """How a worker ended in mid-job, with what the watchdog had recorded.

    Attributes:
        exit_code: The exit code of its process, or None if a Ray worker was lost.
        timeout: The time limit in seconds, if it was ended for passing that.
        agent: The agent that was being called, or UNKNOWN.
        slot: The game and seat that the call was for, as row * players + seat, or UNKNOWN.
        actions: The actions of the batch so far, step by step.
        thread_starter: The last agent that left a thread running in the worker, or UNKNOWN.
    """

    exit_code: int | None = None
    timeout: float | None = None
    agent: int = UNKNOWN
    slot: int = UNKNOWN
    actions: NDArray[np.int16] = field(default_factory=lambda: np.zeros(0, np.int16))
    thread_starter: int = UNKNOWN

    @property
    def maybe_from_outside(self) -> bool:
        """Whether something other than an agent may have ended it, such as a kill or a lost node."""
        return self.timeout is None and (self.agent == UNKNOWN or self.was_killed)

    @property
    def was_killed(self) -> bool:
        """Whether it ended by a signal that people and schedulers send, and that no crash does."""
        return self._signal in _STOP_SIGNALS

    @property
    def _signal(self) -> str | None:
        return next((each.name for each in signal.Signals if -each == self.exit_code), None)

    def __str__(self) -> str:
        if self.timeout is not None:
            return f"no answer within {self.timeout:g} s"
        if self.exit_code is None:
            return "its Ray worker was lost"
        cause = self._signal or f"exit code {self.exit_code}"
        return f"its process ended with {cause}"


class WorkerLostError(ChildProcessError):
    """Jobs that keep ending their worker, through no fault that can be named."""


class Worker(Protocol):
    def call(self, job: Any) -> Any:
        """The service's answer, or a WorkerFailure. What the service raises is raised here."""

    def interrupt(self) -> None:
        """Takes no more jobs, and asks a job that can save to do so. It does not wait."""

    def close(self) -> None:
        """Ends the worker, also from another thread during a call."""


class InlineWorker:
    """Runs jobs in this process, where nothing can stop one that hangs or exits."""

    def __init__(self, service: Service) -> None:
        self._service = service
        self._watchdog = Watchdog()

    def call(self, job: Any) -> Any:
        with self._watchdog.running():
            return self._service(self._watchdog, job)

    def interrupt(self) -> None:
        pass

    def close(self) -> None:
        pass
