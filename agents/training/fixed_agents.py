"""The agents that a recipe names: its opponents, its teacher and the learning curve's opponents."""

import hashlib
from collections.abc import Hashable
from typing import Any

from jpenv import Game
from jpenv.core.agents import is_built_here
from jpenv.core.seating import Player
from jpenv.isolation.guard import Guard

from ..user_code.file_log import digest, is_code_or_weights
from ..workers.bundles import files_of
from .config import TrainConfig


class FixedAgents:
    """Each stays as it was first loaded."""

    def __init__(self) -> None:
        self._guards: dict[Hashable, Guard] = {}
        self._built_in_players: dict[tuple[Hashable, Game], Player] = {}

    def new_player(self, source: Any, game: Game) -> Player:
        """The player of a name, a class, a function or a live agent."""
        guard = self._guards.setdefault(_key(source), Guard(owns_agent=is_built_here(source)))
        return Player(source, game, guard)

    def player(self, source: Any, game: Game) -> Player:
        """For some new games. A run folder is read once, since another run may be writing to it."""
        key = _key(source), game
        player = self._built_in_players.get(key) or self.new_player(source, game)
        if player.is_built_in:
            self._built_in_players[key] = player
        return player

    def close(self) -> None:
        """Ends the processes that they started."""
        while self._guards:
            self._guards.popitem()[1].close()
        self._built_in_players.clear()


def _key(source: Any) -> Hashable:
    return source if isinstance(source, str) else id(source)


def agent_digests(config: TrainConfig) -> dict[str, str]:
    """A hash of the code and weights of each named agent of the learning curve."""
    digests = {}
    for name in config.eval_opponents:
        files = files_of(name) if isinstance(name, str) else []
        hashes = sorted(str(digest(file)) for file in files if is_code_or_weights(str(file)))
        if hashes:
            digests[name] = hashlib.sha256("".join(hashes).encode()).hexdigest()[:16]
    return digests
