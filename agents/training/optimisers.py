"""The SOAP optimiser, and any optimiser's state as named arrays. Importing this loads torch.

SOAP (Vyas and others, 2024) is Adam in the eigenbasis of Shampoo's preconditioner. Features of a board are
strongly correlated, which leaves plain Adam crawling along narrow valleys.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from jpenv import FileError

from ..networks.base import Weights

_MOMENTUM = 0.9
_SQUARES_DECAY = 0.99
_COVARIANCE_DECAY = 0.97
_EPSILON = 1e-8
# The most that Adam's mean can be of its deviation. After a new basis the two no longer match, and a
# direction that had no gradient so far would get thousands of times that.
_LARGEST_RATIO = (1 - _MOMENTUM) / ((1 - _SQUARES_DECAY) * (1 - _MOMENTUM**2 / _SQUARES_DECAY)) ** 0.5
_WARM_UP_STEPS = 20
# The covariances cost as much as a step, and a new basis as much as twenty, so both are kept for a while.
_STEPS_PER_COVARIANCE = 4
_MOST_STEPS_PER_BASIS = 128
# An axis outside this range is left to plain Adam.
_ROTATED_SIZES = range(9, 2049)
FAST_BFLOAT16 = hasattr(torch.cpu, "get_capabilities") and torch.cpu.get_capabilities().get("avx512_bf16")
_ADAM_STATE = {"step", "exp_avg", "exp_avg_sq"}


class SOAP(torch.optim.Optimizer):
    """An optimiser that treats each parameter as a matrix with a row for each index of its first axis.

    Args:
        parameters: The tensors to train.
        learning_rate: As for Adam.
    """

    def __init__(self, parameters: Iterable[Tensor], learning_rate: float) -> None:
        super().__init__(parameters, {"lr": learning_rate})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        """Changes each parameter by its gradient."""
        for group in self.param_groups:
            for parameter in group["params"]:
                if parameter.grad is not None:
                    _update(parameter, parameter.grad, self.state[parameter], group["lr"])


def _update(parameter: Tensor, gradient: Tensor, state: dict[str, Any], rate: float) -> None:
    gradient = gradient.reshape(len(gradient) if gradient.ndim else 1, -1)
    if not state:
        _start(state, parameter, gradient)
    state["step"] += 1
    step = int(state["step"])
    if step < _WARM_UP_STEPS or step % _STEPS_PER_COVARIANCE == 0:
        for axis, side in _sides(state, gradient):
            state[f"covariance_{axis}"].lerp_(side @ side.T, 1 - _COVARIANCE_DECAY)
    # Often at first, and then ever more rarely.
    if step.bit_count() == 1 or step % _MOST_STEPS_PER_BASIS == 0:
        _renew_bases(state)

    rotated = _rotate(state, gradient)
    state["mean"].lerp_(rotated, 1 - _MOMENTUM)
    state["mean_square"].lerp_(rotated.square(), 1 - _SQUARES_DECAY)
    deviation = (state["mean_square"] / (1 - _SQUARES_DECAY**step)).sqrt_().add_(_EPSILON)
    ratio = (state["mean"] / deviation).clamp_(-_LARGEST_RATIO, _LARGEST_RATIO)
    direction = _rotate(state, ratio, back=True)
    step_size = rate * min(step / _WARM_UP_STEPS, 1) / (1 - _MOMENTUM**step)
    parameter.sub_(direction.view_as(parameter), alpha=step_size)


def _start(state: dict[str, Any], parameter: Tensor, gradient: Tensor) -> None:
    state["step"] = torch.zeros(())
    state["mean"] = torch.zeros_like(gradient)
    state["mean_square"] = torch.zeros_like(gradient)
    for axis, size in enumerate(gradient.shape):
        if size in _ROTATED_SIZES and min(gradient.shape) > 1:
            state[f"covariance_{axis}"] = gradient.new_zeros(size, size)
            state[f"basis_{axis}"] = torch.eye(size, dtype=gradient.dtype, device=parameter.device)


def _sides(state: dict[str, Any], matrix: Tensor) -> list[tuple[int, Tensor]]:
    """Each axis that is rotated, and the matrix with that axis first."""
    return [(axis, matrix.T if axis else matrix) for axis in range(2) if f"basis_{axis}" in state]


def _rotate(state: dict[str, Any], matrix: Tensor, back: bool = False) -> Tensor:
    if (rows := state.get("basis_0")) is not None:
        matrix = _product(rows if back else rows.T, matrix)
    if (columns := state.get("basis_1")) is not None:
        matrix = _product(matrix, columns.T if back else columns)
    return matrix


def _renew_bases(state: dict[str, Any]) -> None:
    """One step of power iteration, which keeps each direction near its own `mean_square`."""
    mean = _rotate(state, state["mean"], back=True)
    for axis, _ in _sides(state, mean):
        covariance = state[f"covariance_{axis}"]
        basis = state[f"basis_{axis}"]
        # Directions without any gradient stay as they are.
        stretched = covariance / covariance.trace().clamp(min=1e-30) @ basis + 1e-9 * basis
        order = (stretched * basis).sum(dim=0).argsort(descending=True, stable=True)
        # Not every device has QR, and this is rare enough for the CPU.
        state[f"basis_{axis}"] = torch.linalg.qr(stretched[:, order].cpu()).Q.contiguous().to(basis.device)
        state["mean_square"] = state["mean_square"].index_select(axis, order)
    state["mean"] = _rotate(state, mean)


def _product(left: Tensor, right: Tensor) -> Tensor:
    """In bfloat16 on a processor that is several times as fast at that. A direction needs few digits."""
    if FAST_BFLOAT16 and left.is_cpu:
        return (left.bfloat16() @ right.bfloat16()).to(left.dtype)
    return left @ right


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
