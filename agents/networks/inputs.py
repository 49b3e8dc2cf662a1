"""The arrays that a torch module or an ONNX file reads, and the checks on what it returns."""

from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from scipy.special import expit

from jpenv import Game, OptionError, PackedActions
from jpenv.core.encoders import CompiledEncoder, has_action_rows, pack_actions
from jpenv.core.states import States, masks, movers

from .base import NetworkOutput, masked_softmax

ACTION_MASK = "action_mask"
SEAT = "seat"
STATE = "state"
Inputs = dict[str, NDArray[Any]]


class NetworkInputs:
    """Names and builds a network's inputs: an array for each encoder, and the action mask.

    One encoder gives `observation`, and several give `observation_0` and so on. An encoder that returns a
    dict gives an array for each key, such as `observation.board`.

    If `packed`, an encoder with a row for each action gives an array of objects, in which each position has
    the rows of its legal actions. So every input can still be indexed by position.

    `extras` may name `seat`, the viewer's number, and `state`, the whole position.
    """

    def __init__(self, encoders: Sequence[Any], packed: bool = False, extras: Collection[str] = ()) -> None:
        self.extras = [name for name in (SEAT, STATE) if name in extras]
        self.encoders = tuple(encoders)
        self.packed = packed
        several = len(self.encoders) > 1
        self.names = [f"observation_{index}" if several else "observation" for index in range(len(encoders))]

    def labels(self, game: Game) -> list[str]:
        """Each encoder's versioned name, or for a user's own, "function" and its name."""
        return [
            game.encoder(each).name if isinstance(each, str) else f"function {game.encoder(each).name}"
            for each in self.encoders
        ]

    def packed_names(self, game: Game) -> list[str]:
        """The inputs that are packed."""
        named = zip(self.names, self.encoders, strict=True)
        return [name for name, each in named if self.packed and has_action_rows(game, game.encoder(each))]

    def reads_halfway_states(self, game: Game) -> bool:
        """Whether every encoder is compiled, and can do without legal actions."""
        encoders = [game.encoder(each) for each in self.encoders]
        return all(
            isinstance(each, CompiledEncoder) and not each.name.startswith("actions-") for each in encoders
        )

    def shapes(self, game: Game) -> dict[str, tuple[int, ...]]:
        """Each input's shape for one position."""
        shapes = {}
        for name, choice in zip(self.names, self.encoders, strict=True):
            encoder = game.encoder(choice)
            space = encoder.space
            parts = {f"{name}.{key}": space[key] for key in space} if isinstance(space, spaces.Dict) else {}
            for key, part in (parts or {name: space}).items():
                if part.shape is None:
                    raise OptionError(
                        f"observation: a network cannot read {encoder.name}, which gives "
                        f"{type(part).__name__}; give an encoder of numbers, or of one dict of arrays"
                    )
                shapes[key] = tuple(part.shape)
        for name in self.extras:
            shapes[name] = tuple(game.state_encoder().space.shape or ()) if name == STATE else ()
        return {**shapes, ACTION_MASK: (game.num_actions,)}

    def encode(self, game: Game, states: States, seats: NDArray[np.int64] | None = None) -> Inputs:
        """For these seats or the movers, in the encoders' own dtypes, which take less memory than float32."""
        seats = movers(states) if seats is None else seats
        inputs: Inputs = {}
        packed = self.packed_names(game)
        for name, choice in zip(self.names, self.encoders, strict=True):
            if name in packed:
                inputs[name] = _by_position(pack_actions(game, game.encoder(choice), states, seats))
                continue
            encoded = game.encoder(choice).encode(game, states, seats)
            if encoded.dtype == object:
                inputs |= {f"{name}.{key}": np.stack([row[key] for row in encoded]) for key in encoded[0]}
            else:
                inputs[name] = encoded
        for name in self.extras:
            inputs[name] = game.whole_states(states) if name == STATE else seats
        return {**inputs, ACTION_MASK: masks(game, states, seats)}

    def arguments(self, inputs: dict[str, Any]) -> list[Any]:
        """The positional arguments of a module's `forward`: an array or a dict of them for each encoder."""
        return [inputs[name] if name in inputs else _below(f"{name}.", inputs) for name in self.names]


def joined(values: NDArray[Any]) -> NDArray[Any]:
    """An input as one array of numbers. The rows of a packed one follow one another."""
    return np.concatenate(values.tolist()) if values.dtype == object else values


def _by_position(packed: PackedActions) -> NDArray[Any]:
    bounds = packed.offsets.tolist()
    return np.fromiter((packed.rows[start:stop] for start, stop in pairwise(bounds)), object, len(bounds) - 1)


def _below(prefix: str, inputs: dict[str, Any]) -> dict[str, Any]:
    return {key.removeprefix(prefix): value for key, value in inputs.items() if key.startswith(prefix)}


def checked_output(name: str, logits: NDArray[Any], values: NDArray[Any], inputs: Inputs) -> NetworkOutput:
    """Applies the mask. Raises an error that names the network if its numbers are not finite."""
    mask = inputs[ACTION_MASK]
    playing = np.asarray(mask.any(axis=1))
    faults = {
        "logits": np.isnan(logits[playing]).any() or np.isposinf(logits[mask != 0]).any(),
        "values": not np.isfinite(values[playing]).all(),
    }
    for output in [output for output, faulty in faults.items() if faulty]:
        raise _not_finite(name, output, inputs)
    return NetworkOutput(masked_softmax(logits, mask), np.where(playing[:, None], values, 0).astype(float))


def checked_chances(name: str, values: NDArray[Any], inputs: Inputs) -> NDArray[np.float64]:
    """The chances to win that these logits stand for, with the same check."""
    if not np.isfinite(values).all():
        raise _not_finite(name, "values", inputs)
    return expit(values.astype(float))


def _not_finite(name: str, output: str, inputs: Inputs) -> OptionError:
    if not all(np.isfinite(joined(each)).all() for each in inputs.values()):
        return OptionError(f"the encoder of {name} returned NaN or infinity; expected finite numbers")
    return OptionError(
        f"{name} returned {output} with NaN or infinity in them; expected finite numbers. "
        "If it gave those only after some training, lower learning_rate"
    )
