"""Plays by a network alone."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jpenv import Game, OptionError, View, Views

from ..networks.base import Network, TrainingReward, WithChances, values_by_seat
from ..networks.inputs import NetworkInputs
from ..networks.lookahead import Lookahead, by_seat, value_columns
from ..networks.onnx_network import OnnxNetwork
from ..networks.storage import (
    Description,
    ModuleDescription,
    UserCode,
    agent_file,
    check_game,
    check_inputs,
    flag,
    read_agent,
    restore_network,
)
from ..networks.torch_free import TorchFreeNetwork
from .base import PredictingPlayer, Prediction

# No network on hand-made features became stronger than `zero` in the same time.
_SAME_WEIGHTS = {("parts", "net-v1"): "parts-zero-v0"}
SHIPPED = Path(__file__).parent / "shipped"


class NetworkPlayer(PredictingPlayer):
    """Plays its likeliest action, or with `sample` draws one from its policy.

    At a table that it has no values for, it is refused. Without `strict`, its policy alone may play there.
    """

    # What the network's file says, if it came from one.
    description: Description | None = None
    # Whether it refuses options that it was not trained with.
    held_to_options = False

    def __init__(
        self,
        game: Game,
        network: Network,
        sample: bool = False,
        description: Description | None = None,
        strict: bool = True,
    ) -> None:
        super().__init__(game)
        self.network = network
        self.strict = strict
        if strict:
            self._require_values(game)
        self.sample = sample
        self.description = description
        self.trained_against = description.trained_against if description else ()

    def gather(self, views: Sequence[View]) -> Views:
        together = super().gather(views)
        if self.strict:
            self._require_values(together.game)
        return together

    def _require_values(self, game: Game) -> None:
        """A single value is the mover's, from which those of the others follow."""
        places = self.network.places
        if 1 < places < value_columns(game):
            raise OptionError(
                f"this network has values for {places} players, not for {game.players}. Train one with "
                f"players={game.players}; or for its policy alone, with no search, give it strict=false"
            )

    @property
    def reward(self) -> TrainingReward:
        """What its values count."""
        facts = self.description
        if facts is None:
            dense = self.game.dense
            return TrainingReward(1.0, 0.0, dense) if dense else TrainingReward()
        return TrainingReward(facts.dense_weight, facts.outcome_weight, facts.dense_reward)

    @property
    def predictor(self) -> Network:
        """The network, with chances to win in place of any logits of those."""
        self._require_values(self.game)
        has_logits = self.description is not None and self.description.values_are_logits
        return WithChances(self.network) if has_logits else self.network

    def decide(self, views: Views) -> NDArray[np.int64]:
        if self.sample:
            return self.network.sample(views.game, views.states, views.seeds)
        return self.network.predict(views.game, views.states).probs.argmax(axis=1)

    def evaluate(self, views: Views) -> Prediction:
        self._require_values(views.game)
        probs, values = self.predictor.predict(views.game, views.states)
        return Prediction(probs, values_by_seat(views.game, values, views.seats))

    def action_values(self, views: Sequence[View]) -> NDArray[np.float64]:
        """Each seat's chance to win after each action, with shape (n, num_actions, players).

        An illegal action has NaN.

        Args:
            views: Views of seats that have a decision to make.
        """
        together = self.gather(views)
        if not self.predictor.gives_chances:
            raise OptionError(
                "only a network that td or expert-iteration trained knows an action's chance to win"
            )
        lookahead = Lookahead(self.predictor, together.game)
        return by_seat(lookahead.action_values(together.states), together)


def saved_player(
    game: Game,
    path: str | os.PathLike[str],
    sample: bool = False,
    strict: bool = True,
    network: Any = None,
    network_kwargs: dict[str, Any] | None = None,
    observation: Any = None,
) -> NetworkPlayer:
    """The agent in a run folder or a safetensors file."""
    code = UserCode(network, network_kwargs, observation)
    return _stored_player(game, agent_file(path), str(path), sample, strict, code, held_to_options=False)


def shipped_player(
    game: Game, name: str, sample: bool = False, strict: bool = True, shown_as: str = ""
) -> NetworkPlayer:
    """A network that comes with the package. It is held to the options that it was trained with."""
    stem = _SAME_WEIGHTS.get((game.name, name), f"{game.name}-{name}")
    # A player count may have a network of its own.
    own = SHIPPED / f"{stem}-{game.players}p.safetensors"
    path = own if own.exists() else SHIPPED / f"{stem}.safetensors"
    if not path.exists():
        raise OptionError(f"no {name} network ships for {game.id}; train one, and give its run folder")
    return _stored_player(game, path, shown_as or name, sample, strict, UserCode(), held_to_options=True)


def _shipped(name: str) -> Callable[..., NetworkPlayer]:
    return lambda game, sample=False, strict=True: shipped_player(game, name, sample, strict)


ppo_v0 = _shipped("ppo-v0")
zero_v0 = _shipped("zero-v0")
net_v0 = _shipped("net-v0")
net_v1 = _shipped("net-v1")


def onnx_player(
    game: Game,
    path: str | os.PathLike[str],
    sample: bool = False,
    strict: bool = True,
    observation: Any = None,
) -> NetworkPlayer:
    """The agent in a file that `export` wrote."""
    network = OnnxNetwork.open(Path(path), observation)
    description = network.description
    strict = flag(f"{path}: strict", strict)
    check_game(str(path), description, game, strict, description.held_to_options)
    network.check_fits(game)
    return NetworkPlayer(game, network, flag(f"{path}: sample", sample), description, strict)


def _stored_player(
    game: Game, path: Path, name: str, sample: bool, strict: bool, code: UserCode, held_to_options: bool
) -> NetworkPlayer:
    strict = flag(f"{name}: strict", strict)
    tensors, description = read_agent(path)
    check_game(name, description, game, strict, held_to_options)
    restore = partial(restore_network, path, description, tensors, game, code, strict)
    network: Network
    if held_to_options and isinstance(description, ModuleDescription):
        check_inputs(path, description, NetworkInputs(description.encoders), game)
        network = TorchFreeNetwork(description.module, tensors, description.built_for["players"], restore)
    else:
        network = restore()
    player = NetworkPlayer(game, network, flag(f"{name}: sample", sample), description, strict)
    player.held_to_options = held_to_options
    return player
