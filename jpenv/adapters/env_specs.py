"""Keeps a Gymnasium spec's arguments plain, so that it can be stored as JSON, as Minari does."""

import os
from collections.abc import Mapping
from enum import Enum
from pathlib import PurePath
from typing import Any

import numpy as np

from ..core.encoders import Encoder
from ..core.games import Game
from .lineups import OpponentPool


def plain_arguments(arguments: Mapping[str, Any], game: Game) -> dict[str, Any]:
    """Arguments that build the same env. Functions and live agents have no plain form, and stay."""
    plain = dict(arguments)
    if isinstance(plain.get("game"), Game):
        plain |= {"game": game.id, **game.options, "reward": game.reward, "observation": _observation(game)}
    # With a file's content in place of its path, the env does not depend on that file.
    plain |= {key: value for key, value in game.options.items() if key in plain}
    if isinstance(plain.get("observation"), Encoder):
        plain["observation"] = _observation(game)
    if plain.get("dtype") is not None:
        plain["dtype"] = np.dtype(plain["dtype"]).name
    return {key: _plain(value) for key, value in plain.items()}


def _observation(game: Game) -> Any:
    """A built-in encoder's name, even if it was given as an object."""
    encoder = game.encoder()
    if encoder.name in game.ruleset.encoders() and type(encoder) is type(game.encoder(encoder.name)):
        return encoder.name
    return game._observation_choice()


def _plain(value: Any) -> Any:
    if isinstance(value, OpponentPool):
        agents = _plain(value.agents)
        is_named = all(isinstance(agent, str) for agent in agents)
        return {"agents": agents, "weights": list(value.weights)} if is_named else value
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value]
    if isinstance(value, PurePath):
        return os.path.abspath(os.path.expanduser(value))
    if isinstance(value, Enum):
        return value.value
    return value.item() if isinstance(value, np.generic) else value
