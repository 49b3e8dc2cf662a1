"""A game's records and engine, and a ruleset with a default for all that a small game can do without."""

from abc import abstractmethod
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from ..compiled.engine import Engine, Measure
from ..compiled.header import ALL_SEEING, HEADER, RULES_HEADER, STATE_HEADER, Status
from ..compiled.jit import Record, compiled
from ..compiled.primitives import record_type
from ..compiled.successors import ChanceHooks
from ..core.encoders import CompiledEncoder, Encoder
from ..core.ruleset import Ruleset
from ..drawing.artist import Artist
from ..errors import OptionError, PositionError, unknown
from ..files.components import ComponentSet
from ..files.schema import validate
from ..observations.history import history_encoder
from ..observations.text import BriefingEncoder, TextEncoder
from .text_artist import TextArtist

if TYPE_CHECKING:
    from ..core.games import Game

_HEADER_FIELDS = HEADER.names or ()


def rules_record(fields: list[Any]) -> np.dtype[Any]:
    """The type of the rules record: `players` and `num_actions`, then the game's own fields.

    Args:
        fields: Numbers and arrays of numbers, written as for a NumPy dtype: `("target", "i8")`, or with a
            shape, `("costs", "i1", 6)`. A field that is named like an option gets the option's value.
    """
    return _record(RULES_HEADER, fields)


def state_record(fields: list[Any]) -> np.dtype[Any]:
    """The type of the state record: `rng`, `seat`, `status`, `revealed` and `legal`, then the game's own.

    Args:
        fields: Numbers and arrays of numbers, written as for `rules_record`.
    """
    return _record(STATE_HEADER, fields)


def _record(header: list[Any], fields: list[Any]) -> np.dtype[Any]:
    taken = [name for name, *_ in header]
    for name, kind, *_ in fields:
        if name in taken:
            raise OptionError(f"the record has a field {name!r} already; give this one another name")
        if np.dtype(kind).base.kind not in "biuf":
            raise OptionError(f"the field {name!r} has the type {kind!r}; a record holds only numbers")
    return record_type([*header, *fields])


def make_engine(
    rules_type: np.dtype[Any],
    state_type: np.dtype[Any],
    *,
    allow_legal: Callable[[Record, Record], None],
    apply: Callable[[Record, Record, int], None],
    outcome: Measure,
    set_up: Callable[[Record, Record], None] | None = None,
    resample: Callable[[Record, Record, int], None] | None = None,
    score: Measure | None = None,
    potential: Measure | None = None,
    chance: ChanceHooks | None = None,
) -> Engine:
    """Gathers a game's rules. Every function is `compiled`, and takes the rules and a state first.

    Args:
        rules_type: From `rules_record`.
        state_type: From `state_record`.
        allow_legal: `allow_legal(rules, state)` calls `allow` for each legal action, of which there must be
            at least one. It is called only while the game is in play.
        apply: `apply(rules, state, action)` plays a legal action. It sets `state.seat` to whoever decides
            next, `state.status` when the game ends, and `state.revealed = 1` when it draws from `state.rng`
            or shows something that was hidden.
        outcome: `outcome(rules, state, seat)` is the seat's result, and is asked only once the game has
            terminated. Rivals get `rival_outcome`. A team gets the same number from -1 to 1 for each seat,
            and has won if that is above 0.
        set_up: `set_up(rules, state)` deals a new game into a state that is all zeros but for `rng`. By
            default the game starts from those zeros.
        resample: `resample(rules, state, seat)` draws afresh all that the seat cannot know, such that the
            result does not depend on what was hidden. Leave it out only if nothing is hidden but future
            dice: otherwise agents can see the hidden things.
        score: `score(rules, state, seat)` is the seat's score at any time. By default it is the outcome.
        potential: `potential(rules, state, seat)` is the measure whose change in a step is the dense reward.
            By default it is the score.
        chance: Hooks that make `position.successors` exact, and not sampled; see docs/new-game.md.
    """

    @compiled
    def outcome_once_terminated(rules: Record, state: Record, seat: int) -> float:
        return float(outcome(rules, state, seat)) if state.status == Status.TERMINATED else 0.0

    score = score or outcome_once_terminated
    return Engine(
        rules_type=rules_type,
        state_type=state_type,
        set_up=set_up or _start_from_zeros,
        apply=apply,
        allow_legal=allow_legal,
        resample=resample or _nothing_is_hidden,
        score=score,
        outcome=outcome_once_terminated,
        potential=potential or score,
        chance=chance,
    )


@compiled
def rival_outcome(share: float, players: int) -> float:
    """A rival's outcome: 1 for a lone winner, and `-1 / (players - 1)` for a loser. All seats' sum to 0.

    Args:
        share: The seat's share of the win: 1 or True for a lone winner, `1 / k` for each of `k` who tie for
            first place, and 0 or False for the others.
        players: The number of seats.
    """
    return (share * players - 1) / (players - 1)


@compiled
def _start_from_zeros(rules: Record, state: Record) -> None:
    pass


@compiled
def _nothing_is_hidden(rules: Record, state: Record, seat: int) -> None:
    pass


class BasicRuleset(Ruleset):
    """A game's rules with one choice of its options.

    A subclass gives `engine`, `action_kinds` and `flat_encoder`, and may override anything else. To fill in
    more of `self.rules`, or to make the actions depend on the options, override `__init__` and call this
    one first.

    Args:
        options: What the user chose. It is checked against the registered options, and each option that is
            named like a field of the rules record is copied there.

    Attributes:
        engine: From `make_engine`.
        action_kinds: The actions, as a tuple of `ActionKind` in the order of their ids.
        players: The number of seats, unless the game has an option `players`.
        cooperative: Whether all seats win or lose together.
        dense_reward: The name of the reward that follows the engine's `potential`.
        options: Every option's value as JSON data, defaults included.
        components: A `ComponentSet`. By default it is an empty one that is named "none".
    """

    players: int = 2
    cooperative: ClassVar[bool] = False
    dense_reward: ClassVar[str] = "score"

    def __init__(self, options: Mapping[str, Any]) -> None:
        chosen = validate(self.registration.options_type, options, self.name, OptionError)
        self.options = chosen.model_dump(mode="json")
        self.components = ComponentSet(format=1, game=self.name, name="none")
        self.players = self.options.get("players", self.players)
        self.data = np.zeros(self.engine.rules_type.itemsize, np.uint8)
        rules = self.rules
        for name in rules.dtype.names[len(RULES_HEADER) :]:
            if name in self.options:
                _store(rules, name, self.options[name], self.name, OptionError)
        _store(rules, "players", self.players, self.name, OptionError)

    @abstractmethod
    def flat_encoder(self) -> CompiledEncoder:
        """The default observation: `CompiledEncoder("flat-v0", write, fields)`.

        It must show only what the seat knows, and should show all of that: the search takes positions with
        the same observation to be the same.
        """

    def encoders(self) -> dict[str, Callable[[], Encoder]]:
        """How to build each encoder, by its versioned name. Extend this to add one."""
        return {
            "flat-v0": self.flat_encoder,
            "history-v0": lambda: history_encoder(self.rules),
            "text-v0": lambda: TextEncoder(self),
            "text-v1": lambda: BriefingEncoder(self),
        }

    def state_encoder(self) -> Encoder:
        """The encoder of `state()`, for centralised critics. By default it gives the state's bytes."""
        return _StateBytes(self.engine.state_type)

    def export_state(self, state: Record) -> dict[str, Any]:
        """The state as JSON data. By default it is `seat` and the game's own fields, by name.

        Args:
            state: The state record.
        """
        return {name: state[name].tolist() for name in _saved_fields(state.dtype)}

    def import_state(self, data: Any, state: Record) -> None:
        """The reverse of `export_state`. It checks each field's shape and type, then calls `check_state`.

        Args:
            data: What `export_state` returned, or what a user wrote in its place.
            state: The state record to fill.
        """
        names = _saved_fields(state.dtype)
        for name in data:
            if name not in names:
                raise PositionError(f"position: state: {unknown('key', name, names)}")
        for name in names:
            if name not in data:
                raise PositionError(f"position: state: {name}: is missing")
            _store(state, name, data[name], "position: state", PositionError)
        if not 0 <= state.seat < self.rules.players:
            raise PositionError(f"position: state: seat: give a number from 0 to {self.rules.players - 1}")
        self.check_state(state)

    def check_state(self, state: Record) -> None:
        """Raises `jpenv.PositionError` for a loaded state that the rules cannot continue from.

        By default it accepts all. Compiled code does not check its indices, so override this if the rules
        use a field of the state as an index.

        Args:
            state: The state record.
        """

    def describe(self, state: Record, seat: int) -> str:
        """The position as plain text. By default it lists the fields of the seat's flat observation.

        Args:
            state: The state record.
            seat: Whose knowledge the text keeps to. For `ALL_SEEING` the default lists the whole state.
        """
        if seat == ALL_SEEING:
            shown = self.export_state(state)
        else:
            flat = self._flat
            states = np.frombuffer(bytearray(state.tobytes()), np.uint8)[None]
            seen = np.empty((1, *flat.shape), np.int8)
            self.engine.observe_many(flat.write).run(self.data, states, np.array([seat], np.int64), seen)
            shown = {name: " ".join(map(str, seen[0, place])) for name, place in flat.slices.items()}
        return "\n".join(f"{name}: {value}" for name, value in shown.items())

    def artist(self) -> type[Artist]:
        """The subclass of `Artist` that draws the game. The default draws the text of `describe`."""
        return TextArtist

    def summary(self, state: Record) -> dict[str, float]:
        """Figures about an ended game for evaluation reports, always with the same keys. By default none.

        Args:
            state: The state record.
        """
        return {}

    @cached_property
    def _flat(self) -> CompiledEncoder:
        return self.flat_encoder()


class _StateBytes(Encoder):
    name = "state-v0"

    def __init__(self, state_type: np.dtype[Any]) -> None:
        places: Any = state_type.fields
        columns: list[int] = []
        for name in _saved_fields(state_type):
            kind, offset = places[name][:2]
            columns += range(offset, offset + kind.itemsize)
        self._columns = np.array(columns)

    def make_space(self) -> spaces.Box:
        return spaces.Box(-128, 127, self._columns.shape, np.int8)

    def encode(self, game: "Game", states: NDArray[np.uint8], seats: NDArray[np.int64]) -> NDArray[np.int8]:
        return states.take(self._columns, axis=1).view(np.int8)


def _saved_fields(state_type: np.dtype[Any]) -> list[str]:
    """The position format stores the rest of the header itself."""
    return [name for name in state_type.names or () if name == "seat" or name not in _HEADER_FIELDS]


def _store(record: Record, name: str, value: Any, origin: str, error: type[ValueError]) -> None:
    """NumPy would wrap, round or broadcast a value that does not fit."""
    kind = record.dtype[name]
    try:
        given = np.array(value)
    except ValueError:
        given = np.array(None)
    if given.dtype.kind in "biuf" and given.shape == kind.shape and np.isfinite(given).all():
        with np.errstate(all="ignore"):
            fitted = given.astype(kind.base)
        if np.isfinite(fitted).all() if kind.base.kind == "f" else np.array_equal(fitted, given):
            record[name] = fitted
            return
    shape = f" and the shape {kind.shape}" if kind.shape else ""
    raise error(f"{origin}: {name}: {value!r:.60} does not fit a field of the type {kind.base}{shape}")
