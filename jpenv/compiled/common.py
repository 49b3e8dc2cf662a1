"""Kernels that need only the header of a state, and so serve every game."""

from .chance import GENERATOR, derive
from .engine import NO_ACTION
from .header import HEADER, Status, is_legal, random_legal, write_mask
from .jit import Array, Kernel
from .primitives import record_at, scratch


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
