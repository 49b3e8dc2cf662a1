"""What a game gives to the rest of the library, and the limits on it, which docs/new-game.md explains.

What only play can show, such as the outcomes, is checked by `jpenv.kit.check`.
"""

import inspect
import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..compiled.engine import Engine
from ..compiled.header import MAX_ACTIONS, RULES_HEADER, STATE_HEADER
from ..compiled.jit import Record
from ..compiled.primitives import record_at, record_type
from ..errors import OptionError
from ..files.components import ComponentSet
from ..files.schema import key_form, require_distinct, tidy
from .encoders import CompiledEncoder, Encoder
from .events import Event, EventKind
from .registration import Registration
from .states import States
from .variation import Varied

# From rows of states to their images, whose legal actions may be stale, and each row's image of each action.
Symmetry = Callable[[NDArray[np.uint8]], tuple[NDArray[np.uint8], NDArray[np.int64]]]

# A node of the search holds a value for each seat, and pictures have a colour for each.
MAX_SEATS = 8
# Compiled players keep states on the stack, and a search keeps up to 200,000.
MAX_STATE_BYTES = 16_384
# A random game that is longer is taken to be endless.
MAX_MOVES = 100_000
# The envs, the batch and OpenSpiel take a game's options beside arguments of their own.
RESERVED_OPTIONS = frozenset(
    {"game", "observation", "reward", "dtype", "channels_first", "mask_in_observation", "render_mode"}
    | {"opponents", "seat", "seed", "on_illegal", "max_episode_steps", "disable_env_checker"}
    | {"num_envs", "threads", "copy", "history", "autoreset", "autoreset_mode"}
)
_INT8 = np.iinfo(np.int8)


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
    second_dense_reward: ClassVar[str | None] = None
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
        """The state as readable JSON data, without `rng`, `status`, `revealed`, `legal` and `past_moves`."""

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


def check_options(entry: Registration) -> None:
    for name, option in entry.options_type.model_fields.items():
        if name in RESERVED_OPTIONS:
            raise OptionError(f"{entry.id}: the envs have an argument {name!r}; give the option another name")
        if name != key_form(name):
            raise OptionError(f"{entry.id}: write the option {name!r} in small letters")
        if option.is_required():
            raise OptionError(f"{entry.id}: the option {name!r} needs a default")


def check_ruleset_type(kind: type[Ruleset]) -> None:
    game = kind.registration.id
    if inspect.isabstract(kind):
        missing = ", ".join(sorted(kind.__abstractmethods__))
        raise OptionError(f"{game}: {kind.__name__} must define {missing}")
    if not isinstance(getattr(kind, "engine", None), Engine):
        raise OptionError(f"{game}: {kind.__name__} needs an `engine`; make one with jpenv.kit.make_engine")
    if not _starts_with(kind.engine.rules_type, RULES_HEADER):
        raise OptionError(f"{game}: the rules record must start with the shared fields; use rules_record")
    if not _starts_with(kind.engine.state_type, STATE_HEADER):
        raise OptionError(f"{game}: the state record must start with the shared fields; use state_record")
    size = kind.engine.state_type.itemsize
    if size > MAX_STATE_BYTES:
        raise OptionError(f"{game}: its state has {size:,} bytes, and the limit is {MAX_STATE_BYTES:,}")
    if kind.dense_reward == "outcome":
        raise OptionError(f"{game}: every game has the reward 'outcome'; give dense_reward another name")


def check_ruleset(ruleset: Ruleset) -> None:
    try:
        _check_data(ruleset)
        _check_seats(ruleset)
        _check_actions(ruleset)
        _check_flat_encoder(ruleset)
    except ValueError as fault:
        raise OptionError(f"{ruleset.registration.id}: {fault}") from None


def _starts_with(record: np.dtype[Any], header: list[Any]) -> bool:
    wanted = list((record_type(header).fields or {}).items())
    return list((record.fields or {}).items())[: len(wanted)] == wanted


def _check_data(ruleset: Ruleset) -> None:
    size = ruleset.engine.rules_type.itemsize
    data = getattr(ruleset, "data", None)
    if not (isinstance(data, np.ndarray) and data.dtype == np.uint8 and data.size == size):
        raise ValueError(f"`data` must hold the rules record as {size} bytes; call super().__init__(options)")
    try:
        json.dumps(ruleset.options)
    except (TypeError, ValueError) as fault:
        raise ValueError(f"its options must be JSON data, since files store them: {fault}") from None


def _check_seats(ruleset: Ruleset) -> None:
    players = int(ruleset.rules.players)
    if not 1 <= players <= MAX_SEATS:
        raise ValueError(f"it has {players} seats, and a game may have 1 to {MAX_SEATS}")
    if players == 1 and not ruleset.cooperative:
        raise ValueError("one seat has no rivals; a solitaire game sets cooperative = True")


def _check_actions(ruleset: Ruleset) -> None:
    kinds = getattr(ruleset, "action_kinds", None)
    if not (isinstance(kinds, tuple | list) and all(isinstance(kind, ActionKind) for kind in kinds)):
        raise ValueError("`action_kinds` must be a tuple of ActionKind")
    if any(isinstance(kind.names, str) for kind in kinds):
        raise ValueError("an ActionKind's names must be a tuple, also if there is only one")
    names = ruleset.action_names
    if not 1 <= len(names) <= MAX_ACTIONS:
        raise ValueError(f"it has {len(names)} actions, and a game may have 1 to {MAX_ACTIONS}")
    for name in names:
        # Where an action is typed, a number is read as its id.
        if not (isinstance(name, str) and tidy(name) and name.isprintable() and not tidy(name).isdecimal()):
            raise ValueError(f"the action name {name!r} is not valid; give printable text that is no number")
    require_distinct("action", names)


def _check_flat_encoder(ruleset: Ruleset) -> None:
    builders = ruleset.encoders()
    flat = builders["flat-v0"]() if "flat-v0" in builders else None
    if not (isinstance(flat, CompiledEncoder) and flat.name == "flat-v0" and len(flat.shape) == 1):
        raise ValueError("it needs a CompiledEncoder of one axis that is named 'flat-v0'")
    if flat.shape[0] == 0:
        raise ValueError("its flat observation has no fields")
    for field in flat.fields:
        if not (_INT8.min <= np.min(field.low, initial=0) and np.max(field.high, initial=0) <= _INT8.max):
            raise ValueError(
                f"observations are int8, so the bounds of {field.name!r} must lie in {_INT8.min} to "
                f"{_INT8.max}; scale the value down, or split it over two fields"
            )


def images_of(
    ruleset: Ruleset, states: States, with_others: bool = True
) -> list[tuple[States, NDArray[np.int64]]]:
    """For each symmetry, the identity first: the states' images, and for each row each action's image."""
    images = [(states.copy(), np.tile(np.arange(len(ruleset.action_names)), (len(states), 1)))]
    for symmetry in ruleset.symmetries if with_others else ():
        moved, actions = symmetry(states)
        for state in moved:
            ruleset.engine.refresh_one.run(ruleset.data, state[None])
        codes = moved.view(ruleset.engine.state_type)["past_moves"][:, 0]
        played = np.maximum(codes - 1, 0) % MAX_ACTIONS
        codes += (np.take_along_axis(actions, played, axis=1) - played) * (codes > 0)
        images.append((moved, actions))
    return images


def dense_rewards(ruleset: Ruleset | type[Ruleset]) -> tuple[str, ...]:
    """The names of a game's dense rewards."""
    return tuple(filter(None, (ruleset.dense_reward, ruleset.second_dense_reward)))
