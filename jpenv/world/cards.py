"""The schema of what cards say: tests, conditions and effects."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar

from pydantic import Field, model_validator

from ..errors import unknown
from ..files.schema import Name, Schema, canonical, one_of, whole_number, with_plain_keys
from .terms import ABILITIES, DIETS, GROUPS, LOCATIONS, MAX_CARDS, MAX_TILES, MEDALS

MAX_TRACK = 100
MAX_TARGET = 30
MAX_AMOUNT = 20

Ability = Annotated[str, one_of(*ABILITIES)]
Group = Annotated[str, one_of(*GROUPS)]
Medal = Annotated[str, one_of(*MEDALS)]
Target = Annotated[int, whole_number(1, MAX_TARGET)]
Amount = Annotated[int, whole_number(1, MAX_AMOUNT)]
Level = Annotated[int, whole_number(1, MAX_TRACK)]
FOR_EACH_PLAYER_COUNT = Field(min_length=5, max_length=5)

_FILTER = ("group", "diet", "medal", "names")


class Test(Schema):
    ability: Ability
    target: Target


class Kinded(Schema):
    """Its `kind` says which of the other keys it needs, and which it may have."""

    what: ClassVar[str]
    needs: ClassVar[dict[str, tuple[str, ...]]]
    filtering: ClassVar[str] = ""

    kind: str

    @model_validator(mode="before")
    @classmethod
    def _check_kind(cls, data: Any) -> Any:
        if not isinstance(data, Mapping) or "kind" not in (data := with_plain_keys(data)):
            return data
        kind = canonical(data["kind"])
        if kind not in cls.needs:
            raise ValueError(unknown(cls.what, data["kind"], cls.needs))
        allowed = ("kind", *cls.needs[kind], *(_FILTER if kind == cls.filtering else ()))
        for key, value in data.items():
            if key not in cls.model_fields:
                raise ValueError(unknown("key", key, allowed))
            if value is not None and key not in allowed:
                raise ValueError(f"the {cls.what} {kind!r} takes no {key!r}; valid: {', '.join(allowed)}")
        for key in cls.needs[kind]:
            if data.get(key) is None:
                raise ValueError(f"the {cls.what} {kind!r} needs the key {key!r}")
        return {**data, "kind": kind}


class TileFilter(Kinded):
    group: Group | None = None
    diet: Annotated[str, one_of(*DIETS)] | None = None
    medal: Medal | None = None
    names: tuple[Name, ...] | None = None


class Condition(TileFilter):
    what = "condition"
    filtering = "dinosaurs"
    needs: ClassVar = {
        "dinosaurs": ("count",),
        "entertainment": ("level",),
        "past_medal": ("medal",),
        "all_spaces_built": (),
        "developments": ("by_players",),
        "all_of": ("of",),
        "any_of": ("of",),
    }

    count: Annotated[int, whole_number(1, MAX_TILES)] | None = None
    level: Level | None = None
    by_players: (
        Annotated[tuple[Annotated[int, whole_number(0, MAX_CARDS)], ...], FOR_EACH_PLAYER_COUNT] | None
    ) = None
    of: Annotated[tuple["Condition", ...], Field(min_length=1)] | None = None


class DevelopmentEffect(Kinded):
    what = "effect"
    needs: ClassVar = {
        "bonus": ("ability", "amount"),
        "extra_die": ("ability",),
        "reroll": ("ability",),
        "extra_entertainment": ("amount",),
    }

    ability: Ability | None = None
    amount: Amount | None = None


class DangerEffect(TileFilter):
    what = "effect"
    filtering = "escape"
    needs: ClassVar = {
        "raise_danger": ("amount",),
        "lower_entertainment": ("amount",),
        "escape": (),
        "empty_row": ("row",),
        "forbid_buildings": (),
        "close": ("location",),
        "penalty": ("ability", "amount"),
        "danger_each_round": ("amount",),
    }
    lasting: ClassVar = ("forbid_buildings", "close", "penalty", "danger_each_round")

    amount: Amount | None = None
    ability: Ability | None = None
    row: Annotated[str, one_of("bottom", "top")] | None = None
    location: Annotated[str, one_of(*LOCATIONS)] | None = None
