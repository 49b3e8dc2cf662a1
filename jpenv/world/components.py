"""The schema of a component file, and the values that drawn sets vary.

`checks.py` judges whether a set can be played. A change to what varies needs a new version of the pools.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, Any, ClassVar, NamedTuple

import numpy as np
from pydantic import Field, model_validator

from ..compiled.jit import Record
from ..core.variation import Values, Varied
from ..errors import unknown
from ..files.components import ComponentSet, Sourced, ValuePath
from ..files.schema import (
    Name,
    Schema,
    canonical,
    index_of,
    one_of,
    require_distinct,
    whole_number,
    with_plain_keys,
)
from .terms import (
    ABILITIES,
    BUILDING_DECK,
    DANGER_DECK,
    DEVELOPMENT_DECK,
    DIETS,
    FIXED_SPACES,
    GROUPS,
    LOCATIONS,
    MAX_CARDS,
    MAX_DICE,
    MAX_EMPLOYEES,
    MAX_ENCLOSURES,
    MAX_PENS,
    MAX_PLAYERS,
    MAX_TILES,
    MEDALS,
    MIN_PLAYERS,
)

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
SETS = Path(__file__).parent / "sets"
MAX_ROW_TILES = 6

Hexagons = Annotated[int, whole_number(1, MAX_PLAYERS)]
Dice = Annotated[int, whole_number(1, MAX_DICE)]
Tiles = Annotated[int, whole_number(0, MAX_TILES)]
TrackSpace = Annotated[int, whole_number(2, MAX_TRACK)]
_A_DECK = Field(min_length=1, max_length=MAX_CARDS)
Places = dict[ValuePath, tuple[int, ...]]

# With the dice that the line-ups keep, a target that rises by this much can still be passed.
_TARGET_STEP = 3
_DANGER_FIELDS = {
    "raise_danger": "raised_danger",
    "lower_entertainment": "lost_entertainment",
    "danger_each_round": "danger_each_round",
}


class Test(Schema):
    ability: Ability
    target: Target


class Kinded(Schema):
    """A record whose `kind` says which other keys it needs, and which it may have."""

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


class Locations(Schema):
    dig_site: Sourced[Hexagons]
    laboratory: Sourced[Hexagons]
    main_street: Sourced[Hexagons]
    trade_zone: Sourced[Hexagons]


class Enclosure(Schema):
    name: Name
    pens: Sourced[Annotated[int, whole_number(1, MAX_PENS)]]


class Board(Schema):
    hexagons: Locations
    dig_site_tiles: Sourced[Annotated[int, whole_number(2, MAX_TILES)]]
    row_tiles: Sourced[Annotated[int, whole_number(1, MAX_ROW_TILES)]]
    building_spaces: Sourced[Annotated[int, whole_number(1, MAX_CARDS)]]
    main_street_target: Sourced[Target]
    enclosures: Annotated[tuple[Enclosure, ...], Field(min_length=1, max_length=MAX_ENCLOSURES)]


class Tracks(Schema):
    danger_limit: Sourced[TrackSpace]
    entertainment_limit: Sourced[TrackSpace]
    bronze: Sourced[TrackSpace]
    silver: Sourced[TrackSpace]
    gold: Sourced[TrackSpace]

    @model_validator(mode="after")
    def _check_order(self) -> "Tracks":
        if not self.bronze.value < self.silver.value < self.gold.value <= self.entertainment_limit.value:
            raise ValueError("give spaces with bronze < silver < gold <= entertainment_limit")
        return self


class Timer(Schema):
    abilities: Sourced[Annotated[tuple[Ability, ...], Field(min_length=5, max_length=5)]]
    targets: Sourced[Annotated[tuple[Target, ...], FOR_EACH_PLAYER_COUNT]]


class Mission(Schema):
    name: Name
    big_predators: Sourced[Tiles]
    small_predators: Sourced[Tiles]
    small_herbivores: Sourced[Tiles]
    big_herbivores: Sourced[Tiles]
    entertainment: Sourced[TrackSpace]

    @property
    def groups(self) -> list[int]:
        parts = (self.big_predators, self.small_predators, self.small_herbivores, self.big_herbivores)
        return [part.value for part in parts]

    @model_validator(mode="after")
    def _check_asks_for_tiles(self) -> "Mission":
        if not any(self.groups):
            raise ValueError(f"the mission {self.name!r} must ask for at least one dinosaur")
        return self


class Piece(Schema):
    name: Sourced[Name]


class Employee(Piece):
    finance: Sourced[Dice]
    research: Sourced[Dice]
    defence: Sourced[Dice]
    construction: Sourced[Dice]
    showmanship: Sourced[Dice]
    expertise: Sourced[Dice]


class Dinosaur(Piece):
    group: Sourced[Group]
    medal: Sourced[Medal]
    dig: Sourced[Target]
    research: Sourced[Target]
    defence: Sourced[Target]
    escape: Sourced[Annotated[int, whole_number(0, MAX_AMOUNT)]]


class Building(Piece):
    build: Sourced[Target]
    test: Sourced[Test]
    entertainment: Sourced[Amount]
    condition: Sourced[Condition] | None = None
    single_use: Sourced[bool] | None = None


class Development(Piece):
    test: Sourced[Test]
    effects: tuple[Sourced[DevelopmentEffect], ...]
    condition: Sourced[Condition] | None = None

    @model_validator(mode="after")
    def _check_effects(self) -> "Development":
        _require_single([f"{each.value.kind} {each.value.ability or ''}".strip() for each in self.effects])
        return self


class DangerCard(Piece):
    neutralise: Sourced[Test] | None = None
    effects: tuple[Sourced[DangerEffect], ...]

    @model_validator(mode="after")
    def _check_effects(self) -> "DangerCard":
        kinds = [effect.value.kind for effect in self.effects]
        _require_single(kinds)
        for kind in kinds:
            if kind in DangerEffect.lasting and self.neutralise is None:
                raise ValueError(f"the effect {kind!r} lasts, so the card needs a `neutralise` test")
        return self


def _require_single(effects: list[str]) -> None:
    for effect in effects:
        if effects.count(effect) > 1:
            raise ValueError(f"the effect {effect!r} is there twice; keep one")


class Names(NamedTuple):
    """What the numbers in the records stand for."""

    employees: tuple[str, ...]
    tiles: tuple[str, ...]
    enclosures: tuple[str, ...]
    buildings: tuple[str, ...]
    developments: tuple[str, ...]
    danger_cards: tuple[str, ...]

    @property
    def spaces(self) -> tuple[str, ...]:
        return (*FIXED_SPACES, *self.enclosures, *self.buildings)

    @property
    def decks(self) -> tuple[tuple[str, ...], ...]:
        return self.buildings, self.developments, self.danger_cards


def _names(pieces: Sequence[Any]) -> tuple[str, ...]:
    return tuple(piece.name.value for piece in pieces)


class WorldComponents(ComponentSet):
    board: Board
    tracks: Tracks
    timer: Timer
    missions: Annotated[tuple[Mission, ...], Field(min_length=1)]
    employees: Annotated[tuple[Employee, ...], Field(min_length=MAX_PLAYERS, max_length=MAX_EMPLOYEES)]
    line_ups: Annotated[tuple[Sourced[tuple[Name, ...]], ...], FOR_EACH_PLAYER_COUNT]
    dinosaurs: Annotated[tuple[Dinosaur, ...], Field(min_length=1, max_length=MAX_TILES)]
    buildings: Annotated[tuple[Building, ...], _A_DECK]
    developments: Annotated[tuple[Development, ...], _A_DECK]
    danger_cards: Annotated[tuple[DangerCard, ...], _A_DECK]

    def names(self) -> Names:
        return Names(
            _names(self.employees),
            _names(self.dinosaurs),
            tuple(enclosure.name for enclosure in self.board.enclosures),
            _names(self.buildings),
            _names(self.developments),
            _names(self.danger_cards),
        )

    @model_validator(mode="after")
    def _check_names(self) -> "WorldComponents":
        names = self.names()
        require_distinct("mission", [mission.name for mission in self.missions])
        require_distinct("employee", names.employees)
        require_distinct("dinosaur", names.tiles)
        require_distinct("building or development", names.buildings + names.developments)
        require_distinct("space, enclosure or building", names.spaces)
        require_distinct("danger card", names.danger_cards)
        for players, line_up in enumerate(self.line_ups, MIN_PLAYERS):
            try:
                seated(line_up.value, players, names.employees)
            except ValueError as fault:
                raise ValueError(f"line_ups[{players - MIN_PLAYERS}]: {fault}") from None
        return self


def seated(line_up: Sequence[str], players: int, employees: Sequence[str]) -> list[int]:
    """Each seat's employee, by number."""
    numbers = [index_of("employee", name, employees) for name in line_up]
    if len(numbers) != players or len(set(numbers)) != players:
        raise ValueError(
            f"{list(line_up)} is not valid; name {players} different employees, one for each seat"
        )
    return numbers


def variation(components: WorldComponents, rules: Record) -> list[Varied]:
    """Every default line-up can win every mission with any such values."""
    tiles = len(components.dinosaurs)
    buildings = len(components.buildings)
    dice: Places = {
        f"employees.{employee}.{ability}": (employee, number)
        for employee in range(len(components.employees))
        for number, ability in enumerate(ABILITIES)
    }
    return [
        Varied("dice", dice, step=1, high=MAX_DICE, repair=partial(_keep_best_dice, components, rules)),
        Varied("main_street_target", {"board.main_street_target": ()}, step=2),
        *(
            Varied(name, _each("dinosaurs", tiles, name), _TARGET_STEP)
            for name in ("dig", "research", "defence")
        ),
        Varied("escape", _each("dinosaurs", tiles, "escape"), step=1),
        Varied("card_target", dict(_card_targets(components)), _TARGET_STEP),
        Varied("use_target", _each("buildings", buildings, "test.target"), _TARGET_STEP),
        Varied("step", _each("buildings", buildings, "entertainment"), step=1),
        Varied("bonus", _amounts(components, "developments", "bonus"), step=2),
        Varied("extra_entertainment", _amounts(components, "developments", "extra_entertainment"), step=1),
        Varied("penalty", _amounts(components, "danger_cards", "penalty"), step=1),
        *(
            Varied(field, _amounts(components, "danger_cards", kind), step=0.5, share=0.4)
            for kind, field in _DANGER_FIELDS.items()
        ),
    ]


def _each(pieces: str, count: int, key: str) -> Places:
    return {f"{pieces}.{number}.{key}": (number,) for number in range(count)}


def _card_targets(components: WorldComponents) -> Iterator[tuple[ValuePath, tuple[int, ...]]]:
    for card in range(len(components.buildings)):
        yield f"buildings.{card}.build", (BUILDING_DECK, card)
    for card in range(len(components.developments)):
        yield f"developments.{card}.test.target", (DEVELOPMENT_DECK, card)
    for card, danger_card in enumerate(components.danger_cards):
        if danger_card.neutralise:
            yield f"danger_cards.{card}.neutralise.target", (DANGER_DECK, card)


def _amounts(components: WorldComponents, deck: str, kind: str) -> Places:
    """The amounts of one kind of effect."""
    places: Places = {}
    cards: Any = getattr(components, deck)
    for card, each in enumerate(cards):
        for number, effect in enumerate(sourced.value for sourced in each.effects):
            if effect.kind == kind:
                ability = () if effect.ability is None else (ABILITIES.index(effect.ability),)
                places[f"{deck}.{card}.effects.{number}.amount"] = (card, *ability)
    return places


def _keep_best_dice(components: WorldComponents, rules: Record, drawn: Values) -> Values:
    """Where a default line-up would lose its best dice in an ability, their holder keeps them."""
    names = components.names().employees
    standard = rules.dice[: len(names)]
    dice = drawn.reshape(len(drawn), *standard.shape).copy()
    for players, line_up in enumerate(components.line_ups, MIN_PLAYERS):
        team = seated(line_up.value, players, names)
        for ability in range(len(ABILITIES)):
            holder = team[np.argmax(standard[team, ability])]
            weaker = dice[:, team, ability].max(axis=1) < standard[holder, ability]
            dice[weaker, holder, ability] = standard[holder, ability]
    return dice.reshape(drawn.shape)
