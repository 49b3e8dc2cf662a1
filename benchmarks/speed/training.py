"""Training at default settings, alone and beside a second run. Each run has a process of its own."""

import statistics
import tempfile
from functools import partial

import jpenv

from .processes import Remote
from .timing import Measure, Row, Table, timed_work

ONE_RUN = "Parts, in this process"
ALONE = "Parts, default recipe"
STOCK = "Parts, stock MaskablePPO on `gym_env`"


def default_recipe() -> Measure:
    import jpenv_agents

    def measure(seconds: float) -> float:
        # Without a learning curve, during which a second run would have the cores to itself.
        # An older `--baseline` knows `eval_opponents` only by this name.
        with tempfile.TemporaryDirectory() as folder:
            run = jpenv_agents.train(
                "parts", minutes=seconds / 60, eval_opponents=[], out=folder, progress=False
            )
        return run.steps / run.seconds

    return measure


def at_once(runs: int) -> Measure:
    """The mean rate of a run."""
    remotes = [Remote("training", ONE_RUN) for _ in range(runs)]

    def measure(seconds: float) -> float:
        for remote in remotes:
            remote.start(seconds)
        return statistics.mean([remote.result() for remote in remotes])

    return measure


def stock() -> Measure:
    from sb3_contrib import MaskablePPO

    model = MaskablePPO("MlpPolicy", jpenv.gym_env("parts"), seed=0)

    def learn() -> int:
        model.learn(model.n_steps, reset_num_timesteps=False)
        return model.n_steps

    return timed_work(learn)


def training() -> Table:
    rows = {
        ALONE: Row(partial(at_once, 1), {"MaskablePPO": STOCK}),
        "Parts, each of two runs at once": Row(partial(at_once, 2), {"a lone run": ALONE}),
        STOCK: Row(stock),
        ONE_RUN: Row(default_recipe, is_shown=False),
    }
    return Table("Training", "Decisions", rows, length=10)
