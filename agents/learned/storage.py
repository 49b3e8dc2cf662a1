"""An agent's file: safetensors weights, with a JSON description in its metadata. Loading runs no code."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from jpenv import FileError
from jpenv.files.writing import write_whole

from .base import Weights
from .descriptions import Description, read_description

AGENT_FILE = "agent.safetensors"
METADATA_KEY = "jpenv"
# Far above any trained weight, and low enough that no sum in a compiled forward pass overflows.
LARGEST_WEIGHT = 1000.0
SUPPORTED = (
    "Supported are a run folder, its agent.safetensors, an ONNX file from `jpenv export` and a "
    "Stable-Baselines3 zip. Load anything else in a class with act(view), and give 'file.py:Class'"
)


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
