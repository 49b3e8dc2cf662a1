"""`master`: a value network proposes a few actions, and rollouts decide among them by sequential halving."""

import math
from collections.abc import Sequence
from typing import Annotated, cast

import numpy as np
from numpy.typing import NDArray

from jpenv import Game, OptionError, View, Views
from jpenv.core.seeds import derived
from jpenv.core.states import redrawn
from jpenv.files.schema import Schema, validate, whole_number

from ..batched import PredictingPlayer
from ..learned.base import values_by_seat
from ..learned.lookahead import Lookahead, ValueFunction, Values, by_seat, log_odds, policy_of, rotated
from ..learned.players import NetworkPlayer, shipped_player
from ..prediction import Prediction
from .rollouts import rollout_corrections

Indices = NDArray[np.int64]
Flags = NDArray[np.bool_]

# The outcomes that a position's actions share: at the root, where nearly all are listed, and in a rollout.
_ROOT_OUTCOMES = 256
_ROLLOUT_OUTCOMES = 12
# An action whose log-odds of winning trail the best by more than this is not worth a rollout.
_MARGIN = 0.3
# Rollouts run this many at a time, which bounds their memory.
_ROLLOUTS_AT_ONCE = 512
_SLIGHT = 1e-12


class Settings(Schema):
    """`Master` explains each."""

    simulations: Annotated[int, whole_number(1, 10**6)]
    candidates: Annotated[int, whole_number(1, 64)]
    rounds: Annotated[int, whole_number(1, 100)]


class Master(PredictingPlayer):
    """Corrects a value network's estimates of its best few actions by rollouts of its own play.

    Args:
        game: The game to play.
        simulations: The budget for a choice, in rollouts. Each is a small tree over the dice.
        candidates: How many actions get rollouts. By default it grows with the budget.
        rounds: How many rounds a rollout lasts, with the one under way. By default it grows with the budget.
        network: A player that was trained by `td`, whose network takes the shipped one's place.
        strict: Whether to refuse a network that was trained with other components or options.
    """

    def __init__(
        self,
        game: Game,
        simulations: int = 24,
        candidates: int | None = None,
        rounds: int | None = None,
        network: NetworkPlayer | None = None,
        strict: bool = True,
    ) -> None:
        super().__init__(game)
        self.settings = _settings(simulations, candidates, rounds)
        self.network_player = network or shipped_player(game, "net-v0", strict=strict, shown_as="master-v0")
        self.trained_against = self.network_player.trained_against
        if not self.network_player.network.plays_by_value:
            raise OptionError(
                "master-v0: network: its values are no chances to win; give one that td trained, "
                "or search on this one with expert"
            )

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
        network = cast(ValueFunction, self.network_player.network)
        values = Lookahead(network, views.game, _ROOT_OUTCOMES).action_values(views.states)
        lookahead = Lookahead(network, views.game, _ROLLOUT_OUTCOMES)
        alive = _best(values[:, :, 0], _contenders(values[:, :, 0]), self.settings.candidates)
        totals = np.zeros_like(values)
        counts = np.zeros(alive.shape, np.int64)
        estimates = values
        survivors = self.settings.candidates
        phases = math.ceil(math.log2(survivors))
        done = 0
        for _ in range(phases):
            rows, actions = np.nonzero(alive & (alive.sum(axis=1, keepdims=True) > 1))
            each = max(self.settings.simulations // (phases * survivors), 1)
            totals[rows, actions] += self._roll_out(lookahead, views, rows, actions, range(done, done + each))
            counts[rows, actions] += each
            done += each
            estimates = values + totals / np.maximum(counts, 1)[:, :, None]
            survivors = math.ceil(survivors / 2)
            alive = _best(estimates[:, :, 0], alive, survivors)
        return _led_by(alive.argmax(axis=1), values, estimates, counts > 0)

    def _roll_out(
        self, lookahead: Lookahead, views: Views, rows: Indices, actions: Indices, numbers: range
    ) -> Values:
        """Each action's total correction, from its mover's seat on. A rollout's number decides its luck."""
        totals = np.zeros((len(rows), lookahead.columns))
        for start in range(0, len(rows) * len(numbers), _ROLLOUTS_AT_ONCE):
            rollouts = np.arange(start, min(start + _ROLLOUTS_AT_ONCE, len(rows) * len(numbers)))
            pairs, offsets = np.divmod(rollouts, len(numbers))
            seats = views.seats[rows[pairs]]
            seeds = derived(views.seeds[rows[pairs]], numbers.start + offsets)
            roots = redrawn(views.game, views.states[rows[pairs]], seats, seeds)
            corrections = rollout_corrections(lookahead, roots, actions[pairs], self.settings.rounds)
            np.add.at(totals, pairs, rotated(corrections, seats))
        return totals


def _contenders(values: Values) -> Flags:
    """The actions near the best. Of several with the very same value, the first stands for all."""
    order = np.argsort(-values, axis=1, kind="stable")
    ranked = np.take_along_axis(values, order, axis=1)
    is_near = (ranked >= 0) & (log_odds(ranked) >= log_odds(ranked[:, :1]) - _MARGIN)
    is_near[:, 1:] &= ranked[:, 1:] != ranked[:, :-1]
    contenders = np.empty_like(is_near)
    np.put_along_axis(contenders, order, is_near, axis=1)
    return contenders


def _best(values: Values, allowed: Flags, most: int) -> Flags:
    """In each row, up to so many of the allowed actions."""
    order = np.argsort(np.where(allowed, -values, np.inf), axis=1, kind="stable")
    return allowed & (order.argsort(axis=1) < most)


def _led_by(chosen: Indices, values: Values, estimates: Values, searched: Flags) -> Values:
    """Values for all legal actions, on the scale of the searched ones, and with none above the chosen one."""
    rows = np.arange(len(chosen))
    shift = (estimates - values).sum(axis=1) / np.maximum(searched.sum(axis=1), 1)[:, None]
    final = np.where(searched[:, :, None], estimates, values + shift[:, None]).clip(0, 1)
    best = final[rows, chosen, 0].clip(2 * _SLIGHT, 1 - _SLIGHT)
    final[:, :, 0] = np.minimum(final[:, :, 0], best[:, None] - _SLIGHT)
    final[rows, chosen, 0] = best
    return np.where(values < 0, values, final)


def _settings(simulations: int, candidates: int | None, rounds: int | None) -> Settings:
    given = {"simulations": simulations, "candidates": candidates, "rounds": rounds}
    checked = validate(
        Settings,
        {key: 1 if value is None else value for key, value in given.items()},
        "master-v0",
        OptionError,
    )
    usual = {"candidates": 4, "rounds": 1}
    return checked.model_copy(update={key: value for key, value in usual.items() if given[key] is None})
