"""What an agent is, and the agents that the environments need themselves."""

import traceback
import warnings
from collections.abc import Callable, Sequence
from functools import cache, partial
from importlib.metadata import entry_points
from inspect import getmodule, signature
from typing import Any, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from ..compiled.engine import draw_actions
from ..core.games import Game
from ..core.seeds import derived
from ..core.views import View, Views
from ..errors import OptionError, add_note, unknown

# An agent that fails this often is no longer the opponent that its name stands for.
_FEW_FAILURES = 10
_LARGEST_SHARE = 0.05


@runtime_checkable
class Agent(Protocol):
    """Only `act` is required. An agent may also have:

    - `observation = "flat"`: the encoder of `view.observation`.
    - `stateless = False`: if True, one instance serves every seat and game; else each gets its own.
    - `uses_history = True`: if False, batches may save the time of keeping `view.history`.
    - `uses_events = False`: if True, envs and tournaments work out `view.recent_events` for it.
    - `__init__(self, game, **options)`, or no arguments.
    - `reset(self, view)`: called for each of its seats when a game starts.
    - `on_game_end(self, view, outcome)`: called for each of its seats when a game is over, with the last
      view and each seat's "outcome" reward.
    - `act_batch(self, views)`: an action for each view. Stateless agents are asked this way.
    """

    def act(self, view: View) -> int:
        """Chooses one of `view.legal_actions`. To attach a note for replays, return a `NotedAction`.

        Args:
            view: All that the agent's seat knows.
        """


class RandomAgent:
    """Plays every legal action equally often."""

    stateless = True
    uses_history = False
    is_built_in = True

    def act(self, view: View) -> int:
        return int(self.act_batch([view])[0])

    def act_batch(self, views: Sequence[View]) -> NDArray[np.int64]:
        actions = np.empty(len(views), np.int64)
        if len(views):
            together = Views.gather(views)
            draw_actions.run(together.states, derived(together.seeds, 1), actions)
        return actions


class FunctionAgent:
    stateless = True

    def __init__(self, function: Callable[[View], int]) -> None:
        self.function = function
        self.observation = getattr(function, "observation", "flat")

    def act(self, view: View) -> int:
        return self.function(view)


def builder_of(source: Any, game: Game, /, **options: Any) -> Callable[[], Agent]:
    """A function that builds the agent as often as needed. A name's code is read once, now."""
    if source == "random" and not options:
        return RandomAgent
    if is_name(source) or is_sb3(source):
        return _loader().builder_of(source, game, **options)
    return partial(build_agent, source, game, **options)


def build_agent(source: Any, game: Game, /, **options: Any) -> Agent:
    """An agent from a class, a function of the view, or itself."""
    if isinstance(source, type):
        source = construct(source, game, options, source.__name__)
        if not (callable(getattr(source, "act", None)) or callable(source)):
            raise OptionError(f"{type(source).__name__} is no agent: it has no method act(self, view)")
    elif options:
        raise OptionError(f"{source!r} is built already, so it cannot take the options {sorted(options)}")
    if callable(getattr(source, "act", None)):
        return source
    if callable(source):
        return FunctionAgent(source)
    raise OptionError(
        f"{source!r} is no agent; give a name, a function of the view, or an object with act(view)"
    )


def is_name(source: Any) -> bool:
    return isinstance(source, str) or hasattr(source, "__fspath__")


def is_sb3(source: Any) -> bool:
    """Whether it is a model or a policy of Stable-Baselines3, which `jpenv_agents.load` makes an agent of."""
    modules = [kind.__module__ for kind in type(source).__mro__]
    return any(each.startswith("stable_baselines3.") for each in modules) and not hasattr(source, "act")


def is_built_here(source: Any) -> bool:
    """Whether `build_agent` makes a new agent of it, and does not use the caller's own."""
    return is_name(source) or isinstance(source, type)


def name_of(source: Any) -> str:
    if is_name(source):
        return str(source)
    names = (getattr(source, "name", None), getattr(source, "__name__", None), type(source).__name__)
    return next(name for name in names if isinstance(name, str))


def construct(kind: Callable[..., Any], game: Game, options: dict[str, Any], name: str) -> Any:
    """Calls a class or a builder with the options, and with the game if it takes one."""
    parameters = signature(kind)
    first = next(iter(parameters.parameters.values()), None)
    wants_game = first is not None and (
        first.name == "game"
        or (
            first.default is first.empty
            and first.kind <= first.POSITIONAL_OR_KEYWORD
            and first.name not in options
        )
    )
    arguments = (game,) if wants_game else ()
    if first is not None and first.name == "game" and first.kind == first.KEYWORD_ONLY:
        arguments = ()
        options = {**options, "game": game}
    try:
        parameters.bind(*arguments, **options)
    except TypeError as fault:
        valid = [each for each in parameters.parameters if each not in ("self", "game")]
        strange = [each for each in options if each not in parameters.parameters]
        cause = unknown("option", strange[0], valid) if "unexpected" in str(fault) else fault
        raise OptionError(f"{name}: {cause}") from None
    return kind(*arguments, **options)


@cache
def _loader() -> Any:
    """The module of `jpenv_agents.load`."""
    for point in entry_points(group="jpenv.agents", name="load"):
        return getmodule(point.load())
    raise OptionError(
        "agents have names only once jpenv is installed; run `pip install .`, or pass an object"
    )


class Forgiving:
    """For an env or a recipe: where this agent fails, a random move stands in, and a warning says so.

    It fails if it raises an error, exits or answers with an illegal action. Once it has failed in more than
    10 decisions, which are more than 5% of all, its errors are raised after all.

    Args:
        agent: A name, a class, a function of the view or a live agent.

    Attributes:
        decisions: How many decisions it was asked for.
        failures: In how many of those it failed.
    """

    def __init__(self, agent: Any) -> None:
        self.agent = agent
        self.name = name_of(agent)
        self.decisions = 0
        self.failures = 0
        self._kinds_seen: set[str] = set()

    def count(self, decisions: int, errors: Sequence[Exception]) -> None:
        """Takes note of decisions and their errors. Each kind of error is warned of once."""
        self.decisions += decisions
        self.failures += len(errors)
        for error in errors:
            if type(error).__name__ not in self._kinds_seen:
                self._kinds_seen.add(type(error).__name__)
                trace = "".join(traceback.format_exception(error, limit=-3)).rstrip()
                warnings.warn(f"{self.name} failed, and a random move stands in:\n{trace}", stacklevel=1)
        if errors and self.failures > max(_FEW_FAILURES, _LARGEST_SHARE * self.decisions):
            note = f"{self.name} failed in {self.failures:,} of its {self.decisions:,} decisions: too many."
            add_note(errors[-1], note)
            raise errors[-1]
