"""What a game gives to the rest of the library."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..compiled.engine import Engine
from ..compiled.jit import Record
from ..compiled.primitives import record_at
from ..errors import OptionError
from ..files.components import ComponentSet
from .encoders import Encoder
from .events import Event, EventKind
from .registration import Registration
from .variation import Varied

# From rows of states to their images, whose legal actions may be stale, and each row's image of each action.
Symmetry = Callable[[NDArray[np.uint8]], tuple[NDArray[np.uint8], NDArray[np.int64]]]


class ActionKind(NamedTuple):
    """A run of action ids that differ only in what they name.

    Attributes:
        pattern: What their names have in common, such as "sell <piece>".
        meaning: A sentence that says what they do. The `text` encoder shows it.
        names: Each action's name, in the order of the ids.
    """

    pattern: str
    meaning: str
    names: tuple[str, ...]


class _Registered:
    """A field of the game's registration, read as an attribute of its ruleset or the ruleset's class."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, instance: object, owner: Any) -> Any:
        return getattr(owner.registration, self._name)


class Ruleset(ABC):
    """One game's rules with its options and components. The constructor takes the options as a mapping."""

    # The registry sets it.
    registration: ClassVar[Registration]
    name = _Registered()
    version = _Registered()
    title = _Registered()

    cooperative: ClassVar[bool]
    # The name of the reward that follows `engine.potential`.
    dense_reward: ClassVar[str]
    engine: ClassVar[Engine]
    # The options that this version of the game gained after its release, with their defaults.
    added_options: ClassVar[Mapping[str, Any]] = {}
    # Luck is measured against the odds of what no seat knows. Either all seats know the same, or the compiled
    # `resample_unseen(rules, state)` draws that afresh. With neither, only the dice and the deal count.
    seats_know_the_same: ClassVar[bool] = False
    resample_unseen: ClassVar[Callable[[Record, Record], None] | None] = None

    # The options as plain JSON data, defaults included. They must give the same game on any machine.
    # An added option is left out at its default, which keeps older fingerprints and files as they were.
    options: dict[str, Any]
    components: ComponentSet
    # In the order of the action ids.
    action_kinds: tuple[ActionKind, ...]
    # What the numbers stand for that the rules `emit`. Without any, a step's events are its move and outcome.
    event_kinds: tuple[EventKind, ...] = ()
    event_causes: tuple[str, ...] = ("move",)
    # The rules record, as bytes.
    data: NDArray[np.uint8]

    @abstractmethod
    def __init__(self, options: Mapping[str, Any]) -> None: ...

    @property
    def all_options(self) -> dict[str, Any]:
        """`options`, with the added options that are at their defaults too."""
        defaults = {name: value for name, value in self.added_options.items() if name not in self.options}
        return {**self.options, **defaults}

    @property
    def heading(self) -> str:
        """The game with its chief options, for the top of a report."""
        return f"{self.title}, {self.rules.players} players"

    @cached_property
    def symmetries(self) -> Sequence[Symmetry]:
        """The board's symmetries, apart from the identity."""
        return ()

    @cached_property
    def action_names(self) -> tuple[str, ...]:
        """Every action's name, by id."""
        return tuple(name for kind in self.action_kinds for name in kind.names)

    @property
    def rules(self) -> Record:
        """The rules record, in place. It is read-only once the constructor has returned."""
        return record_at(self.data, 0, self.engine.rules_type)

    def variation(self) -> Sequence[Varied]:
        """The values of these components that drawn sets change. `summary` must not depend on them."""
        raise OptionError(f"{self.title} has no random components")

    def update_derived(self, data: NDArray[np.uint8]) -> None:
        """In rules records whose varied values were changed, rewrites the fields that follow from those."""
        return

    def dealt(self, state: Record) -> "Ruleset":
        """The rules with the state's own component set. Only in a pool of sets are they other than these."""
        return self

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
        """The position as plain text without colour codes, as `seat` or `ALL_SEEING` knows it."""

    def rules_text(self) -> str:
        """The rules in words. The default can only list the kinds of move, so a game should override it."""
        aim = "win or lose together" if self.cooperative else "play against each other"
        moves = [f"* `{kind.pattern}`: {kind.meaning}" for kind in self.action_kinds if kind.names]
        return "\n".join([f"{self.rules.players} seats {aim}. The moves are:", *moves])

    def tell(self, events: Sequence[Event]) -> list[str]:
        """What one step brought about, in sentences. The move itself is not among them."""
        return []

    def artist(self) -> type[Any]:
        """The game's subclass of `Artist`. Import it here, so that only those who draw load Pillow."""
        raise NotImplementedError(f"{self.title} has no picture")

    @abstractmethod
    def summary(self, state: Record) -> dict[str, float]:
        """Figures about an ended game, for evaluation reports. Every game played has the same keys."""
