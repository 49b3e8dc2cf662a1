"""The part of the position format that all games share."""

from typing import Any, Literal

from pydantic import Field

from ..files.schema import GameOptions, Hexadecimal, Schema


class SavedPosition(Schema):
    format: Literal[1] = 1
    game: str
    options: GameOptions = Field(default_factory=dict)
    observation: str = "flat"
    reward: str = "outcome"
    status: Literal["playing", "terminated", "truncated"] = "playing"
    revealed: bool = False
    rng: Hexadecimal = "0"
    history: list[tuple[int, str]] = Field(default_factory=list)
    state: dict[str, Any]
