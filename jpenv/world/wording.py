"""What the cards say, in words."""

from collections.abc import Mapping
from typing import Any

from ..core.phrases import counted
from .cards import Condition, Test, TileFilter
from .components import DangerCard, Development
from .terms import MIN_PLAYERS

_EFFECTS = {
    "bonus": "+{amount} {ability}",
    "extra_die": "+1 {ability} die",
    "reroll": "reroll {ability}",
    "extra_entertainment": "+{amount} entertainment",
    "raise_danger": "danger +{amount}",
    "lower_entertainment": "entertainment -{amount}",
    "escape": "every {tiles} escapes",
    "empty_row": "the {row} row is emptied",
    "forbid_buildings": "buildings are forbidden",
    "close": "the {location} is closed",
    "penalty": "-{amount} {ability}",
    "danger_each_round": "danger +{amount} each round",
}


def test(needed: Test) -> str:
    return f"{needed.ability} {needed.target}+"


def effects(card: Development | DangerCard) -> str:
    texts = []
    for each in card.effects:
        tiles = _tiles(each.value) if isinstance(each.value, TileFilter) else ""
        texts.append(_EFFECTS[each.value.kind].format(**dict(each.value), tiles=tiles))
    return ", ".join(texts) or "no effect"


def _tiles(chosen: TileFilter) -> str:
    kind = chosen.group or chosen.diet or ("" if chosen.names else "dinosaur")
    return " ".join(filter(None, (chosen.medal, kind, " / ".join(chosen.names or ()))))


def condition(needed: Condition, players: int, nested: bool = False) -> str:
    if needed.of:
        text = (" and " if needed.kind == "all_of" else " or ").join(
            condition(each, players, True) for each in needed.of
        )
        return f"({text})" if nested else text
    if needed.count and needed.names:
        return f"{needed.count} of {_tiles(needed)}" if len(needed.names) > 1 else _tiles(needed)
    if needed.count:
        return counted(needed.count, _tiles(needed))
    if needed.by_players:
        return f"{counted(needed.by_players[players - MIN_PLAYERS], 'development')} in play"
    if needed.level:
        return f"entertainment {needed.level}+"
    return f"entertainment past {needed.medal}" if needed.medal else "all spaces built on"


def total(rolled: Mapping[str, Any]) -> int:
    return sum(rolled["dice"]) + rolled["modifier"]


def passed(rolled: Mapping[str, Any]) -> bool:
    return total(rolled) >= rolled["target"]


def roll(rolled: Mapping[str, Any]) -> str:
    dice = ", ".join(map(str, rolled["dice"])) + (f" ({rolled['modifier']:+d})" if rolled["modifier"] else "")
    needed = f"{rolled['ability']} {rolled['target']}"
    verdict = "passed" if passed(rolled) else "failed"
    return f"Seat {rolled['seat']} rolls {dice}: {total(rolled)} against {needed}, {verdict}."
