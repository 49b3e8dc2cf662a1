"""The options of Jurassic Parts."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import Field, SkipValidation

from ..errors import OptionError
from ..files.schema import Schema, validate, whole_number
from .checks import playable_components
from .components import Components


class Options(Schema):
    # The component set decides what is valid.
    players: SkipValidation[int] = Field(default=2, description="Seats at the table.")
    components: Any = Field(default="standard", description="A built-in component set, or a YAML file.")
    items: Annotated[int, whole_number(0, 2)] = Field(
        default=0, description="Item cards for each player, 0 to 2."
    )
    hands: Literal["open", "concealed"] = Field(
        default="open", description="Whether hands are open or concealed."
    )
    max_turns: Annotated[int, whole_number(1, 1_000_000)] = Field(
        default=500, description="Truncate a game after this many turns."
    )
    wilds: Literal["parts", "any"] = Field(
        default="parts",
        description="What a bone pile may stand for: the missing parts of a begun skeleton, or any piece.",
    )


def read_options(given: Mapping[str, Any]) -> tuple[Options, Components]:
    options = validate(Options, given, "parts", OptionError)
    components, portable = playable_components(options.components)
    try:
        players = whole_number(2, len(components.seat_bonuses)).func(options.players)  # type: ignore[call-arg]
    except ValueError as fault:
        raise OptionError(f"parts: players: {fault} with the {components.name!r} components") from None
    if players * options.items > len(components.items):
        raise OptionError(
            f"parts: items: {components.name!r} has {len(components.items)} cards, so {players} players "
            f"can have at most {len(components.items) // players} each"
        )
    return options.model_copy(update={"players": players, "components": portable}), components
