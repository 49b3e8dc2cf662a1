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
STOCK_SLAB = "Parts, stock MaskablePPO with `slab`"
BATCHED_SLAB = "Parts, MaskablePPO with `slab` and the batches of `parts-zero`"


def recipe(name: str) -> Measure:
    import jpenv_agents

    def measure(seconds: float) -> float:
        # Without a learning curve, during which a second run would have the cores to itself.
        # An older `--baseline` knows `eval_opponents` only by this name.
        with tempfile.TemporaryDirectory() as folder:
            run = jpenv_agents.train(
                name, minutes=seconds / 60, eval_opponents=[], out=folder, progress=False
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


def stock(with_slab: bool = False, batched: bool = False) -> Measure:
    from sb3_contrib import MaskablePPO

    import jpenv_agents

    game = jpenv.game("parts", observation="rows" if with_slab else "flat")
    policy = jpenv_agents.sb3_policy(game, "slab") if with_slab else "MlpPolicy"
    if batched:
        model = MaskablePPO(policy, jpenv.sb3_env(game, 512), n_steps=32, batch_size=1024, n_epochs=1, seed=0)
    else:
        model = MaskablePPO(policy, jpenv.gym_env(game), seed=0)
    rollout = model.n_steps * model.n_envs

    def learn() -> int:
        model.learn(rollout, reset_num_timesteps=False)
        return rollout

    return timed_work(learn)


def training() -> Table:
    rows = {
        ALONE: Row(partial(at_once, 1), {"MaskablePPO": STOCK}),
        "Parts, each of two runs at once": Row(partial(at_once, 2), {"a lone run": ALONE}),
        "Parts, `parts-zero`": Row(
            partial(recipe, "parts-zero"), {"MaskablePPO": STOCK_SLAB, "the same batches": BATCHED_SLAB}
        ),
        STOCK: Row(stock),
        STOCK_SLAB: Row(partial(stock, with_slab=True)),
        BATCHED_SLAB: Row(partial(stock, with_slab=True, batched=True)),
        ONE_RUN: Row(partial(recipe, "parts"), is_shown=False),
    }
    return Table("Training", "Decisions", rows, length=10)
