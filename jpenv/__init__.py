"""Reinforcement-learning environments for Jurassic Parts and Jurassic World: The Boardgame (unofficial)."""

from .adapters.builders import sb3_env
from .adapters.gym import gym_env
from .adapters.pettingzoo import env, parallel_env
from .built_in import register_envs as _register_envs
from .built_in import register_games as _register_games
from .core.batches import Batch, BatchSuccessors, batch, batch_from
from .core.component_sets import edit_components, random_components
from .core.encoders import Encoder, PackedActions
from .core.events import Event
from .core.games import Game, GameOptions, PartsOptions, WorldOptions, game
from .core.history import NotedAction
from .core.position import Position, Successors
from .core.registry import for_every_game as _for_every_game
from .core.registry import register
from .core.states import Move
from .core.steps import Final, Step
from .core.views import FunctionEncoder, View, Views
from .errors import (
    AgentError,
    ComponentError,
    FileError,
    IllegalActionError,
    InputError,
    MissingExtraError,
    OptionError,
    PositionError,
    ServiceError,
)
from .replays import Replay
from .seating.agents import Agent, Forgiving
from .seating.lineups import OpponentPool

__version__ = "0.2.0"

__all__ = [
    "Agent",
    "AgentError",
    "Batch",
    "BatchSuccessors",
    "ComponentError",
    "Encoder",
    "Event",
    "FileError",
    "Final",
    "Forgiving",
    "FunctionEncoder",
    "Game",
    "GameOptions",
    "IllegalActionError",
    "InputError",
    "MissingExtraError",
    "Move",
    "NotedAction",
    "OpponentPool",
    "OptionError",
    "PackedActions",
    "PartsOptions",
    "Position",
    "PositionError",
    "Replay",
    "ServiceError",
    "Step",
    "Successors",
    "View",
    "Views",
    "WorldOptions",
    "batch",
    "batch_from",
    "edit_components",
    "env",
    "game",
    "gym_env",
    "parallel_env",
    "random_components",
    "register",
    "sb3_env",
]

_for_every_game(_register_envs)
# Last, because an outside game imports jpenv.
_register_games()
