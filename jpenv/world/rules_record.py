"""Turns components and options into the rules record."""

from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..compiled.jit import Record
from ..compiled.primitives import record_at, set_of
from ..files.schema import index_of
from .actions import action_kinds
from .components import Condition, Mission, Test, TileFilter, WorldComponents
from .options import WorldOptions
from .records import RULES
from .terms import (
    ABILITIES,
    BUILDING_DECK,
    CONSTRUCTION,
    DANGER_DECK,
    DEVELOPMENT_DECK,
    DIE_FACES,
    DIETS,
    FIRST_ENCLOSURE,
    GROUPS,
    LOCATIONS,
    MAX_ALTERNATIVES,
    MAX_DICE,
    MAX_PARTS,
    MEDALS,
    MIN_PLAYERS,
    NUM_GROUPS,
    Measure,
)

# A measure, its minimum, and the tiles that it counts.
Part = tuple[Measure, int, int]


def build_rules(components: WorldComponents, options: WorldOptions, mission: Mission) -> NDArray[np.uint8]:
    """Everything but the line-up. Raises ValueError for a card that the record cannot hold."""
    data = np.zeros(RULES.itemsize, np.uint8)
    rules = record_at(data, 0, RULES)
    for option in ("players", "errata", "harder_continuous", "harder_sixth_round", "max_rounds"):
        rules[option] = getattr(options, option)
    _write_board(rules, components)
    _write_tracks(rules, components)
    write_mission(rules, mission)
    _write_dice(rules, components)
    _write_tiles(rules, components)
    _write_buildings(rules, components)
    _write_developments(rules, components)
    _write_danger_cards(rules, components)
    _write_actions(rules, components)
    return data


def write_mission(rules: Record, mission: Mission) -> None:
    rules.wanted = mission.groups
    rules.wanted_tiles = sum(mission.groups)
    rules.wanted_entertainment = mission.entertainment.value
    rules.wanted_medals = rules.gate_tiles * (rules.medal_space <= rules.wanted_entertainment)


def _fill(target: NDArray[Any], values: Sequence[Any]) -> None:
    target[: len(values)] = values


def _write_board(rules: Record, components: WorldComponents) -> None:
    board = components.board
    for name in ("dig_site_tiles", "row_tiles", "building_spaces", "main_street_target"):
        rules[name] = getattr(board, name).value
    rules.num_enclosures = len(board.enclosures)
    rules.first_building_space = FIRST_ENCLOSURE + len(board.enclosures)
    rules.num_spaces = rules.first_building_space + len(components.buildings)
    rules.hexagons = 1
    _fill(rules.hexagons, [getattr(board.hexagons, name.replace(" ", "_")).value for name in LOCATIONS])
    rules.permanent_spaces = set_of(
        [*range(len(LOCATIONS)), *range(FIRST_ENCLOSURE, rules.first_building_space)]
    )
    for number, enclosure in enumerate(board.enclosures):
        rules.pens[number] = enclosure.pens.value
        rules.enclosures_with[enclosure.pens.value] |= 1 << number


def _write_tracks(rules: Record, components: WorldComponents) -> None:
    tracks = components.tracks
    timer = components.timer
    rules.danger_limit = tracks.danger_limit.value
    rules.entertainment_limit = tracks.entertainment_limit.value
    rules.medal_space = [getattr(tracks, medal).value for medal in MEDALS]
    rules.gate_tiles = 2 if rules.errata else 1
    rules.timer_ability[1:] = [ABILITIES.index(ability) for ability in timer.abilities.value]
    rules.timer_target = timer.targets.value[rules.players - MIN_PLAYERS]


def _write_dice(rules: Record, components: WorldComponents) -> None:
    rules.num_employees = len(components.employees)
    _fill(rules.dice, [[getattr(each, name).value for name in ABILITIES] for each in components.employees])
    ways = np.ones(1, np.int64)
    for dice in range(1, MAX_DICE + 1):
        ways = np.convolve(ways, [0] + [1] * DIE_FACES)
        rules.at_least[dice, : len(ways)] = ways[::-1].cumsum()[::-1] / DIE_FACES**dice


def _write_tiles(rules: Record, components: WorldComponents) -> None:
    rules.num_tiles = len(components.dinosaurs)
    for tile, dinosaur in enumerate(components.dinosaurs):
        group = GROUPS.index(dinosaur.group.value)
        medal = MEDALS.index(dinosaur.medal.value)
        rules.group[tile] = group
        rules.medal[tile] = medal
        rules.group_tiles[group] |= 1 << tile
        rules.diet_tiles[group * len(DIETS) // NUM_GROUPS] |= 1 << tile
        rules.medal_tiles[medal] |= 1 << tile
        for name in ("dig", "research", "defence", "escape"):
            rules[name][tile] = getattr(dinosaur, name).value


def _write_test(rules: Record, deck: int, card: int, test: Test) -> None:
    rules.card_ability[deck, card] = ABILITIES.index(test.ability)
    rules.card_target[deck, card] = test.target


def _write_buildings(rules: Record, components: WorldComponents) -> None:
    rules.num_cards[BUILDING_DECK] = len(components.buildings)
    for card, building in enumerate(components.buildings):
        rules.card_ability[BUILDING_DECK, card] = CONSTRUCTION
        rules.card_target[BUILDING_DECK, card] = building.build.value
        rules.use_ability[card] = ABILITIES.index(building.test.value.ability)
        rules.use_target[card] = building.test.value.target
        rules.step[card] = building.entertainment.value
        if rules.errata and building.condition:
            _write_condition(rules, components, BUILDING_DECK, card, building.condition.value)
        if rules.errata and building.single_use and building.single_use.value:
            rules.single_use |= 1 << card


def _write_developments(rules: Record, components: WorldComponents) -> None:
    rules.num_cards[DEVELOPMENT_DECK] = len(components.developments)
    givers = {"bonus": rules.giving_bonus, "extra_die": rules.giving_die, "reroll": rules.giving_reroll}
    for card, development in enumerate(components.developments):
        _write_test(rules, DEVELOPMENT_DECK, card, development.test.value)
        if development.condition:
            _write_condition(rules, components, DEVELOPMENT_DECK, card, development.condition.value)
        for effect in (each.value for each in development.effects):
            if effect.ability is None:
                rules.extra_entertainment[card] = effect.amount
            else:
                givers[effect.kind][ABILITIES.index(effect.ability)] |= 1 << card
                rules.bonus[card, ABILITIES.index(effect.ability)] += effect.amount or 0


def _write_danger_cards(rules: Record, components: WorldComponents) -> None:
    rules.num_cards[DANGER_DECK] = len(components.danger_cards)
    amounts = {
        "raise_danger": rules.raised_danger,
        "lower_entertainment": rules.lost_entertainment,
        "danger_each_round": rules.danger_each_round,
    }
    for card, danger_card in enumerate(components.danger_cards):
        if danger_card.neutralise:
            rules.continuous_cards |= 1 << card
            _write_test(rules, DANGER_DECK, card, danger_card.neutralise.value)
        for effect in (each.value for each in danger_card.effects):
            if effect.kind in amounts:
                amounts[effect.kind][card] = effect.amount
            elif effect.kind == "escape":
                rules.escaping[card] = _matching(rules, components, effect, danger_card.name.value)
            elif effect.kind == "empty_row":
                rules[f"emptying_{effect.row}_row"] |= 1 << card
            elif effect.kind == "close":
                rules.closed_spaces[card] = 1 << LOCATIONS.index(effect.location)
            elif effect.kind == "penalty":
                rules.penalty[card, ABILITIES.index(effect.ability)] = effect.amount
            else:
                rules.forbidding_buildings |= 1 << card


def _matching(rules: Record, components: WorldComponents, wanted: TileFilter, card: str) -> int:
    tiles = (1 << len(components.dinosaurs)) - 1
    if wanted.group:
        tiles &= rules.group_tiles[GROUPS.index(wanted.group)]
    if wanted.diet:
        tiles &= rules.diet_tiles[DIETS.index(wanted.diet)]
    if wanted.medal:
        tiles &= rules.medal_tiles[MEDALS.index(wanted.medal)]
    if wanted.names is not None:
        try:
            tiles &= set_of(index_of("dinosaur", name, components.names().tiles) for name in wanted.names)
        except ValueError as fault:
            raise ValueError(f"{card}: {fault}") from None
    return tiles


def _write_condition(
    rules: Record, components: WorldComponents, deck: int, card: int, condition: Condition
) -> None:
    name = (components.buildings, components.developments)[deck][card].name.value
    alternatives = _multiplied_out(rules, components, condition, name)
    rules.conditional[deck] |= 1 << card
    rules.num_alternatives[deck, card] = len(alternatives)
    for alternative, parts in enumerate(alternatives):
        rules.num_parts[deck, card, alternative] = len(parts)
        for part, (measure, minimum, tiles) in enumerate(parts):
            place = deck, card, alternative, part
            rules.part_measure[place] = measure
            rules.part_minimum[place] = minimum
            rules.part_tiles[place] = tiles


def _multiplied_out(
    rules: Record, components: WorldComponents, condition: Condition, card: str
) -> list[list[Part]]:
    """Alternatives, each of which holds if all its parts do."""
    if condition.of is None:
        return [[_part(rules, components, condition, card)]]
    alternatives: list[list[Part]] = [[]] if condition.kind == "all_of" else []
    for inner in condition.of:
        more = _multiplied_out(rules, components, inner, card)
        if condition.kind == "all_of":
            alternatives = [first + second for first, second in product(alternatives, more)]
        else:
            alternatives += more
        if len(alternatives) > MAX_ALTERNATIVES or max(map(len, alternatives)) > MAX_PARTS:
            raise ValueError(
                f"{card}: the condition is too long; multiplied out, it may have {MAX_ALTERNATIVES} "
                f"alternatives of {MAX_PARTS} parts each"
            )
    return alternatives


def _part(rules: Record, components: WorldComponents, condition: Condition, card: str) -> Part:
    if condition.count:
        return Measure.TILES, condition.count, _matching(rules, components, condition, card)
    if condition.level:
        return Measure.ENTERTAINMENT, condition.level, 0
    if condition.medal:
        return Measure.ENTERTAINMENT, rules.medal_space[MEDALS.index(condition.medal)] + 1, 0
    if condition.by_players:
        return Measure.DEVELOPMENTS, condition.by_players[rules.players - MIN_PLAYERS], 0
    return Measure.BUILDINGS, rules.building_spaces, 0


def _write_actions(rules: Record, components: WorldComponents) -> None:
    first = 0
    for verb, kind in enumerate(action_kinds(components.names())):
        after = first + len(kind.names)
        rules.first_action[verb] = first
        rules.verb[first:after] = verb
        rules.subject[first:after] = range(len(kind.names))
        first = after
    rules.num_actions = first
