"""Who sits where in a single learner's games: the options `opponents` and `seat`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..core.games import Game
from ..core.seeds import derived
from ..errors import OptionError
from ..files.schema import canonical
from .players import Player
from .tables import CALLER


class OpponentPool:
    """For `opponents=`: each game draws one of these agents, which takes all the other seats.

    Args:
        agents: Names, classes, functions of the view or live agents.
        weights: How often each is drawn, in proportion. By default, all equally often.
    """

    def __init__(self, agents: Sequence[Any], weights: Sequence[float] | None = None) -> None:
        if isinstance(agents, str) or not isinstance(agents, Sequence) or not agents:
            raise OptionError(f"agents: {agents!r} is not valid; give a list of at least one agent")
        self._agents = tuple(agents)
        self.weights = [1.0] * len(agents) if weights is None else weights

    @property
    def agents(self) -> tuple[Any, ...]:
        """The agents. For others, give the env a new pool."""
        return self._agents

    @agents.setter
    def agents(self, agents: Sequence[Any]) -> None:
        raise OptionError("agents: those of a pool are fixed; give a new pool to the env's set_opponents()")

    @property
    def weights(self) -> Sequence[float]:
        """Each agent's weight. New weights count from the next game on."""
        return self._weights

    @weights.setter
    def weights(self, weights: Sequence[float]) -> None:
        count = len(self.agents)
        try:
            shares = np.array(weights, float)
        except (TypeError, ValueError):
            shares = np.zeros(0)
        if shares.shape != (count,) or not (shares.min() >= 0 and 0 < shares.sum() < np.inf):
            raise OptionError(
                f"weights: {weights!r} is not valid; give {count} numbers from 0 up, and not all 0"
            )
        self._weights = tuple(shares.tolist())

    def draw(self, keys: NDArray[np.int64]) -> NDArray[np.int64]:
        """The index of an agent for each key."""
        bounds = np.cumsum(self.weights)
        return np.searchsorted(bounds, keys % 2**40 / 2**40 * bounds[-1], side="right")


class Lineup:
    """The learner's seat, and the players of the other seats.

    Attributes:
        opponents: As the user gave them.
        given_seat: As the user gave it. If it is None, `seat` depends on whether there are opponents.
        seat: A number, "random" or "all".
    """

    def __init__(self, game: Game, opponents: Any, seat: Any, players: list[Player] | None = None) -> None:
        """`players` are those of `opponents`, if they are built already."""
        self.game = game
        self.opponents = _pool_from(opponents) if isinstance(opponents, Mapping) else opponents
        self.given_seat = seat
        self.seat = _check_seat(game, seat, opponents)
        if self.seat == "all":
            self.players = []
        else:
            self.players = players or [Player(each, game) for each in _opponent_list(game, self.opponents)]

    def changed(self, setting: str, value: Any) -> Lineup:
        """A lineup with other "opponents" or another "seat"."""
        if setting == "seat":
            return Lineup(self.game, self.opponents, value, self.players)
        return Lineup(self.game, value, self.given_seat)

    def draw(self, keys: NDArray[np.int64], first_player: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """For each game's key: the learner's seat, and each seat's player, counted from `first_player`."""
        count = self.game.players
        seats = keys % count if self.seat == "random" else np.full(len(keys), self.seat, np.int64)
        places = (np.arange(count) - seats[:, None]) % count
        if isinstance(self.opponents, OpponentPool):
            others = self.opponents.draw(derived(keys, 0))[:, None]
        else:
            others = (places - 1) % len(self.players)
        return seats, np.where(places == 0, CALLER, first_player + others)


def _pool_from(data: Mapping[str, Any]) -> OpponentPool:
    """A pool as JSON holds it."""
    if "agents" not in data or not set(data) <= {"agents", "weights"}:
        raise OptionError(
            f"opponents: a mapping has the keys 'agents' and 'weights', not {list(data)}; "
            "or give jpenv.OpponentPool(agents, weights)"
        )
    return OpponentPool(**data)


def _check_seat(game: Game, seat: Any, opponents: Any) -> int | str:
    if seat is None:
        return "all" if game.cooperative and opponents is None else "random"
    if not isinstance(seat, str):
        return game.check_seat(seat)
    if canonical(seat) == "all" and not game.cooperative:
        raise OptionError(
            f"seat: 'all' would credit one player with another's rewards in {game.id}; give a seat number or "
            "'random', or use jpenv.env or jpenv.batch for self-play"
        )
    if canonical(seat) == "all" and opponents is not None:
        raise OptionError("opponents: seat='all' leaves them no seat; give a seat number or 'random'")
    if canonical(seat) not in ("all", "random"):
        raise OptionError(f"seat: {seat!r} is not valid; give 0 to {game.players - 1}, 'random' or 'all'")
    return canonical(seat)


def _opponent_list(game: Game, opponents: Any) -> list[Any]:
    if isinstance(opponents, OpponentPool):
        return list(opponents.agents)
    if isinstance(opponents, str) or not isinstance(opponents, Sequence):
        return ["random" if opponents is None else opponents]
    if len(opponents) not in (1, game.players - 1):
        raise OptionError(
            f"opponents: got {len(opponents)}; give one agent, or {game.players - 1}, one for each other seat"
        )
    return list(opponents)
