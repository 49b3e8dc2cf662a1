"""From a name to an agent."""

from typing import Any

import jpenv
from jpenv import Agent, Game
from jpenv.core.agents import build_agent, construct, is_name

from . import catalogue, user_code
from .specs import parse

_OPENERS = {"saved": ".learned.players:saved_player", "sb3": ".outside.sb3_zip:SB3Zip"}


def load(source: Any, game: str | Game, /, **options: Any) -> Agent:
    """A built-in ("ppo" or "ppo-v0"), a run folder, "file.py:Class" or "module:Class".

    Options may also follow the name, as in "mcts?simulations=200". A class or a live agent is accepted too.
    """
    game = jpenv.game(game)
    if not is_name(source):
        return build_agent(source, game, **options)
    spec = parse(source)
    options = {**spec.options, **options}
    if spec.kind == "built-in":
        return catalogue.build(spec.target, game, options)
    if spec.kind in _OPENERS:
        opener = catalogue.imported(_OPENERS[spec.kind])
        return construct(opener, game, {**options, "path": spec.target}, spec.target)
    find = user_code.from_file if spec.kind == "file" else user_code.from_module
    return build_agent(find(spec.target, spec.attribute), game, **options)
