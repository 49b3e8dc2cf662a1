"""Any torch module as a network, and the built-in `mlp`. Importing this loads torch."""

from __future__ import annotations

import copy
import inspect
import pkgutil
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import cached_property, partial
from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from numpy.typing import NDArray
from torch import Tensor, nn

import jpenv
from jpenv import Game, InputError, OptionError, PackedActions
from jpenv.compiled.resources import usable_cores
from jpenv.core.states import States
from jpenv.errors import needs_extra
from jpenv.seating.agents import construct

from ..user_code import find
from .base import (
    BUILT_IN_MODULES,
    ModuleSpec,
    NetworkOutput,
    TrainableNetwork,
    Weights,
    label_of,
    with_labels,
)
from .inputs import ACTION_MASK, SEAT, STATE, Inputs, NetworkInputs, checked_chances, checked_output, joined
from .lookahead import predict_by_value

# Unlike most numbers of seats, so that a network that swaps its axes is caught.
_PROBE_POSITIONS = 7
_CPU = torch.device("cpu")


@contextmanager
def inference() -> Iterator[None]:
    """No gradients, and no more threads than usable cores. By itself, torch ignores a container's quota."""
    threads = torch.get_num_threads()
    too_many = threads > 1 and threads > usable_cores()
    if too_many:
        torch.set_num_threads(usable_cores())
    try:
        with torch.no_grad():
            yield
    finally:
        if too_many:
            torch.set_num_threads(threads)


@contextmanager
def seeded(seed: int, device: torch.device = _CPU) -> Iterator[None]:
    """Seeds the generators of the CPU and of the device, and gives the caller's back."""
    with ExitStack() as stack:
        stack.enter_context(torch.random.fork_rng(devices=[]))
        torch.default_generator.manual_seed(seed)
        if device.type != "cpu":
            backend = getattr(torch, device.type)
            stack.callback(backend.set_rng_state, backend.get_rng_state(device), device)
            backend.set_rng_state(torch.Generator(device).manual_seed(seed).get_state(), device)
        yield


class TorchNetwork(TrainableNetwork):
    """A module with `forward(observation) -> (logits, values)`. docs/networks.md states the contract.

    `game` is the one that the module was built for.
    """

    def __init__(self, module: nn.Module, spec: ModuleSpec, game: Game) -> None:
        self._callable = module.eval()
        # Without the wrapper of torch.compile, which changes the names of the weights.
        self.module = module = getattr(module, "_orig_mod", module)
        self.spec = spec
        self.game = game
        self.plays_by_value = spec.plays_by_value
        self.name = type(module).__name__
        self._critic = getattr(module, "central_critic", None)
        if self._critic and self.plays_by_value:
            raise OptionError(f"{self.name}: td picks actions by the values, so it takes no central_critic")
        asked = {*_keywords(module.forward), *([*_keywords(self._critic), STATE] if self._critic else [])}
        packed = getattr(module, "packed_actions", False) is True
        self.inputs = NetworkInputs(_encoders(module, spec), packed, asked)
        self._packed = self.inputs.packed_names(game)
        if self.inputs.packed and not self._packed:
            raise OptionError(
                f"{self.name} sets packed_actions, but reads {' and '.join(self.inputs.labels(game))}; "
                'give it observation = "actions"'
            )
        self.takes_mask = ACTION_MASK in asked
        self._asked = [_keywords(each) for each in (module.forward, self._critic) if each]

    @classmethod
    def build(cls, spec: ModuleSpec, game: Game, seed: int = 0) -> TorchNetwork:
        """A new module, checked on a few positions. The seed decides its first weights."""
        source = _resolved(spec)
        with seeded(seed):
            network = cls(_constructed(source, spec, game), spec, game)
            # This also sizes any lazy layers.
            network.probe()
        return network

    @property
    def places(self) -> int:
        # SB3 estimates the learner's value alone.
        return 1 if self.spec.source == "sb3" else self.game.players

    @cached_property
    def weights(self) -> Weights:  # type: ignore[override]
        return weights_of(self.module)

    def recipe_keys(self) -> dict[str, Any]:
        spec = self.spec
        return {"network": spec.source, "observation": spec.observation, "network_kwargs": spec.kwargs}

    def training_bytes(self, sampled_actions: int) -> tuple[float, float]:
        inputs = self.inputs.encode(self.game, probe_states(self.game))
        # The difference leaves out the weights.
        growth = self._saved_bytes(inputs) - self._saved_bytes({key: inputs[key][:2] for key in inputs})
        size = sum(joined(each).nbytes for each in inputs.values())
        return size / _PROBE_POSITIONS, max(growth, 0) / (_PROBE_POSITIONS - 2)

    def _saved_bytes(self, inputs: Inputs) -> int:
        """What autograd keeps of one forward pass."""
        saved: dict[int, int] = {}

        def note(tensor: Tensor) -> Tensor:
            if tensor.layout == torch.strided:
                saved[tensor.untyped_storage().data_ptr()] = tensor.untyped_storage().nbytes()
            return tensor

        hooks = torch.autograd.graph.saved_tensors_hooks(note, lambda each: each)
        with torch.random.fork_rng(devices=[]), hooks:
            self.call({name: torch.tensor(joined(each)) for name, each in inputs.items()})
        return sum(saved.values())

    def with_weights(self, weights: Mapping[str, NDArray[Any]]) -> TorchNetwork:
        module = copy.deepcopy(self._callable)
        network = TorchNetwork(module, self.spec, self.game)
        state = network.module.state_dict()
        for name, values in weights.items():
            state[name] = torch.tensor(values).to_sparse() if state[name].is_sparse else torch.tensor(values)
        network.module.load_state_dict(state)
        return network

    def predict(self, game: Game, states: States, threads: int = 1) -> NetworkOutput:
        if self.plays_by_value:
            return predict_by_value(self, game, states)
        return self.run(self.inputs.encode(game, states))

    def inputs_for(self, game: Game, states: States, actions: NDArray[np.int64]) -> Inputs:
        return self.inputs.encode(game, states)

    def win_chances(self, inputs: Inputs) -> NDArray[np.float64]:
        """The network's values, read as logits."""
        return checked_chances(self.name, self._outputs(inputs)[1], inputs)

    def run(self, inputs: Inputs) -> NetworkOutput:
        """The output for inputs that are encoded already."""
        return checked_output(self.name, *self._outputs(inputs), inputs)

    def _outputs(self, inputs: Inputs) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        device = next(self.module.parameters(), torch.empty(0)).device
        with inference():
            # Copies, since a module may change its inputs in place.
            logits, values = self.forward(
                {name: as_tensor(each.copy(), device) for name, each in inputs.items()}
            )
        return logits.float().cpu().numpy(), values.float().cpu().numpy()

    def forward(self, inputs: dict[str, Tensor]) -> tuple[Tensor, Tensor]:
        """The module's own logits and values, once their shapes are checked."""
        rows, num_actions = inputs[ACTION_MASK].shape
        output = self.call(inputs)
        expected = ((rows, num_actions), (rows, self.places))
        if _is_pair_of(output, expected):
            return output[0], output[1]
        raise self._refusal(output, rows, expected, "(n, game.num_actions)")

    def call(self, inputs: dict[str, Tensor]) -> Any:
        """Whatever the module returns, but with the logits of packed rows at their actions' ids."""
        legal = inputs[ACTION_MASK] != 0 if self.takes_mask or self._packed else None
        given: dict[str, Any] = {name: each.float() for name, each in inputs.items() if name != ACTION_MASK}
        if legal is None or not self._packed:
            return self._call_module(given, legal)
        parents, ids = legal.nonzero(as_tuple=True)
        offsets = nn.functional.pad(legal.sum(dim=1).cumsum(dim=0), (1, 0))
        for name in self._packed:
            # An ONNX file gets the whole observation.
            rows = given[name][parents, ids] if given[name].ndim == 3 else given[name]
            given[name] = PackedActions(rows, ids, offsets, parents)
        output = self._call_module(given, legal)
        expected = ((ids.shape[0],), (legal.shape[0], self.places))
        if not torch.compiler.is_compiling() and not _is_pair_of(output, expected):
            raise self._refusal(output, len(legal), expected, "(the number of rows,)")
        logits, values = output
        return logits.new_zeros(legal.shape).index_put((parents, ids), logits), values

    def _call_module(self, given: dict[str, Any], legal: Tensor | None) -> Any:
        """Only the critic gets the state."""
        arguments = self.inputs.arguments(given)
        offered = {ACTION_MASK: legal, SEAT: given[SEAT].long() if SEAT in given else None}
        keywords = [{name: offered[name] for name in asked} for asked in self._asked]
        output = self._callable(*arguments, **keywords[0])
        if self._critic is None:
            return output
        return output, self._critic(*arguments, state=given[STATE], **keywords[1])

    def _refusal(self, output: Any, rows: int, expected: Any, logits_shape: str) -> OptionError:
        return OptionError(
            f"{self.name}.forward returned {_summary(output)} for {rows} observations; expected float "
            f"tensors (logits, values) of shapes {expected[0]} and {expected[1]}, which is "
            f"{logits_shape} and (n, game.players)"
        )

    def probe(self) -> NetworkOutput:
        """The output for a few fixed positions. Any fault of the module becomes an error that names it."""
        shapes = self.inputs.shapes(self.game)
        inputs = self.inputs.encode(self.game, probe_states(self.game))
        try:
            return self.run(inputs)
        except InputError:
            raise
        except Exception as fault:
            del shapes[ACTION_MASK]
            given = " and ".join(str((_PROBE_POSITIONS, *shape)) for shape in shapes.values())
            raise OptionError(
                f"{self.name}.forward failed on float32 observations of shape {given}, from "
                f"{' and '.join(self.inputs.labels(self.game))}: {type(fault).__name__}: {fault}"
            ) from fault

    def require_no_memory(self) -> None:
        """Refuses a module whose output depends on its earlier calls."""
        twin = self.with_weights(self.weights)
        outputs = []
        with seeded(0), torch.no_grad():
            # Weights of zero would hide it.
            for parameter in twin.module.parameters():
                parameter += 0.01 * torch.randn_like(parameter)
        for _ in range(2):
            with seeded(0):
                outputs.append(twin.probe())
        if not all(map(partial(np.allclose, atol=1e-6), *outputs)):
            raise OptionError(
                f"network: {self.name} gives other outputs when it is called again, so it keeps state "
                "between calls. Its rows come from many games and seats, in any order; for memory, read the "
                "encoder history, and for noise, use torch's generator"
            )

    def signature(self) -> list[float]:
        """A few numbers that change if the module's code or its encoder does. Empty if they are random."""
        with torch.random.fork_rng(devices=[]):
            first = self.probe()
            second = self.probe()
        if not all(map(np.array_equal, first, second)):
            return []
        mean_action = first.probs @ np.linspace(0, 1, self.game.num_actions)
        return [*mean_action.tolist(), *first.probs.max(axis=1).tolist(), *first.values[:, 0].tolist()]

    def architecture(self) -> dict[str, Any]:
        return {
            "architecture": "module",
            "module": label_of(self.spec.source),
            "module_kwargs": with_labels(self.spec.kwargs),
            "observation": with_labels(self.spec.observation),
            "code": self.spec.code,
            "encoders": self.inputs.labels(self.game),
            "input_shapes": self.inputs.shapes(self.game),
            "plays_by_value": self.plays_by_value,
            "built_for": {key: value for key, value in self.game.options.items() if key != "components"},
            "signature": self.signature(),
        }


def _keywords(method: Any) -> list[str]:
    """What a method asks for beside the observations."""
    return [name for name in inspect.signature(method).parameters if name in (ACTION_MASK, SEAT)]


def as_tensor(values: NDArray[Any], device: str | torch.device) -> Tensor:
    """Float64 becomes float32 before it moves, since not every device has it."""
    tensor = torch.from_numpy(joined(values))
    return (tensor.float() if tensor.dtype == torch.float64 else tensor).to(device)


def probe_states(game: Game, count: int = _PROBE_POSITIONS) -> States:
    """Positions a few moves into fixed games."""
    batch = jpenv.batch(game, count)
    batch.restart(0)
    for moves in range(1, count):
        batch.advance(batch.random_actions()[moves:], np.arange(moves, count))
    return batch.states


def weights_of(module: nn.Module) -> Weights:
    """A copy of the module's `state_dict`, as arrays."""
    weights = {}
    for name, tensor in module.state_dict().items():
        if isinstance(tensor, Tensor):
            dense = tensor.detach().cpu().to_dense()
            weights[name] = (dense.float() if dense.dtype == torch.bfloat16 else dense).numpy().copy()
    return weights


def _resolved(spec: ModuleSpec) -> Any:
    if spec.is_built_in:
        with needs_extra("train", f"the network {spec.source}"):
            return pkgutil.resolve_name(BUILT_IN_MODULES[spec.source])
    return find(spec.source, "network") if isinstance(spec.source, str) else spec.source


def _constructed(source: Any, spec: ModuleSpec, game: Game) -> nn.Module:
    if isinstance(source, nn.Module):
        if spec.kwargs:
            raise OptionError(
                f"network_kwargs: this {type(source).__name__} is built already; give its class"
            )
        return copy.deepcopy(source).cpu()
    module = source
    if callable(source):
        # So that `game.encoder()` is the module's own encoder.
        observing = jpenv.game(game, observation=_encoders(source, spec)[0])
        module = construct(source, observing, spec.kwargs, label_of(source))
    if not isinstance(module, nn.Module):
        raise OptionError(f"network: {label_of(source)} gives {module!r:.80}, which is no torch.nn.Module")
    return module.cpu()


def _encoders(owner: Any, spec: ModuleSpec) -> tuple[Any, ...]:
    """What a module or its class names as its `observation`; else what the recipe does; else `flat`."""
    kind = owner if isinstance(owner, type) else type(owner)
    declared = inspect.getattr_static(kind, "observation", None)
    if inspect.isfunction(declared) and _takes_only_a_view(declared):
        # Otherwise `self.observation` would be a method, and pass the module in place of the view.
        kind.observation = staticmethod(declared)  # type: ignore[attr-defined]
    own = getattr(owner, "observation", None)
    if owner is kind and (
        isinstance(own, property) or (inspect.isfunction(own) and not _takes_only_a_view(own))
    ):
        own = None  # Only an instance can tell.
    if None not in (own, spec.observation) and _as_tuple(own) != _as_tuple(spec.observation):
        raise OptionError(f"observation: {kind.__name__} names its own encoder; leave out one of the two")
    return _as_tuple(next(each for each in (own, spec.observation, "flat") if each is not None))


def _takes_only_a_view(function: Any) -> bool:
    parameters = inspect.signature(function).parameters.values()
    return sum(each.default is each.empty for each in parameters) == 1


def _as_tuple(choice: Any) -> tuple[Any, ...]:
    return tuple(choice) if isinstance(choice, list | tuple) else (choice,)


def _is_pair_of(output: Any, shapes: tuple[tuple[int, ...], tuple[int, ...]]) -> bool:
    is_pair = isinstance(output, tuple | list) and len(output) == 2
    return is_pair and all(map(_is_float_tensor, output)) and (output[0].shape, output[1].shape) == shapes


def _is_float_tensor(value: Any) -> bool:
    return isinstance(value, Tensor) and value.is_floating_point()


def _summary(output: Any) -> str:
    if isinstance(output, tuple | list):
        return " and ".join(map(_summary, output)) or "nothing"
    if isinstance(output, Tensor):
        return f"{str(output.dtype).removeprefix('torch.')} of shape {tuple(output.shape)}"
    return f"a {type(output).__name__}"


class MLP(nn.Module):
    """Reads `game.encoder()`, with each input divided by the root of its bound."""

    scale: Tensor

    def __init__(self, game: Game, width: int = 256) -> None:
        super().__init__()
        space = game.encoder().space
        parts = [space[key] for key in sorted(space)] if isinstance(space, spaces.Dict) else [space]
        bounds = np.concatenate([_bounds(part) for part in parts])
        self.register_buffer("scale", torch.tensor(bounds**-0.5, dtype=torch.float32))
        self.trunk = nn.Sequential(
            nn.Linear(len(bounds), width), nn.ReLU(), nn.Linear(width, width), nn.ReLU()
        )
        self.policy = nn.Linear(width, game.num_actions)
        self.value = nn.Linear(width, game.players)
        # It starts out playing uniformly.
        nn.init.zeros_(self.policy.weight)
        nn.init.zeros_(self.policy.bias)

    def forward(self, observation: Tensor | dict[str, Tensor]) -> tuple[Tensor, Tensor]:
        """The logits and the values."""
        parts = (
            [observation[key] for key in sorted(observation)]
            if isinstance(observation, dict)
            else [observation]
        )
        inputs = torch.cat([part[:, None].flatten(1) for part in parts], dim=1)
        hidden = self.trunk(inputs * self.scale)
        return self.policy(hidden), self.value(hidden)


def _bounds(space: spaces.Space) -> np.ndarray:
    """The largest magnitude of each value, or 1 where the space sets no real bound."""
    if not isinstance(space, spaces.Box):
        return np.ones(space.shape or ()).ravel()
    bounds = np.maximum(-space.low.astype(float), space.high).ravel()
    return np.where(bounds < 2**15, np.maximum(bounds, 1), 1)
