"""A position's images under its board's symmetries, which are worth the same and can serve as extra data."""

import numpy as np
from numpy.typing import NDArray

from .ruleset import Ruleset
from .states import States


def images_of(
    ruleset: Ruleset, states: States, with_others: bool = True
) -> list[tuple[States, NDArray[np.int64]]]:
    """For each symmetry, the identity first: the states' images, and for each row each action's image."""
    images = [(states.copy(), np.tile(np.arange(len(ruleset.action_names)), (len(states), 1)))]
    for symmetry in ruleset.symmetries if with_others else ():
        moved, actions = symmetry(states)
        for state in moved:
            ruleset.engine.refresh_one.run(ruleset.data, state[None])
        images.append((moved, actions))
    return images
