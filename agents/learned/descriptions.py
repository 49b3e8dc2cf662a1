"""What an agent's file says about its network, and how it was trained."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import Field

from jpenv import FileError
from jpenv.compiled.vectors import BLOCK
from jpenv.errors import unknown
from jpenv.files.schema import Schema, validate, whole_number

from .layers import MAX_WIDTH
from .scoring.architecture import Shape
from .scoring.forward import MAX_COLUMNS, MAX_FLAT_COLUMNS

Width = Annotated[int, whole_number(BLOCK, MAX_WIDTH, step=BLOCK)]
Weight = Annotated[float, Field(ge=0, le=100)]
Counter = Annotated[int, whole_number(0, 2**62)]
Places = Annotated[int, whole_number(1, 16)]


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
