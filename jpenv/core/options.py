"""The options of the built-in games as types, so that an editor completes them and mypy checks them.

They check nothing at run time, where each game validates its own. A test keeps the two equal.
"""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal

from typing_extensions import TypedDict

from .encoders import Encoder


class SharedOptions(TypedDict, total=False):
    """The options that both built-in games take.

    Attributes:
        players: The number of seats.
        components: The name of a built-in component set, the path of a component file, or its content.
            With "random" or "unseen", each deal takes a set from a pool of drawn ones.
        observation: The default encoder: a name such as "flat", an `Encoder`, or a function of the view.
        reward: "outcome", which is paid when the game ends, the name of the game's dense reward, or a
            function of a step's events: `reward(events, seat)` for each seat, or `reward(events)` for all.
    """

    players: int
    components: str | os.PathLike[str] | Mapping[str, Any]
    observation: str | Encoder | Callable[[Any], Any] | None
    reward: str | Callable[..., Any]


class PartsOptions(SharedOptions, total=False):
    """The options of Jurassic Parts, beside `players`, `components`, `observation` and `reward`.

    Attributes:
        items: How many item cards each player is dealt, from 0 to 2.
        hands: "open", or "concealed" to show only how many loose parts and bone piles the others hold.
        max_turns: The game is truncated after this many turns.
        wilds: What a bone pile may stand for: "parts" that a begun skeleton lacks, or "any" piece.
    """

    items: int
    hands: Literal["open", "concealed"]
    max_turns: int
    wilds: Literal["parts", "any"]


class WorldOptions(SharedOptions, total=False):
    """The options of Jurassic World, beside `players`, `components`, `observation` and `reward`.

    Attributes:
        mission: The name of a mission. By default it is the component file's first.
        employees: A name for each seat, "random" for a new draw in each game, or None for the default team.
        errata: Whether the official errata apply.
        harder_continuous: One more danger in each round that a continuous card outlasts, but not its first.
        harder_sixth_round: One more danger in every sixth round.
        max_rounds: The game is truncated after this many rounds.
    """

    mission: str | None
    employees: str | Sequence[str] | None
    errata: bool
    harder_continuous: bool
    harder_sixth_round: bool
    max_rounds: int


class GameOptions(PartsOptions, WorldOptions, total=False):
    """Every option of `PartsOptions` and `WorldOptions`, for calls that may be about either game."""
