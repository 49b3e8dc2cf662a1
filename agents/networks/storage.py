"""An agent's file: its weights and description, and building its network again for a game that it fits.

Loading runs no code.
"""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, TypeAdapter, ValidationError
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

import jpenv
from jpenv import FileError, Game, OptionError
from jpenv.compiled.vectors import BLOCK
from jpenv.core.component_pools import POOL_NAMES, ComponentPool
from jpenv.errors import needs_extra, unknown
from jpenv.files.schema import Schema, validate, whole_number
from jpenv.files.writing import write_whole

from .base import BUILT_IN_MODULES, ModuleSpec, TrainableNetwork, Weights
from .inputs import NetworkInputs
from .layers import MAX_WIDTH
from .scoring import MAX_COLUMNS, MAX_FLAT_COLUMNS, ScoringNetwork, Shape
from .value import ValueNetwork, count_inputs, tensor_shapes

Width = Annotated[int, whole_number(BLOCK, MAX_WIDTH, step=BLOCK)]
Weight = Annotated[float, Field(ge=0, le=100)]
Counter = Annotated[int, whole_number(0, 2**62)]
Places = Annotated[int, whole_number(1, 16)]
AGENT_FILE = "agent.safetensors"
METADATA_KEY = "jpenv"
# Far above any trained weight, and low enough that no sum in a compiled forward pass overflows.
LARGEST_WEIGHT = 1000.0
SUPPORTED = (
    "Supported are a run folder, its agent.safetensors, an ONNX file from `jpenv export` and a "
    "Stable-Baselines3 zip. Load anything else in a class with act(view), and give 'file.py:Class'"
)
# Rounding differs between processors and versions of torch, by far less than this.
_SIGNATURE_TOLERANCE = 2e-3
_FLAG = TypeAdapter(bool)


class Description(Schema):
    """What every architecture states."""

    format: Literal[1]
    architecture: str
    game: str
    # The component set's name and fingerprint.
    components: tuple[str, str]
    # For each other option, the values that it trained with.
    options: dict[str, list[Any]]
    # Its values estimate what is still to come of these multiples of the dense and the outcome reward.
    dense_weight: Weight
    outcome_weight: Weight
    # Which of the game's dense rewards that is.
    dense_reward: Literal[1, 2] = 1
    # Whether its values, beside a policy, are instead the logits of the chances to win.
    values_are_logits: bool = False
    trained_against: tuple[str, ...]
    seed: int
    steps: Counter
    seconds: Annotated[float, Field(ge=0, le=1e12)]


class ScoringDescription(Description):
    """The built-in network, which is what a file without `architecture` holds."""

    architecture: Literal["scoring"] = "scoring"
    encoder: Literal["actions-v0", "actions-v1"]
    action_columns: Annotated[int, whole_number(1, MAX_COLUMNS // 2)]
    context_columns: Annotated[int, whole_number(0, MAX_COLUMNS // 2)]
    width: Width
    places: Places
    flat_columns: Annotated[int, whole_number(0, MAX_FLAT_COLUMNS)] = 0

    @property
    def shape(self) -> Shape:
        return Shape(
            self.action_columns,
            self.context_columns,
            self.width,
            self.places,
            self.flat_columns,
            self.encoder,
        )


class EncodedDescription(Description):
    """A network that reads whole observations."""

    # Versioned names, or "function" and the name of a user's own.
    encoders: Annotated[list[str], Field(min_length=1)]
    input_shapes: dict[str, tuple[int, ...]]
    # Whether its values are logits of the chance to win, and it picks actions by their outcomes' values.
    plays_by_value: bool = False


class ValueDescription(EncodedDescription):
    """The built-in value network."""

    architecture: Literal["value"]
    encoders: Annotated[list[str], Field(min_length=1, max_length=1)]
    plays_by_value: Literal[True]
    width: Width
    places: Places


class ModuleDescription(EncodedDescription):
    """A torch module."""

    architecture: Literal["module"]
    # A built-in module's name, or a label that is never imported.
    module: str
    module_kwargs: dict[str, Any]
    # The encoder that the recipe named, if the module names none.
    observation: str | list[str] | None
    # The arguments that `load` must be given, since they are code.
    code: tuple[Literal["network", "network_kwargs", "observation"], ...]
    # The options of the game that its constructor got.
    built_for: dict[str, Any]
    # Its output for a few fixed positions, which shows whether the code given to `load` is the same.
    signature: list[float]


class OnnxDescription(EncodedDescription):
    """An exported network."""

    architecture: Literal["onnx"]
    places: Places
    # Whether it plays only with the options that it trained with, as a shipped network does.
    held_to_options: bool = False


_ARCHITECTURES: dict[str, type[Description]] = {
    "scoring": ScoringDescription,
    "value": ValueDescription,
    "module": ModuleDescription,
    "onnx": OnnxDescription,
}


def read_description(facts: Any, origin: object) -> Description:
    """Checks the JSON data of a file's metadata."""
    name = facts.get("architecture", "scoring") if isinstance(facts, Mapping) else "scoring"
    if not isinstance(name, str) or name not in _ARCHITECTURES:
        raise FileError(
            f"{origin}: {unknown('architecture', name, _ARCHITECTURES)}; a later jpenv may read it"
        )
    return validate(_ARCHITECTURES[name], facts, origin, FileError)


def write_tensors(path: Path, tensors: Weights, facts: dict[str, Any]) -> None:
    """Writes arrays and JSON data as one safetensors file."""
    write_whole(path, save(tensors, {METADATA_KEY: json.dumps(facts)}))


def read_tensors(path: Path) -> tuple[Weights, Any]:
    """What `write_tensors` wrote."""
    try:
        with safe_open(os.fspath(path), "numpy") as file:
            facts = json.loads((file.metadata() or {})[METADATA_KEY])
            names = file.keys()
            return {name: file.get_tensor(name) for name in names}, facts
    except OSError as fault:
        raise FileError(f"{path}: cannot be read: {fault.strerror or fault}") from None
    except KeyError:
        raise FileError(f"{path}: these weights were not written by jpenv. {SUPPORTED}") from None
    except (SafetensorError, ValueError, TypeError, AttributeError, RecursionError) as fault:
        raise FileError(f"{path}: this is no whole safetensors file ({fault}). {SUPPORTED}") from None


def below(prefix: str, tensors: Mapping[str, NDArray[Any]]) -> Weights:
    """The tensors whose names start with `prefix`, under the rest of their names."""
    return {name.removeprefix(prefix): each for name, each in tensors.items() if name.startswith(prefix)}


def checked_tensors(path: Path, tensors: Weights, shapes: Mapping[str, tuple[int, ...]]) -> Weights:
    """The float32 weights that compiled code may trust."""
    for name, shape in shapes.items():
        tensor = tensors.get(name)
        if tensor is None or tensor.shape != shape or tensor.dtype != np.float32:
            raise FileError(f"{path}: the tensor {name} must be there, as float32 of shape {shape}")
        if not (np.abs(tensor) <= LARGEST_WEIGHT).all():
            raise FileError(f"{path}: the tensor {name} holds values that are NaN or far too large")
    return {name: tensors[name] for name in shapes}


def agent_file(source: str | os.PathLike[str]) -> Path:
    """The file itself, or the one in a run folder."""
    path = Path(os.path.expanduser(source))
    if path.is_dir():
        path /= AGENT_FILE
        if not path.exists():
            inner = min(
                [*path.parent.glob(f"*/{AGENT_FILE}"), *path.parent.glob(f"*/*/{AGENT_FILE}")], default=None
            )
            hint = f"; give one of the runs in it, such as {inner.parent}" if inner else ""
            raise FileError(f"{source}: this is no run folder, since it has no {AGENT_FILE}{hint}")
    return path


def read_agent(path: Path) -> tuple[Weights, Description]:
    """An agent's weights, not checked yet, and its description."""
    tensors, facts = read_tensors(path)
    if isinstance(facts, dict) and {"config", "agent"} <= facts.keys():
        raise FileError(f"{path}: this is a checkpoint, for resuming; to play, give its run folder")
    return tensors, read_description(facts, path)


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


def check_game(name: str, description: Description, game: Game, strict: bool, held_to_options: bool) -> None:
    """Without `strict`, other components and options are allowed, but never another game."""
    if description.game != game.id:
        raise OptionError(f"{name} was trained on {description.game}, and cannot play {game.id}")
    misfit = _other_components(game, description) or (held_to_options and _other_option(game, description))
    if strict and misfit:
        raise OptionError(
            f"{name} was trained with {misfit}. Train an agent for this game, "
            "or add the option strict=false to let it play anyway"
        )


def flag(option: str, value: object) -> bool:
    """An option of an agent's name that is true or false."""
    try:
        return _FLAG.validate_python(value)
    except ValidationError:
        raise OptionError(f"{option}: {value!r} is not valid; give true or false") from None


def _other_components(game: Game, description: Description) -> str:
    name, fingerprint = description.components
    given = game.components
    # Pools are there to try a network on values that it has not met.
    trained_on_pool = name.partition("?")[0] in POOL_NAMES
    tried_on_pool = name == "standard" and isinstance(given, ComponentPool)
    if fingerprint == given.fingerprint or trained_on_pool or tried_on_pool:
        return ""
    other = "other values for them" if name == given.name else repr(given.name)
    return f"the components {name!r}, not with {other}"


def _other_option(game: Game, description: Description) -> str:
    options = game.ruleset.all_options
    defaults = {option: [value] for option, value in game.ruleset.added_options.items()}
    for option, trained in {**defaults, **description.options}.items():
        # An option such as `max_turns` only caps a game's length.
        if not option.startswith("max_") and options.get(option) not in trained:
            return f"{option}={' or '.join(map(repr, trained))}, not with {options.get(option)!r}"
    return ""
