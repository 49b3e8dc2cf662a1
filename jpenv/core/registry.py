"""Which games exist."""

from importlib import import_module

from ..errors import OptionError, unknown
from ..files.schema import canonical
from .ruleset import Ruleset

# A game's module is imported when the game is first asked for.
GAMES = {
    "parts-v0": "jpenv.parts.ruleset:PartsRuleset",
    "world-v0": "jpenv.world.ruleset:WorldRuleset",
}


def versioned(name: object, known: dict[str, object] | list[str], kind: str) -> str:
    """The full id of a game, encoder or agent. A bare name means version 0 for ever."""
    for candidate in (canonical(name), f"{canonical(name)}-v0"):
        if candidate in known:
            return candidate
    raise OptionError(unknown(kind, name, [each.removesuffix("-v0") for each in known]))


def ruleset_type(name: str) -> type[Ruleset]:
    module, _, attribute = GAMES[versioned(name, list(GAMES), "game")].partition(":")
    return getattr(import_module(module), attribute)
