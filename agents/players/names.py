"""Agents' names: the built-in ones, and how any name is read.

A version's play never changes, so results stay comparable. A game's own agents are in its registration.
"""

import os
import re
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any, Literal

from jpenv import Agent, Game, OptionError
from jpenv.core.registration import resolve
from jpenv.core.registry import registrations, versioned
from jpenv.errors import unknown
from jpenv.seating.agents import build_agent, construct

# For each, the class or function that builds it. `jpenv.core.registry.GENERAL_AGENTS` reserves the names.
GENERAL = {
    "random-v0": "jpenv.seating.agents:RandomAgent",
    "mcts-v0": ".search.players:MCTS",
    "ppo-v0": ".learned:ppo_v0",
    "expert-v0": ".search.players:Expert",
    "zero-v0": ".learned:zero_v0",
    "net-v0": ".learned:net_v0",
    "net-v1": ".learned:net_v1",
    "master-v0": ".search.master:master_v0",
    "master-v1": ".search.master:master_v1",
    "openspiel-ismcts-v0": ".search.openspiel:OpenSpielISMCTS",
    "chat-v0": ".chat.service:Chat",
}
# The agents that need a shipped network, with the games that have it.
SHIPPED_FOR = {
    **dict.fromkeys(("ppo-v0", "expert-v0", "zero-v0", "net-v0", "master-v0"), ("parts-v0", "world-v0")),
    **dict.fromkeys(("net-v1", "master-v1"), ("parts-v0",)),
}
# Other people's programs decide for these.
THIRD_PARTY = ("openspiel-ismcts-v0", "chat-v0")
_WORDS = {"true": True, "false": False, "none": None, "null": None}
_KINDS: dict[str, Literal["sb3", "onnx"]] = {".zip": "sb3", ".onnx": "onnx"}


def agent_ids(game: Game | None = None) -> list[str]:
    """The versioned names of the agents that play this game, or by default any game. Weak ones lead."""
    entries = registrations() if game is None else [game.ruleset.registration]
    own = [name for entry in entries for name in (*entry.compiled_agents, *entry.agents)]
    games = {entry.id for entry in entries}
    general = [name for name in GENERAL if games.intersection(SHIPPED_FOR.get(name, games))]
    return list(dict.fromkeys(["random-v0", *own, *general]))


def build(name: str, game: Game, options: dict[str, Any]) -> Agent:
    """The agent with this versioned name."""
    entry = game.ruleset.registration
    if name in GENERAL:
        return construct(imported(GENERAL[name]), game, options, name)
    if name in entry.agents:
        return build_agent(resolve(entry.agents[name]), game, **options)
    if name in entry.compiled_agents:
        from .base import CompiledPlayer

        choose = resolve(entry.compiled_agents[name])
        return construct(lambda game: CompiledPlayer(game, choose), game, options, name)
    valid = ", ".join(each.removesuffix("-v0") for each in agent_ids(game))
    raise OptionError(f"{game.id} has no agent {name.removesuffix('-v0')!r}; valid: {valid}")


def imported(path: str) -> Any:
    module, _, attribute = path.partition(":")
    return getattr(import_module(module, __package__), attribute)


@dataclass(frozen=True)
class Spec:
    # "saved" is a run folder or a weights file; "sb3" is a Stable-Baselines3 zip.
    kind: Literal["built-in", "saved", "sb3", "onnx", "file", "module"]
    # The versioned name, the path or the module.
    target: str
    # The class or function in a file or module.
    attribute: str
    options: dict[str, Any]

    @property
    def references(self) -> dict[str, "Spec"]:
        """By option: the path, agent or class that its value names, as in "expert?network=runs/a"."""
        if self.target == "chat-v0":
            return {}  # A model's name may look like a path or a class.
        found = {key: _reference(value) for key, value in self.options.items()}
        return {key: spec for key, spec in found.items() if spec is not None}

    @property
    def runs_user_code(self) -> bool:
        """Whether loading it runs a user's file, module, pickle or service, be it only through an option."""
        if self.kind in ("file", "module", "sb3") or self.target == "chat-v0":
            return True
        return any(each.runs_user_code for each in self.references.values())


def parse(source: str | os.PathLike[str], game: Game | None = None) -> Spec:
    """A built-in name wins over a folder of that name, which "./name" still reaches.

    An error offers only the names that `game` has.
    """
    text = os.fspath(source).strip()
    name, _, query = (text, "", "") if os.path.exists(text) else text.partition("?")
    options = _options(text, query)
    refusal = f"{name}: there is no such run folder or file"
    if isinstance(source, str):
        with suppress(OptionError):
            return Spec("built-in", versioned(name, agent_ids(), "agent"), "", options)
        valid = [each.removesuffix("-v0") for each in agent_ids(game)]
        refusal = f"{unknown('agent', name, valid)}; or a run folder, 'file.py:Class' or 'module:Class'"
    name = os.path.expanduser(name)
    target, colon, attribute = name.rpartition(":")
    if name.rstrip(":").endswith(".py"):
        raise OptionError(f"{name}: name the agent's class too, as in '{name.rstrip(':')}:MyAgent'")
    if (target or name).endswith(".ipynb"):
        raise OptionError(f"{name}: a notebook cannot be imported; move the class to a .py file")
    if not os.path.exists(name) and os.path.isfile(f"{name}.zip"):
        name += ".zip"  # Stable-Baselines3 adds it when it saves.
    if os.path.exists(name):
        return Spec(_KINDS.get(Path(name).suffix.lower(), "saved"), name, "", options)
    if colon and all(word.isidentifier() for word in attribute.split(".")):
        if target.endswith(".py"):
            return Spec("file", target, attribute, options)
        if all(word.isidentifier() for word in target.split(".")):
            return Spec("module", target, attribute, options)
    if os.path.islink(name):
        refusal = f"{name}: it is a link to {os.readlink(name)}, which does not exist"
    elif colon and os.path.isfile(f"{target}.py"):
        refusal = f"{name}: give the file's whole name, as in '{target}.py:{attribute}'"
    elif os.sep in name or "/" in name or Path(name).suffix:
        refusal = f"{name}: there is no such run folder or file"
    raise OptionError(refusal)


def names_user_code(value: Any) -> bool:
    """Whether a stored name, or one in a list of them, leads to a user's code."""
    if isinstance(value, list | tuple):
        return any(map(names_user_code, value))
    with suppress(OptionError):
        return isinstance(value, str) and parse(value).runs_user_code
    return False


def _reference(value: Any) -> Spec | None:
    """None for a plain value. Here a path that exists wins over a built-in name."""
    if not isinstance(value, str):
        return None
    path = os.path.expanduser(value)
    if path.endswith(".py") and os.path.isfile(path):
        return Spec("file", path, "", {})
    try:
        return parse(Path(path) if os.path.exists(path) else path)
    except OptionError:
        return None


def _options(text: str, query: str) -> dict[str, Any]:
    options = {}
    for pair in filter(str.strip, query.split("&")):
        key, equals, value = (part.strip() for part in pair.partition("="))
        if not (equals and key):
            raise OptionError(f"{text}: {pair!r} is no option; write them as in 'name?first=1&second=2'")
        if key in options:
            raise OptionError(f"{text}: the option {key!r} is repeated; keep one")
        options[key] = _value(value)
    return options


def _value(text: str) -> Any:
    if re.fullmatch(r"[-+]?\d{1,30}", text):
        return int(text)
    if re.fullmatch(r"[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?", text):
        return float(text)
    return _WORDS.get(text.lower(), text)
