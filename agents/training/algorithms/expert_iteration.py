"""Expert iteration, as in Gumbel AlphaZero.

A search with the network plays against itself. The network then learns the search's improved policy, and each
seat's chance to win, which makes the next search stronger.
"""

import math
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from typing import Annotated, Literal

import torch
from pydantic import Field
from torch import Tensor

from jpenv import OptionError
from jpenv.compiled.resources import require_memory
from jpenv.files.schema import whole_number

from ...players.search.mcts import EDGES, GumbelSettings
from ...workers.pools import open_workers
from ..algorithm import Algorithm
from ..rollouts.searches import Examples, Job, SelfPlaySettings, play_job
from ..runs.config import Optimizer, Share, TrainConfig

# The learning rate falls in a straight line to this share of its first value.
FINAL_SHARE = 0.02
# The most games in one job. They are played in step, so that their searches' leaves share a batch.
GAMES_PER_JOB = 128
# In place of minus infinity, so that 0 times it is 0.
_IMPOSSIBLE = -1e9


class ExpertIterationConfig(TrainConfig):
    """The recipe keys that it adds to the shared ones, and its own defaults for some of those."""

    values_are_logits = True

    simulations: int = Field(16, ge=2, le=10_000)
    candidates: int = Field(8, ge=2, le=EDGES)
    search_share: float = Field(0.33, gt=0, le=1)
    value_scale: float = Field(8.0, gt=0, le=1000)
    c_puct: float = Field(0.3, ge=0, le=1000)
    td_lambda: Share = 0.9
    margin_weight: Share = 0.5
    margin_scale: float = Field(5.0, gt=0)
    value_weight: float = Field(2.0, ge=0, le=100)
    symmetries: bool = False
    window: int = Field(8, ge=1, le=10_000)
    workers: Annotated[int, whole_number(1, 4096)] | None = None
    ray: str | None = None

    envs: int = Field(256, ge=1, le=100_000)
    epochs: int = Field(3, ge=1, le=100)
    batch_size: int = Field(512, ge=16, le=10**6)
    optimizer: Optimizer = "soap"
    learning_rate: float = Field(0.002, gt=0, le=1)
    # It plays whole games against itself, and its values are chances to win.
    rollout: None = None  # type: ignore[assignment]
    opponents: tuple[()] = ()
    self_play: Literal[1] = 1
    past_versions: Literal[0] = 0
    dense_weight: Literal[0] = 0
    outcome_weight: Literal[1] = 1
    gamma: Literal[1] = 1

    def check_teacher(self) -> None:
        if self.teacher is not None or self.teacher_share:
            raise OptionError("teacher: the search is expert iteration's teacher; give start_from instead")


class ExpertIteration(Algorithm):
    """The workers play `envs` games, and meanwhile the network learns from the last few updates' games."""

    Config = ExpertIterationConfig
    config: ExpertIterationConfig

    def prepare(self) -> None:
        config = self.config
        self.games = config.games()
        self.games_per_variant = math.ceil(config.envs / len(self.games))
        self.jobs_per_variant = math.ceil(self.games_per_variant / GAMES_PER_JOB)
        self.replay_window: list[Examples] = []
        self.resources = ExitStack()
        jobs = self.jobs_per_variant * len(self.games)
        self.play = partial(play_job, self.games, self.run.network)
        self.pool = self.resources.enter_context(open_workers(self.play, config.workers, jobs, config.ray))

    def close(self) -> None:
        self.resources.close()

    def update(self) -> dict[str, float]:
        self.set_learning_rate(self.config.learning_rate * max(1 - self.progress, FINAL_SHARE))
        torch.set_num_threads(1)
        jobs = self.jobs()
        with ThreadPoolExecutor(self.threads) as threads:
            learning = threads.submit(self.learn)
            answers = self.pool.map(jobs) if self.pool.workers else enumerate(threads.map(self.play, jobs))
            played = [each for _, each in sorted(answers, key=lambda answer: answer[0])]
        for each in played:
            self.count(each.decisions, each.games)
        if parts := [part for each in played for part in each.examples]:
            self.remember(Examples.join(parts))
        return learning.result()

    def finish(self) -> None:
        self.learn()

    def remember(self, examples: Examples) -> None:
        """Adds an update's games to the replay window. Only the first of them tell how large that will be."""
        window = self.config.window
        if not self.replay_window:
            # Learning joins the window into a second copy.
            require_memory(
                2 * window * examples.nbytes, f"window: the games of {window:,} updates", "give fewer"
            )
        self.replay_window = [*self.replay_window, examples][-window:]

    def jobs(self) -> list[Job]:
        """This update's games."""
        config = self.config
        search = GumbelSettings(config.simulations, config.candidates, config.value_scale, config.c_puct)
        # The margin's weight falls to nothing, so that the last values are true chances to win.
        margin_weight = config.margin_weight * max(1 - 1.25 * self.progress, 0)
        settings = SelfPlaySettings(
            search,
            config.search_share,
            config.td_lambda,
            margin_weight,
            config.margin_scale,
            config.symmetries,
        )
        games = math.ceil(self.games_per_variant / self.jobs_per_variant)
        return [
            Job(self.run.network.weights, settings, variant, games, int(self.rng.integers(2**63)))
            for variant in range(len(self.games))
            for _ in range(self.jobs_per_variant)
        ]

    def learn(self) -> dict[str, float]:
        """Draws minibatches from the replay window, so that a position is in `epochs` of them on average."""
        if not self.replay_window:
            return {}
        examples = Examples.join(self.replay_window)
        images = 1 + self.config.symmetries * len(self.games[0].ruleset.symmetries)
        steps = math.ceil(self.config.epochs * self.replay_window[-1].size / images / self.config.batch_size)
        logged: dict[str, list[float]] = {}
        for rows in self.rng.integers(examples.size, size=(steps, self.config.batch_size)):
            terms = self.loss(examples.take(rows))
            self.optimize(terms["loss"], max_grad_norm=None)
            for name, value in terms.items():
                logged.setdefault(name, []).append(value.item())
        return {name: sum(values) / len(values) for name, values in logged.items()}

    def loss(self, batch: Examples) -> dict[str, Tensor]:
        """The loss, with its terms."""
        improved_policy = torch.as_tensor(batch.policy, device=self.device)
        returns = torch.as_tensor(batch.values, device=self.device)
        logits, value_logits = self.policy.logits(batch.inputs, batch.actions)

        # The KL divergence from the search's improved policy.
        log_policy = logits.masked_fill(improved_policy == 0, _IMPOSSIBLE).log_softmax(dim=1)
        policy_loss = torch.nn.functional.kl_div(log_policy, improved_policy, reduction="batchmean")

        # The cross-entropy of the chances to win. A team has one logit, beside 0 for losing.
        if self.games[0].cooperative:
            value_loss = torch.nn.functional.binary_cross_entropy_with_logits(value_logits[:, :1], returns)
        else:
            log_chances = value_logits.masked_fill(returns.isnan(), _IMPOSSIBLE).log_softmax(dim=1)
            value_loss = -(returns.nan_to_num() * log_chances).sum(dim=1).mean()

        loss = policy_loss + self.config.value_weight * value_loss
        return {"loss": loss, "policy_loss": policy_loss, "value_loss": value_loss}
