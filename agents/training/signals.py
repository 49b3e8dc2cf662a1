"""Holds back Ctrl-C and SIGTERM until a run has saved."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def signals_held() -> Iterator[list[int]]:
    """Yields the signals that have come, and lets the first take effect at the end. A second is not held."""
    held: list[int] = []
    on_main_thread = threading.current_thread() is threading.main_thread()
    wanted = (signal.SIGINT, signal.SIGTERM) if on_main_thread else ()
    before = {
        each: signal.getsignal(each)
        for each in wanted
        if signal.getsignal(each) not in (None, signal.SIG_IGN)
    }

    def restore() -> None:
        for number, handler in before.items():
            signal.signal(number, handler)

    def hold(number: int, frame: object) -> None:
        held.append(number)
        restore()

    for number in before:
        signal.signal(number, hold)
    try:
        yield held
    finally:
        restore()
    if held:
        signal.raise_signal(held[0])
