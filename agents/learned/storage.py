"""An agent's file: safetensors weights, with a JSON description in its metadata. Loading runs no code."""

import json
import os
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from jpenv import FileError
from jpenv.compiled.vectors import BLOCK
from jpenv.files.schema import Schema, validate, whole_number
from jpenv.files.writing import write_whole

from .forward import MAX_COLUMNS, MAX_FLAT_COLUMNS, MAX_WIDTH
from .network import Network, Shape

AGENT_FILE = "agent.safetensors"
# Far above any trained weight, and low enough that no sum in the forward pass overflows.
LARGEST_WEIGHT = 1000.0

Width = Annotated[int, whole_number(BLOCK, MAX_WIDTH, step=BLOCK)]
Weight = Annotated[float, Field(ge=0, le=100)]
Counter = Annotated[int, whole_number(0, 2**62)]


class Description(Schema):
    format: Literal[1]
    game: str
    encoder: Literal["actions-v0"]
    # The component set's name and fingerprint.
    components: tuple[str, str]
    # For each other option, the values that it trained with.
    options: dict[str, list[Any]]
    action_columns: Annotated[int, whole_number(1, MAX_COLUMNS // 2)]
    context_columns: Annotated[int, whole_number(0, MAX_COLUMNS // 2)]
    width: Width
    places: Annotated[int, whole_number(1, 16)]
    flat_columns: Annotated[int, whole_number(0, MAX_FLAT_COLUMNS)] = 0
    # Its values estimate what is still to come of these multiples of the dense and the outcome reward.
    dense_weight: Weight
    outcome_weight: Weight
    trained_against: tuple[str, ...]
    seed: int
    steps: Counter
    seconds: Annotated[float, Field(ge=0, le=1e12)]

    @property
    def shape(self) -> Shape:
        return Shape(self.action_columns, self.context_columns, self.width, self.places, self.flat_columns)


def write_tensors(path: Path, tensors: dict[str, NDArray[Any]], facts: dict[str, Any]) -> None:
    write_whole(path, save(tensors, {"jpenv": json.dumps(facts)}))


def read_tensors(path: Path) -> tuple[dict[str, NDArray[Any]], Any]:
    try:
        with safe_open(os.fspath(path), "numpy") as file:
            names = file.keys()
            return {name: file.get_tensor(name) for name in names}, json.loads(
                (file.metadata() or {})["jpenv"]
            )
    except OSError as fault:
        raise FileError(f"{path}: cannot be read: {fault.strerror or fault}") from None
    except KeyError:
        raise FileError(f"{path}: these weights were not written by jpenv") from None
    except (SafetensorError, ValueError, TypeError, AttributeError, RecursionError) as fault:
        raise FileError(f"{path}: damaged, or not a safetensors file: {fault}") from None


def checked_tensors(
    path: Path,
    tensors: dict[str, NDArray[Any]],
    shapes: dict[str, tuple[int, ...]],
    prefix: str = "",
    largest: Any = LARGEST_WEIGHT,
) -> dict[str, NDArray[np.float32]]:
    for name, shape in shapes.items():
        tensor = tensors.get(prefix + name)
        if tensor is None or tensor.shape != shape or tensor.dtype != np.float32:
            raise FileError(f"{path}: the tensor {prefix + name} must be there, as float32 of shape {shape}")
        if not (np.abs(tensor) <= largest).all():
            raise FileError(f"{path}: the tensor {prefix + name} holds values that are NaN or far too large")
    return {name: tensors[prefix + name] for name in shapes}


def save_agent(path: Path, network: Network, description: Description) -> None:
    write_tensors(path, network.weights, description.model_dump(mode="json"))


def load_agent(source: str | os.PathLike[str]) -> tuple[Network, Description]:
    """From a run folder, or from the file itself."""
    path = Path(os.path.expanduser(source if isinstance(source, os.PathLike) else str(source)))
    if os.path.isdir(path):
        path /= AGENT_FILE
        if not path.exists():
            raise FileError(f"{source}: this is no run folder, since it has no {AGENT_FILE}")
    tensors, facts = read_tensors(path)
    description = validate(Description, facts, path, FileError)
    return Network(description.shape, checked_tensors(path, tensors, description.shape.tensors)), description
