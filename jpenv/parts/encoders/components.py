"""The `components` observation: the values that differ between drawn sets."""

from ...compiled.jit import Array, Record, compiled
from ...compiled.primitives import put
from ...core.encoders import CompiledEncoder, Field
from ..terms import BONE_PILE, PLANT

_MOST_POINTS = 100
_MOST_AMOUNT = 4


def components_encoder(rules: Record) -> CompiledEncoder:
    plants = int(rules.copies[PLANT] + rules.copies[BONE_PILE])
    fields = [
        Field("skeleton_points", (int(rules.kinds),), 0, _MOST_POINTS, "By kind: a skeleton's points."),
        Field("plant_points", (plants,), 0, _MOST_POINTS, "The points for 1, 2, ... plants."),
        Field("item_amounts", (int(rules.items),), 0, _MOST_AMOUNT, "Each item card's amount."),
        Field("rock_percent", (1,), 0, 100, "The chance of a rock on a tile's edge, in percent."),
        Field("face_up_fossils", (1,), 0, rules.tiles, "The fossils that are dealt face up."),
    ]
    return CompiledEncoder("components-v0", _write, fields)


@compiled
def _write(rules: Record, state: Record, seat: int, out: Array) -> None:
    """Fills the end of `out`, so that it can follow another encoder."""
    plants = rules.copies[PLANT] + rules.copies[BONE_PILE]
    at = len(out) - (rules.kinds + plants + rules.items + 2)
    for kind in range(rules.kinds):
        at = put(out, at, rules.points[kind])
    for held in range(plants):
        at = put(out, at, rules.plant_points[held + 1])
    for item in range(rules.items):
        at = put(out, at, rules.item_amount[item])
    at = put(out, at, round(100 * rules.rock_chance))
    put(out, at, rules.face_up_fossils)
