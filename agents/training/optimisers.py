"""An optimiser's state as named arrays, and back. Importing this loads torch."""

from pathlib import Path

import torch
from torch import nn

from jpenv import FileError

from ..learned.base import Weights

_ADAM_STATE = {"step", "exp_avg", "exp_avg_sq"}


def optimiser_state(optimiser: torch.optim.Optimizer, module: nn.Module) -> Weights:
    """Under names such as "logit.weight.exp_avg"."""
    return {
        f"{name}.{part}": torch.as_tensor(value).detach().cpu().numpy().copy()
        for name, parameter in _named(optimiser, module)
        for part, value in optimiser.state.get(parameter, {}).items()
        if isinstance(value, torch.Tensor | int | float)
    }


def restore_optimiser(
    optimiser: torch.optim.Optimizer, module: nn.Module, saved: Weights, path: Path
) -> None:
    """`path` is the checkpoint's, for errors."""
    by_parameter: dict[str, Weights] = {}
    for key, values in saved.items():
        name, _, part = key.rpartition(".")
        by_parameter.setdefault(name, {})[part] = values
    state = {}
    for index, (name, parameter) in enumerate(_named(optimiser, module)):
        parts = by_parameter.pop(name, {})
        if parts and isinstance(optimiser, torch.optim.Adam) and not _fits_adam(parts, parameter):
            raise FileError(f"{path}: the optimiser's state for {name} is not whole, or has the wrong shape")
        if parts:
            state[index] = {part: torch.tensor(values) for part, values in parts.items()}
    if by_parameter:
        raise FileError(f"{path}: the optimiser has no parameter {next(iter(by_parameter))}")
    optimiser.load_state_dict({**optimiser.state_dict(), "state": state})


def _named(optimiser: torch.optim.Optimizer, module: nn.Module) -> list[tuple[str, torch.Tensor]]:
    """In the optimiser's order. A parameter from outside the module is named by its place."""
    names = {id(parameter): name for name, parameter in module.named_parameters()}
    parameters = [parameter for group in optimiser.param_groups for parameter in group["params"]]
    return [(names.get(id(each), f"other_{index}"), each) for index, each in enumerate(parameters)]


def _fits_adam(parts: Weights, parameter: torch.Tensor) -> bool:
    return parts.keys() >= _ADAM_STATE and all(
        values.shape == (() if part == "step" else parameter.shape) for part, values in parts.items()
    )
