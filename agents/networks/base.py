"""What every network offers to players, search, training and export, and how a recipe asks for one."""

import inspect
import json
import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, softmax

from jpenv import Game, OpponentPool
from jpenv.core.seeds import derived
from jpenv.core.states import STATUS, States

Weights = dict[str, NDArray[Any]]
# A legal action's logit counts as no lower than this, beside the highest, so its probability is never zero.
LOWEST_LOGIT = -30.0
# The torch modules that ship with the package. Naming one imports no code of the user's.
BUILT_IN_MODULES = {
    "mlp": "jpenv_agents.networks.torch_network:MLP",
    "slab": "jpenv_agents.networks.slab:SlabNet",
    "park": "jpenv_agents.networks.park:ParkNet",
    "sb3": "jpenv_agents.networks.sb3_policy:SB3Policy",
}


class NetworkOutput(NamedTuple):
    """A row for each position. Where the game is over, the row is all zeros."""

    # Shape (n, num_actions), and zero for illegal actions.
    probs: NDArray[np.float64]
    # Shape (n, the network's `places`): the return still to come for the seats clockwise from the mover.
    values: NDArray[np.float64]


class TrainingReward(NamedTuple):
    """Multiples of a dense reward and of the outcome, and which of the game's dense rewards it is."""

    dense_weight: float = 0.0
    outcome_weight: float = 1.0
    dense_reward: int = 1


class Network(ABC):
    """A policy and a value function with fixed weights."""

    # Whether it is a `lookahead.ValueFunction`: its values are chances to win, and it acts on those.
    plays_by_value = False

    @property
    def gives_chances(self) -> bool:
        """Whether its values are chances to win, and not the return still to come."""
        return self.plays_by_value

    @property
    @abstractmethod
    def places(self) -> int:
        """How many values it gives for a position. A network for a team may give just one."""

    @abstractmethod
    def predict(self, game: Game, states: States, threads: int = 1) -> NetworkOutput:
        """The output for each position's mover, from what that seat knows."""

    def sample(self, game: Game, states: States, seeds: NDArray[np.int64]) -> NDArray[np.int64]:
        """An action for each position, drawn from the policy."""
        return sample_actions(self.predict(game, states).probs, seeds)

    def in_torch(self) -> "Network":
        """The same network in the form that training and export take."""
        return self


class TrainableNetwork(Network):
    """A network whose weights are at hand, so that it can be saved, trained further and exported."""

    weights: Weights
    name: str
    # Whether it plays in compiled code, which trusts its sizes and the range of its weights.
    is_compiled = False

    @abstractmethod
    def recipe_keys(self) -> dict[str, Any]:
        """The keys with which a recipe asks for this network."""

    @abstractmethod
    def training_bytes(self, sampled_actions: int) -> tuple[float, float]:
        """For each position: the bytes of its inputs, and those that a backward pass needs."""

    @abstractmethod
    def with_weights(self, weights: Mapping[str, NDArray[Any]]) -> "TrainableNetwork":
        """The same architecture with other weights."""

    def inputs_for(self, game: Game, states: States, actions: NDArray[np.int64]) -> dict[str, NDArray[Any]]:
        """What it must read to give the values, and the logits of these few actions in each position."""
        raise NotImplementedError

    @abstractmethod
    def architecture(self) -> dict[str, Any]:
        """The fields of its `Description` that say how to build it again."""


def masked_softmax(logits: NDArray[Any], mask: NDArray[Any]) -> NDArray[np.float64]:
    """Probabilities over the legal actions. A row without any is all zeros."""
    legal = mask != 0
    lowest = np.finfo(np.float32).min
    logits = np.where(legal, np.maximum(logits, lowest), lowest).astype(np.float64)
    relative = np.maximum(logits - logits.max(axis=1, keepdims=True), LOWEST_LOGIT)
    weights = np.exp(relative) * legal
    return weights / np.maximum(weights.sum(axis=1, keepdims=True), 1)


def sample_actions(probs: NDArray[np.float64], seeds: NDArray[np.int64]) -> NDArray[np.int64]:
    """One draw from each row of `probs`, which depends on that row's seed alone."""
    uniform = (derived(seeds, 1) % 2**40) / 2**40
    cumulative = probs.cumsum(axis=1)
    return (cumulative > uniform[:, None] * cumulative[:, -1:]).argmax(axis=1)


def win_shares(game: Game, outcomes: NDArray[np.float64]) -> NDArray[np.float64]:
    """Turns outcome rewards into each seat's share of the win, from 0 to 1."""
    if game.cooperative:
        return (outcomes > 0).astype(np.float64)
    return (outcomes * (game.players - 1) + 1) / game.players


def values_by_seat(game: Game, values: NDArray[np.float64], movers: NDArray[np.int64]) -> NDArray[np.float64]:
    """Turns values that start from each row's mover into a column for each seat number.

    A single value is the whole team's, or among rivals the mover's, whose gain is the others' loss.
    """
    clockwise = np.zeros((len(values), game.players))
    if game.cooperative:
        clockwise[:] = values[:, :1]
    elif values.shape[1] == 1:
        clockwise[:] = -values / max(game.players - 1, 1)
        clockwise[:, :1] = values
    else:
        clockwise[:] = values[:, : game.players]
    places = (np.arange(game.players) - movers[:, None]) % game.players
    return np.take_along_axis(clockwise, places, axis=1)


class WithChances(Network):
    """The same policy, with chances to win for its values. Those of rivals sum to 1."""

    gives_chances = True

    def __init__(self, network: Network) -> None:
        self.network = network

    @property
    def places(self) -> int:
        return self.network.places

    def predict(self, game: Game, states: States, threads: int = 1) -> NetworkOutput:
        probs, logits = self.network.predict(game, states, threads)
        chances = expit(logits[:, :1]) if game.cooperative else softmax(logits[:, : game.players], axis=1)
        return NetworkOutput(probs, np.where(states[:, STATUS, None] == 0, chances, 0.0))


@dataclass(frozen=True)
class ModuleSpec:
    """How to build a torch module."""

    # A built-in module's name, "file.py:Class", a class, a function that builds a module, or a module.
    source: Any
    kwargs: dict[str, Any] = field(default_factory=dict)
    # For a module that does not name its own encoder.
    observation: Any = None
    # Whether its values are logits of the chance to win, by which it picks its actions.
    plays_by_value: bool = False

    @property
    def is_built_in(self) -> bool:
        return isinstance(self.source, str) and self.source in BUILT_IN_MODULES

    @property
    def code(self) -> tuple[str, ...]:
        """The arguments of `load` that a file cannot hold, and that the user must give again."""
        needed = {
            "network": not self.is_built_in,
            "network_kwargs": holds_code(self.kwargs),
            "observation": holds_code(self.observation),
        }
        return tuple(name for name, is_needed in needed.items() if is_needed)


def label_of(code: Any) -> str:
    """A name for people to read: "file.py:Class" where the file is known."""
    if isinstance(code, str | os.PathLike):
        return os.fspath(code)
    code = getattr(code, "_orig_mod", code)  # What torch.compile wraps.
    named = code if hasattr(code, "__qualname__") else type(code)
    try:
        file = os.path.relpath(inspect.getfile(named))
    except (TypeError, OSError, ValueError):
        file = ""
    is_own_file = file.endswith(".py") and not file.startswith("..") and "site-packages" not in file
    return f"{file if is_own_file else named.__module__}:{named.__qualname__}"


def with_labels(value: Any) -> Any:
    """JSON data, in which each class, function or other object is replaced by its label."""
    return json.loads(json.dumps(value, default=lambda each: _as_data(each, label_of)))


def holds_code(value: Any) -> bool:
    """Whether some part of the value is an object that JSON cannot hold."""
    objects: list[Any] = []
    json.dumps(value, default=lambda each: _as_data(each, objects.append))
    return bool(objects)


def _as_data(value: Any, otherwise: Callable[[Any], Any]) -> Any:
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    if isinstance(value, OpponentPool):
        return value.weights
    if isinstance(value, os.PathLike) and not getattr(value, "user_code", None):
        return os.fspath(value)
    return otherwise(value)
