"""The tables by name, and how one is measured and printed."""

import statistics
import sys
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial

from . import batches, jax_scans, positions, single_envs, training, vector_envs
from .processes import Remote
from .timing import Row, Table

TABLES: dict[str, Callable[[], Table]] = {
    "batches": batches.by_encoder,
    "sizes": batches.by_size,
    "pools": batches.with_drawn_sets,
    "pettingzoo": single_envs.pettingzoo_envs,
    "gym": single_envs.gym_envs,
    "vector": vector_envs.vector_envs,
    "jax": jax_scans.jax_scans,
    "views": positions.views,
    "search": positions.search,
    "training": training.training,
}
# Enough to compile, and to fill the caches.
_WARM_UP_SECONDS = 0.01
# Each row's rate, for each round.
Rounds = list[dict[str, float]]


def chosen(table: Table, words: list[str]) -> Table:
    """With only the rows whose names have all these words, and their peers."""
    names = {
        name
        for name, row in table.rows.items()
        if row.peers and all(word.lower() in name.lower() for word in words)
    }
    peers = {peer for name in names for peer in table.rows[name].peers.values()}
    rows = {
        name: row if name in names else replace(row, peers={})
        for name, row in table.rows.items()
        if name in names | peers
    }
    return replace(table, rows=rows)


def with_baseline(table: Table, key: str, python: str) -> Table:
    """Compares each row with itself, as another Python's jpenv runs it."""
    rows = dict(table.rows)
    for name, row in table.rows.items():
        if row.peers:
            baseline = f"{name}, baseline"
            rows[name] = replace(row, peers={**row.peers, "the baseline": baseline})
            rows[baseline] = Row(partial(Remote, key, name, python), is_shown=False)
    return replace(table, rows=rows)


def measured(table: Table, rounds: int, seconds: float) -> Rounds:
    measures = {name: row.build() for name, row in table.rows.items()}
    for measure in measures.values():
        measure(_WARM_UP_SECONDS)
    return [{name: each(seconds * table.length) for name, each in measures.items()} for _ in range(rounds)]


def markdown(table: Table, rounds: Rounds) -> Iterator[str]:
    """Rates and ratios are each the median over the rounds."""
    columns = list(dict.fromkeys(column for row in table.rows.values() for column in row.peers))
    yield _line(table.title, f"{table.unit} per second", *(f"Times {column}" for column in columns))
    yield "|---" + "|--:" * (1 + len(columns)) + "|"
    for name, row in table.rows.items():
        if row.is_shown:
            rate = float(f"{statistics.median(each[name] for each in rounds):.3g}")
            yield _line(name, f"{rate:,.0f}", *(_ratio(name, row.peers, each, rounds) for each in columns))


def _ratio(name: str, peers: Mapping[str, str], column: str, rounds: Rounds) -> str:
    if column not in peers:
        return ""
    ratio = statistics.median(each[name] / each[peers[column]] for each in rounds)
    return f"{ratio:.2f}" if ratio < 1 else f"{ratio:.1f}"


def _line(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def serve(key: str, name: str) -> None:
    """The other end of a `Remote`: reads lines of seconds, and answers each with a rate."""
    measure = TABLES[key]().rows[name].build()
    for line in sys.stdin:
        print(measure(float(line)), flush=True)
