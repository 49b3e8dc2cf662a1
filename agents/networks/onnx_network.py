"""Plays an exported network through onnxruntime, without torch."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jpenv import FileError, Game, OptionError
from jpenv.core.states import States
from jpenv.errors import needs_extra

from .base import Network, NetworkOutput
from .inputs import ACTION_MASK, Inputs, NetworkInputs, checked_chances, checked_output
from .lookahead import predict_by_value
from .storage import METADATA_KEY, OnnxDescription, check_inputs, read_description

OUTPUTS = ["logits", "values"]


class OnnxNetwork(Network):
    """`observation` is the user's function, if the network was trained on one."""

    def __init__(self, path: Path, model: bytes, observation: Any = None) -> None:
        self.path = path
        self._model = model
        self._observation = observation
        self._session = _session(path, model)
        self.description = _description(path, self._session)
        self.plays_by_value = self.description.plays_by_value
        self.inputs = NetworkInputs(
            _encoders(path, self.description, observation), extras=self.description.input_shapes
        )

    @classmethod
    def open(cls, path: Path, observation: Any = None) -> OnnxNetwork:
        """Reads a file that `export` wrote."""
        try:
            return cls(path, path.read_bytes(), observation)
        except OSError as fault:
            raise FileError(f"{path}: cannot be read: {fault.strerror or fault}") from None

    @property
    def places(self) -> int:
        return self.description.places

    def check_fits(self, game: Game) -> None:
        """Refuses a game whose observations or actions have other shapes."""
        check_inputs(self.path, self.description, self.inputs, game)

    def predict(self, game: Game, states: States, threads: int = 1) -> NetworkOutput:
        if self.plays_by_value:
            return predict_by_value(self, game, states)
        inputs = self.inputs.encode(game, states)
        return checked_output(str(self.path), *self._outputs(inputs), inputs)

    def win_chances(self, inputs: Inputs) -> NDArray[np.float64]:
        """The network's values, read as logits."""
        return checked_chances(str(self.path), self._outputs(inputs)[1], inputs)

    def _outputs(self, inputs: Inputs) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        rows, num_actions = inputs[ACTION_MASK].shape
        try:
            feed = {slot.name: inputs[slot.name].astype(np.float32) for slot in self._session.get_inputs()}
            logits, values = self._session.run(OUTPUTS, feed)
        except Exception as fault:  # onnxruntime's errors have no base of their own.
            raise FileError(f"{self.path}: its graph does not run on these observations: {fault}") from None
        if (logits.shape, values.shape) != ((rows, num_actions), (rows, self.places)):
            raise FileError(f"{self.path}: its outputs have the shapes {logits.shape} and {values.shape}")
        return logits, values

    def __reduce__(self) -> tuple[Any, ...]:
        return OnnxNetwork, (self.path, self._model, self._observation)


def _session(path: Path, model: bytes) -> Any:
    with needs_extra("onnx", "an ONNX agent"):
        import onnxruntime
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    # Its threads spin between calls, and would starve the games and other workers.
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    try:
        return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    except Exception as fault:
        raise FileError(f"{path}: onnxruntime cannot open it: {fault}") from None


def _description(path: Path, session: Any) -> OnnxDescription:
    try:
        facts = json.loads(session.get_modelmeta().custom_metadata_map[METADATA_KEY])
    except (KeyError, ValueError):
        raise FileError(
            f"{path}: it was not written by `jpenv export`, so it does not say which game it plays or what "
            "it observes. Run it in a class with act(view), and give 'file.py:Class'"
        ) from None
    description = read_description(facts, path)
    if not isinstance(description, OnnxDescription):
        raise FileError(f"{path}: an ONNX file cannot hold the architecture {description.architecture}")
    return description


def _encoders(path: Path, description: OnnxDescription, observation: Any) -> list[Any]:
    if observation is not None:
        return list(observation) if isinstance(observation, list | tuple) else [observation]
    for label in description.encoders:
        if label.startswith("function "):
            raise OptionError(f"{path} reads your {label}, which a file cannot hold; pass it as observation=")
    return list(description.encoders)
