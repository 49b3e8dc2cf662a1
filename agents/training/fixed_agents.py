"""The agents that a recipe names: its opponents, its teacher and the learning curve's opponents."""

import hashlib
import warnings
from collections.abc import Hashable, Mapping
from typing import Any

from jpenv import Forgiving, Game
from jpenv.core.seating import Player

from ..user_code.file_log import digest, is_code_or_weights
from ..workers.bundles import files_of
from .config import TrainConfig


class FixedAgents:
    """Each stays as it was first loaded, and its occasional faults do not end the run."""

    def __init__(self) -> None:
        self._agents: dict[Hashable, Forgiving] = {}
        self._built_in_players: dict[tuple[Forgiving, Game], Player] = {}

    def get(self, source: Any) -> Forgiving:
        """What to seat in the place of a name, a class, a function or a live agent."""
        key = source if isinstance(source, str) else id(source)
        if key not in self._agents:
            self._agents[key] = source if isinstance(source, Forgiving) else Forgiving(source)
        return self._agents[key]

    def player(self, source: Any, game: Game) -> Player:
        """For some new games. A run folder is read once, since another run may be writing to it."""
        key = self.get(source), game
        player = self._built_in_players.get(key) or Player(*key)
        if player.is_built_in:
            self._built_in_players[key] = player
        return player

    def close(self) -> None:
        """Ends the processes that they started, and says how often they failed."""
        failed = [agent for agent in self._agents.values() if agent.failures]
        for agent in self._agents.values():
            agent.guard.close()
        self._agents.clear()
        self._built_in_players.clear()
        for agent in failed:
            warnings.warn(f"{agent.summary()}, and random moves stood in", stacklevel=1)


def agent_digests(config: TrainConfig, earlier: Mapping[str, str]) -> dict[str, str]:
    """A hash of each named agent's code and weights. It warns of those that differ from `earlier`."""
    digests = {}
    for name in (*config.opponents, config.teacher, *config.eval_opponents):
        files = files_of(name) if isinstance(name, str) else []
        hashes = sorted(str(digest(file)) for file in files if is_code_or_weights(str(file)))
        if hashes:
            digests[name] = hashlib.sha256("".join(hashes).encode()).hexdigest()[:16]
    for name, found in digests.items():
        if earlier.get(name, found) != found:
            warnings.warn(
                f"the files of {name} have changed since the run was saved. It goes on with the new version, "
                "and its earlier games and curve points are of the old one",
                stacklevel=1,
            )
    return digests
