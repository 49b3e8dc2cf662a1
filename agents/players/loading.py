"""From a name to an agent."""

import os
import pkgutil
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import jpenv
from jpenv import Agent, Game, InputError, OptionError
from jpenv.seating.agents import build_agent, construct, is_name, is_sb3, name_of

from ..networks.storage import flag
from ..user_code import find
from .learned import NetworkPlayer
from .names import build, parse

# After a network's name, it lets it play with settings that it was not trained on.
LENIENT = "?strict=false"
_OPENERS = {
    "saved": "jpenv_agents.players.learned:saved_player",
    "onnx": "jpenv_agents.players.learned:onnx_player",
    "sb3": "jpenv_agents.players.sb3.zips:zip_player",
}


def load(source: Any, game: str | Game, /, **options: Any) -> Any:
    """An agent for a game.

    Args:
        source: A built-in player such as "ppo" or "ppo-v0", a run folder or the `Run` that `train` returned,
            a `.safetensors` or `.onnx` file, "file.py:Class", "module:Class", a class, a function of the
            view, a live agent, or a Stable-Baselines3 model or zip.
            Options may follow a name, as in "mcts?simulations=200".
        game: The game that it will play, or its name.
        **options: For the agent's constructor. A trained agent takes `sample=True` to draw its actions from
            its policy, and `strict=False` to play with other components. If it was trained with a module of
            your own, pass that again as `network=`, since a stored file never imports code.

    Returns:
        An object with `act(view)`. Learned and searching players also have `act_batch(views)` and
        `predict(views)`.
    """
    return builder_of(source, jpenv.game(game), **options)()


def builder_of(source: Any, game: Game, /, **options: Any) -> Callable[[], Any]:
    """A function that does what `load` does. A user's code is read now, so a later edit changes nothing."""
    if is_sb3(source):
        from .sb3.players import live_player

        return partial(construct, live_player, game, {**options, "model": source}, name_of(source))
    if not is_name(source):
        return partial(build_agent, source, game, **options)
    spec = parse(source, game)
    # A Run holds the code that it was trained with.
    options = {**getattr(source, "user_code", {}), **spec.options, **options}
    if spec.kind == "built-in":
        if options.get("network") is not None:
            options["network"] = _guiding_player(spec.target, game, options)
        return partial(build, spec.target, game, options)
    if spec.kind in _OPENERS:
        if ":" in str(options.get("network")) and isinstance(options["network"], str):
            options["network"] = find(options["network"], "network")
        opener = pkgutil.resolve_name(_OPENERS[spec.kind])
        return partial(construct, opener, game, {**options, "path": spec.target}, spec.target)
    return partial(build_agent, find(f"{spec.target}:{spec.attribute}", "agent"), game, **options)


def first_fitting(sources: Sequence[Any], *games: Game) -> Any:
    """The first source that plays all these games, or else the first name that does if lenient, or None."""
    lenient = [source + LENIENT for source in sources if isinstance(source, str) and "?" not in source]
    for source in (*sources, *lenient):
        with suppress(InputError):
            for game in games:
                load(source, game)
            return source
    return None


def strongest_player(*games: Game) -> str | None:
    """The name of the strongest `master` whose network can play all these games."""
    return first_fitting(["master-v1", "master"], *games)


def load_network_player(source: Any, game: Game, role: str, /, **options: Any) -> NetworkPlayer:
    """The network of whatever `load` takes, as a player. `role` says what it is wanted for, for errors."""
    agent: Agent = load(source, game, **options)
    player = getattr(agent, "network_player", agent)
    if isinstance(player, NetworkPlayer):
        player.gather([game.start(0).view(seed=0)])
        return player
    raise OptionError(
        f"{role}: {name_of(source)} has no network; give a run folder, a trained agent, or a built-in player "
        "such as ppo"
    )


def _guiding_player(name: str, game: Game, options: dict[str, Any]) -> NetworkPlayer:
    """The `network` option of a searching player."""
    source = options["network"]
    if isinstance(source, str) and os.path.exists(source):
        # Here a folder wins over a built-in player of the same name.
        source = Path(source)
    can_be_lenient = is_name(source) and parse(source).kind != "sb3"
    is_strict = flag(f"{name}: strict", options.get("strict", True))
    passed_on = {"strict": False} if can_be_lenient and not is_strict else {}
    return load_network_player(source, game, f"{name}: network", **passed_on)
