"""What a game gives to the rest of the library."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from ..compiled.engine import Engine
from ..compiled.jit import Record
from ..compiled.primitives import record_at
from ..files.components import ComponentSet
from .encoders import Encoder


class Ruleset(ABC):
    """One game's rules with its options and components. The constructor takes the options as a mapping."""

    name: ClassVar[str]
    version: ClassVar[int]
    title: ClassVar[str]
    cooperative: ClassVar[bool]
    # The name of the reward that follows `engine.potential`.
    dense_reward: ClassVar[str]
    engine: ClassVar[Engine]

    # Every option as plain JSON data, defaults included. They must give the same game on any machine.
    options: dict[str, Any]
    components: ComponentSet
    action_names: tuple[str, ...]
    # The rules record, as bytes.
    data: NDArray[np.uint8]

    @abstractmethod
    def __init__(self, options: Mapping[str, Any]) -> None: ...

    @property
    def rules(self) -> Record:
        return record_at(self.data, 0, self.engine.rules_type)

    @abstractmethod
    def encoders(self) -> dict[str, Callable[[], Encoder]]:
        """How to build each encoder, by its versioned name, such as "flat-v0"."""

    @abstractmethod
    def state_encoder(self) -> Encoder:
        """The whole state, hidden parts included, for centralised critics. It is called with `ALL_SEEING`."""

    @abstractmethod
    def export_state(self, state: Record) -> dict[str, Any]:
        """The state as readable JSON data, without `rng`, `status`, `revealed` and `legal`."""

    @abstractmethod
    def import_state(self, data: Any, state: Record) -> None:
        """Fills a state in which only `rng`, `status` and `revealed` are set.

        Raises PositionError for anything that compiled code could not safely continue from. A state that was
        exported and imported must have the same bytes, so the rules reset each field that goes out of use.
        """

    @abstractmethod
    def describe(self, state: Record, seat: int) -> str:
        """The position as text for a terminal, as `seat` or `ALL_SEEING` knows it."""

    @abstractmethod
    def summary(self, state: Record) -> dict[str, float]:
        """Figures about an ended game, for evaluation reports. The keys are the same for every game played."""
