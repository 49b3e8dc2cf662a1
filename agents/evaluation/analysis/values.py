"""The judges of moves, the value functions that measure luck, and luck adjustment.

As in GNU Backgammon and AIVAT, a chance event's luck is the value of what happened, less the
mean value of all that could have happened. Its expectation is zero for any players and any value function, so
a result less its game's luck is an unbiased estimate of the win rate. The better the value function, the less
variance is left.
"""

import inspect
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

import jpenv
from jpenv import Game, OptionError, Views
from jpenv.compiled.engine import NO_ACTION
from jpenv.core.seeds import derived
from jpenv.core.states import REVEALED, STATUS, States, movers
from jpenv.core.true_outcomes import true_outcomes
from jpenv.seating.agents import is_name, name_of

from ...networks.base import win_shares
from ...networks.lookahead import Lookahead, Values, rotated
from ...players.learned import NetworkPlayer
from ...players.loading import LENIENT, load, strongest_player
from ...players.names import parse
from ...user_code import find

Seats = NDArray[np.int64]
_POSITIONS_AT_ONCE = 256
Keys = NDArray[np.int64]

# The outcomes that a step's mean is taken over, unless there are fewer, and the deals for the deal's mean.
SAMPLES = 32
# A deal's key gives its game's dice under the number 0. These numbers give seeds that have no part in play.
_OTHER_DEALS = 2**40
_SAMPLES_OF_STEPS = 2**41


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
        for kept in ("legal", "past_moves"):
            mask.view(engine.state_type)[kept] = -1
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
        dense_weight, outcome_weight, _ = player.reward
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


def knows_chances(agent: Any) -> bool:
    """Whether it has `action_values`, each action's chance to win."""
    network_player = getattr(agent, "network_player", agent)
    is_built_in = isinstance(network_player, NetworkPlayer) and hasattr(agent, "action_values")
    return is_built_in and network_player.predictor.gives_chances


def judge_name(source: Any) -> str:
    return name_of(source).replace(LENIENT, " (trained on other settings)")


class Judge:
    """A judge of moves, who sees of a position only what the mover knew.

    Args:
        source: Whatever `load` takes that knows each action's chance to win, or None for the strongest.
        game: The game.
    """

    def __init__(self, source: Any, game: Game) -> None:
        source = strongest_player(game) if source is None else source
        if source is None:
            raise OptionError(
                f"judge: none of the built-in networks can play {game}; train one with td or "
                "expert-iteration, and give it as the judge"
            )
        self.game = game
        self.name = judge_name(source)
        self._player = load(source, game)
        if not knows_chances(self._player):
            raise OptionError(
                f"judge: {self.name} does not know each action's chance to win; give master, net, or an "
                "agent that td or expert-iteration trained"
            )
        self.network_player: NetworkPlayer = getattr(self._player, "network_player", self._player)
        self.values = WinChances(self.network_player, game)

    def action_values(self, states: States, key: int) -> Values:
        """Shape (n, num_actions, players): each seat's chance to win after an action, or NaN if illegal."""
        seeds: NDArray[np.int64] = derived(np.full(len(states), key), np.arange(len(states)))
        found = np.empty((len(states), self.game.num_actions, self.game.players))
        for start in range(0, len(states), _POSITIONS_AT_ONCE):
            rows = slice(start, start + _POSITIONS_AT_ONCE)
            views = Views.of(self.game, states[rows], movers(states[rows]), seeds[rows])
            found[rows] = self._player.action_values(views)
        return found


def total_luck(values: WinChances, deal_keys: Keys, actions: Sequence[NDArray[Any]]) -> Values:
    """Each game's luck by seat, with that of its deal. The games are played again from their actions."""
    batch = jpenv.batch(values.game, len(deal_keys), autoreset=False, threads=1)
    batch.deal(deal_keys)
    starts = batch.states.copy()
    return deal_luck(values, starts, deal_keys) + step_luck(values, starts, deal_keys, actions).sum(axis=1)


def deal_luck(values: WinChances, starts: States, keys: Keys) -> Values:
    """How much better each first position is than others, by seat."""
    other_keys = derived(np.repeat(keys, SAMPLES), _OTHER_DEALS + np.tile(np.arange(SAMPLES), len(keys)))
    others = jpenv.batch(values.game, len(other_keys), autoreset=False, threads=1)
    others.deal(other_keys)
    means = values(others.states, movers(others.states)).reshape(len(keys), SAMPLES, -1).mean(axis=1)
    return values(starts, movers(starts)) - means


def step_luck(values: WinChances, starts: States, keys: Keys, actions: Sequence[NDArray[Any]]) -> Values:
    """Shape (games, steps, players). `keys` seed the samples."""
    game = values.game
    steps = np.full((len(starts), max(map(len, actions))), NO_ACTION)
    for row, played in enumerate(actions):
        steps[row, : len(played)] = played
    batch = jpenv.batch_from([jpenv.Position(game, start[None]) for start in starts], threads=1)
    luck = np.zeros((*steps.shape, game.players))
    for step, played in enumerate(steps.T):
        befores = batch.states.copy()
        moving = played != NO_ACTION
        batch.advance(played[moving], moving)
        # Whether a step holds chance is settled before its chance is, so skipping the others adds no bias.
        rows = np.flatnonzero(moving & (batch.states[:, REVEALED] != 0))
        if len(rows):
            seeds = derived(keys[rows], _SAMPLES_OF_STEPS + step)
            expected = _expected_values(values, befores[rows], played[rows], seeds)
            luck[rows, step] = values(batch.states[rows], movers(befores[rows])) - expected
    return luck


def _expected_values(values: WinChances, states: States, actions: Keys, seeds: Keys) -> Values:
    outcomes = true_outcomes(values.game, states, actions, seeds, SAMPLES)
    last_movers = np.repeat(movers(states), outcomes.counts)
    weighted = values(outcomes.states, last_movers) * outcomes.probabilities[:, None]
    return np.add.reduceat(weighted, np.cumsum(outcomes.counts) - outcomes.counts)
