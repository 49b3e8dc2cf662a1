"""Turns a network into an ONNX model. Importing this loads torch."""

import json
import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from jpenv import Game, OptionError

from ..networks.base import ModuleSpec, Network
from ..networks.inputs import ACTION_MASK, NetworkInputs
from ..networks.modules import ScoringModule, ValueModule
from ..networks.onnx_network import OUTPUTS, OnnxNetwork
from ..networks.scoring import ScoringNetwork
from ..networks.storage import METADATA_KEY, Description, OnnxDescription
from ..networks.torch_network import TorchNetwork, probe_states
from ..networks.value import ValueNetwork
from ..players.learned import NetworkPlayer

_CHECKED_POSITIONS = 24
_TOLERANCE = 2e-3


class _NamedInputs(nn.Module):
    """ONNX takes a flat list of float32 inputs."""

    def __init__(self, network: TorchNetwork, names: list[str]) -> None:
        super().__init__()
        self.module = network.module
        self.network = network
        self.names = names

    def forward(self, *tensors: Tensor) -> tuple[Tensor, Tensor]:
        return self.network.call(dict(zip(self.names, tensors, strict=True)))


class _WithoutPolicy(nn.Module):
    """Gives the value network the outputs of any other module."""

    def __init__(self, network: ValueNetwork, game: Game) -> None:
        super().__init__()
        self.values = ValueModule(network)
        self.observation = (network.encoder,)
        self.num_actions = game.num_actions

    def forward(self, observation: Tensor) -> tuple[Tensor, Tensor]:
        values = self.values(observation)
        return values.new_zeros(values.shape[0], self.num_actions), values


def to_onnx(player: NetworkPlayer, game: Game, path: Path) -> bytes:
    """The model, once onnxruntime has given the same outputs as the network. `path` is for errors."""
    network = _as_module(player.network.in_torch(), game)
    inputs = NetworkInputs(network.inputs.encoders, extras=network.inputs.extras).encode(
        game, probe_states(game)
    )
    names = [name for name in inputs if name != ACTION_MASK or network.takes_mask or network.inputs.packed]
    examples = tuple(torch.tensor(inputs[name], dtype=torch.float32) for name in names)
    try:
        with _quietly():
            program = torch.onnx.export(
                _NamedInputs(network, names).eval(),
                examples,
                input_names=names,
                output_names=OUTPUTS,
                dynamic_shapes=(tuple({0: "n"} for _ in names),),
                dynamo=True,
                verbose=False,
            )
    except torch.onnx.OnnxExporterError as fault:
        cause = str(fault.__cause__ or fault).strip().splitlines()[0][:300]
        raise OptionError(f"torch cannot export {network.name} to ONNX: {cause}") from fault
    assert program is not None
    model = program.model_proto
    _drop_source_notes(model)
    description = _describe(player, network, game).model_dump(mode="json")
    model.metadata_props.add(key=METADATA_KEY, value=json.dumps(description))
    content = model.SerializeToString()
    _check_outputs(OnnxNetwork(path, content, network.inputs.encoders), player.network, game, network.name)
    return content


def _as_module(network: Network, game: Game) -> TorchNetwork:
    if isinstance(network, ScoringNetwork):
        return TorchNetwork(ScoringModule(network), ModuleSpec("scoring"), game)
    if isinstance(network, ValueNetwork):
        return TorchNetwork(_WithoutPolicy(network, game), ModuleSpec("value", plays_by_value=True), game)
    if not isinstance(network, TorchNetwork):
        raise OptionError("export: this agent is an ONNX file already")
    return TorchNetwork(network.module, network.spec, network.game)


def _describe(player: NetworkPlayer, network: TorchNetwork, game: Game) -> OnnxDescription:
    if player.description is None:
        training = _unknown_training(player, game)
    else:
        training = player.description.model_dump(include=set(Description.model_fields))
    return OnnxDescription(
        **{**training, "architecture": "onnx"},
        encoders=network.inputs.labels(game),
        input_shapes=network.inputs.shapes(game),
        plays_by_value=network.plays_by_value,
        places=player.network.places,
        held_to_options=player.held_to_options,
    )


def _unknown_training(player: NetworkPlayer, game: Game) -> dict[str, Any]:
    """For a model that was trained elsewhere, on the game's own reward."""
    return {
        "format": 1,
        "game": game.id,
        "components": (game.components.shown_name, game.components.fingerprint),
        "options": {},
        **player.reward._asdict(),
        "trained_against": (),
        "seed": 0,
        "steps": 0,
        "seconds": 0,
    }


def _drop_source_notes(model: Any) -> None:
    """torch notes a stack trace on each node, with the paths of this machine's files."""
    graph = model.graph
    for part in (graph, *graph.node, *graph.input, *graph.output, *graph.value_info):
        del part.metadata_props[:]


def _check_outputs(exported: Network, original: Network, game: Game, name: str) -> None:
    """On more positions than were traced, and on a single one, since tracing can fix a size or a branch."""
    states = probe_states(game, _CHECKED_POSITIONS)
    for chosen in (states, states[-1:]):
        pairs = list(zip(exported.predict(game, chosen), original.predict(game, chosen), strict=True))
        # A policy that comes from values magnifies their rounding.
        for found, expected in pairs[1:] if original.plays_by_value else pairs:
            if not np.allclose(found, expected, _TOLERANCE, _TOLERANCE):
                raise OptionError(
                    f"as ONNX, {name} gives other outputs than in torch, so nothing was written. Its forward "
                    "must not draw random numbers, or depend on the batch's size"
                )


@contextmanager
def _quietly() -> Iterator[None]:
    """The exporter reports on packages and operators that have nothing to do with this network."""
    logger = logging.getLogger("torch.onnx")
    level = logger.level
    logger.setLevel(logging.ERROR)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            yield
    finally:
        logger.setLevel(level)
