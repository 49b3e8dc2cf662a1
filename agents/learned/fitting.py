"""Finds a network for a game, and refuses one that does not fit it."""

import os
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from jpenv import Game, OptionError

from .network import Network, Shape
from .storage import Description, load_agent

SHIPPED = Path(__file__).parent / "shipped"
# They only cap a game's length.
_CAPS = ("max_turns", "max_rounds")
_FLAG = TypeAdapter(bool)


def fitting_network(
    game: Game, path: str | os.PathLike[str] | None, strict: bool, name: str
) -> tuple[Network, Description]:
    """Without a path, the shipped one, which is also held to the options that it trained with."""
    network, description = load_agent(SHIPPED / f"{game.name}-ppo-v0.safetensors" if path is None else path)
    if description.game != game.id:
        raise OptionError(f"{name} was trained on {description.game}, and cannot play {game.id}")
    shape = network.shape
    if Shape.of(game, shape.width, shape.places, shape.flat_columns > 0) != shape:
        raise OptionError(f"{name} cannot read the observations of {game}; train an agent for it")
    misfit = _other_components(game, description) or (path is None and _other_option(game, description))
    if flag(f"{name}: strict", strict) and misfit:
        raise OptionError(
            f"{name} was trained with {misfit}. Train an agent for this game, "
            "or add the option strict=false to let it play anyway"
        )
    return network, description


def flag(option: str, value: object) -> bool:
    try:
        return _FLAG.validate_python(value)
    except ValidationError:
        raise OptionError(f"{option}: {value!r} is not valid; give true or false") from None


def _other_components(game: Game, description: Description) -> str:
    name, fingerprint = description.components
    given = game.components
    if fingerprint == given.fingerprint:
        return ""
    other = "other values for them" if name == given.name else repr(given.name)
    return f"the components {name!r}, not with {other}"


def _other_option(game: Game, description: Description) -> str:
    options = game.options
    for option, trained in description.options.items():
        if option not in _CAPS and options[option] not in trained:
            return f"{option}={' or '.join(map(repr, trained))}, not with {options[option]!r}"
    return ""
