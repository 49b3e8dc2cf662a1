"""On Linux, a worker runs below a supervisor, which ends every process that the worker's agents started.

The worker cannot see to that itself, since it may hang, crash or be killed.
"""

import ctypes
import multiprocessing
import os
import shutil
import signal
import sys
from contextlib import suppress
from typing import NoReturn

from jpenv.isolation.children import descendants, kill

from ..signals import ENDING_SIGNALS

IS_SUPERVISED = sys.platform == "linux"
_PR_SET_PDEATHSIG = 1
_PR_SET_CHILD_SUBREAPER = 36
_SENT_BY_KERNEL = 0x80
_POLL_SECONDS = 0.1


def end_signal() -> int:
    """What the owner sends to end the worker. No scheduler uses it."""
    return signal.SIGRTMAX - 1


def fork_worker(scratch: str | None) -> None:
    """Returns only in the worker. The supervisor deletes the folder `scratch` if the owner has died."""
    prctl = ctypes.CDLL(None).prctl
    # An orphan then becomes the supervisor's child, however it detached itself.
    prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    awaited = {*ENDING_SIGNALS, signal.SIGCHLD, signal.SIGALRM}
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, awaited)
    worker = os.fork()
    if worker == 0:
        prctl(_PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        return
    owner = multiprocessing.parent_process()
    assert owner is not None
    exit_code = None
    # In place of `sigtimedwait`, which returns a made-up signal if the process was stopped past its timeout.
    signal.setitimer(signal.ITIMER_REAL, _POLL_SECONDS, _POLL_SECONDS)
    while exit_code is None and owner.is_alive():
        received = signal.sigwaitinfo(awaited)
        if received.si_signo == end_signal():
            break
        is_tick = received.si_signo == signal.SIGALRM and received.si_code == _SENT_BY_KERNEL
        if not is_tick and received.si_signo != signal.SIGCHLD:
            os.kill(worker, received.si_signo)
        exit_code = _reap().get(worker)
    signal.setitimer(signal.ITIMER_REAL, 0)
    _end_descendants()
    if scratch is not None and not owner.is_alive():
        shutil.rmtree(scratch, ignore_errors=True)
    _exit_with(-signal.SIGKILL if exit_code is None else exit_code)


def _reap() -> dict[int, int]:
    """The exit codes of the children that have ended."""
    ended = {}
    with suppress(ChildProcessError):
        while (found := os.waitpid(-1, os.WNOHANG))[0]:
            ended[found[0]] = os.waitstatus_to_exitcode(found[1])
    return ended


def _end_descendants() -> None:
    with suppress(ChildProcessError):
        while True:
            kill(descendants())
            os.wait()
            _reap()


def _exit_with(exit_code: int) -> NoReturn:
    """The owner reads the worker's end from this process's."""
    if exit_code < 0:
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if exit_code != -signal.SIGKILL:
            signal.signal(-exit_code, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [-exit_code])
        os.kill(os.getpid(), -exit_code)
    os._exit(exit_code)
