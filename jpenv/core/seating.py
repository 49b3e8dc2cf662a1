"""Seats agents at the games of a batch. Single-learner envs, training and evaluation all play through it."""

import copy
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..compiled.common import first_illegal
from ..compiled.engine import NO_ACTION
from ..errors import IllegalActionError, OptionError
from .agents import Agent, build_agent, is_name
from .batches import Batch
from .batches import batch as make_batch
from .games import Game
from .seeds import derived
from .views import Views

Rows = NDArray[np.int64]

# In place of a player: the table's owner decides for this seat.
OWNER = -1


class Player:
    """One agent, as it sits at many games at once."""

    def __init__(self, source: Any, game: Game) -> None:
        self.source = source
        self.game = game
        self.agent = build_agent(source, game)
        self.name = name_of(source)
        self.stateless = bool(getattr(self.agent, "stateless", False))
        self.uses_history = bool(getattr(self.agent, "uses_history", True))
        self.observation = getattr(self.agent, "observation", "flat")
        game.encoder(self.observation)
        self.instances: dict[tuple[int, int], Agent] = {}

    def begin(self, rows: Rows, views: Views) -> None:
        """Games start in `rows`, with this player in the views' seats."""
        for row, view in zip(rows.tolist(), views, strict=True):
            agent = self.instance()
            self.instances[row, view.seat] = agent
            if hasattr(agent, "reset"):
                agent.reset(view)

    @property
    def needs_beginning(self) -> bool:
        return not self.stateless or hasattr(self.agent, "reset")

    def decide(self, rows: Rows, views: Views) -> NDArray[np.int64]:
        if not self.stateless:
            seated = zip(rows.tolist(), views, strict=True)
            answers: Any = [self.instances[row, view.seat].act(view) for row, view in seated]
        elif hasattr(self.agent, "act_batch"):
            answers = self.agent.act_batch(views)
        else:
            answers = [self.agent.act(view) for view in views]
        try:
            return self._checked(answers, views)
        except IllegalActionError as fault:
            raise IllegalActionError(f"the agent {self.name}: {fault}") from None

    def _checked(self, answers: Any, views: Views) -> NDArray[np.int64]:
        if not hasattr(answers, "__len__") or getattr(answers, "ndim", 1) != 1 or len(answers) != len(views):
            raise IllegalActionError(f"act_batch must return one action for each of the {len(views)} views")
        if not (isinstance(answers, np.ndarray) and answers.dtype == np.int64):
            answers = [self.game.check_action(answer) for answer in answers]
        actions = np.array(answers, np.int64)
        row = first_illegal.run(views.states, actions, np.zeros(0, np.bool_), 0)
        if row >= 0:
            raise views[row].resample(0).refusal(self.game.check_action(int(actions[row])))
        return actions

    def instance(self) -> Agent:
        """The agent for one more seat and game."""
        if self.stateless:
            return self.agent
        if is_name(self.source) or isinstance(self.source, type):
            return build_agent(self.source, self.game)
        try:
            return copy.deepcopy(self.agent)
        except (TypeError, RuntimeError, copy.Error) as fault:
            raise OptionError(
                f"the agent {self.name} cannot be copied for each seat and game ({fault}); "
                "pass its class, or set stateless = True if one instance can serve them all"
            ) from None


def name_of(source: Any) -> str:
    if is_name(source):
        return str(source)
    names = (getattr(source, "name", None), getattr(source, "__name__", None), type(source).__name__)
    return next(name for name in names if isinstance(name, str))


class Table:
    """`settings` are those of `jpenv.batch`. The batch does not reset by itself: deal, then call `seat`."""

    def __init__(self, game: Game, num_envs: int, players: Sequence[Player], **settings: Any) -> None:
        self.game = game
        self.players = list(players)
        history = settings.pop("history", False) or any(player.uses_history for player in players)
        self.batch: Batch = make_batch(game, num_envs, autoreset=False, history=history, **settings)
        # For each game and seat: an index into `players`, or OWNER.
        self.seating = np.full((self.batch.num_envs, game.players), OWNER, np.int64)
        self._keys = np.zeros(self.batch.num_envs, np.int64)
        self._decisions = np.zeros(self.batch.num_envs, np.int64)
        self._rows = np.arange(self.batch.num_envs)

    def seat(self, rows: Rows, seating: NDArray[np.int64], keys: NDArray[np.int64]) -> None:
        """Seats players at newly dealt games. A game's agents draw on its key alone, whatever its row."""
        self.seating[rows] = seating
        self._keys[rows] = keys
        self._decisions[rows] = 0
        for index, player in enumerate(self.players):
            if player.needs_beginning:
                for seat in range(self.game.players):
                    if len(games := rows[self.seating[rows, seat] == index]):
                        seeds = derived(self._keys[games], -1 - seat)
                        player.begin(games, self.batch.views(games, seeds, player.observation, seat))

    def movers(self) -> NDArray[np.int64]:
        """Who decides in each game: a player's index, or OWNER, which also stands for a game that is over."""
        return np.where(self.batch.done, OWNER, self.seating[self._rows, self.batch.seat])

    def ask(self, movers: NDArray[np.int64]) -> NDArray[np.int64]:
        """The players' actions, with -1 in the owner's rows."""
        actions = np.full(len(movers), NO_ACTION, np.int64)
        for index in set(movers.tolist()) - {OWNER}:
            player = self.players[index]
            rows = np.flatnonzero(movers == index)
            seeds = derived(self._keys[rows], self._decisions[rows])
            actions[rows] = player.decide(rows, self.batch.views(rows, seeds, player.observation))
            self._decisions[rows] += 1
        return actions

    def play_on(self, rewards: NDArray[np.float64]) -> None:
        """Lets the players move until every game is over or waits for the owner. Adds to `rewards`."""
        while True:
            movers = self.movers()
            rows = np.flatnonzero(movers != OWNER)
            if not len(rows):
                return
            rewards += self.batch.advance(self.ask(movers)[rows], movers != OWNER).reward
