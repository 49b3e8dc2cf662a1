"""The agents that have names. A version's play never changes, so results stay comparable.

Those that play every game are listed here. A game's own agents are in its registration.
"""

from importlib import import_module
from typing import Any

from jpenv import Agent, Game, OptionError
from jpenv.core.agents import build_agent, construct
from jpenv.core.registration import resolve
from jpenv.core.registry import registrations

# For each, the class or function that builds it. `jpenv.core.registry.GENERAL_AGENTS` reserves the names.
GENERAL = {
    "random-v0": "jpenv.core.agents:RandomAgent",
    "mcts-v0": ".search.players:MCTS",
    "ppo-v0": ".learned.players:shipped_ppo",
    "expert-v0": ".search.players:Expert",
    "net-v0": ".learned.players:shipped_net",
    "master-v0": ".search.master:master",
    "openspiel-ismcts-v0": ".outside.openspiel_ismcts:OpenSpielISMCTS",
    "chat-v0": ".chat.service:Chat",
}
_SHIPPED_NETWORKS = ("ppo-v0", "expert-v0", "net-v0", "master-v0")
# Other people's programs decide for these.
OUTSIDE = ("openspiel-ismcts-v0", "chat-v0")


def agent_ids(game: Game | None = None) -> list[str]:
    """The versioned names of the agents that play this game, or by default any game. Weak ones lead."""
    entries = registrations() if game is None else [game.ruleset.registration]
    own = [name for entry in entries for name in (*entry.compiled_agents, *entry.agents)]
    has_networks = any(entry.built_in for entry in entries)
    general = [name for name in GENERAL if has_networks or name not in _SHIPPED_NETWORKS]
    return list(dict.fromkeys(["random-v0", *own, *general]))


def build(name: str, game: Game, options: dict[str, Any]) -> Agent:
    """The agent with this versioned name."""
    entry = game.ruleset.registration
    if name in GENERAL:
        return construct(imported(GENERAL[name]), game, options, name)
    if name in entry.agents:
        return build_agent(resolve(entry.agents[name]), game, **options)
    if name in entry.compiled_agents:
        from .scripted.compiled_player import CompiledPlayer

        choose = resolve(entry.compiled_agents[name])
        return construct(lambda game: CompiledPlayer(game, choose), game, options, name)
    valid = ", ".join(each.removesuffix("-v0") for each in agent_ids(game))
    raise OptionError(f"{game.id} has no agent {name.removesuffix('-v0')!r}; valid: {valid}")


def imported(path: str) -> Any:
    module, _, attribute = path.partition(":")
    return getattr(import_module(module, __package__), attribute)
