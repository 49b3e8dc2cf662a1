"""The time to win 80% against `greedy`: the default recipe, and stock MaskablePPO with an MLP on `gym_env`.

Both clocks leave out compiling and testing. The stock learner gets the dense reward and trains against
`greedy` itself.
"""

import argparse
import tempfile
import time
from typing import Any

import numpy as np
from sb3_contrib import MaskablePPO

import jpenv
import jpenv_agents

TARGET = 0.8
GAMES = 400


def win_rate(agent: Any) -> float:
    result = jpenv_agents.evaluate(jpenv.game("parts"), [agent, "greedy"], games=GAMES, seed=80)
    rate = result.agents[0].win_rate
    assert rate is not None
    return rate


def default_recipe() -> tuple[float, float]:
    """The seconds and the win rate at the first update that reaches the target."""
    rates = []

    def is_below_target(run: jpenv_agents.Run, figures: dict[str, float]) -> bool:
        rates.append(win_rate(run))
        return rates[-1] < TARGET

    with tempfile.TemporaryDirectory() as folder:
        run = jpenv_agents.train(
            "parts", callback=is_below_target, eval_opponents=[], out=folder, progress=False
        )
    return run.seconds, rates[-1]


class StockPlayer:
    stateless = True
    uses_history = False

    def __init__(self, model: MaskablePPO) -> None:
        self.model = model

    def act(self, view: jpenv.View) -> int:
        return int(self.model.predict(view.observation, action_masks=view.action_mask, deterministic=True)[0])

    def act_batch(self, views: jpenv.Views) -> np.ndarray:
        return self.model.predict(views.observation, action_masks=views.action_mask, deterministic=True)[0]


def stock(most_seconds: float) -> tuple[float, float]:
    model = MaskablePPO("MlpPolicy", jpenv.gym_env("parts", opponents="greedy", reward="score"), seed=0)
    model.learn(1)
    spent = 0.0
    rate = 0.0
    while spent < most_seconds and rate < TARGET:
        started = time.perf_counter()
        model.learn(4 * model.n_steps, reset_num_timesteps=False)
        spent = spent + time.perf_counter() - started
        rate = win_rate(StockPlayer(model))
    return spent, rate


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=30, help="when to stop the stock run")
    minutes = parser.parse_args().minutes
    ours, rate = default_recipe()
    print(f"default recipe: {rate:.1%} of {GAMES} games after {ours:.1f} s", flush=True)
    theirs, rate = stock(60 * minutes)
    print(f"stock MaskablePPO: {rate:.1%} of {GAMES} games after {theirs:.1f} s")
    print(f"ratio: {'more than ' if rate < TARGET else ''}{theirs / ours:.1f}")


if __name__ == "__main__":
    main()
