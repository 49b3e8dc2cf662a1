"""All that the library is told about a game. Code is named as "module:name", and imported on use."""

import pkgutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import OptionError
from ..files.schema import Schema

# A class or a function, or its "module:name".
Reference = str | Callable[..., Any]


def resolve(reference: Reference) -> Any:
    """The object that a reference names."""
    if not isinstance(reference, str):
        return reference
    try:
        return pkgutil.resolve_name(reference)
    except AttributeError as fault:
        raise OptionError(f"{reference!r} cannot be imported: {fault}") from None


class SearchDefaults(NamedTuple):
    """What a searching player uses in one game, unless its user chooses otherwise.

    Attributes:
        simulations: The budget for a choice.
        exploration: The constant of the PUCT rule, in the units of the leaves' values.
        temperature: Above 1, it flattens the priors.
    """

    simulations: int = 100
    exploration: float = 1.5
    temperature: float = 1.0


class SearchTuning(NamedTuple):
    """How `mcts` and `expert` search one game.

    Attributes:
        heuristic: A compiled `evaluate(rules, state, priors, values)`, or its "module:name", with which
            `mcts` evaluates a leaf. It writes a prior for each legal action and a value for each seat into
            arrays that start as zeros, and may play on in `state`. With None, `mcts` uses random rollouts.
        mcts: The defaults of `mcts`.
        expert: The defaults of `expert`.
        expert_rolls_out: Whether `expert` mixes the heuristic's priors into the network's, and has the
            network value the position at which the heuristic stopped playing.
        backs_up_revisits: Whether values are also backed up when a simulation reaches an ended game that
            is in the tree already. Without that, values stop improving once the tree holds the whole endgame.
            It is off only for players whose version fixes their play.
        master: The defaults of `master` with a network that has a policy, whose values are chances to win.
    """

    heuristic: Reference | None = None
    mcts: SearchDefaults = SearchDefaults()
    expert: SearchDefaults = SearchDefaults()
    expert_rolls_out: bool = False
    backs_up_revisits: bool = True
    master: SearchDefaults = SearchDefaults(exploration=0.5)


class NoOptions(Schema):
    """The options of a game that has none."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Registration:
    """One version of one game. `jpenv.register` makes one, and explains each field.

    Attributes:
        recipe: None, a mapping, or the `Path` of a YAML file. For a built-in game it is a `str`, the name
            of a file in configs/.
        built_in: Whether every process that imports jpenv has the game.
    """

    name: str
    version: int
    title: str
    env_name: str
    ruleset: Reference
    options: Reference = NoOptions
    recipe: Mapping[str, Any] | Path | str | None = None
    agents: Mapping[str, Reference] = field(default_factory=dict)
    compiled_agents: Mapping[str, Reference] = field(default_factory=dict)
    search: SearchTuning = field(default_factory=SearchTuning)
    built_in: bool = False

    @property
    def id(self) -> str:
        """The name with its version, such as "parts-v0"."""
        return f"{self.name}-v{self.version}"

    @property
    def env_id(self) -> str:
        """The game's id in Gymnasium's and PettingZoo's registries, such as "jpenv/JurassicParts-v0"."""
        return f"jpenv/{self.env_name}-v{self.version}"

    @property
    def options_type(self) -> type[Schema]:
        """The class that declares the options."""
        kind = resolve(self.options)
        if not (isinstance(kind, type) and issubclass(kind, Schema)):
            raise OptionError(f"{self.id}: options: {kind!r} is not a subclass of jpenv.kit.Schema")
        return kind
