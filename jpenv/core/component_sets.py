"""Component sets that are made in Python: drawn at random, or edited."""

import os
from collections.abc import Mapping
from typing import Annotated, Any

from ..errors import ComponentError, OptionError
from ..files.components import set_value
from ..files.schema import Schema, validate, whole_number
from .component_pools import DEFAULT_SPREAD, MAX_SEED, ComponentPool, Spread, drawn_content
from .games import Game, game
from .seeds import Stream, first_key


class _Draw(Schema):
    seed: Annotated[int, whole_number(0, MAX_SEED)]
    spread: Spread


def random_components(name: str, seed: int | None = None, spread: float = DEFAULT_SPREAD) -> dict[str, Any]:
    """Draws a component set that can be won, with the actions and shapes of the standard set.

    Args:
        name: A game's name, such as "parts" or "world".
        seed: It decides the set, in every release. None draws one, which the set's name then shows.
        spread: How far the values stray from the standard ones, from 0 to 1.

    Returns:
        The content of a component file, for the option `components`.
    """
    if seed is None:
        seed = first_key(None, Stream.DEALS) % MAX_SEED
    draw = validate(_Draw, {"seed": seed, "spread": spread}, "random_components", OptionError)
    return drawn_content(game(name).ruleset, draw.seed, draw.spread)


def edit_components(
    name: str | Game,
    changes: Mapping[Any, Any],
    components: str | os.PathLike[str] | Mapping[str, Any] | None = None,
) -> dict[str, Any]:
    """Gives a component set with some values changed.

    Args:
        name: A game's name, such as "parts" or "world", or a `Game`.
        changes: The new values by their paths, such as `{"dinosaurs.Velociraptor.dig": 7}`. A path has the
            file's keys, and the name or number of an item in a list. It may be a tuple of those too.
        components: The set to start from, as for the option `components`. By default it is the game's own.

    Returns:
        The content of a component file, for the option `components`.

    Raises:
        ComponentError: A path leads nowhere, or the changed set cannot be played.
    """
    start = (game(name) if components is None else game(name, components=components)).components
    if isinstance(start, ComponentPool):
        raise ComponentError(f"{start.shown_name} is a pool of sets; edit one from jpenv.random_components")
    if not isinstance(changes, Mapping):
        raise ComponentError(f"changes: give a mapping from paths to values, not {changes!r}")
    content = start.model_dump(mode="json")
    for path, value in changes.items():
        set_value(content, path, value, "user")
    return game(name, components=content).components.model_dump(mode="json", exclude_none=True)
