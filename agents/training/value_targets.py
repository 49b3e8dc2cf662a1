"""Cuts trajectories and their returns into minibatches."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..learned.inputs import Inputs
from ..learned.lookahead import Values, rotated
from .afterstates import Flags, Trajectories

# A minibatch is made of stretches of play of this length, so that a loss can compare neighbours.
_STRETCH = 32


class ValueBatch(NamedTuple):
    """Some afterstates of a rollout."""

    inputs: Inputs
    # In the order of the network's outputs, which start from the viewer. A seat that a game lacks has NaN.
    returns: NDArray[np.float32]
    # For each row but the first: whether it came straight after the row before, and has the same viewer.
    is_next: Flags


def value_minibatches(
    rollout: Sequence[Trajectories],
    returns: Sequence[Values],
    size: int,
    epochs: int,
    rng: np.random.Generator,
) -> Iterator[ValueBatch]:
    """Every complete afterstate once in each epoch, in minibatches of about this size."""
    total = sum(each.complete.sum() for each in rollout)
    if not total:
        return
    columns = max(each.shape[2] for each in returns)
    inputs = {name: np.concatenate([each.inputs[name] for each in rollout]) for name in rollout[0].inputs}
    targets = np.concatenate([_targets(*pair, columns) for pair in zip(rollout, returns, strict=True)])
    leads_on = np.concatenate([_leads_on(each) for each in rollout])
    stretches = np.array_split(np.arange(total), math.ceil(total / min(_STRETCH, size)))
    for _ in range(epochs):
        for chosen in np.array_split(rng.permutation(len(stretches)), math.ceil(total / size)):
            rows = np.concatenate([stretches[each] for each in chosen])
            is_next = leads_on[rows[:-1]] & (np.diff(rows) == 1)
            yield ValueBatch({name: each[rows] for name, each in inputs.items()}, targets[rows], is_next)


def _targets(trajectories: Trajectories, returns: Values, columns: int) -> NDArray[np.float32]:
    clockwise = rotated(returns, trajectories.seats)[trajectories.complete]
    padding = ((0, 0), (0, columns - clockwise.shape[1]))
    return np.pad(clockwise, padding, constant_values=np.nan).astype(np.float32)


def _leads_on(trajectories: Trajectories) -> Flags:
    """For each complete afterstate: whether the next complete one follows from it, with the same columns."""
    leads_on = trajectories.continues & np.roll(trajectories.complete, -1, axis=1)
    if trajectories.values.shape[2] > 1:
        leads_on &= trajectories.seats == np.roll(trajectories.seats, -1, axis=1)
    return leads_on[trajectories.complete]
