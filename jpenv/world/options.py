"""The options of `jpenv.game("world", ...)`."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from ..files.schema import Name, Schema, canonical, whole_number
from .terms import MAX_PLAYERS, MIN_PLAYERS

RANDOM = "random"
MOST_ROUNDS = 100_000


def _employees(value: Any) -> Any:
    if isinstance(value, str):
        # A command line can only give text.
        return RANDOM if canonical(value) == RANDOM else tuple(name.strip() for name in value.split(","))
    if isinstance(value, list | tuple) and all(isinstance(name, str) for name in value):
        return tuple(value)
    if value is not None:
        raise ValueError(f"{value!r} is not valid; give a list of names, {RANDOM!r}, or None for the default")
    return None


class WorldOptions(Schema):
    players: Annotated[int, whole_number(MIN_PLAYERS, MAX_PLAYERS)] = Field(
        default=4, description="Seats at the table."
    )
    # By default the component file's first, which in the standard set is "easy".
    mission: Name | None = Field(default=None, description="The mission: easy, medium or hard.")
    employees: Annotated[Any, BeforeValidator(_employees)] = Field(
        default=None, description="Names with commas between them, or random."
    )
    errata: bool = Field(
        default=True, description="Play with the publisher's later corrections to the rules."
    )
    harder_continuous: bool = Field(
        default=False, description="Danger rises by 1 more in each round that a continuous card lasts."
    )
    harder_sixth_round: bool = Field(
        default=False, description="Danger rises by 1 more in every sixth round."
    )
    max_rounds: Annotated[int, whole_number(1, MOST_ROUNDS)] = Field(
        default=200, description="Truncate a game after this many rounds."
    )
    components: Any = Field(default="standard", description="A built-in component set, or a YAML file.")
