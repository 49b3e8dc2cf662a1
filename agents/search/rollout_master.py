"""`master` for a value network: it proposes a few actions, and rollouts of its own play decide among them.

Each candidate first gets rollouts to the end of the round, which are cheap. The finalists then get fewer and
longer ones, which show what an action does for the rounds after.
"""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from jpenv import Game, OptionError, View, Views
from jpenv.core.seeds import derived
from jpenv.core.states import redrawn
from jpenv.files.schema import Schema, validate, whole_number

from ..batched import PredictingPlayer
from ..learned.base import values_by_seat
from ..learned.lookahead import (
    Lookahead,
    Values,
    by_seat,
    led_by,
    log_odds,
    policy_of,
    rotated,
)
from ..learned.players import NetworkPlayer
from ..prediction import Prediction
from .rollouts import rollout_corrections

Indices = NDArray[np.int64]
Flags = NDArray[np.bool_]

# The outcomes that a position's actions share: at the root, where nearly all are listed, and in a rollout.
_ROOT_OUTCOMES = 256
_ROLLOUT_OUTCOMES = 16
# An action whose log-odds of winning trail the best by more than this is not worth a rollout.
_MARGIN = 0.2
# Nor is any action once the game is this near to being won or lost.
_DECIDED = 0.005
_FINALISTS = 4
# One in so many rollouts is a long one.
_LONG_SHARE = 4
# A long rollout's noise, as a share of the variance of what it measures. Few are thus trusted only in part.
_NOISE = 1.3
# Rollouts run this many at a time, which bounds their memory.
_ROLLOUTS_AT_ONCE = 512


class Settings(Schema):
    """`RolloutMaster` explains each."""

    simulations: Annotated[int, whole_number(1, 10**6)]
    candidates: Annotated[int, whole_number(1, 64)]
    rounds: Annotated[int, whole_number(1, 100)]


class RolloutMaster(PredictingPlayer):
    """Corrects a value network's estimates of its best few actions by rollouts of its own play.

    Args:
        game: The game to play.
        network: A player whose network plays by its values.
        simulations: The budget for a choice, in rollouts. Each is a small tree over the dice.
        candidates: The most actions that get rollouts.
        rounds: How many rounds a long rollout lasts, with the one under way.
    """

    def __init__(
        self,
        game: Game,
        network: NetworkPlayer,
        simulations: int = 8,
        candidates: int = 6,
        rounds: int = 2,
    ) -> None:
        super().__init__(game)
        given = {"simulations": simulations, "candidates": candidates, "rounds": rounds}
        self.settings = validate(Settings, given, "master-v0", OptionError)
        self.network_player = network
        self.trained_against = network.trained_against

    def decide(self, views: Views) -> Indices:
        return self.search(views)[:, :, 0].argmax(axis=1)

    def evaluate(self, views: Views) -> Prediction:
        """The policy favours the actions with the best chances to win, and the values are the best one's."""
        policy, values = policy_of(self.search(views))
        return Prediction(policy, values_by_seat(views.game, values, views.seats))

    def action_values(self, views: Sequence[View]) -> NDArray[np.float64]:
        """Each seat's chance to win after each action, with shape (n, num_actions, players).

        An illegal action has NaN.

        Args:
            views: Views of seats that have a decision to make.
        """
        together = self.gather(views)
        return by_seat(self.search(together), together)

    def search(self, views: Views) -> Values:
        """Each action's chances to win, as `Lookahead.action_values` gives them, after the rollouts."""
        network = self.network_player.network
        values = Lookahead(network, views.game, _ROOT_OUTCOMES).action_values(views.states)
        lookahead = Lookahead(network, views.game, _ROLLOUT_OUTCOMES)
        settings = self.settings
        long_rollouts = settings.simulations // _LONG_SHARE
        if long_rollouts < 2 or settings.rounds == 1:
            long_rollouts = 0
        short_rollouts = settings.simulations - long_rollouts

        most = min(settings.candidates, short_rollouts)
        leaders = _leaders(values[:, :, 0], values[:, :, 0] >= 0, most)
        numbers = range(short_rollouts // most)
        estimates = values + _corrections(lookahead, views, leaders, numbers, rounds=1)[:, :, 0]

        if long_rollouts:
            most = min(_FINALISTS, long_rollouts)
            leaders = _leaders(estimates[:, :, 0], leaders, most)
            numbers = range(numbers.stop, numbers.stop + long_rollouts // most)
            later = _corrections(lookahead, views, leaders, numbers, settings.rounds)[:, :, 1:].sum(axis=2)
            estimates += later * len(numbers) / (len(numbers) + _NOISE)

        chosen = np.where(leaders, estimates[:, :, 0], -np.inf).argmax(axis=1)
        return np.where(values < 0, values, led_by(chosen, estimates))


def _leaders(values: Values, allowed: Flags, most: int) -> Flags:
    """Up to so many allowed actions near the best. Of several with the very same value, the first counts."""
    order = np.argsort(np.where(allowed, -values, np.inf), axis=1, kind="stable")
    ranked = np.take_along_axis(values, order, axis=1)
    best = ranked[:, :1]
    is_near = np.take_along_axis(allowed, order, axis=1) & (log_odds(ranked) >= log_odds(best) - _MARGIN)
    is_near[:, 1:] &= (ranked[:, 1:] != ranked[:, :-1]) & (np.minimum(best, 1 - best) > _DECIDED)
    leaders = np.empty_like(is_near)
    np.put_along_axis(leaders, order, is_near & (is_near.cumsum(axis=1) <= most), axis=1)
    return leaders


def _corrections(lookahead: Lookahead, views: Views, leaders: Flags, numbers: range, rounds: int) -> Values:
    """Shape (n, num_actions, rounds, columns): each leader's mean correction, from its mover's seat on.

    The other actions get the leaders' mean, which keeps all on one scale. A lone leader needs no rollouts. A
    rollout's number decides its luck, which is the same for every action.
    """
    contested = leaders & (leaders.sum(axis=1, keepdims=True) > 1)
    rows, actions = np.nonzero(contested)
    means = np.zeros((*leaders.shape, rounds, lookahead.columns))
    total = len(rows) * len(numbers)
    for start in range(0, total, _ROLLOUTS_AT_ONCE):
        pairs, offsets = np.divmod(np.arange(start, min(start + _ROLLOUTS_AT_ONCE, total)), len(numbers))
        seats = views.seats[rows[pairs]]
        seeds = derived(views.seeds[rows[pairs]], numbers.start + offsets)
        roots = redrawn(views.game, views.states[rows[pairs]], seats, seeds)
        found = rollout_corrections(lookahead, roots, actions[pairs], rounds)
        np.add.at(means, (rows[pairs], actions[pairs]), rotated(found, seats[:, None]) / len(numbers))
    usual = means.sum(axis=1, keepdims=True) / np.maximum(contested.sum(axis=1), 1).reshape(-1, 1, 1, 1)
    return np.where(contested[:, :, None, None], means, usual)
