"""The rollout buffer: the learner's decisions, what each earned, and their advantages by GAE."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...networks.inputs import Inputs

if TYPE_CHECKING:
    from torch import Tensor

Indices = NDArray[np.int64]
# In place of the index of a game's next decision.
GAME_OVER = -1
NOT_YET = -2


class Decisions(NamedTuple):
    """What a policy did in some games."""

    actions: Indices
    log_probs: NDArray[np.floating]
    # For the seats clockwise from the mover.
    values: NDArray[np.float64]
    # What the policy needs to evaluate these decisions again.
    inputs: Inputs


class Minibatch(NamedTuple):
    """Some decisions of a rollout, as tensors on the training device.

    Attributes:
        inputs: The network's inputs by name. For a module these are "observation" and "action_mask".
        action: The action that was played.
        log_prob: Its log-probability under the policy that played it.
        advantage: Its advantage for the seat that played it.
        returns: The target for each of the network's values, starting from that seat.
        reward: What that seat earned until its own next decision. Like the next two, it is there only if
            `minibatches` was asked for `transitions`.
        next_inputs: The inputs of that next decision. Where there is none, they repeat `inputs`.
        terminated: Whether the game ended first.
    """

    inputs: "dict[str, Tensor]"
    action: "Tensor"
    log_prob: "Tensor"
    advantage: "Tensor"
    returns: "Tensor"
    # Which of the values belong to a seat in that game.
    seated: "Tensor"
    reward: Any = None
    next_inputs: Any = None
    terminated: Any = None


class RolloutBuffer:
    """What `Algorithm.collect` returns.

    Rewards and values are kept for every seat, so that nothing passes from one seat to another. A decision's
    rewards are all that arrive until the learner next decides in that game, at any seat.

    Attributes:
        size: The number of decisions.
        taught: Whether the recipe's teacher made them in the learner's place.
    """

    def __init__(
        self, capacity: int, places: int, rng: np.random.Generator, device: str = "cpu", taught: bool = False
    ) -> None:
        self.size = 0
        self.taught = taught
        self.rng = rng
        self.device = device
        self.inputs: Inputs = {}
        self.actions = np.zeros(capacity, np.int64)
        self.log_probs = np.zeros(capacity, np.float32)
        # Which seat each of the network's values is about, or an empty seat's own number.
        self.seats = np.zeros((capacity, places), np.int64)
        self.seated = np.zeros((capacity, places), np.bool_)
        # By seat number.
        self.values = np.zeros((capacity, places))
        self.rewards = np.zeros((capacity, places))
        # The index of the learner's next decision in the same game.
        self.following = np.full(capacity, NOT_YET, np.int64)
        # The decisions of each step, which are all in different games.
        self._steps: list[slice] = []

    def add(self, decisions: Decisions, movers: Indices, players: int) -> Indices:
        """Stores decisions in different games, and returns their indices."""
        new = slice(self.size, self.size + len(movers))
        for name, values in decisions.inputs.items():
            if name not in self.inputs:
                self.inputs[name] = np.zeros((len(self.actions), *values.shape[1:]), values.dtype)
            self.inputs[name][new] = values
        self.actions[new] = decisions.actions
        self.log_probs[new] = decisions.log_probs
        places = np.arange(self.seats.shape[1])
        seats_in_use = min(players, len(places))
        seated = places < seats_in_use
        self.seated[new] = seated
        self.seats[new] = np.where(seated, (movers[:, None] + places) % seats_in_use, places)
        np.put_along_axis(self.values[new], self.seats[new], decisions.values * seated, axis=1)
        self.size = new.stop
        self._steps.append(new)
        return np.arange(new.start, new.stop)

    def add_rewards(self, decisions: Indices, rewards: NDArray[np.float64]) -> None:
        """Credits each seat's reward to these decisions. A team with one value has one column."""
        seats = min(rewards.shape[1], self.rewards.shape[1])
        self.rewards[decisions, :seats] += rewards[:, :seats]

    def gae(
        self, gamma: float, gae_lambda: float
    ) -> tuple[Indices, NDArray[np.float64], NDArray[np.float64]]:
        """Generalised advantage estimation (GAE), along each seat's own rewards and values.

        A game's last decision before a truncation or the rollout's end is not learned from. It lends its
        value to the earlier ones, which bootstraps them.

        Returns:
            The decisions to learn from, each mover's advantage, and the returns clockwise from the mover.
        """
        advantages = np.zeros_like(self.values)
        for step in reversed(self._steps):
            following = self.following[step]
            goes_on = (following >= 0)[:, None]
            next_return = (self.values[following] + gae_lambda * advantages[following]) * goes_on
            advantage = self.rewards[step] + gamma * next_return - self.values[step]
            advantages[step] = advantage * (following != NOT_YET)[:, None]
        usable = np.flatnonzero(self.following != NOT_YET)
        seats = self.seats[usable]
        returns = np.take_along_axis((advantages + self.values)[usable], seats, axis=1)
        return usable, advantages[usable, seats[:, 0]], returns

    def transitions(self) -> tuple[Indices, NDArray[np.float64]]:
        """For each decision: the next one of the same seat, as in `following`, and its rewards until then."""
        movers = self.seats[:, 0]
        following = self.following.copy()
        rewards = self.rewards[np.arange(len(movers)), movers]
        while (passed := (following >= 0) & (movers[following] != movers)).any():
            rewards[passed] += self.rewards[following[passed], movers[passed]]
            following[passed] = self.following[following[passed]]
        return following, rewards

    def minibatches(
        self,
        batch_size: int,
        gamma: float = 1.0,
        gae_lambda: float = 1.0,
        epochs: int = 1,
        transitions: bool = False,
    ) -> Iterator[Minibatch]:
        """The decisions in a random order, with their advantages and returns.

        Args:
            batch_size: About how many decisions each minibatch has.
            gamma: The discount for each of the learner's decisions.
            gae_lambda: The lambda of GAE. At 1, the returns are those that were really earned.
            epochs: How many times each decision comes.
            transitions: Whether to add `reward`, `next_inputs` and `terminated`, as Q-learning needs. It
                leaves out a seat's last decision before a truncation or the rollout's end.
        """
        from ...networks.torch_network import as_tensor

        def tensor(values: NDArray[Any]) -> "Tensor":
            return as_tensor(values, self.device)

        def inputs(rows: Indices) -> "dict[str, Tensor]":
            return {name: tensor(each.take(rows, axis=0)) for name, each in self.inputs.items()}

        usable, advantages, returns = self.gae(gamma, gae_lambda)
        if transitions:
            following, rewards = self.transitions()
            known = following[usable] != NOT_YET
            usable, advantages, returns = usable[known], advantages[known], returns[known]
        if len(usable) < 2:
            return
        for _ in range(epochs):
            order = self.rng.permutation(len(usable))
            for chosen in np.array_split(order, max(round(len(order) / batch_size), 1)):
                rows = usable[chosen]
                batch = Minibatch(
                    inputs=inputs(rows),
                    action=tensor(self.actions[rows]),
                    log_prob=tensor(self.log_probs[rows]),
                    advantage=tensor(advantages[chosen]),
                    returns=tensor(returns[chosen]),
                    seated=tensor(self.seated[rows]),
                )
                if transitions:
                    ended = following[rows] == GAME_OVER
                    batch = batch._replace(
                        reward=tensor(rewards[rows]),
                        next_inputs=inputs(np.where(ended, rows, following[rows])),
                        terminated=tensor(ended),
                    )
                yield batch
