"""Refuses a stored network for a game that it was not trained on."""

from pydantic import TypeAdapter, ValidationError

from jpenv import Game, OptionError
from jpenv.core.pools import POOL_NAMES, ComponentPool

from .descriptions import Description

_FLAG = TypeAdapter(bool)


def check_game(name: str, description: Description, game: Game, strict: bool, held_to_options: bool) -> None:
    """Without `strict`, other components and options are allowed, but never another game."""
    if description.game != game.id:
        raise OptionError(f"{name} was trained on {description.game}, and cannot play {game.id}")
    misfit = _other_components(game, description) or (held_to_options and _other_option(game, description))
    if strict and misfit:
        raise OptionError(
            f"{name} was trained with {misfit}. Train an agent for this game, "
            "or add the option strict=false to let it play anyway"
        )


def flag(option: str, value: object) -> bool:
    """An option of an agent's name that is true or false."""
    try:
        return _FLAG.validate_python(value)
    except ValidationError:
        raise OptionError(f"{option}: {value!r} is not valid; give true or false") from None


def _other_components(game: Game, description: Description) -> str:
    name, fingerprint = description.components
    given = game.components
    # Pools are there to try a network on values that it has not met.
    trained_on_pool = name.partition("?")[0] in POOL_NAMES
    tried_on_pool = name == "standard" and isinstance(given, ComponentPool)
    if fingerprint == given.fingerprint or trained_on_pool or tried_on_pool:
        return ""
    other = "other values for them" if name == given.name else repr(given.name)
    return f"the components {name!r}, not with {other}"


def _other_option(game: Game, description: Description) -> str:
    options = game.ruleset.all_options
    defaults = {option: [value] for option, value in game.ruleset.added_options.items()}
    for option, trained in {**defaults, **description.options}.items():
        # An option such as `max_turns` only caps a game's length.
        if not option.startswith("max_") and options.get(option) not in trained:
            return f"{option}={' or '.join(map(repr, trained))}, not with {options.get(option)!r}"
    return ""
