"""One step of expectimax: an action is worth the mean chance to win over its outcomes.

Each outcome is valued as the seat that acted sees it. Values have a column for each seat, clockwise from
that seat, or just one column for a team.
"""

from functools import cache
from typing import Protocol, cast

import numpy as np
from numpy.typing import NDArray
from scipy.special import logit

from jpenv import Game, Views
from jpenv.compiled.engine import NO_ACTION, Engine
from jpenv.compiled.header import count_legal, derive, next_legal
from jpenv.compiled.jit import Array, Kernel
from jpenv.compiled.primitives import record_at
from jpenv.core.states import STATUS, States, movers

from .base import Network, NetworkOutput, masked_softmax, win_shares
from .inputs import Inputs, NetworkInputs

Values = NDArray[np.float64]
Seats = NDArray[np.int64]

# The outcomes that one position's actions share among them. Beyond that, outcomes are sampled.
OUTCOME_BUDGET = 64
# In the policy, an action with odds to win that are this much lower, in logs, is e times less likely.
POLICY_TEMPERATURE = 0.05
# Outcomes are valued this many at a time, so that they stay in the processor's cache.
_CHUNK = 1024
_NEARLY = 1e-15
_SLIGHT = 1e-12


class ValueFunction(Protocol):
    """A network that tells each seat's chance to win."""

    inputs: NetworkInputs

    def win_chances(self, inputs: Inputs) -> Values:
        """For encoded positions of games that are in play, clockwise from the viewer."""


def value_columns(game: Game) -> int:
    """A team has one chance to win, and rivals have one each."""
    return 1 if game.cooperative else game.players


def rotated(values: Values, steps: Seats) -> Values:
    """Each row's columns, starting so many seats on. Negative steps lead from a viewer's order to seats."""
    columns = values.shape[-1]
    if columns == 1:
        return values
    return np.take_along_axis(values, (np.arange(columns) + steps[..., None]) % columns, axis=-1)


class Lookahead:
    """Values positions and actions of one game with one network.

    Args:
        network: What values the positions of games in play. It must give chances to win.
        game: The game.
        budget: The outcomes that one position's actions share. Each action gets at least two.
    """

    def __init__(self, network: Network, game: Game, budget: int = OUTCOME_BUDGET) -> None:
        self.network = network
        self.game = game
        self.budget = budget
        self.columns = value_columns(game)
        # Whether it values the state between the two halves of a step, which keeps an action's outcomes few.
        self.stops_halfway = network.plays_by_value and self.value_function.inputs.reads_halfway_states(game)

    @property
    def value_function(self) -> ValueFunction:
        """The network, if it plays by value."""
        return cast(ValueFunction, self.network)

    def results(self, states: States) -> Values:
        """For ended games, each seat's share of the win, by seat."""
        _, outcomes = self.game.results(states)
        return win_shares(self.game, outcomes)[:, : self.columns]

    def input_values(self, inputs: Inputs) -> Values:
        """The network's values for encoded positions. A seat that it was not trained for gets 0."""
        values = self.value_function.win_chances(inputs)[:, : self.columns]
        missing = self.columns - values.shape[1]
        return np.pad(values, ((0, 0), (0, missing))) if missing else values

    def position_values(self, states: States, seats: Seats) -> Values:
        """The chances to win as these seats see them. An ended game has its result."""
        if self.network.plays_by_value:
            values = self.input_values(self.value_function.inputs.encode(self.game, states, seats))
        else:
            # A network with a policy values a position only as its mover sees it.
            movers_values = self.network.predict(self.game, states).values[:, : self.columns]
            values = rotated(movers_values, seats - movers(states))
        ended = np.flatnonzero(states[:, STATUS])
        if len(ended):
            values[ended] = rotated(self.results(states[ended]), seats[ended])
        return values

    def action_values(self, states: States, seats: Seats | None = None) -> Values:
        """Shape (n, num_actions, columns), as `seats` or else the movers see it. An illegal action has -1.

        Each state's generator seeds its samples, and the actions of one state meet like luck. A halfway
        state has no action, and gets the mean over the rest of its step as that of action 0.
        """
        seats = movers(states) if seats is None else seats
        return self._expected_values(states, seats, np.full(len(states), NO_ACTION))

    def chosen_values(self, states: States, actions: NDArray[np.int64]) -> Values:
        """Shape (n, columns): one action in each state, with the whole budget and samples of its own.

        The best of several sampled values is too high, since lucky samples make an action the best. A second
        estimate of the chosen action has no such bias, as in double Q-learning.
        """
        return self._expected_values(states, movers(states), actions)[np.arange(len(states)), actions]

    def _expected_values(self, states: States, seats: Seats, chosen: NDArray[np.int64]) -> Values:
        """As `action_values`. A row whose chosen action is `NO_ACTION` gets all of its actions."""
        game = self.game
        found = np.full((len(states), game.num_actions, self.columns), -1.0)
        capacity = min(_CHUNK, len(states) * self.budget) + max(self.budget, 2 * game.num_actions)
        outcomes = np.empty((capacity, states.shape[1]), np.uint8)
        probabilities = np.empty(capacity)
        # For each outcome: its viewer. For each action that was tried: its row, its id and its first outcome.
        viewers, rows, actions, offsets = np.empty((4, capacity), np.int64)
        given = (game.ruleset.data, states, seats, chosen, self.budget, not self.stops_halfway)
        row = 0
        while row < len(states):
            row, tried, used = _expand(game.engine).run(
                *given, row, outcomes, probabilities, viewers, rows, actions, offsets
            )
            if used:
                weighted = self.position_values(outcomes[:used], viewers[:used]) * probabilities[:used, None]
                found[rows[:tried], actions[:tried]] = np.add.reduceat(weighted, offsets[:tried])
        return found

    def first_halves(self, states: States, actions: NDArray[np.int64]) -> States:
        """Copies in which the first half of each action's step is played, with the state's own dice."""
        played = states.copy()
        _first_halves(self.game.engine).run(self.game.ruleset.data, played, actions)
        return played


def log_odds(chances: Values) -> Values:
    """Finite even for a sure win or loss."""
    return logit(np.clip(chances, _NEARLY, 1 - _NEARLY))


def predict_by_value(network: Network, game: Game, states: States) -> NetworkOutput:
    """The policy and the values that one step of lookahead gives."""
    return policy_of(Lookahead(network, game).action_values(states))


def led_by(chosen: NDArray[np.int64], estimates: Values) -> Values:
    """Chances from 0 to 1, with none of the mover's as high as the chosen action's."""
    rows = np.arange(len(chosen))
    final = estimates.clip(0, 1)
    best = final[rows, chosen, 0].clip(2 * _SLIGHT, 1 - _SLIGHT)
    final[:, :, 0] = np.minimum(final[:, :, 0], best[:, None] - _SLIGHT)
    final[rows, chosen, 0] = best
    return final


def by_seat(values: Values, views: Views) -> Values:
    """Action values with a column for each seat number, and NaN for illegal actions."""
    marked = np.where(values < 0, np.nan, rotated(values, -views.seats[:, None]))
    return np.broadcast_to(marked, (*values.shape[:2], views.game.players)).copy()


def policy_of(values: Values) -> NetworkOutput:
    """From action values: a policy that favours the best actions, and the values after the very best."""
    own = values[:, :, 0]
    probs = masked_softmax(log_odds(own) / POLICY_TEMPERATURE, own >= 0)
    best = values[np.arange(len(values)), own.argmax(axis=1)]
    # An ended game has no action, and so gets zeros.
    return NetworkOutput(probs, np.clip(best, 0, 1))


@cache
def _expand(engine: Engine) -> Kernel:
    """Writes the outcomes of the actions in the rows from `start` on, for as long as a row is sure to fit."""
    rules_of = engine.rules_of
    state_type = engine.state_type
    successors = engine.successors

    def expand(
        data: Array,
        states: Array,
        seats: Array,
        chosen: Array,
        budget: int,
        whole_steps: bool,
        start: int,
        outcomes: Array,
        probabilities: Array,
        viewers: Array,
        rows: Array,
        actions: Array,
        offsets: Array,
    ) -> tuple[int, int, int]:
        tried = 0
        used = 0
        for row in range(start, len(states)):
            state = record_at(states, row, state_type)
            rules = rules_of(data, state)
            is_chosen = chosen[row] != NO_ACTION
            choices = 1 if state.unsettled or is_chosen else count_legal(state)
            samples = max(budget // max(choices, 1), 2)
            if used + choices * samples > len(outcomes):
                return row, tried, used
            # Deriving the seed hides the state's own dice.
            seed = derive(state.rng, 2 if is_chosen else 0)
            action = NO_ACTION
            for _ in range(choices):
                if not state.unsettled:
                    action = chosen[row] if is_chosen else next_legal(state, action)
                settle = whole_steps or action == NO_ACTION
                count, _ = successors(
                    rules,
                    state,
                    action,
                    seed,
                    0,
                    samples,
                    settle,
                    whole_steps,
                    outcomes[used:],
                    probabilities[used:],
                )
                rows[tried] = row
                actions[tried] = max(action, 0)
                offsets[tried] = used
                tried += 1
                for _ in range(count):
                    viewers[used] = seats[row]
                    used += 1
        return len(states), tried, used

    return Kernel(expand)


@cache
def _first_halves(engine: Engine) -> Kernel:
    rules_of = engine.rules_of
    state_type = engine.state_type
    act = engine.act

    def first_halves(data: Array, states: Array, actions: Array) -> None:
        for row in range(len(states)):
            state = record_at(states, row, state_type)
            act(rules_of(data, state), state, actions[row])

    return Kernel(first_halves)
