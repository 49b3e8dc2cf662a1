"""Lists the outcomes of a step, by playing the real step once for each path through its chance."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .header import derive
from .jit import Array, Record, compiled, inlined
from .primitives import clear, copy_record, mix, record_at, record_type, scratch, wide
from .script import SCRIPT, Script, branches_left, next_path, rewind

# (rules, before, after, action, settle, script). It plays the step in `after`, which is a copy of `before`.
ScriptedStep = Callable[[Record, Record, Record, int, bool, Script], None]
# (rules, state, action, seed, max_outcomes, samples, settle, refresh, states, probabilities)
SuccessorWriter = Callable[[Record, Record, int, int, int, int, bool, bool, Array, Array], tuple[int, bool]]

# What the seeds that are derived from the caller's are for. Each outcome's future has one of its own.
_SCRIPT, _HIDDEN, _FIRST_FUTURE = range(3)


@dataclass(frozen=True)
class ChanceHooks:
    """How a game lets the engine list its chance. A game with none gives `ChanceHooks()`.

    The hooks are compiled, and must cover all the chance in a step. `script.py` has what they call.

    Attributes:
        act: `(rules, state, action, script)`. It is `apply`, with its dice and draws left to the script
            unless that is None. It may stop short of the step's end, and then sets `state.unsettled`.
        settle: `(rules, state, script)`. It plays the rest of such a step, and clears `state.unsettled`.
        rearrange: `(rules, before, after, script)`, for a step that shows something hidden. It sees the
            step as played. If that showed the mover anything, it makes `after` a copy of `before` with the
            hidden things arranged by the script, and returns True. The action is then played again.
        past_fields: The fields of the state that only record how the last step went, such as its dice.
    """

    act: Callable[[Record, Record, int, Script], None] | None = None
    settle: Callable[[Record, Record, Script], None] | None = None
    rearrange: Callable[[Record, Record, Record, Script], bool] | None = None
    past_fields: tuple[str, ...] = ()


def position_mask(state_type: np.dtype[Any], past_fields: Iterable[str]) -> NDArray[np.uint8]:
    """For each byte of a state: 255 if it tells one position from another, and else 0."""
    ignored = {"rng", "revealed", "legal", "past_moves", *past_fields}
    fields: Any = state_type.fields
    if unknown := ignored - fields.keys():
        raise ValueError(f"past_fields: the state has no field {min(unknown)!r}")
    mask = np.zeros(state_type.itemsize, np.uint8)
    for name, (kind, start) in fields.items():
        if name not in ignored:
            mask[start : start + kind.itemsize] = 255
    return mask


def successor_writer(
    state_type: np.dtype[Any],
    mask: NDArray[np.uint8],
    step: ScriptedStep,
    refresh_legal: Callable[[Record, Record], None],
) -> SuccessorWriter:
    """Builds `Engine.successors`."""
    merge = _merger(state_type, mask)

    @compiled
    def walk(
        rules: Record,
        state: Record,
        action: int,
        seed: int,
        budget: int,
        may_sample: bool,
        settle: bool,
        states: Array,
        probabilities: Array,
    ) -> tuple[int, bool]:
        """Finds no outcome if it may not sample, and they do not fit the budget."""
        script = scratch(SCRIPT)
        found = 0
        paths = 0
        exact = True
        while True:
            rewind(script, derive(seed, _SCRIPT), budget, may_sample)
            after = record_at(states, found, state_type)
            copy_record(after, state)
            after.rng = derive(seed, _HIDDEN)
            step(rules, state, after, action, settle, script)
            paths += 1
            exact = exact and script.sampled == 0
            if not may_sample and (not exact or paths + branches_left(script) > budget):
                return 0, False
            probabilities[found] = script.probability
            if script.depth == 0:
                return 1, exact
            if script.probability > 0.0 and not merge(states, probabilities, found):
                found += 1
            if not next_path(script):
                return found, exact

    @compiled
    def successors(
        rules: Record,
        state: Record,
        action: int,
        seed: int,
        max_outcomes: int,
        samples: int,
        settle: bool,
        refresh: bool,
        states: Array,
        probabilities: Array,
    ) -> tuple[int, bool]:
        found = 0
        exact = False
        may_sample = max_outcomes == 0
        while found == 0:
            budget = samples if may_sample else max_outcomes
            found, exact = walk(rules, state, action, seed, budget, may_sample, settle, states, probabilities)
            may_sample = True
        for row in range(found):
            after = record_at(states, row, state_type)
            after.rng = derive(seed, _FIRST_FUTURE + row)
            clear(after.legal)
            if refresh and not after.unsettled:
                refresh_legal(rules, after)
        return found, exact

    return successors


def _merger(state_type: np.dtype[Any], mask: NDArray[np.uint8]) -> Callable[[Array, Array, int], bool]:
    word_masks = mask.view(np.int64)
    size = len(word_masks)
    factors = np.array([mix(word + 1) | 1 for word in range(size)], np.int64)
    as_words = record_type([("words", "i8", (size,))])

    @inlined
    def same(states: Array, row: int, other_row: int) -> bool:
        words = record_at(states, row, as_words).words
        others = record_at(states, other_row, as_words).words
        differences = 0
        for word in range(size):
            differences |= (words[word] ^ others[word]) & word_masks[word]
        return differences == 0

    @compiled
    def merge(states: Array, probabilities: Array, newest: int) -> bool:
        """Adds the newest outcome's probability to an earlier row with the same position, if there is one.

        The rows form a binary search tree by hash. It needs no memory of its own, because an outcome gets its
        `rng` and `legal` last of all: until then they hold the hash and the rows of the two children.
        """
        words = record_at(states, newest, as_words).words
        total = 0
        for word in range(size):
            total += wide(words[word] & word_masks[word]) * wide(factors[word])
        outcome = record_at(states, newest, state_type)
        outcome.rng = mix(total)
        clear(outcome.legal)
        row = 0
        while row != newest:
            earlier = record_at(states, row, state_type)
            if earlier.rng == outcome.rng and same(states, row, newest):
                probabilities[row] += probabilities[newest]
                return True
            side = 0 if outcome.rng < earlier.rng else 1
            if earlier.legal[side] == 0:
                earlier.legal[side] = newest
            row = wide(earlier.legal[side])
        return False

    return merge
