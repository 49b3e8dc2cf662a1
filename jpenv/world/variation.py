"""The values that differ between drawn component sets. A change here needs a new version of the pools."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from ..compiled.jit import Record
from ..core.variation import Values, Varied
from ..files.components import ValuePath
from .components import WorldComponents, seated
from .terms import ABILITIES, BUILDING_DECK, DANGER_DECK, DEVELOPMENT_DECK, MAX_DICE, MIN_PLAYERS

Places = dict[ValuePath, tuple[int, ...]]

# With the dice that the line-ups keep, a target that rises by this much can still be passed.
_TARGET_STEP = 3
_DANGER_FIELDS = {
    "raise_danger": "raised_danger",
    "lower_entertainment": "lost_entertainment",
    "danger_each_round": "danger_each_round",
}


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
