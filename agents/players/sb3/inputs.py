"""Does to an observation what SB3's wrappers did to it in training, or refuses a model where it cannot.

A model does not record its wrappers. Its observation space shows those that change the shape, because the
bounds of each value move with it. Those that change the values show in the last observations, which it keeps;
under VecNormalize and in off-policy algorithms, also as they came from the env. Importing this loads torch.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from types import SimpleNamespace
from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from numpy.typing import NDArray
from stable_baselines3.common.preprocessing import is_image_space
from torch import Tensor

import jpenv
from jpenv import FunctionEncoder, Game, OptionError

from ...networks.inputs import ACTION_MASK

Key = str | None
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


@dataclass(frozen=True)
class Input:
    """One array that the policy takes.

    Attributes:
        key: Its key in the policy's dict, or None if the policy takes one array.
        source: Its key in the encoder's dict, or None if the encoder gives one array.
        offered: The space of that array.
        trained: The space that the policy has for it.
        is_mask: Whether it is the mask of `mask_in_observation`, and does not come from the encoder.
        transposed: From `channels_first` or VecTransposeImage.
        flattened: From FlattenObservation.
        frames: From VecFrameStack.
        stack_axis: 0 or -1.
    """

    key: Key
    source: Key
    offered: Any
    trained: Any
    is_mask: bool = False
    transposed: bool = False
    flattened: bool = False
    frames: int = 1
    stack_axis: int = -1

    def laid_out(self, batch: Tensor) -> Tensor:
        """A batch of the encoder's arrays, in the shape of one frame."""
        if self.transposed:
            batch = batch.movedim(-1, 1)
        return batch.flatten(1) if self.flattened else batch

    @property
    def frame_shape(self) -> tuple[int, ...]:
        return tuple(self.laid_out(torch.empty(1, *self.offered.shape)).shape[1:])

    def frame_bounds(self) -> tuple[NDArray[Any], NDArray[Any]]:
        bounds = np.stack([self.offered.low, self.offered.high]).astype(np.float32)
        low, high = self.laid_out(torch.from_numpy(bounds)).numpy()
        return low, high

    def newest_frame(self, batch: NDArray[Any]) -> NDArray[Any]:
        """Of a batch of the policy's arrays."""
        return np.split(batch, self.frames, self.batch_axis)[-1] if self.frames > 1 else batch

    @property
    def batch_axis(self) -> int:
        """The axis of a batch on which the frames are stacked."""
        return 1 if self.stack_axis == 0 else -1

    @property
    def has_the_bounds(self) -> bool:
        """Whether the policy's bounds are those that this arrangement gives."""
        if not (isinstance(self.offered, spaces.Box) and isinstance(self.trained, spaces.Box)):
            return bool(self.offered == self.trained)
        for bound, trained in zip(self.frame_bounds(), (self.trained.low, self.trained.high), strict=True):
            expected = np.repeat(bound, self.frames, self.stack_axis) if self.frames > 1 else bound
            if not np.array_equal(expected, trained.astype(np.float32)):
                return False
        return True


class PolicyInputs:
    """From a batch of the encoder's observations to what the policy takes.

    `normalizer` is a VecNormalize or None. Its statistics are read at each call, since training moves them.
    """

    def __init__(self, inputs: Sequence[Input], normalizer: Any = None) -> None:
        self.inputs = tuple(inputs)
        self.normalizer = normalizer
        self.frames = max(each.frames for each in inputs)
        if normalizer is not None:
            self._check_statistics()

    @property
    def changes_nothing(self) -> bool:
        """Whether the policy takes the encoder's observations as they are."""
        return self.normalizer is None and not any(
            each.key != each.source or each.transposed or each.flattened or each.frames > 1
            for each in self.inputs
        )

    def __call__(self, observation: Any, action_mask: Tensor) -> Any:
        return self.stacked([self.frame(observation, action_mask)])

    def __getstate__(self) -> dict[str, Any]:
        """A VecNormalize without its env cannot be copied, so a copy keeps only the numbers."""
        if self.normalizer is None:
            return vars(self)
        numbers = {name: getattr(self.normalizer, name) for name in ("obs_rms", "epsilon", "clip_obs")}
        return vars(self) | {"normalizer": SimpleNamespace(**numbers)}

    def frame(self, observation: Any, action_mask: Tensor) -> list[Tensor]:
        """Each input's array, as it would enter a frame stack."""
        arrays = []
        for each in self.inputs:
            if each.is_mask:
                array = action_mask
            else:
                array = observation if each.source is None else observation[each.source]
            array = self._normalized(each, each.laid_out(array))
            if each.frames > 1:
                # VecFrameStack keeps the space's dtype, even if that drops fractions.
                array = array.to(getattr(torch, each.trained.dtype.name))
            arrays.append(array)
        return arrays

    def stacked(self, frames: Sequence[list[Tensor]]) -> Any:
        """The policy's observation, from a seat's latest frames, oldest first. A game starts with zeros."""
        observation = {}
        for index, each in enumerate(self.inputs):
            array = frames[-1][index]
            if each.frames > 1:
                padding = [torch.zeros_like(array)] * (each.frames - len(frames))
                stack = torch.cat(padding + [frame[index] for frame in frames], each.batch_axis)
                array = self._normalized(each, stack)
            observation[each.key] = array
        return observation.get(None, observation)

    def _statistics(self, each: Input) -> Any:
        found = getattr(self.normalizer, "obs_rms", None)
        return found.get(each.key or each.source) if isinstance(found, dict) else found

    def _normalized(self, each: Input, batch: Tensor) -> Tensor:
        """The statistics' shape tells whether they are of one frame or of the stack."""
        statistics = self._statistics(each)
        if statistics is None or statistics.mean.shape != tuple(batch.shape[1:]):
            return batch
        mean = torch.tensor(statistics.mean, device=batch.device)
        deviation = torch.tensor(np.sqrt(statistics.var + self.normalizer.epsilon), device=batch.device)
        limit = float(self.normalizer.clip_obs)
        return ((batch.double() - mean) / deviation).clamp(-limit, limit).float()

    def _check_statistics(self) -> None:
        found = [(each, self._statistics(each)) for each in self.inputs]
        shapes = [(each, statistics.mean.shape) for each, statistics in found if statistics is not None]
        if shapes and all(shape in (each.frame_shape, each.trained.shape) for each, shape in shapes):
            return
        raise OptionError(
            f"vecnormalize: these statistics are for {shapes_of(self.normalizer.observation_space)}, and so "
            "of another model; give the file that was saved with this one"
        )


def arrangement(offered: Any, trained: Any, num_actions: int, transposed: bool | None) -> list[Input] | None:
    """How the encoder's space becomes the policy's, if it can. `transposed` rules out one of two ways."""
    found: list[Input | None] = []
    match isinstance(offered, spaces.Dict), isinstance(trained, spaces.Dict):
        case False, False:
            found = [_best(Input(None, None, offered, trained), transposed)]
        case False, True if set(trained) == {"observation", ACTION_MASK}:
            mask = spaces.Box(0, 1, (num_actions,), np.int8)
            found = [
                _best(Input("observation", None, offered, trained["observation"]), transposed),
                _best(Input(ACTION_MASK, None, mask, trained[ACTION_MASK], is_mask=True), None),
            ]
        case True, True if set(trained) == set(offered):
            found = [_best(Input(key, key, offered[key], trained[key]), transposed) for key in trained]
        case True, False:
            found = [_extracted(offered, trained, transposed)]
    inputs = [each for each in found if each is not None]
    return inputs if inputs and len(inputs) == len(found) else None


def _extracted(offered: spaces.Dict, trained: Any, transposed: bool | None) -> Input | None:
    """The key that VecExtractDictObs took, unless two fit equally well."""
    tried = [_best(Input(None, key, part, trained), transposed) for key, part in offered.items()]
    fitting = [each for each in tried if each is not None]
    best = [each for each in fitting if each.has_the_bounds] or fitting
    return best[0] if len(best) == 1 else None


def _best(unchanged: Input, transposed: bool | None) -> Input | None:
    """The way that explains the bounds too. Else only a plain one, since shapes also agree by chance."""
    ways = list(_ways(unchanged, transposed))
    exact = (way for way in ways if way.has_the_bounds)
    # VecNormalize gives an image new bounds.
    plain = (way for way in ways if not way.flattened and (way.frames == 1 or is_image_space(way.offered)))
    return next(exact, None) or next(plain, None)


def _ways(unchanged: Input, transposed: bool | None) -> Iterator[Input]:
    """Every way that gives the right shape, the simplest first."""
    offered = unchanged.offered
    trained = unchanged.trained
    if not (isinstance(offered, spaces.Box) and isinstance(trained, spaces.Box) and offered.shape):
        if offered.shape is not None and offered.shape == trained.shape:
            yield unchanged
        return
    orders = [False, True] if transposed is None else [transposed]
    layouts = product([False, True], orders) if len(offered.shape) > 1 else [(False, False)]
    for is_flattened, is_transposed in layouts:
        way = replace(unchanged, transposed=is_transposed, flattened=is_flattened)
        shape = way.frame_shape
        if shape == trained.shape:
            yield way
        elif len(shape) == len(trained.shape):
            for axis in (-1, 0):
                frames = trained.shape[axis] // shape[axis]
                stacked = list(shape)
                stacked[axis] *= frames
                if tuple(stacked) == trained.shape:
                    yield replace(way, frames=frames, stack_axis=axis)


def shapes_of(space: spaces.Space[Any]) -> Any:
    return (
        {key: shapes_of(part) for key, part in space.items()}
        if isinstance(space, spaces.Dict)
        else space.shape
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
