"""What a table of rates is made of, and the ways to time a row."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

GAMES = ("parts", "world")
BATCH = 1024
# Works for about this many seconds, and returns its rate per second.
Measure = Callable[[float], float]


@dataclass(frozen=True)
class Row:
    """`peers` names, for each column of ratios, the row to compare with. A row with none is a peer."""

    build: Callable[[], Measure]
    peers: Mapping[str, str] = field(default_factory=dict)
    is_shown: bool = True


@dataclass(frozen=True)
class Table:
    title: str
    unit: str
    rows: Mapping[str, Row]
    # How many times the usual seconds each of its measures needs.
    length: float = 1


def timed_calls(prepare: Callable[[], Any], call: Callable[[Any], Any], count: int = 1) -> Measure:
    """Times `call` alone, which does `count` things with what `prepare` returns."""

    def measure(seconds: float) -> float:
        spent = 0.0
        done = 0
        while spent < seconds:
            prepared = prepare()
            started = time.perf_counter()
            call(prepared)
            spent += time.perf_counter() - started
            done += count
        return done / spent

    return measure


def timed_work(work: Callable[[], float]) -> Measure:
    """Times all of `work`, which returns how many things it did."""

    def measure(seconds: float) -> float:
        started = time.perf_counter()
        done = 0.0
        while time.perf_counter() - started < seconds:
            done += work()
        return done / (time.perf_counter() - started)

    return measure
