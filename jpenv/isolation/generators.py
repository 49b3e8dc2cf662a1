"""Gives an agent that seeds a global random generator a stream of its own.

An opponent that calls `np.random.seed(0)` for each game would otherwise make the learner repeat its draws. An
agent that only draws from a global generator shares it, so that the program's own seed reaches it.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, update_wrapper
from importlib import import_module
from typing import Any, NamedTuple


class _Generator(NamedTuple):
    """The names of a module and of its functions."""

    module: str
    seed: str
    get_state: str
    set_state: str

    def state(self) -> Any:
        return getattr(import_module(self.module), self.get_state)()

    def restore(self, state: Any) -> None:
        getattr(import_module(self.module), self.set_state)(state)


_GENERATORS = (
    _Generator("random", "seed", "getstate", "setstate"),
    _Generator("numpy.random", "seed", "get_state", "set_state"),
    _Generator("torch", "manual_seed", "get_rng_state", "set_rng_state"),
)
# During an agent's call: the program's state of each generator that the agent has for itself.
_set_aside: ContextVar[dict[_Generator, Any] | None] = ContextVar("set_aside", default=None)


class OwnGenerators:
    """The states of the generators that one agent has seeded."""

    def __init__(self) -> None:
        self._states: dict[_Generator, Any] = {}

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Wraps calls of the agent."""
        set_aside = {generator: generator.state() for generator in self._states}
        for generator, state in self._states.items():
            generator.restore(state)
        replaced = []
        for generator in _GENERATORS:
            module = sys.modules.get(generator.module)
            seed = getattr(module, generator.seed, None)
            if seed is not None and not isinstance(seed, _WatchedSeed):
                setattr(module, generator.seed, _watched(generator, seed))
                replaced.append((module, generator.seed, seed))
        token = _set_aside.set(set_aside)
        try:
            yield
        finally:
            _set_aside.reset(token)
            for module, name, seed in replaced:
                setattr(module, name, seed)
            for generator, state in set_aside.items():
                self._states[generator] = generator.state()
                generator.restore(state)


class _WatchedSeed:
    """Stands in for a seeding function. It is equal to it, so that Numba can still compile a call to it."""

    def __init__(self, generator: _Generator, seed: Callable[..., Any]) -> None:
        update_wrapper(self, seed, updated=())
        self._generator = generator
        self._seed = seed

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        set_aside = _set_aside.get()
        if set_aside is not None and self._generator not in set_aside:
            set_aside[self._generator] = self._generator.state()
        return self._seed(*arguments, **keywords)

    def __eq__(self, other: object) -> bool:
        return other is self or other is self._seed

    def __hash__(self) -> int:
        return hash(self._seed)


# Numba may hold one by a weak reference.
_watched = cache(_WatchedSeed)
