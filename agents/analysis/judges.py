"""The player whose estimates say how good each move was."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from jpenv import Game, OptionError, Views
from jpenv.core.agents import name_of
from jpenv.core.seeds import derived
from jpenv.core.states import States, movers

from ..learned.lookahead import Values
from ..learned.players import NetworkPlayer
from ..loading import load
from .values import WinChances

_POSITIONS_AT_ONCE = 256


def knows_chances(agent: Any) -> bool:
    """Whether it has `action_values`, each action's chance to win."""
    network_player = getattr(agent, "network_player", agent)
    is_built_in = isinstance(network_player, NetworkPlayer) and hasattr(agent, "action_values")
    return is_built_in and network_player.predictor.gives_chances


class Judge:
    """It sees of a position only what the mover knew.

    Args:
        source: Whatever `load` takes that knows each action's chance to win.
        game: The game.
    """

    def __init__(self, source: Any, game: Game) -> None:
        self.game = game
        self.name = name_of(source)
        self._player = load(source, game)
        if not knows_chances(self._player):
            raise OptionError(
                f"judge: {self.name} does not know each action's chance to win; give master, net, or an "
                "agent that td or expert-iteration trained"
            )
        self.values = WinChances(getattr(self._player, "network_player", self._player), game)

    def action_values(self, states: States, key: int) -> Values:
        """Shape (n, num_actions, players): each seat's chance to win after an action, or NaN if illegal."""
        seeds: NDArray[np.int64] = derived(np.full(len(states), key), np.arange(len(states)))
        found = np.empty((len(states), self.game.num_actions, self.game.players))
        for start in range(0, len(states), _POSITIONS_AT_ONCE):
            rows = slice(start, start + _POSITIONS_AT_ONCE)
            views = Views.of(self.game, states[rows], movers(states[rows]), seeds[rows])
            found[rows] = self._player.action_values(views)
        return found
