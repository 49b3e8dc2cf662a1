"""Importing this registers `jpenv_parts` and `jpenv_world` with OpenSpiel."""

from functools import partial

from .core.registry import GAMES
from .errors import needs_extra

with needs_extra("openspiel", "jpenv.openspiel"):
    import pyspiel

    from .adapters.spiel import SpielGame, SpielState, game_type, load

__all__ = ["SpielGame", "SpielState"]

for _game in GAMES:
    _loader = partial(load, _game)
    # OpenSpiel lets go of it after Python has shut down, when freeing it would abort the process.
    vars(_loader)["itself"] = _loader
    pyspiel.register_game(game_type(_game), _loader)
