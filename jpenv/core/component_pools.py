"""A pool of drawn component sets, from which each deal takes one.

The pool's rules records lie one after another in `data`, and a state holds the number of its own.
"""

import copy
import inspect
import os
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Annotated, Any, Literal
from urllib.parse import parse_qsl

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pydantic import Field

from ..compiled.jit import Record
from ..compiled.primitives import record_at
from ..compiled.resources import require_memory
from ..errors import ComponentError, OptionError, PositionError
from ..files.components import ComponentSet
from ..files.schema import canonical, repeated_key, validate, whole_number
from .encoders import CompiledEncoder, Encoder
from .events import Event
from .registry import build_ruleset
from .ruleset import Ruleset
from .variation import Values, Varied, draw_values, write_content, write_records

DEFAULT_SPREAD = 0.5
MAX_SEED = 2**62
POOL_NAMES = ("random-v0", "unseen-v0")
_STATE_KEY = "component_set"
# What does not depend on the values that vary.
_SHARED = (
    *("registration", "name", "version", "title", "cooperative", "dense_reward", "engine", "added_options"),
    *("seats_know_the_same", "resample_unseen", "action_kinds", "event_kinds", "event_causes", "symmetries"),
    "second_dense_reward",
)

Spread = Annotated[float, Field(ge=0, le=1)]


class ComponentPool(ComponentSet):
    """What `game.components` is when each deal draws a set. The values are in `position.dealt_game`."""

    name: Literal["random-v0", "unseen-v0"]
    sets: Annotated[int, whole_number(1, 100_000)] = 1000
    first: Annotated[int, whole_number(0, MAX_SEED)] = 0
    spread: Spread = DEFAULT_SPREAD

    @property
    def is_held_out(self) -> bool:
        return self.name == "unseen-v0"

    @property
    def shown_name(self) -> str:
        """The value of the option `components` that gives it."""
        changed = self.model_dump(include={"sets", "first", "spread"}, exclude_defaults=True)
        query = "&".join(f"{key}={value}" for key, value in changed.items())
        return f"{self.name}?{query}".removesuffix("?")


def pool_name(components: object) -> str | None:
    """The versioned name, if this value of the option `components` names a pool and no file."""
    if not isinstance(components, str):
        return None
    name = canonical(components.partition("?")[0]).removesuffix("-v0") + "-v0"
    return name if name in POOL_NAMES and not os.path.isfile(components) else None


def read_pool(game: str, text: str) -> ComponentPool:
    """From text such as "random?sets=200&spread=0.3"."""
    data: dict[str, Any] = {"format": 1, "game": game, "name": pool_name(text)}
    for key, value in parse_qsl(text.partition("?")[2], keep_blank_values=True):
        if key in data:
            raise ComponentError(f"{text}: {repeated_key(key)}")
        data[key] = value
    return validate(ComponentPool, data, text, ComponentError)


def drawn_content(standard: Ruleset, seed: int, spread: float, unseen: bool = False) -> dict[str, Any]:
    """One drawn set, as the content of a component file."""
    variation = standard.variation()
    content = standard.components.model_dump(mode="json", exclude_none=True)
    content["name"] = f"{'unseen' if unseen else 'random'} {seed}"
    drawn = draw_values(variation, standard.rules, np.array([seed]), spread, unseen)
    write_content(variation, drawn, content)
    return content


class PoolRuleset(Ruleset):
    """Whatever reads a component's value is passed on to the rules of the state's own set."""

    components: ComponentPool

    def __init__(self, standard: Ruleset, pool: ComponentPool) -> None:
        variation = standard.variation()
        require_memory(pool.sets * len(standard.data), f"components: {pool.sets:,} sets", "give fewer")
        for name in _SHARED:
            # A compiled function must not be bound as a method.
            is_function = name == "resample_unseen"
            vars(self)[name] = (inspect.getattr_static if is_function else getattr)(standard, name)
        self.components = pool
        self.options = {**standard.options, "components": pool.shown_name}
        seeds = pool.first + np.arange(pool.sets)
        drawn = draw_values(variation, standard.rules, seeds, pool.spread, pool.is_held_out)
        self.data = _records(standard, variation, drawn)
        self._standard = standard
        # Its encoders' bounds hold for every set, so all pools have the same observation spaces.
        self._widest = copy.copy(standard)
        self._widest.data = _records(
            standard, variation, [varied.highest(standard.rules)[None] for varied in variation]
        )
        self._member = lru_cache(maxsize=256)(self._build_member)

    @property
    def heading(self) -> str:
        return self._standard.heading

    def dealt(self, state: Record) -> Ruleset:
        return self._member(int(state.component_set))

    def make_room(self, games: int) -> None:
        """A batch goes through its games in turn, so a cache of fewer sets would always miss."""
        if games > (self._member.cache_info().maxsize or 0):
            self._member = lru_cache(maxsize=2 * games)(self._build_member)

    def encoders(self) -> dict[str, Callable[[], Encoder]]:
        return {name: partial(_for_a_pool, build) for name, build in self._widest.encoders().items()}

    def state_encoder(self) -> Encoder:
        return self._widest.state_encoder()

    def export_state(self, state: Record) -> dict[str, Any]:
        return {_STATE_KEY: int(state.component_set), **self.dealt(state).export_state(state)}

    def import_state(self, data: Any, state: Record) -> None:
        rest = dict(data)
        try:
            state.component_set = whole_number(0, self.components.sets - 1).func(rest.pop(_STATE_KEY, None))  # type: ignore[call-arg]
        except ValueError as fault:
            raise PositionError(f"position: state.{_STATE_KEY}: {fault}") from None
        self.dealt(state).import_state(rest, state)

    def describe(self, state: Record, seat: int) -> str:
        return self.dealt(state).describe(state, seat)

    def rules_text(self) -> str:
        raise OptionError(
            f"with the components {self.components.shown_name!r} each deal has values of its own; "
            "call position.dealt_game.rules_text()"
        )

    def artist(self) -> type[Any]:
        return self._standard.artist()

    def summary(self, state: Record) -> dict[str, float]:
        return self._standard.summary(state)

    def _build_member(self, number: int) -> Ruleset:
        pool = self.components
        content = drawn_content(self._standard, pool.first + number, pool.spread, pool.is_held_out)
        return build_ruleset(self.registration, {**self.options, "components": content})


def _records(standard: Ruleset, variation: Sequence[Varied], drawn: Sequence[Values]) -> NDArray[np.uint8]:
    data = np.tile(standard.data, len(drawn[0]))
    write_records(variation, drawn, data.view(standard.engine.rules_type))
    standard.update_derived(data)
    data.flags.writeable = False
    return data


def _for_a_pool(build: Callable[[], Encoder]) -> Encoder:
    """Compiled code finds each state's set by itself."""
    encoder = build()
    return encoder if isinstance(encoder, CompiledEncoder) else _EachSetsEncoder(encoder)


class _EachSetsEncoder(Encoder):
    """Gives each row to the encoder of its own set."""

    def __init__(self, example: Encoder) -> None:
        self.name = example.name
        self.uses_events = example.uses_events
        self._example = example

    def make_space(self) -> spaces.Space[Any]:
        return self._example.make_space()

    def encode(self, game: Any, states: NDArray[np.uint8], seats: NDArray[np.int64]) -> NDArray[Any]:
        return self.encode_with_events(game, states, seats, [()] * len(states))

    def encode_with_events(
        self,
        game: Any,
        states: NDArray[np.uint8],
        seats: NDArray[np.int64],
        events: Sequence[Sequence[Event]],
    ) -> NDArray[Any]:
        game.ruleset.make_room(len(states))
        observations = np.empty(len(states), object)
        for row in range(len(states)):
            dealt = game.dealt(record_at(states, row, game.engine.state_type))
            one = slice(row, row + 1)
            encoder = dealt.encoder(self.name)
            observations[row] = encoder.encode_with_events(dealt, states[one], seats[one], events[one])[0]
        return observations
