"""Builds a stored network again, and refuses one that does not fit the game."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import jpenv
from jpenv import FileError, Game, OptionError
from jpenv.errors import needs_extra

from .base import TrainableNetwork, Weights
from .descriptions import (
    Description,
    EncodedDescription,
    ModuleDescription,
    ScoringDescription,
    ValueDescription,
)
from .inputs import NetworkInputs
from .scoring.network import ScoringNetwork
from .specification import BUILT_IN_MODULES, ModuleSpec
from .storage import checked_tensors
from .value.network import ValueNetwork, count_inputs, tensor_shapes

# Rounding differs between processors and versions of torch, by far less than this.
_SIGNATURE_TOLERANCE = 2e-3


class UserCode(NamedTuple):
    """What a file cannot hold, as the user gives it again."""

    network: Any = None
    network_kwargs: dict[str, Any] | None = None
    observation: Any = None


def restore_network(
    path: Path, description: Description, tensors: Weights, game: Game, code: UserCode, strict: bool = True
) -> TrainableNetwork:
    """The network that a file describes. With `strict`, a user's code must give the outputs that it did."""
    if isinstance(description, ModuleDescription):
        return _restore_module(path, description, tensors, game, code, strict)
    if not isinstance(description, ScoringDescription | ValueDescription):
        raise FileError(f"{path}: a safetensors file cannot hold the architecture {description.architecture}")
    given = [name for name, value in code._asdict().items() if value is not None]
    if (given and given != ["network"]) or code.network not in (None, description.architecture):
        raise OptionError(f"{path} holds the built-in network, so leave out {' and '.join(given)}")
    if isinstance(description, ValueDescription):
        return _restore_value_network(path, description, tensors, game)
    shape = description.shape
    if not shape.fits(game):
        raise OptionError(f"{path} cannot read the observations of {game}; train an agent for it")
    return ScoringNetwork(shape, checked_tensors(path, tensors, shape.tensors))


def check_inputs(path: Path, description: EncodedDescription, inputs: NetworkInputs, game: Game) -> None:
    """Refuses encoders whose arrays differ in name or shape from those that the network was trained on."""
    trained = description.encoders, description.input_shapes
    offered = inputs.labels(game), inputs.shapes(game)
    # A function may have been renamed.
    kinds = [[label.split()[0] for label in labels] for labels, _ in (trained, offered)]
    if kinds[0] != kinds[1] or trained[1] != offered[1]:
        raise OptionError(
            f"{path} cannot read the observations of {game}: it was trained on {_inputs_text(*trained)}, "
            f"and would get {_inputs_text(*offered)}"
        )


def _inputs_text(labels: list[str], shapes: dict[str, tuple[int, ...]]) -> str:
    return f"{' and '.join(labels)} ({', '.join(f'{name} {shape}' for name, shape in shapes.items())})"


def _restore_value_network(
    path: Path, description: ValueDescription, tensors: Weights, game: Game
) -> ValueNetwork:
    (encoder,) = description.encoders
    check_inputs(path, description, NetworkInputs([encoder]), game)
    shapes = tensor_shapes(count_inputs(game, encoder), description.width, description.places)
    return ValueNetwork(encoder, description.input_shapes, checked_tensors(path, tensors, shapes))


def _restore_module(
    path: Path, description: ModuleDescription, tensors: Weights, game: Game, code: UserCode, strict: bool
) -> TrainableNetwork:
    spec = _module_spec(path, description, code)
    with needs_extra("train", f"{path}, which is a torch module,"):
        from .torch_network import TorchNetwork
    built_for = {**game.ruleset.added_options, **description.built_for}
    fresh = TorchNetwork.build(spec, jpenv.game(game, **built_for))
    check_inputs(path, description, fresh.inputs, game)
    for name in sorted(fresh.weights.keys() | tensors.keys()):
        stored, needed = (each[name].shape if name in each else "none" for each in (tensors, fresh.weights))
        if stored != needed:
            raise OptionError(
                f"{path} was trained as {description.module}, and its weights do not fit {fresh.name}: "
                f"for {name} it has {stored}, and the module has {needed}"
            )
        if np.isnan(tensors[name]).any():
            raise FileError(f"{path}: the tensor {name} holds values that are NaN")
    network = fresh.with_weights(tensors)
    if strict and description.signature and not _agree(network.signature(), description.signature):
        raise OptionError(
            f"{path} was trained as {description.module}, but with its weights {network.name} gives other "
            "outputs than it did then, so its code or its encoder has changed. Give the code that it was "
            "trained with, or add the option strict=false to let it play anyway"
        )
    return network


def _module_spec(path: Path, description: ModuleDescription, code: UserCode) -> ModuleSpec:
    if code.network is None and description.module not in BUILT_IN_MODULES:
        raise OptionError(
            f"{path} was trained with your own network, {description.module}, and a stored file never "
            f"imports code. Pass it as network=, or write '{path}?network={description.module}'"
        )
    for name in description.code:
        if getattr(code, name) is None:
            raise OptionError(f"{path} was trained with code of yours as {name}; pass it again as {name}=")
    kwargs = description.module_kwargs if code.network_kwargs is None else code.network_kwargs
    if (
        code.network is not None
        and not isinstance(code.network, str | type)
        and hasattr(code.network, "forward")
    ):
        kwargs = code.network_kwargs or {}  # It is built already.
    return ModuleSpec(
        description.module if code.network is None else code.network,
        kwargs,
        description.observation if code.observation is None else code.observation,
        description.plays_by_value,
    )


def _agree(found: list[float], stored: list[float]) -> bool:
    return len(found) == len(stored) and np.allclose(
        found, stored, _SIGNATURE_TOLERANCE, _SIGNATURE_TOLERANCE
    )
