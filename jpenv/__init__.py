"""Reinforcement-learning environments for Jurassic Parts and Jurassic World: The Boardgame (unofficial)."""

from .core.batches import Batch, batch, batch_from
from .core.encoders import Encoder, FunctionEncoder
from .core.games import Game, game
from .core.position import Position
from .core.states import Move
from .core.steps import Final, Step
from .core.views import View, Views
from .errors import ComponentError, IllegalActionError, OptionError, PositionError

__version__ = "0.1.0"
