"""A model that Stable-Baselines3 saved, as a player."""

import os
from functools import cached_property
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from jpenv import FileError, Game, OptionError, View, Views
from jpenv.core.games import EncoderChoice
from jpenv.errors import needs_extra

from ..batched import PredictingPlayer
from ..learned.players import NetworkPlayer
from ..learned.specification import ModuleSpec
from ..prediction import Prediction


class SB3Zip(PredictingPlayer):
    """Plays a MaskablePPO, PPO, A2C or DQN model, and picks among the legal actions only.

    `observation` is the encoder that the model was trained on.
    """

    def __init__(
        self,
        game: Game,
        path: str | os.PathLike[str],
        allow_pickle: bool = False,
        observation: EncoderChoice = "flat",
        deterministic: bool = True,
    ) -> None:
        if allow_pickle is not True:
            raise FileError(
                f"{path}: a Stable-Baselines3 zip is unpickled, so loading it can run any code. If you trust "
                f"it, write '{path}?allow_pickle=true', or pass allow_pickle=True"
            )
        if not isinstance(deterministic, bool):
            raise OptionError(f"deterministic: {deterministic!r} is not valid; give true or false")
        super().__init__(game)
        self.observation = observation
        self.deterministic = deterministic
        encoder = game.encoder(observation)
        self._policy = policy = _load_policy(path)
        trained = _shapes(policy.observation_space)
        offered = _shapes(encoder.space)
        if trained != offered or policy.action_space != spaces.Discrete(game.num_actions):
            raise FileError(
                f"{path}: it takes observations of shape {trained} and acts in {policy.action_space}, but "
                f"{game} has {game.num_actions} actions and {encoder.name} has shape {offered}; give the "
                "game, the components and the observation= that it was trained with"
            )

    @cached_property
    def network_player(self) -> NetworkPlayer:
        """The policy as a network, for `predict`, search, export and `start_from`."""
        from ..learned.torch_network import TorchNetwork

        spec = ModuleSpec("sb3", {"policy": self._policy}, self.observation)
        return NetworkPlayer(self.game, TorchNetwork.build(spec, self.game))

    def evaluate(self, views: Views) -> Prediction:
        return self.network_player.evaluate(views)

    def decide(self, views: Views) -> NDArray[np.int64]:
        # One at a time: torch's results vary with the batch size, enough to flip a near tie.
        return np.array([self.act(view) for view in views], np.int64)

    def act(self, view: View) -> int:
        import torch

        policy = self._policy
        with torch.no_grad():
            inputs = policy.obs_to_tensor(view.observe(self.observation))[0]
            is_dqn = hasattr(policy, "q_net")
            values = policy.q_net(inputs) if is_dqn else policy.get_distribution(inputs).distribution.logits
        preferences = values[0].numpy()[view.legal_actions]
        if not (self.deterministic or is_dqn):
            preferences = preferences + view.rng.gumbel(size=len(preferences))
        return view.legal_actions[int(np.argmax(preferences))]


def _load_policy(path: str | os.PathLike[str]) -> Any:
    """Builds the policy alone, because an algorithm's `load` reseeds the global generators."""
    with needs_extra("train", "a Stable-Baselines3 zip"):
        import torch
        from stable_baselines3.common.save_util import load_from_zip_file

        from ..learned.sb3_policy import no_learning

    try:
        # New layers draw their first weights from torch's global generator.
        with open(path, "rb") as file, torch.random.fork_rng(devices=[]):
            data, parameters, _ = load_from_zip_file(file, device="cpu")
            if not data or "policy_class" not in data:
                raise ValueError("it holds no policy")
            settings = {key: value for key, value in data["policy_kwargs"].items() if key != "device"}
            spaces_and_rate = data["observation_space"], data["action_space"], no_learning
            policy = data["policy_class"](*spaces_and_rate, **settings)
            policy.load_state_dict(parameters["policy"])
    except (OSError, ValueError, KeyError, RuntimeError) as fault:
        raise FileError(f"{path}: cannot be read as a Stable-Baselines3 model: {fault}") from None
    is_recurrent = hasattr(policy, "lstm_actor")
    if is_recurrent or not (hasattr(policy, "q_net") or hasattr(policy, "get_distribution")):
        raise FileError(f"{path}: a {type(policy).__name__} cannot play; MaskablePPO, PPO, A2C and DQN can")
    policy.set_training_mode(False)
    return policy


def _shapes(space: spaces.Space[Any]) -> Any:
    return (
        {key: _shapes(part) for key, part in space.items()} if isinstance(space, spaces.Dict) else space.shape
    )
