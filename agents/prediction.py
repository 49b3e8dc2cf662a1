"""What `predict` returns."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Prediction(NamedTuple):
    """A player's policy and values for `n` views.

    Attributes:
        policy: Shape `(n, num_actions)`. Each row is a probability distribution over the legal actions.
        value: Shape `(n, players)`, by seat number: the return that the player expects each seat to get from
            here on, in the units of the reward that it was trained on or searches with.
    """

    policy: NDArray[np.float64]
    value: NDArray[np.float64]
