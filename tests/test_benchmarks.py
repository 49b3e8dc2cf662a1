"""The benchmark's choice of rows and its arithmetic. Nothing here depends on a time."""

import sys

import pytest

from benchmarks.speed import tables
from benchmarks.speed.timing import Row, Table


@pytest.mark.parametrize("name", tables.TABLES)
def test_every_peer_is_a_row(name):
    rows = tables.TABLES[name]().rows
    peers = {peer for row in rows.values() for peer in row.peers.values()}
    assert peers and peers <= set(rows)


def test_chosen_rows_bring_their_peers_alone():
    table = tables.chosen(tables.TABLES["gym"](), ["WORLD", "default"])
    assert list(table.rows) == ["World, default options", "Gymnasium's CartPole"]


def test_a_ratio_is_the_median_of_the_rounds_ratios():
    table = Table("Title", "Steps", {"ours": Row(None, {"it": "peer"}), "peer": Row(None, is_shown=False)})
    rounds = [{"ours": 1000, "peer": 500}, {"ours": 2004, "peer": 100}, {"ours": 3000, "peer": 1000}]
    lines = ["| Title | Steps per second | Times it |", "|---|--:|--:|", "| ours | 2,000 | 3.0 |"]
    assert list(tables.markdown(table, rounds)) == lines


def test_a_baseline_is_measured_in_another_process():
    table = tables.chosen(tables.TABLES["gym"](), ["world"])
    (rates,) = tables.measured(tables.with_baseline(table, "gym", sys.executable), 1, 0.001)
    assert rates["World, default options, baseline"] > 0
