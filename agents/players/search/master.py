"""`master`: the search that suits the game's `net`, which for a value network is rollouts.

The network proposes a few actions. Each first gets rollouts of its own play to the end of the round, which
are cheap. The finalists then get fewer and longer ones, which show what an action does for the rounds after.

Rollouts leave out the luck, as in GNU Backgammon. One starts from the network's estimate and adds its
temporal-difference errors: at each position on the way, how much better or worse things look one step later,
on average over that step's chance. The dice thus decide only which positions are visited, and a few rollouts
do the work of hundreds.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from jpenv import Game, OptionError, View, Views
from jpenv.compiled.engine import NO_ACTION, Engine
from jpenv.compiled.header import derive
from jpenv.compiled.jit import Array, Kernel
from jpenv.compiled.primitives import record_at
from jpenv.core.seeds import derived
from jpenv.core.states import STATUS, UNSETTLED, States, movers, redrawn
from jpenv.files.schema import Schema, validate, whole_number
from jpenv.seating.agents import construct

from ...networks.base import values_by_seat
from ...networks.lookahead import Lookahead, Values, by_seat, led_by, log_odds, policy_of, rotated
from ..base import PredictingPlayer, Prediction
from ..learned import NetworkPlayer, shipped_player
from .players import TreeMaster

Indices = NDArray[np.int64]

# The most paths in one rollout's tree.
PATHS = 8
# In any case, a round is taken to be over after about this many steps for each player.
_STEPS_PER_PLAYER = 4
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


def rollout_corrections(lookahead: Lookahead, states: States, actions: Indices, rounds: int) -> Values:
    """How much more each action turns out to be worth than the network says, by round and by seat.

    Each row's rollout is a tree, which divides its paths between the two sides of a chance event while it has
    any to spare. Rows with the same generator meet like luck.

    Args:
        lookahead: Plays the rollouts, and values their positions.
        states: A position for each rollout.
        actions: Its first action.
        rounds: A path ends after so many halfway states. Jurassic World has one before each timer.
    """
    corrections = np.zeros((len(states), rounds, lookahead.columns))
    origins = np.arange(len(states))
    weights = np.ones(len(states))
    rounds_left = np.full(len(states), rounds)
    for _ in range(rounds * (lookahead.game.players + 2) * _STEPS_PER_PLAYER):
        viewers = movers(states)
        states, parents, probabilities = _branch(lookahead, states, actions, weights * PATHS > 1.5)
        rounds_left = rounds_left[parents] - states[:, UNSETTLED]
        going_on = (states[:, STATUS] == 0) & (rounds_left > 0)
        if not going_on.any():
            break
        states = states[going_on]
        parents = parents[going_on]
        rounds_left = rounds_left[going_on]
        origins = origins[parents]
        weights = weights[parents] * probabilities[going_on]

        seen = rotated(lookahead.position_values(states, viewers[parents]), -viewers[parents])
        actions = lookahead.action_values(states)[:, :, 0].argmax(axis=1)
        expected = rotated(lookahead.chosen_values(states, actions), -movers(states))
        np.add.at(corrections, (origins, rounds - rounds_left), weights[:, None] * (expected - seen))
    return corrections


def _branch(
    lookahead: Lookahead, states: States, actions: Indices, may_split: NDArray[np.bool_]
) -> tuple[States, Indices, NDArray[np.float64]]:
    """One or two outcomes for each row, with the row that each came from and its weight."""
    game = lookahead.game
    outcomes = np.empty((2 * len(states), states.shape[1]), np.uint8)
    parents = np.empty(len(outcomes), np.int64)
    probabilities = np.empty(len(outcomes))
    used = _sample_outcomes(game.engine).run(
        game.ruleset.data,
        states,
        actions,
        may_split,
        not lookahead.stops_halfway,
        outcomes,
        parents,
        probabilities,
    )
    return outcomes[:used], parents[:used], probabilities[:used]


@cache
def _sample_outcomes(engine: Engine) -> Kernel:
    rules_of = engine.rules_of
    state_type = engine.state_type
    successors = engine.successors

    def sample_outcomes(
        data: Array,
        states: Array,
        actions: Array,
        may_split: Array,
        whole_steps: bool,
        outcomes: Array,
        parents: Array,
        probabilities: Array,
    ) -> int:
        used = 0
        for row in range(len(states)):
            state = record_at(states, row, state_type)
            rules = rules_of(data, state)
            action = NO_ACTION if state.unsettled else actions[row]
            # Not the seed that the action was chosen with, whose samples favour it.
            seed = derive(state.rng, 1)
            samples = 2 if may_split[row] else 1
            settle = whole_steps or action == NO_ACTION
            count, _ = successors(
                rules, state, action, seed, 0, samples, settle, True, outcomes[used:], probabilities[used:]
            )
            for _ in range(count):
                parents[used] = row
                used += 1
        return used

    return Kernel(sample_outcomes)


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
        self.settings = validate(Settings, given, "master", OptionError)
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


def _master(version: str) -> Callable[..., RolloutMaster | TreeMaster]:
    name = f"master-{version}"

    def master(
        game: Game, network: NetworkPlayer | None = None, strict: bool = True, **options: Any
    ) -> RolloutMaster | TreeMaster:
        """Rollouts for a network that plays by its values, and a tree search for one that has a policy.

        Args:
            game: The game to play.
            network: A player whose network gives chances to win, and takes the shipped one's place.
            strict: Whether to refuse a network that was trained with other components or options.
            **options: The budget and the constants of that search.
        """
        player = network or shipped_player(game, f"net-{version}", strict=strict, shown_as=name)
        if not player.predictor.gives_chances:
            raise OptionError(
                f"{name}: network: its values are no chances to win; give one that td or expert-iteration "
                "trained, or search on this one with expert"
            )
        kind = RolloutMaster if player.network.plays_by_value else TreeMaster
        return construct(kind, game, {**options, "network": player}, name)

    return master


master_v0 = _master("v0")
master_v1 = _master("v1")
