"""The `components` observation: the values that differ between drawn sets."""

import numpy as np

from ...compiled.jit import Array, Record, compiled
from ...core.encoders import CompiledEncoder, Field
from ..cards import MAX_AMOUNT, MAX_TARGET
from ..terms import BUILDING_DECK, DANGER_DECK, DEVELOPMENT_DECK, MAX_DICE, NUM_ABILITIES

_MOST_OF_ALL_ABILITIES = NUM_ABILITIES * MAX_AMOUNT


def components_encoder(rules: Record) -> CompiledEncoder:
    tiles = int(rules.num_tiles)
    buildings, developments, dangers = rules.num_cards.tolist()
    dice = (int(rules.num_employees), NUM_ABILITIES)
    fields = [
        Field("employee_dice", dice, 0, MAX_DICE, "By employee and ability: the dice."),
        Field("main_street_target", (1,), 0, MAX_TARGET, "The finance target on Main Street."),
        Field("tile_targets", (3, tiles), 0, MAX_TARGET, "Each tile's targets to dig, research and pen."),
        Field("tile_escape", (tiles,), 0, MAX_AMOUNT, "Each tile's escape value."),
        Field("building_targets", (2, buildings), 0, MAX_TARGET, "Each one's targets to build and to use."),
        Field("building_steps", (buildings,), 0, MAX_AMOUNT, "The entertainment that each gives."),
        Field("development_targets", (developments,), 0, MAX_TARGET, "Each one's target."),
        Field("development_steps", (developments,), 0, MAX_AMOUNT, "The entertainment that each adds."),
        Field("development_bonuses", (developments,), 0, _MOST_OF_ALL_ABILITIES, "The sum of its bonuses."),
        Field("danger_targets", (dangers,), 0, MAX_TARGET, "The target that neutralises each card, or 0."),
        Field(
            "danger_amounts",
            (3, dangers),
            0,
            MAX_AMOUNT,
            "Each card's danger, its loss of entertainment, and its danger in each round.",
        ),
        Field("danger_penalties", (dangers,), 0, MAX_AMOUNT, "Each card's penalty."),
    ]
    return CompiledEncoder("components-v0", _write, fields)


def store_observation(rules: Record) -> None:
    """Keeps the observation in the rules record, since gathering it costs more than a step does."""
    tiles = rules.num_tiles
    buildings, developments, dangers = rules.num_cards
    values = np.concatenate(
        [
            rules.dice[: rules.num_employees].ravel(),
            [rules.main_street_target],
            rules.dig[:tiles],
            rules.research[:tiles],
            rules.defence[:tiles],
            rules.escape[:tiles],
            rules.card_target[BUILDING_DECK, :buildings],
            rules.use_target[:buildings],
            rules.step[:buildings],
            rules.card_target[DEVELOPMENT_DECK, :developments],
            rules.extra_entertainment[:developments],
            rules.bonus[:developments].sum(axis=1),
            rules.card_target[DANGER_DECK, :dangers],
            rules.raised_danger[:dangers],
            rules.lost_entertainment[:dangers],
            rules.danger_each_round[:dangers],
            rules.penalty[:dangers].sum(axis=1),
        ]
    )
    rules.num_component_values = len(values)
    rules.component_values[: len(values)] = values


@compiled
def _write(rules: Record, state: Record, seat: int, out: Array) -> None:
    """It fills the end of `out`, so that it can follow another encoder."""
    size = rules.num_component_values
    end = out[len(out) - size :]
    for index in range(size):
        end[index] = rules.component_values[index]
