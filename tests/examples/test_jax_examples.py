"""The JAX examples, on small budgets."""

import importlib
import sys

import pytest

from .reports import EXAMPLES, lowest_win_rate


@pytest.mark.skipif(sys.version_info < (3, 11), reason="mctx needs Python 3.11")
def test_ppo_learns_parts_and_a_search_with_its_network_beats_it(tmp_path, capsys, monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLES)
    importlib.import_module("jax_ppo").main(updates=50, seeds=1, games=40, out=tmp_path)
    # `random` wins none of 1,000 games against `greedy`.
    assert lowest_win_rate(capsys.readouterr().out) > 0.1
    importlib.import_module("jax_mctx").main(tmp_path / "seed-0.npz", simulations=16, games=32)
    assert lowest_win_rate(capsys.readouterr().out) > 0.5
