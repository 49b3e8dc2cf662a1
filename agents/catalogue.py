"""The players that ship with the package. A version's play never changes, so results stay comparable."""

from importlib import import_module
from typing import Any

from jpenv import Agent, Game
from jpenv.core.agents import construct

# For each player, the class or function that builds it: one for all games, or one by game.
BUILT_IN: dict[str, str | dict[str, str]] = {
    "random-v0": "jpenv.core.agents:RandomAgent",
    "greedy-v0": {
        "parts-v0": ".scripted.parts.greedy:choose",
        "world-v0": ".scripted.world.greedy:choose",
    },
    "heuristic-v0": {
        "parts-v0": ".scripted.parts.heuristic:choose",
        "world-v0": ".scripted.world.heuristic:choose",
    },
    "mcts-v0": ".search.players:MCTS",
    "ppo-v0": ".learned.players:shipped_ppo",
    "expert-v0": ".search.players:Expert",
    "openspiel-ismcts-v0": ".outside.openspiel_ismcts:OpenSpielISMCTS",
}


def build(name: str, game: Game, options: dict[str, Any]) -> Agent:
    entry = BUILT_IN[name]
    if isinstance(entry, str):
        return construct(imported(entry), game, options, name)
    from .scripted.compiled_player import CompiledPlayer

    return construct(lambda game: CompiledPlayer(game, imported(entry[game.id])), game, options, name)


def imported(path: str) -> Any:
    module, _, attribute = path.partition(":")
    return getattr(import_module(module, __package__), attribute)
