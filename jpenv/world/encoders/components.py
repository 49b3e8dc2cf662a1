"""The `components` observation: the values that differ between drawn sets."""

import numpy as np
from numpy.typing import NDArray

from ...compiled.jit import Array, Record, compiled
from ...core.encoders import CompiledEncoder, Field
from ..components import MAX_AMOUNT, MAX_TARGET
from ..records import RULES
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


def store_observations(data: NDArray[np.uint8]) -> None:
    """Keeps its observation in each rules record, since gathering it costs more than a step does."""
    sets = data.view(RULES)
    first = sets[0]
    tiles = first.num_tiles
    buildings, developments, dangers = first.num_cards
    values = np.column_stack(
        [
            sets["dice"][:, : first.num_employees].reshape(len(sets), -1),
            sets["main_street_target"],
            sets["dig"][:, :tiles],
            sets["research"][:, :tiles],
            sets["defence"][:, :tiles],
            sets["escape"][:, :tiles],
            sets["card_target"][:, BUILDING_DECK, :buildings],
            sets["use_target"][:, :buildings],
            sets["step"][:, :buildings],
            sets["card_target"][:, DEVELOPMENT_DECK, :developments],
            sets["extra_entertainment"][:, :developments],
            sets["bonus"][:, :developments].sum(axis=2),
            sets["card_target"][:, DANGER_DECK, :dangers],
            sets["raised_danger"][:, :dangers],
            sets["lost_entertainment"][:, :dangers],
            sets["danger_each_round"][:, :dangers],
            sets["penalty"][:, :dangers].sum(axis=2),
        ]
    )
    size = values.shape[1]
    sets["num_component_values"] = size
    sets["component_values"][:, :size] = values


@compiled
def _write(rules: Record, state: Record, seat: int, out: Array) -> None:
    """Fills the end of `out`, so that it can follow another encoder."""
    size = rules.num_component_values
    end = out[len(out) - size :]
    for index in range(size):
        end[index] = rules.component_values[index]
