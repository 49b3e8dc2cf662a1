import signal
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from torch import nn

import jpenv
import jpenv_agents
from jpenv_agents.cli import main
from jpenv_agents.training import loop

EXAMPLES = Path(__file__).parents[2] / "examples"
TINY = {
    "game": "parts",
    "options": {"components": "mini"},
    "steps": 192,
    "envs": 8,
    "rollout": 64,
    "batch_size": 32,
    "eval_opponents": ["random"],
    "eval_games": 2,
    "eval_points": 2,
    "threads": 1,
}


class Small(nn.Module):
    observation = "flat"

    def __init__(self, game, hidden=8):
        super().__init__()
        self.body = nn.Sequential(nn.Flatten(), nn.LazyLinear(hidden), nn.Tanh())
        self.policy = nn.Linear(hidden, game.num_actions)
        self.value = nn.Linear(hidden, game.players)

    def forward(self, observation):
        hidden = self.body(observation)
        return self.policy(hidden), self.value(hidden)


def mini(**options):
    return jpenv.game("parts", components="mini", **options)


def train(out, **changes):
    return jpenv_agents.train(TINY, out=out, progress=False, **changes)


def some_views(game, games=12):
    batch = jpenv.batch(game, games)
    batch.reset(5)
    for moves in range(games):
        batch.step(batch.random_actions()[moves:], np.arange(moves, games))
    return batch.views(seed=0)


def same_weights(first, second):
    return first.weights.keys() == second.weights.keys() and all(
        np.array_equal(first.weights[name], second.weights[name]) for name in first.weights
    )


def command(*arguments, status=0):
    with pytest.raises(SystemExit) as ended:
        main([str(each) for each in arguments])
    assert ended.value.code == status


@contextmanager
def ctrl_c_when(monkeypatch, condition):
    """Sends a real SIGINT at the start of the first update for which `condition(run)` holds."""
    update = loop._update

    def interrupted(run, *rest):
        if condition(run):
            signal.raise_signal(signal.SIGINT)
        return update(run, *rest)

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with monkeypatch.context() as patch:
            patch.setattr(loop, "_update", interrupted)
            yield
    finally:
        signal.signal(signal.SIGINT, before)
