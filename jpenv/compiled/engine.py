"""A game's compiled rules, and the kernels that run them. The kernels are the same for every game."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .header import GENERATOR, HEADER, Status, begin_step, derive, is_legal, random_legal, write_mask
from .jit import Array, Kernel, Record, compiled, inlined
from .primitives import clear, clear_record, copy_record, mix, prefetch, record_at, scratch, shift_down, wide
from .script import Script, sample_seed
from .successors import ChanceHooks, ScriptedStep, SuccessorWriter, position_mask, successor_writer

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


@inlined
def _settle_nothing(rules: Record, state: Record, script: Script) -> None:
    """Stands in for the hook of a game whose steps have no second half."""


@inlined
def _rearrange_nothing(rules: Record, before: Record, after: Record, script: Script) -> bool:
    return False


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
    # Without these, the successors of a position are always sampled.
    chance: ChanceHooks | None = None
    # That of a second dense reward.
    second_potential: Measure | None = None

    @cached_property
    def rules_of(self) -> Callable[[Array, Record], Record]:
        """Compiled: a state's rules record. `data` holds one, or one for each component set of a pool."""
        rules_type = self.rules_type
        size = rules_type.itemsize

        @inlined
        def rules_of(data: Array, state: Record) -> Record:
            return record_at(data, wide(state.component_set) if len(data) > size else wide(0), rules_type)

        return rules_of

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
            begin_step(state, action)
            apply(rules, state, action)
            refresh(rules, state)

        return play

    @cached_property
    def act(self) -> Callable[[Record, Record, int], None]:
        """Compiled: the first half of a step, which is the action and its own chance.

        If chance follows that no action causes, it stops there and sets `state.unsettled`. `act`, `settle`
        and `refresh`, in that order, are `play`.
        """
        act = self._scripted_act

        @inlined
        def act_for_real(rules: Record, state: Record, action: int) -> None:
            act(rules, state, action, None)

        return act_for_real

    @cached_property
    def settle(self) -> Callable[[Record, Record], None]:
        """Compiled: the second half of a step. It leaves a state alone that is not `unsettled`."""
        settle = self._scripted_settle

        @inlined
        def settle_for_real(rules: Record, state: Record) -> None:
            if state.unsettled:
                settle(rules, state, None)

        return settle_for_real

    @cached_property
    def successors(self) -> SuccessorWriter:
        """Compiled: writes the outcomes of an action, and returns their number and whether they are exact.

        Their probabilities, and all that the mover sees of them, depend on nothing that the mover cannot
        know. What stays hidden may be copied from `state`. The function takes, in this order:

        Args:
            rules: The rules record.
            state: A state record, which stays as it is. It must not lie in `states`.
            action: A legal action, or NO_ACTION to go on from an `unsettled` state.
            seed: Seeds the samples and the outcomes' own generators. Like actions sample alike with one seed.
            max_outcomes: The outcomes are exact if, before equal ones are merged, there are at most so many.
                With 0 it goes straight to the budget of `samples`, and is exact if all fits into that.
            samples: Otherwise there are at most so many outcomes, weighted without bias. At least 1.
            settle: Whether to play the second half of the step too. If not, outcomes may be `unsettled`.
            refresh: Whether to derive the outcomes' legal actions. If not, or if `unsettled`, they have none.
            states: A contiguous uint8 buffer with a row for each of `max(max_outcomes, samples)` states.
            probabilities: A float64 array of that length.
        """
        return successor_writer(self.state_type, self.position_mask, self._scripted_step, self.refresh)

    @cached_property
    def position_mask(self) -> NDArray[np.uint8]:
        """255 for the bytes of a state that make the position, and 0 for past dice and the like."""
        return position_mask(self.state_type, self.chance.past_fields if self.chance else ())

    @cached_property
    def _scripted_act(self) -> Callable[[Record, Record, int, Script], None]:
        apply = self.apply

        @inlined
        def apply_without_script(rules: Record, state: Record, action: int, script: Script) -> None:
            apply(rules, state, action)

        act = (self.chance and self.chance.act) or apply_without_script

        @inlined
        def scripted_act(rules: Record, state: Record, action: int, script: Script) -> None:
            begin_step(state, action)
            act(rules, state, action, script)

        return scripted_act

    @property
    def _scripted_settle(self) -> Callable[[Record, Record, Script], None]:
        return (self.chance and self.chance.settle) or _settle_nothing

    @cached_property
    def _scripted_step(self) -> ScriptedStep:
        act = self._scripted_act
        settle = self._scripted_settle
        rearrange = (self.chance and self.chance.rearrange) or _rearrange_nothing
        resample = self.resample

        @inlined
        def sampled_step(
            rules: Record, before: Record, after: Record, action: int, whole: bool, script: Script
        ) -> None:
            if action != NO_ACTION:
                after.rng = sample_seed(script)
                resample(rules, after, wide(before.seat))
                act(rules, after, action, script)

        @inlined
        def listed_step(
            rules: Record, before: Record, after: Record, action: int, whole: bool, script: Script
        ) -> None:
            if action != NO_ACTION:
                act(rules, after, action, script)
                if rearrange(rules, before, after, script):
                    act(rules, after, action, script)
            if whole and after.unsettled:
                settle(rules, after, script)

        return listed_step if self.chance else sampled_step

    @cached_property
    def deal(self) -> Callable[[Array, Record, int], None]:
        """Compiled: deals the game of a seed into a state."""
        rules_of = self.rules_of
        rules_size = self.rules_type.itemsize
        set_up = self.set_up
        refresh = self.refresh

        @inlined
        def deal(data: Array, state: Record, seed: int) -> None:
            clear_record(state)
            state.rng = seed
            # The generator advances before its first draw, so these bits are no part of the deal.
            state.component_set = shift_down(mix(seed), 1) % (len(data) // rules_size)
            rules = rules_of(data, state)
            set_up(rules, state)
            refresh(rules, state)

        return deal

    @cached_property
    def potential_of(self) -> Callable[[Record, Record, int, int], float]:
        """Compiled: a seat's potential under the dense reward of this number, which is 1 or 2."""
        first = self.potential
        second = self.second_potential or first

        @inlined
        def potential_of(rules: Record, state: Record, seat: int, dense: int) -> float:
            return second(rules, state, seat) if dense == 2 else first(rules, state, seat)

        return potential_of

    @cached_property
    def play_for_reward(self) -> Callable[[Record, Record, int, int, Array], None]:
        """Compiled: plays a legal action, and writes each seat's reward."""
        play = self.play
        outcome = self.outcome
        potential = self.potential_of

        @inlined
        def play_for_reward(rules: Record, state: Record, action: int, dense: int, reward: Array) -> None:
            for seat in range(rules.players):
                reward[seat] = potential(rules, state, seat, dense) if dense else 0.0
            play(rules, state, action)
            for seat in range(rules.players):
                if dense:
                    reward[seat] = potential(rules, state, seat, dense) - reward[seat]
                elif state.status == Status.TERMINATED:
                    reward[seat] = outcome(rules, state, seat)

        return play_for_reward

    @cached_property
    def start(self) -> Kernel:
        state_type = self.state_type
        deal = self.deal

        def start(data: Array, states: Array, rows: Array, keys: Array, episodes: Array) -> None:
            for row in rows:
                deal(data, record_at(states, row, state_type), derive(keys[row], episodes[row]))

        return Kernel(start)

    @cached_property
    def step_one(self) -> Kernel:
        """Returns the next seat, `-status` if the game ended, or `ILLEGAL` with nothing changed."""
        rules_of = self.rules_of
        state_type = self.state_type
        play_for_reward = self.play_for_reward

        def step_one(data: Array, states: Array, action: int, dense: int, reward: Array) -> int:
            state = record_at(states, 0, state_type)
            if not is_legal(state, action):
                return ILLEGAL
            play_for_reward(rules_of(data, state), state, action, dense, reward)
            return state.seat if state.status == Status.PLAYING else -state.status

        return Kernel(step_one)

    @cache  # noqa: B019 (engines live as long as the process)
    def step_many(self, write: Writer) -> Kernel:
        """Plays checked actions in rows `start..stop`, restarts ended games and observes for the movers."""
        rules_of = self.rules_of
        state_type = self.state_type
        deal = self.deal
        play_for_reward = self.play_for_reward

        def step_many(
            data: Array,
            states: Array,
            finals: Array,
            keys: Array,
            episodes: Array,
            actions: Array,
            dense: int,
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
            for row in range(start, stop):
                # The core that checked the actions may still hold the later states.
                prefetch(record_at(states, min(row + 2, stop - 1), state_type))
                state = record_at(states, row, state_type)
                played = actions[row] != NO_ACTION
                if played:
                    play_for_reward(rules_of(data, state), state, actions[row], dense, rewards[row])
                else:
                    clear(rewards[row])
                terminated[row] = played and state.status == Status.TERMINATED
                truncated[row] = played and state.status == Status.TRUNCATED
                if played and state.status != Status.PLAYING:
                    copy_record(record_at(finals, row, state_type), state)
                    if autoreset:
                        episodes[row] += 1
                        deal(data, state, derive(keys[row], episodes[row]))
                seats[row] = state.seat
                write(rules_of(data, state), state, seats[row], observations[row])
                write_mask(state, seats[row], masks[row])

        return Kernel(step_many)

    @cache  # noqa: B019
    def observe_many(self, write: Writer) -> Kernel:
        rules_of = self.rules_of
        state_type = self.state_type

        def observe_many(data: Array, states: Array, seats: Array, observations: Array) -> None:
            for row in range(len(states)):
                state = record_at(states, row, state_type)
                write(rules_of(data, state), state, seats[row], observations[row])

        return Kernel(observe_many)

    @cache  # noqa: B019
    def observe_one(self, write: Writer) -> Kernel:
        """The observation and the mask in one call, for the single envs."""
        rules_of = self.rules_of
        state_type = self.state_type

        def observe_one(data: Array, states: Array, seat: int, observation: Array, mask: Array) -> None:
            state = record_at(states, 0, state_type)
            write(rules_of(data, state), state, seat, observation)
            write_mask(state, seat, mask)

        return Kernel(observe_one)

    @cached_property
    def refresh_one(self) -> Kernel:
        rules_of = self.rules_of
        state_type = self.state_type
        refresh = self.refresh

        def refresh_one(data: Array, states: Array) -> None:
            state = record_at(states, 0, state_type)
            refresh(rules_of(data, state), state)

        return Kernel(refresh_one)

    @cached_property
    def redraw(self) -> Kernel:
        rules_of = self.rules_of
        state_type = self.state_type
        resample = self.resample
        refresh = self.refresh

        def redraw(data: Array, states: Array, seats: Array, seeds: Array) -> None:
            for row in range(len(states)):
                state = record_at(states, row, state_type)
                rules = rules_of(data, state)
                state.rng = seeds[row]
                resample(rules, state, seats[row])
                refresh(rules, state)

        return Kernel(redraw)

    @cached_property
    def successors_many(self) -> Kernel:
        """Writes the successors of the rows from `start` on, one after another, while they are sure to fit.

        Returns the first row that is left, and how many successors it wrote.
        """
        rules_of = self.rules_of
        state_type = self.state_type
        successors = self.successors

        def successors_many(
            data: Array,
            states: Array,
            actions: Array,
            seeds: Array,
            max_outcomes: int,
            samples: int,
            start: int,
            afters: Array,
            probabilities: Array,
            counts: Array,
            exact: Array,
        ) -> tuple[int, int]:
            row = start
            used = 0
            while row < len(states) and used + max(max_outcomes, samples) <= len(afters):
                state = record_at(states, row, state_type)
                counts[row], exact[row] = successors(
                    rules_of(data, state),
                    state,
                    actions[row],
                    seeds[row],
                    max_outcomes,
                    samples,
                    True,
                    True,
                    afters[used:],
                    probabilities[used:],
                )
                used += counts[row]
                row += 1
            return row, used

        return Kernel(successors_many)

    @cached_property
    def results(self) -> Kernel:
        rules_of = self.rules_of
        state_type = self.state_type
        score = self.score
        outcome = self.outcome

        def results(data: Array, states: Array, scores: Array, outcomes: Array) -> None:
            for row in range(len(states)):
                state = record_at(states, row, state_type)
                rules = rules_of(data, state)
                for seat in range(rules.players):
                    scores[row, seat] = score(rules, state, seat)
                    outcomes[row, seat] = outcome(rules, state, seat)

        return Kernel(results)

    @cache  # noqa: B019
    def choose_many(self, choose: Chooser) -> Kernel:
        """Asks a compiled player. It gets a copy of each state, which it may change and draw from."""
        rules_of = self.rules_of
        state_type = self.state_type

        def choose_many(data: Array, states: Array, actions: Array) -> None:
            for row in range(len(states)):
                state = scratch(state_type)
                copy_record(state, record_at(states, row, state_type))
                actions[row] = choose(rules_of(data, state), state)

        return Kernel(choose_many)


@Kernel
def first_illegal(states: Array, actions: Array, due: Array, start: int) -> int:
    """The first row from `start` on whose action is refused, or -1. An empty `due` means every row."""
    for row in range(start, len(states)):
        state = record_at(states[row], 0, HEADER)
        if not is_legal(state, actions[row]):
            may_skip = state.status != Status.PLAYING or (len(due) > 0 and not due[row])
            if not (may_skip and actions[row] == NO_ACTION):
                return row
    return -1


@Kernel
def draw_actions(states: Array, seeds: Array, actions: Array) -> None:
    for row in range(len(states)):
        generator = scratch(GENERATOR)
        generator.rng = seeds[row]
        actions[row] = random_legal(record_at(states[row], 0, HEADER), generator)


@Kernel
def write_masks(states: Array, seats: Array, masks: Array) -> None:
    for row in range(len(states)):
        write_mask(record_at(states[row], 0, HEADER), seats[row], masks[row])


@Kernel
def derive_seeds(keys: Array, numbers: Array, seeds: Array) -> None:
    for row in range(len(keys)):
        seeds[row] = derive(keys[row], numbers[row])
