"""Importing this registers every game with OpenSpiel as `jpenv_<name>`, also those that come later."""

from functools import partial

from .core.registration import Registration
from .core.registry import for_every_game, reported
from .errors import needs_extra

with needs_extra("openspiel", "jpenv.openspiel"):
    import pyspiel

    from .adapters.spiel import SpielGame, SpielState, game_type, load

__all__ = ["SpielGame", "SpielState"]


def _register(entry: Registration) -> None:
    loader = partial(load, entry.id)
    # OpenSpiel lets go of it after Python has shut down, when freeing it would abort the process.
    vars(loader)["itself"] = loader
    # The game may have been registered before, with other options.
    game_type.cache_clear()
    with reported(f"OpenSpiel cannot have {entry.id}"):
        pyspiel.register_game(game_type(entry.id), loader)


for_every_game(_register)
