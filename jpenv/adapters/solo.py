"""Games as one learner sees them, with agents in the other seats. The Gymnasium and SB3 envs rest on it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..compiled.header import Status
from ..core.batches import batch_from
from ..core.games import Game
from ..core.position import Position
from ..core.seating import OWNER, Player, Rows, Table
from ..core.seeds import Seeds, Stream, derived, slot_keys
from ..core.states import STATUS
from ..errors import OptionError
from ..files.schema import canonical

_MOST_REDEALS = 1000


class OpponentPool:
    """For `opponents=`: each game draws one of these agents, which takes all the other seats.

    Args:
        agents: Names, classes, functions of the view or live agents.
        weights: How often each is drawn, in proportion. By default, all equally often.
    """

    def __init__(self, agents: Sequence[Any], weights: Sequence[float] | None = None) -> None:
        if isinstance(agents, str) or not isinstance(agents, Sequence) or not agents:
            raise OptionError(f"agents: {agents!r} is not valid; give a list of at least one agent")
        try:
            shares = np.ones(len(agents)) if weights is None else np.array(weights, float)
        except (TypeError, ValueError):
            shares = np.zeros(0)
        if shares.shape != (len(agents),) or not (shares.min() >= 0 and 0 < shares.sum() < np.inf):
            raise OptionError(
                f"weights: {weights!r} is not valid; give {len(agents)} numbers from 0 up, and not all 0"
            )
        self.agents = tuple(agents)
        self.weights = tuple(shares.tolist())

    def draw(self, keys: NDArray[np.int64]) -> NDArray[np.int64]:
        """The index of an agent for each key."""
        bounds = np.cumsum(self.weights)
        return np.searchsorted(bounds, keys % 2**40 / 2**40 * bounds[-1], side="right")


class SoloGames:
    """It never resets by itself, since each host has its own convention.

    `opponents` is one agent for all other seats, or one for each, clockwise from the learner. `settings` are
    those of `jpenv.batch`. Slots with the same seed play the same games, however many slots there are.
    """

    pool: OpponentPool | None = None

    def __init__(
        self, game: Game, num_envs: int, opponents: Any = None, seat: Any = None, **settings: Any
    ) -> None:
        self.game = game
        self.seat = _check_seat(game, seat, opponents)
        if isinstance(opponents, OpponentPool):
            self.pool = opponents
        sources = [] if self.seat == "all" else _opponent_list(game, opponents)
        self.table = Table(game, num_envs, [Player(source, game) for source in sources], **settings)
        self.batch = self.table.batch
        self.num_envs = self.batch.num_envs
        # Whose observation and reward the learner gets. With seat="all" it follows the mover.
        self.seats = np.zeros(self.num_envs, np.int64)
        # Which actions of the last step `on_illegal="random"` replaced.
        self.replaced = np.zeros(self.num_envs, np.bool_)
        self._seating_keys = np.zeros(self.num_envs, np.int64)
        self._agent_keys = np.zeros(self.num_envs, np.int64)
        self._episodes = np.zeros(self.num_envs, np.int64)
        # Rewards that the learner has not been given yet, such as those from before its first move.
        self._owed = np.zeros((self.num_envs, game.players))
        self._seeded = False

    def reset(self, seed: Seeds = None, rows: ArrayLike | None = None, start: Position | None = None) -> None:
        """Starts new games, in all slots or only in `rows`, and plays on to the learner's first decision.

        A slot without a seed takes its next deal. With `start`, the games are copies of that position.
        """
        chosen = self.batch.check_rows(rows)
        if self._seeded and isinstance(seed, list | tuple) and None in seed and len(seed) == self.num_envs:
            unseeded = np.array([each is None for each in seed])[chosen]
            self.reset([0 if each is None else each for each in seed], chosen[~unseeded], start)
            seed = None
            chosen = chosen[unseeded]
        if seed is not None or not self._seeded:
            self._seating_keys[chosen] = slot_keys(seed, Stream.SEATING, self.num_envs)[chosen]
            self._agent_keys[chosen] = slot_keys(seed, Stream.AGENTS, self.num_envs)[chosen]
            self._episodes[chosen] = -1
        for _ in range(_MOST_REDEALS):
            self._deal(seed, chosen, start)
            seed = None
            chosen = chosen[self.batch.done[chosen]]
            self._seeded = True
            if not len(chosen):
                return
        raise OptionError(f"seat: in {self.game}, games end before the learner's seat gets to decide")

    def step(self, actions: ArrayLike, rows: ArrayLike | None = None) -> NDArray[np.float64]:
        """Plays the learner's actions, then the others' moves. Returns the learner's reward in each slot."""
        self._owed += self.batch.advance(actions, rows).reward
        self.replaced = self.batch.replaced.copy()
        self._play_on()
        stepped = self.batch.check_rows(rows)
        rewards = np.zeros(self.num_envs)
        rewards[stepped] = self._owed[stepped, self.seats[stepped]]
        self._owed[stepped] = 0
        return rewards

    def observe(self, rows: ArrayLike | None = None) -> NDArray[Any]:
        seats = self.seats if rows is None else self.seats[self.batch.check_rows(rows)]
        return self.batch.observe(seats, rows=rows)

    def action_masks(self) -> NDArray[np.int8]:
        """All zeros where the game is over."""
        return self.batch.action_mask()

    def infos(self) -> dict[str, NDArray[Any]]:
        """A new array for each key. "outcome" is the learner's, whatever `reward=` says."""
        outcomes = np.zeros(self.num_envs)
        ended = np.flatnonzero(self.batch.done)
        if len(ended):
            outcomes[ended] = self.batch.outcomes()[ended, self.seats[ended]]
        return {
            "action_mask": self.action_masks(),
            "seat": self.seats.copy(),
            "illegal_action": self.replaced.copy(),
            "outcome": outcomes,
        }

    def infos_by_slot(self) -> list[dict[str, Any]]:
        infos = self.infos()
        columns = [values if values.ndim > 1 else values.tolist() for values in infos.values()]
        return [dict(zip(infos, row, strict=True)) for row in zip(*columns, strict=True)]

    @property
    def terminated(self) -> NDArray[np.bool_]:
        return self.batch.states[:, STATUS] == Status.TERMINATED

    @property
    def truncated(self) -> NDArray[np.bool_]:
        return self.batch.states[:, STATUS] == Status.TRUNCATED

    def _deal(self, seed: Seeds, rows: Rows, start: Position | None) -> None:
        self.batch.restart(seed, rows)
        if start is not None:
            self.batch.assign(rows, batch_from([start], history=True), np.zeros_like(rows))
        self._episodes[rows] += 1
        self._owed[rows] = 0
        self.replaced[rows] = False
        players = self.game.players
        seating = np.full((len(rows), players), OWNER, np.int64)
        if self.seat != "all":
            keys = derived(self._seating_keys[rows], self._episodes[rows])
            self.seats[rows] = keys % players if self.seat == "random" else self.seat
            places = (np.arange(players) - self.seats[rows, None]) % players
            if self.pool is None:
                others = (places - 1) % len(self.table.players)
            else:
                others = self.pool.draw(derived(keys, 0))[:, None]
            seating = np.where(places == 0, OWNER, others)
        self.table.seat(rows, seating, derived(self._agent_keys[rows], self._episodes[rows]))
        self._play_on()

    def _play_on(self) -> None:
        if self.seat == "all":
            self.seats = self.batch.seat
        else:
            self.table.play_on(self._owed)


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
