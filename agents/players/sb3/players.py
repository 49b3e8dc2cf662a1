"""A Stable-Baselines3 policy as a player, from a zip or from a model that is still learning.

Importing this loads torch.
"""

from __future__ import annotations

import copy
import os
import pickle
from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from numpy.typing import NDArray
from stable_baselines3.common.base_class import BaseAlgorithm
from stable_baselines3.common.policies import BasePolicy
from stable_baselines3.common.vec_env import DummyVecEnv, VecNormalize
from torch import Tensor

import jpenv
from jpenv import FileError, Game, OptionError, View, Views
from jpenv.adapters.solo_envs import SoloEnv
from jpenv.core.games import EncoderChoice

from ...networks.base import ModuleSpec
from ...networks.inputs import ACTION_MASK, NetworkInputs
from ...networks.storage import flag
from ...networks.torch_network import TorchNetwork, inference
from ..base import BatchedPlayer, PredictingPlayer, Prediction
from ..learned import NetworkPlayer
from .inputs import Input, PolicyInputs, arrangement, check_normalized, check_unchanged, shapes_of


class _PolicyPlayer(BatchedPlayer):
    """Plays a MaskablePPO, PPO, A2C or DQN policy, and picks among the legal actions only."""

    # What reports call it.
    name = "SB3Zip"
    # A policy may hold the user's own code.
    is_built_in = False

    def __init__(
        self, game: Game, policy: Any, observation: EncoderChoice, inputs: PolicyInputs, deterministic: bool
    ) -> None:
        super().__init__(game)
        self.observation = observation
        self.deterministic = deterministic
        self._policy = policy
        self._inputs = inputs

    def detach(self) -> None:
        """From here on, it has weights and statistics of its own."""
        self._policy = _copy_of(self._policy)
        self._inputs = copy.deepcopy(self._inputs)

    def _encoded(self, views: Views) -> tuple[Any, Tensor]:
        """The encoder's observations, and the masks."""
        encoder = NetworkInputs([self.observation])
        arrays = encoder.encode(views.game, views.states)
        tensors = {name: torch.as_tensor(each, device=self._policy.device) for name, each in arrays.items()}
        return encoder.arguments(tensors)[0], tensors[ACTION_MASK]

    def _choices(self, views: Views, observation: Any) -> NDArray[np.int64]:
        policy = self._policy
        is_dqn = hasattr(policy, "q_net")
        was_training = policy.training
        if was_training:
            policy.set_training_mode(False)
        with inference():
            scores = (
                policy.q_net(observation)
                if is_dqn
                else policy.get_distribution(observation).distribution.logits
            )
        if was_training:
            policy.set_training_mode(True)
        preferences = np.where(views.action_mask, scores.cpu().numpy(), -np.inf).astype(np.float64)
        if not (self.deterministic or is_dqn):
            for row, view in enumerate(views):
                preferences[row, view.legal_actions] += view.rng.gumbel(size=len(view.legal_actions))
        return preferences.argmax(axis=1)


class SB3Player(_PolicyPlayer, PredictingPlayer):
    """A policy whose weights stay as they are."""

    _network_player: NetworkPlayer | None = None

    @property
    def network_player(self) -> NetworkPlayer:
        """The policy as a network, for `predict`, search, export and `start_from`."""
        self._network_player = self._network_player or self._as_network()
        return self._network_player

    def _as_network(self) -> NetworkPlayer:
        """Wraps a copy of the policy, since a network moves its module to the CPU."""
        kwargs = {"policy": _copy_of(self._policy)}
        if not self._inputs.changes_nothing:
            kwargs["preprocess"] = copy.deepcopy(self._inputs)
        spec = ModuleSpec("sb3", kwargs, self.observation)
        return NetworkPlayer(self.game, TorchNetwork.build(spec, self.game))

    def __deepcopy__(self, memo: dict[int, Any]) -> SB3Player:
        twin = copy.copy(self)
        twin.detach()
        return twin

    def evaluate(self, views: Views) -> Prediction:
        return self.network_player.evaluate(views)

    def decide(self, views: Views) -> NDArray[np.int64]:
        # One at a time: torch's results vary with the batch size, enough to flip a near tie.
        return np.concatenate([self._decide_together(Views.gather([view])) for view in views])

    def _decide_together(self, views: Views) -> NDArray[np.int64]:
        return self._choices(views, self._inputs(*self._encoded(views)))


class LiveSB3Player(SB3Player):
    """A policy that may be learning. It plays with the weights and statistics of the moment."""

    @property
    def network_player(self) -> NetworkPlayer:
        return self._as_network()

    def decide(self, views: Views) -> NDArray[np.int64]:
        return self._decide_together(views)


class FrameStackPlayer(_PolicyPlayer):
    """A policy that was trained under VecFrameStack. It remembers each seat's observations in one game."""

    stateless = False

    def __init__(self, *settings: Any) -> None:
        super().__init__(*settings)
        self._frames: dict[int, list[list[Tensor]]] = {}

    def reset(self, view: View) -> None:
        self._frames.pop(view.seat, None)

    def act_batch(self, views: Any) -> NDArray[np.int64]:
        if len(views) > 1:
            raise OptionError(
                "this model was trained under VecFrameStack, so it remembers one game and decides for one "
                "view at a time; load it once for each game"
            )
        return super().act_batch(views)

    def decide(self, views: Views) -> NDArray[np.int64]:
        frames = self._frames.setdefault(views[0].seat, [])
        frames.append(self._inputs.frame(*self._encoded(views)))
        del frames[: -self._inputs.frames]
        return self._choices(views, self._inputs.stacked(frames))

    @property
    def network_player(self) -> NetworkPlayer:
        raise OptionError(
            "this model was trained under VecFrameStack, so it needs the earlier observations of a game; "
            "search, export and start_from give a network only one position"
        )

    def __deepcopy__(self, memo: dict[int, Any]) -> FrameStackPlayer:
        """Each seat and game gets a copy, and all of them follow one policy."""
        twin = copy.copy(self)
        twin._frames = {seat: list(frames) for seat, frames in self._frames.items()}
        return twin


def live_player(
    game: Game,
    model: Any,
    snapshot: bool = False,
    observation: EncoderChoice = None,
    deterministic: bool = True,
    vecnormalize: Any = None,
    channels_first: bool | None = None,
    one_seat: bool = False,
) -> BatchedPlayer:
    """For a model, or for its policy alone. A model's env tells the encoder and has the statistics."""
    name = type(model).__name__
    if not isinstance(model, BaseAlgorithm | BasePolicy):
        raise OptionError(f"a {name} is no agent; give a Stable-Baselines3 model, or its policy")
    policy = model
    data = {}
    if isinstance(model, BaseAlgorithm):
        policy = model.policy
        data = vars(model)
        vecnormalize = model.get_vec_normalize_env() if vecnormalize is None else vecnormalize
        if env := _jpenv_env(model):
            observation = observation or _encoder_choice(env.game)
            one_seat = one_seat or env.seat != "all"
    options = observation, deterministic, vecnormalize, channels_first, one_seat
    player = policy_player(game, name, policy, data, LiveSB3Player, *options)
    player.name = name
    if flag("snapshot", snapshot):
        player.detach()
    return player


def _jpenv_env(model: BaseAlgorithm) -> Any:
    """The model's own env, if it is in this process."""
    env: Any = getattr(model.get_env(), "unwrapped", None)
    if isinstance(env, DummyVecEnv):
        env = env.envs[0].unwrapped
    return env if isinstance(env, SoloEnv) else None


def _encoder_choice(game: Game) -> EncoderChoice:
    """A built-in encoder's name also fits a game with other options."""
    encoder = game.encoder()
    return encoder.name if encoder.name in game.ruleset.encoders() else encoder


def _copy_of(policy: Any) -> Any:
    # The last distribution belongs to a graph of gradients, which cannot be copied.
    last = getattr(getattr(policy, "action_dist", None), "distribution", None)
    return copy.deepcopy(policy, {id(last): None})


def policy_player(
    game: Game,
    name: str,
    policy: Any,
    data: Mapping[str, Any],
    kind: type[SB3Player],
    /,
    observation: EncoderChoice = None,
    deterministic: bool = True,
    vecnormalize: Any = None,
    channels_first: bool | None = None,
    one_seat: bool = False,
) -> _PolicyPlayer:
    """A player that feeds the policy as it was fed in training. `data` holds its model's attributes."""
    deterministic = flag("deterministic", deterministic)
    one_seat = flag("one_seat", one_seat)
    transposed = None if channels_first is None else flag("channels_first", channels_first)
    normalizer = _normalizer(vecnormalize)
    choices = _likely_encoders(game) if observation is None else [observation]
    offers = [(choice, game.encoder(choice).space) for choice in choices]
    try:
        _check_policy(policy)
        chosen, inputs = _fitting_encoder(game, offers, policy, transposed)
        if normalizer is not None:
            if isinstance(vecnormalize, str | os.PathLike):
                check_normalized(data)
        elif vecnormalize is not False:
            check_unchanged(data, inputs, jpenv.game(game, observation=chosen))
        if observation is None and any(map(_has_foreign_bounds, inputs)):
            raise OptionError(
                f"it has the shape of {game.encoder(chosen).name}, but the bounds of a function of the view; "
                "say which of the two it was trained on, with observation="
            )
        prepared = PolicyInputs(inputs, normalizer)
        if prepared.frames > 1 and game.cooperative and not one_seat:
            raise OptionError(
                "it was trained under VecFrameStack. With seat='all' its frames came from all seats, which "
                "an agent in one seat never sees. If it was trained in one seat, give one_seat=true"
            )
    except OptionError as fault:
        raise (FileError if kind is SB3Player else OptionError)(f"{name}: {fault}") from None
    return (FrameStackPlayer if prepared.frames > 1 else kind)(game, policy, chosen, prepared, deterministic)


def _check_policy(policy: Any) -> None:
    is_recurrent = hasattr(policy, "lstm_actor")
    if is_recurrent or not (hasattr(policy, "q_net") or hasattr(policy, "get_distribution")):
        raise OptionError(f"a {type(policy).__name__} cannot play; MaskablePPO, PPO, A2C and DQN can")


def _likely_encoders(game: Game) -> list[EncoderChoice]:
    return list(dict.fromkeys(["flat", _encoder_choice(game), *game.ruleset.encoders()]))


def _fitting_encoder(
    game: Game, offers: list[tuple[EncoderChoice, Any]], policy: Any, transposed: bool | None
) -> tuple[EncoderChoice, list[Input]]:
    """The first encoder that explains the policy's bounds, or else the first that explains its shapes."""
    trained = policy.observation_space
    fitting = []
    if policy.action_space == spaces.Discrete(game.num_actions):
        for choice, offered in offers:
            if inputs := arrangement(offered, trained, game.num_actions, transposed):
                if all(each.has_the_bounds for each in inputs):
                    return choice, inputs
                fitting.append((choice, inputs))
    if fitting:
        return fitting[0]
    choice, offered = offers[0]
    raise OptionError(
        f"it takes observations of shape {shapes_of(trained)} and acts in {policy.action_space}, but {game} "
        f"has {game.num_actions} actions and {game.encoder(choice).name} has shape {shapes_of(offered)}; "
        f"{_way_out(offered.shape, trained.shape)}"
    )


def _way_out(offered: tuple[int, ...] | None, trained: tuple[int, ...] | None) -> str:
    if offered and trained and trained[1:] == offered:
        return "it seems to be trained under FrameStackObservation, which only VecFrameStack can replace here"
    if offered and trained and trained == (offered[0] + 1,):
        return "it seems to be trained under TimeFeatureWrapper or TimeAwareObservation, which agents lack"
    return (
        "give the game, the components and the observation= that it was trained with. Of the wrappers that "
        "change the shape, it may have had VecFrameStack, VecTransposeImage, VecExtractDictObs and "
        "FlattenObservation"
    )


def _has_foreign_bounds(each: Input) -> bool:
    """A function of the view gets the widest bounds of its dtype."""
    if each.has_the_bounds or not isinstance(each.trained, spaces.Box):
        return False
    return bool((each.trained.low <= np.iinfo(np.int8).min).all())


def _normalizer(given: Any) -> VecNormalize | None:
    """The wrapper, if it normalizes observations."""
    if given is None or given is False:
        return None
    if isinstance(given, str | os.PathLike):
        try:
            with open(os.path.expanduser(given), "rb") as file:
                found = pickle.load(file)
        except Exception as fault:  # Unpickling may raise anything.
            raise FileError(f"vecnormalize: {given} cannot be read: {fault}") from None
    else:
        found = given
    if not isinstance(found, VecNormalize):
        raise OptionError(
            f"vecnormalize: {given!r} is not valid; give a VecNormalize, its saved file, or false"
        )
    return found if found.norm_obs else None
