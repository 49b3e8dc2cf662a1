"""Whether a component set can be played, and whether a line-up can win with it."""

import os
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from ..compiled.jit import Record
from ..compiled.primitives import count, first_n, has, members_of, record_at, set_of
from ..errors import ComponentError
from ..files.components import load_components
from .components import SETS, Names, WorldComponents, seated
from .options import WorldOptions
from .records import RULES
from .rules.cards import holds
from .rules.mission import can_complete
from .rules_record import build_rules, write_mission
from .terms import (
    ABILITIES,
    BUILDING_DECK,
    CONSTRUCTION,
    DANGER_DECK,
    DEFENCE,
    DEVELOPMENT_DECK,
    DIE_FACES,
    FINANCE,
    MAX_PLAYERS,
    MEDALS,
    MIN_PLAYERS,
    NUM_MEDALS,
    RESEARCH,
)


def playable_components(source: Any) -> tuple[WorldComponents, Any]:
    """The set that the `components` option names, and that option as plain data."""
    components, plain = load_components(WorldComponents, "world", SETS, source)
    try:
        check_playable(components)
    except ValueError as fault:
        origin = source if isinstance(source, str | os.PathLike) else "components"
        raise ComponentError(f"{origin}: {fault}") from None
    return components, plain


@lru_cache(maxsize=16)
def check_playable(components: WorldComponents) -> None:
    """Raises ValueError otherwise. It judges with the errata, which only make a win harder to reach."""
    names = components.names()
    for players, line_up in enumerate(components.line_ups, MIN_PLAYERS):
        data = build_rules(components, WorldOptions(players=players), components.missions[0])
        rules = record_at(data, 0, RULES)
        _check_pieces(rules)
        _check_conditions(rules, names)
        for mission in components.missions:
            write_mission(rules, mission)
            _check_mission(rules, mission.name)
            fault = shortcoming(rules, names, seated(line_up.value, players, names.employees))
            if fault:
                raise ValueError(
                    f"line_ups[{players - MIN_PLAYERS}]: this line-up cannot win the mission "
                    f"{mission.name!r} on its dice alone: {fault}; give it more dice, or lower those targets"
                )


def _check_pieces(rules: Record) -> None:
    for medal, tiles in zip(MEDALS, rules.medal_tiles, strict=True):
        if count(tiles) < rules.gate_tiles:
            raise ValueError(f"dinosaurs: {count(tiles)} are {medal}; give at least two of each medal")
    if count(rules.continuous_cards) == rules.num_cards[DANGER_DECK]:
        raise ValueError("danger_cards: all are continuous; give at least one without `neutralise`")
    hexagons = sum(rules.hexagons[space] for space in members_of(rules.permanent_spaces))
    if hexagons < MAX_PLAYERS:
        raise ValueError(f"board: {hexagons} hexagons cannot take {MAX_PLAYERS} markers; give more")
    if not _first_buildings(rules, first_n(rules.num_tiles)):
        raise ValueError(
            "buildings: none can raise entertainment from 1; give one that is not single_use, and whose "
            "condition asks for no entertainment level and no developments"
        )


def _most_buildings(rules: Record) -> int:
    return min(rules.building_spaces, rules.num_cards[BUILDING_DECK])


def _first_buildings(rules: Record, tiles: int) -> list[int]:
    """The buildings that a park of these tiles can use again and again, from the start of the track."""
    return [
        card
        for card in range(rules.num_cards[BUILDING_DECK])
        if not has(rules.single_use, card)
        and holds(rules, BUILDING_DECK, card, tiles, 1, _most_buildings(rules), 0)
    ]


def _check_conditions(rules: Record, names: Names) -> None:
    developments = min(rules.num_cards[DEVELOPMENT_DECK], rules.players * (NUM_MEDALS + 1))
    utmost = first_n(rules.num_tiles), rules.entertainment_limit, _most_buildings(rules), developments
    for deck in (BUILDING_DECK, DEVELOPMENT_DECK):
        for card, name in enumerate(names.decks[deck]):
            if not holds(rules, deck, card, *utmost):
                raise ValueError(
                    f"{name}: its condition can never hold with {rules.players} players; ask for no more "
                    "tiles, entertainment, buildings or developments than the set allows"
                )


def _check_mission(rules: Record, name: str) -> None:
    if rules.wanted_entertainment > rules.entertainment_limit:
        raise ValueError(
            f"the mission {name!r} cannot be met: it asks for entertainment {rules.wanted_entertainment}, "
            f"and the track ends at {rules.entertainment_limit}"
        )
    if not can_complete(rules, 0, 0, first_n(rules.num_tiles)):
        raise ValueError(
            f"the mission {name!r} cannot be met: no filling of the enclosures, each with one diet, has its "
            "groups and two tiles of each medal on the way; add dinosaurs or pens, or ask for less"
        )


def shortcoming(rules: Record, names: Names, team: Iterable[int]) -> str:
    """A test that a win needs and that none of these employees can pass on dice alone; or ""."""
    best = (rules.dice[list(team)].max(axis=0) * DIE_FACES).tolist()
    if best[FINANCE] < rules.main_street_target:
        return "nobody can pass the finance test on Main Street"
    tiles = set_of(
        tile
        for tile in range(rules.num_tiles)
        if rules.dig[tile] <= best[FINANCE]
        and rules.research[tile] <= best[RESEARCH]
        and rules.defence[tile] <= best[DEFENCE]
    )
    if not can_complete(rules, 0, 0, tiles):
        beyond = ", ".join(names.tiles[tile] for tile in members_of(first_n(rules.num_tiles) & ~tiles))
        return f"the mission needs some of the dinosaurs that nobody can dig, research or pen ({beyond})"
    if not any(
        rules.card_target[BUILDING_DECK, card] <= best[CONSTRUCTION]
        and rules.use_target[card] <= best[rules.use_ability[card]]
        for card in _first_buildings(rules, tiles)
    ):
        return "there is no building that somebody can build and somebody can use"
    for card in members_of(rules.continuous_cards):
        ability = rules.card_ability[DANGER_DECK, card]
        if best[ability] - rules.penalty[card, ability] < rules.card_target[DANGER_DECK, card]:
            return f"nobody can pass the {ABILITIES[ability]} test of {names.danger_cards[card]}"
    return ""
