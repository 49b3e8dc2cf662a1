"""The value functions that luck is measured by."""

import inspect
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jpenv import Game, OptionError, Views
from jpenv.core.agents import is_name, name_of
from jpenv.core.states import STATUS, States, movers

from ..learned.base import win_shares
from ..learned.lookahead import Lookahead, Values, rotated
from ..learned.players import NetworkPlayer
from ..loading import load
from ..specs import parse
from ..user_code.importing import find

Seats = NDArray[np.int64]


class WinChances:
    """Each seat's chance to win, as a network or a user's function tells it.

    Args:
        source: Whatever `load` takes that has a network, or a function from `Views` to chances to win.
        game: The game.
    """

    def __init__(self, source: Any, game: Game) -> None:
        self.game = game
        self.name = name_of(source)
        self._in_play = self._build(source)

    def __call__(self, states: States, last_movers: Seats) -> Values:
        """Shape (n, players), by seat. An ended game has its result."""
        states = states & self._without_past_dice
        chances = np.empty((len(states), self.game.players))
        ended = states[:, STATUS] != 0
        if ended.any():
            chances[ended] = win_shares(self.game, self.game.results(states[ended])[1])
        if not ended.all():
            chances[~ended] = self._in_play(states[~ended], last_movers[~ended])
        return chances

    def try_out(self) -> None:
        """Raises the error of a value function that does not work."""
        states = self.game.start(0).states.repeat(2, axis=0)
        self(states, movers(states))

    @cached_property
    def _without_past_dice(self) -> NDArray[np.uint8]:
        """Listed outcomes stand for all rolls with the same effect, so a value must not hang on the roll."""
        engine = self.game.engine
        mask = engine.position_mask.copy()
        mask.view(engine.state_type)["legal"] = -1
        return mask

    def _build(self, source: Any) -> Callable[[States, Seats], Values]:
        function = _function_of(source)
        if function is not None:
            return partial(self._ask, function)
        agent = load(source, self.game)
        player = getattr(agent, "network_player", agent)
        if not isinstance(player, NetworkPlayer):
            raise OptionError(
                f"luck: {self.name} has no value network; give net, a trained agent, or a function from "
                "views to chances to win"
            )
        if player.predictor.gives_chances:
            return partial(self._by_network, Lookahead(player.predictor, self.game))
        dense_weight, outcome_weight = player.reward_weights
        if dense_weight or not outcome_weight:
            raise OptionError(
                f"luck: the values of {self.name} count the dense reward, and so are no chances to win; give "
                "a network that was trained by td or expert-iteration, or with dense_weight 0"
            )
        return partial(self._ask, partial(self._by_outcome, player, outcome_weight))

    def _by_network(self, lookahead: Lookahead, states: States, last_movers: Seats) -> Values:
        """A value network has learned positions as the seat that has just moved sees them."""
        return rotated(lookahead.position_values(states, last_movers), -last_movers)

    def _by_outcome(self, player: NetworkPlayer, outcome_weight: float, views: Views) -> Values:
        outcomes = player.predict(views).value / outcome_weight
        players = self.game.players
        shares = (outcomes + 1) / 2 if self.game.cooperative else (outcomes * (players - 1) + 1) / players
        return shares.clip(0, 1)

    def _ask(self, function: Callable[[Views], Any], states: States, last_movers: Seats) -> Values:
        views = Views.of(self.game, states, movers(states), np.zeros(len(states), np.int64))
        answer = function(views)
        shapes: list[tuple[int, ...]] = [(len(views), self.game.players)]
        if self.game.cooperative:
            shapes += [(len(views),), (len(views), 1)]
        try:
            chances = np.asarray(answer, np.float64)
        except (TypeError, ValueError, RuntimeError) as fault:
            raise OptionError(f"luck: {self.name} did not return an array of numbers: {fault}") from None
        if chances.shape not in shapes:
            raise OptionError(
                f"luck: {self.name} returned the shape {chances.shape} for {len(views)} views; expected "
                + " or ".join(map(str, shapes))
            )
        if not ((chances >= 0) & (chances <= 1)).all():
            raise OptionError(f"luck: {self.name} returned a value that is no chance to win, from 0 to 1")
        return chances.reshape(len(views), -1)


def _function_of(source: Any) -> Callable[[Views], Any] | None:
    """The function that `source` is or names. None if it stands for an agent."""
    if is_name(source):
        spec = parse(source)
        if spec.kind not in ("file", "module"):
            return None
        source = find(f"{spec.target}:{spec.attribute}", "luck")
    is_agent = inspect.isclass(source) or hasattr(source, "act")
    return source if callable(source) and not is_agent else None
