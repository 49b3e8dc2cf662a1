"""Tells whether a wrapper changed the values that an SB3 model saw, which its spaces need not show.

A model keeps the last observations that it was given. Under VecNormalize, and in off-policy algorithms, it
also keeps some as they came from the env.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from numpy.typing import NDArray

import jpenv
from jpenv import FunctionEncoder, Game, OptionError

from .inputs import Input

# The share of values outside the range of sampled games, above which observations count as changed.
_MAX_OUTLIERS = 0.3
_GIVE_STATISTICS = (
    "give the statistics that VecNormalize.save wrote, as in vecnormalize=vecnormalize.pkl; or, if it "
    "normalized only the rewards, vecnormalize=false"
)
_OTHER_CAUSES = (
    "it was trained under a wrapper that scales them, such as RescaleObservation, NormalizeObservation or "
    "TransformObservation, or on another encoder. Give a function of the view that computes the same, as "
    "observation=; or if nothing changed them, vecnormalize=false"
)


def check_unchanged(data: Mapping[str, Any], inputs: Sequence[Input], game: Game) -> None:
    """Raises if the model saw other values than those of `game.encoder()`. `data` holds its attributes."""
    last = data.get("_last_obs")
    original = data.get("_last_original_obs")
    needs_statistics = OptionError(
        f"it was trained under VecNormalize, and needs its statistics; {_GIVE_STATISTICS}"
    )
    if last is None and original is not None and not _is_off_policy(data):
        raise needs_statistics
    differs = OptionError(
        f"the observations that it learned from are not those of {game.encoder().name}: {_OTHER_CAUSES}"
    )
    for each in inputs:
        if each.is_mask or not (
            isinstance(each.offered, spaces.Box) and isinstance(each.trained, spaces.Box)
        ):
            continue
        if _was_rescaled(each, last):
            raise differs
        if last is None:
            continue
        seen = _newest(each, last)
        raw = None if original is None else _raw_frames(each, original)
        if _is_impossible(seen, each, game):
            is_explained = original is not None and (raw is None or not _is_impossible(raw, each, game))
            raise needs_statistics if is_explained else differs


def check_normalized(data: Mapping[str, Any]) -> None:
    """Raises if the model was trained, and never under VecNormalize."""
    if data.get("_last_obs") is not None and data.get("_last_original_obs") is None:
        raise OptionError("vecnormalize: it was not trained under VecNormalize; leave that out")


def _is_off_policy(data: Mapping[str, Any]) -> bool:
    return "replay_buffer_class" in data


def _newest(each: Input, observations: Any) -> NDArray[Any]:
    return each.newest_frame(np.asarray(observations if each.key is None else observations[each.key]))


def _raw_frames(each: Input, original: Any) -> NDArray[Any] | None:
    """VecNormalize's own input, which may lack the stacking, the key or the layout of a later wrapper."""
    array = np.asarray(original[each.key or each.source] if isinstance(original, Mapping) else original)
    if array.shape[1:] == each.trained.shape:
        array = each.newest_frame(array)
    return array if array.shape[1:] == each.frame_shape else None


def _was_rescaled(each: Input, last: Any) -> bool:
    """Whether one narrower range took the place of each value's own, and the observations kept to it."""
    low = each.trained.low
    high = each.trained.high
    is_one_range = low.min() == low.max() and high.min() == high.max()
    has_own_ranges = each.offered.high.min() < each.offered.high.max()
    if not (is_one_range and has_own_ranges and high.max() < each.offered.high.max()):
        return False
    return last is None or bool(_newest(each, last).max() <= high.max())


def _is_impossible(frames: NDArray[Any], each: Input, game: Game) -> bool:
    """Whether the encoder cannot have given these observations."""
    if each.offered.dtype.kind == "f":
        return _is_unlikely(frames, each, game)
    low, high = each.frame_bounds()
    if isinstance(game.encoder(), FunctionEncoder) or not each.has_the_bounds:
        # Nothing holds a user's function to its bounds, and other components bring other bounds.
        low, high = np.array([0 if low.min() >= 0 else -np.inf, np.inf])
    return bool(((frames != np.round(frames)) | (frames < low) | (frames > high)).any())


def _is_unlikely(frames: NDArray[Any], each: Input, game: Game) -> bool:
    """For an encoder of floats: whether these observations are far from those of random games."""
    batch = jpenv.batch(game, 16)
    batch.restart(0)
    samples = []
    for move in range(200):
        if move % 10 == 0:
            samples += [row if each.source is None else row[each.source] for row in batch.observe()]
        batch.advance(batch.random_actions())
    usual = each.laid_out(torch.tensor(np.stack(samples))).numpy()
    low = usual.min(axis=0)
    high = usual.max(axis=0)
    # A value that is always 0 stays 0 under any scaling. The margin is for a narrower dtype.
    telling = (low != 0) | (high != 0)
    margin = 1e-3 * np.maximum(np.abs(low), np.abs(high))
    outliers = (frames < low - margin) | (frames > high + margin)
    return bool(telling.any() and outliers[:, telling].mean() > _MAX_OUTLIERS)
