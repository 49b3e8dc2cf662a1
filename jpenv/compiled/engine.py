"""A game's compiled rules, and the kernels that run them. The kernels are the same for every game."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np

from .chance import derive
from .header import Status, is_legal, write_mask
from .jit import Array, Kernel, Record, compiled, inlined
from .primitives import clear, clear_record, copy_record, record_at, scratch

Measure = Callable[[Record, Record, int], float]
Writer = Callable[[Record, Record, int, Array], None]
Chooser = Callable[[Record, Record], int]

# In place of an action: leave this game as it is.
NO_ACTION = -1
# In place of the next seat: the action was refused.
ILLEGAL = -100


@inlined
def write_nothing(rules: Record, state: Record, seat: int, out: Array) -> None:
    """Stands in for an encoder that is written in Python."""


@dataclass(frozen=True, eq=False)
class Engine:
    """Every function is `compiled`, and takes the game's rules record and one state record first."""

    rules_type: np.dtype[Any]
    state_type: np.dtype[Any]
    # Deals a game into a state that is all zeros but for `rng`.
    set_up: Callable[[Record, Record], None]
    # Plays a legal action. It sets `seat`, and `status` and `revealed` where they change from zero.
    apply: Callable[[Record, Record, int], None]
    # Calls `allow` for each legal action of a game in play.
    allow_legal: Callable[[Record, Record], None]
    # Draws afresh from `rng` all that a seat cannot know. The result must not depend on what was hidden.
    resample: Callable[[Record, Record, int], None]
    score: Measure
    # The seat's "outcome" reward: 0 unless the game has terminated.
    outcome: Measure
    # The dense reward of a step is the change in this.
    potential: Measure

    @cached_property
    def refresh(self) -> Callable[[Record, Record], None]:
        """Compiled: derives the legal actions."""
        allow_legal = self.allow_legal

        @compiled
        def refresh(rules: Record, state: Record) -> None:
            clear(state.legal)
            if state.status == Status.PLAYING:
                allow_legal(rules, state)

        return refresh

    @cached_property
    def play(self) -> Callable[[Record, Record, int], None]:
        """Compiled: one whole step. Look-ahead in compiled players uses it too."""
        apply = self.apply
        refresh = self.refresh

        @inlined
        def play(rules: Record, state: Record, action: int) -> None:
            state.revealed = 0
            apply(rules, state, action)
            refresh(rules, state)

        return play

    @cached_property
    def _deal(self) -> Callable[[Record, Record, int], None]:
        set_up = self.set_up
        refresh = self.refresh

        @inlined
        def deal(rules: Record, state: Record, seed: int) -> None:
            clear_record(state)
            state.rng = seed
            set_up(rules, state)
            refresh(rules, state)

        return deal

    @cached_property
    def _play_for_reward(self) -> Callable[[Record, Record, int, bool, Array], None]:
        play = self.play
        outcome = self.outcome
        potential = self.potential

        @inlined
        def play_for_reward(rules: Record, state: Record, action: int, dense: bool, reward: Array) -> None:
            for seat in range(rules.players):
                reward[seat] = potential(rules, state, seat) if dense else 0.0
            play(rules, state, action)
            for seat in range(rules.players):
                if dense:
                    reward[seat] = potential(rules, state, seat) - reward[seat]
                elif state.status == Status.TERMINATED:
                    reward[seat] = outcome(rules, state, seat)

        return play_for_reward

    @cached_property
    def start(self) -> Kernel:
        rules_type = self.rules_type
        state_type = self.state_type
        deal = self._deal

        def start(data: Array, states: Array, rows: Array, keys: Array, episodes: Array) -> None:
            rules = record_at(data, 0, rules_type)
            for row in rows:
                deal(rules, record_at(states, row, state_type), derive(keys[row], episodes[row]))

        return Kernel(start)

    @cached_property
    def step_one(self) -> Kernel:
        """Returns the next seat, `-status` if the game ended, or `ILLEGAL` with nothing changed."""
        rules_type = self.rules_type
        state_type = self.state_type
        play_for_reward = self._play_for_reward

        def step_one(data: Array, states: Array, action: int, dense: bool, reward: Array) -> int:
            state = record_at(states, 0, state_type)
            if not is_legal(state, action):
                return ILLEGAL
            play_for_reward(record_at(data, 0, rules_type), state, action, dense, reward)
            return state.seat if state.status == Status.PLAYING else -state.status

        return Kernel(step_one)

    @cache  # noqa: B019 (engines live as long as the process)
    def step_many(self, write: Writer) -> Kernel:
        """Plays checked actions in rows `start..stop`, restarts ended games and observes for the movers."""
        rules_type = self.rules_type
        state_type = self.state_type
        deal = self._deal
        play_for_reward = self._play_for_reward

        def step_many(
            data: Array,
            states: Array,
            finals: Array,
            keys: Array,
            episodes: Array,
            actions: Array,
            dense: bool,
            autoreset: bool,
            observations: Array,
            masks: Array,
            rewards: Array,
            terminated: Array,
            truncated: Array,
            seats: Array,
            start: int,
            stop: int,
        ) -> None:
            rules = record_at(data, 0, rules_type)
            for row in range(start, stop):
                state = record_at(states, row, state_type)
                played = actions[row] != NO_ACTION
                if played:
                    play_for_reward(rules, state, actions[row], dense, rewards[row])
                else:
                    clear(rewards[row])
                terminated[row] = played and state.status == Status.TERMINATED
                truncated[row] = played and state.status == Status.TRUNCATED
                if played and state.status != Status.PLAYING:
                    copy_record(record_at(finals, row, state_type), state)
                    if autoreset:
                        episodes[row] += 1
                        deal(rules, state, derive(keys[row], episodes[row]))
                seats[row] = state.seat
                write(rules, state, seats[row], observations[row])
                write_mask(state, seats[row], masks[row])

        return Kernel(step_many)

    @cache  # noqa: B019
    def observe_many(self, write: Writer) -> Kernel:
        rules_type = self.rules_type
        state_type = self.state_type

        def observe_many(data: Array, states: Array, seats: Array, observations: Array) -> None:
            rules = record_at(data, 0, rules_type)
            for row in range(len(states)):
                write(rules, record_at(states, row, state_type), seats[row], observations[row])

        return Kernel(observe_many)

    @cache  # noqa: B019
    def observe_one(self, write: Writer) -> Kernel:
        """The observation and the mask in one call, for the single envs."""
        rules_type = self.rules_type
        state_type = self.state_type

        def observe_one(data: Array, states: Array, seat: int, observation: Array, mask: Array) -> None:
            state = record_at(states, 0, state_type)
            write(record_at(data, 0, rules_type), state, seat, observation)
            write_mask(state, seat, mask)

        return Kernel(observe_one)

    @cached_property
    def refresh_one(self) -> Kernel:
        rules_type = self.rules_type
        state_type = self.state_type
        refresh = self.refresh

        def refresh_one(data: Array, states: Array) -> None:
            refresh(record_at(data, 0, rules_type), record_at(states, 0, state_type))

        return Kernel(refresh_one)

    @cached_property
    def redraw(self) -> Kernel:
        rules_type = self.rules_type
        state_type = self.state_type
        resample = self.resample
        refresh = self.refresh

        def redraw(data: Array, states: Array, seats: Array, seeds: Array) -> None:
            rules = record_at(data, 0, rules_type)
            for row in range(len(states)):
                state = record_at(states, row, state_type)
                state.rng = seeds[row]
                resample(rules, state, seats[row])
                refresh(rules, state)

        return Kernel(redraw)

    @cached_property
    def results(self) -> Kernel:
        rules_type = self.rules_type
        state_type = self.state_type
        score = self.score
        outcome = self.outcome

        def results(data: Array, states: Array, scores: Array, outcomes: Array) -> None:
            rules = record_at(data, 0, rules_type)
            for row in range(len(states)):
                state = record_at(states, row, state_type)
                for seat in range(rules.players):
                    scores[row, seat] = score(rules, state, seat)
                    outcomes[row, seat] = outcome(rules, state, seat)

        return Kernel(results)

    @cache  # noqa: B019
    def choose_many(self, choose: Chooser) -> Kernel:
        """Asks a compiled player. It gets a copy of each state, which it may change and draw from."""
        rules_type = self.rules_type
        state_type = self.state_type

        def choose_many(data: Array, states: Array, actions: Array) -> None:
            rules = record_at(data, 0, rules_type)
            for row in range(len(states)):
                state = scratch(state_type)
                copy_record(state, record_at(states, row, state_type))
                actions[row] = choose(rules, state)

        return Kernel(choose_many)
