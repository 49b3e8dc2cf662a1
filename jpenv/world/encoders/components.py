"""The `components` observation: the values that differ between drawn sets."""

from ...compiled.jit import Array, Record, compiled, inlined
from ...compiled.writing import put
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


@inlined
def _put_first(out: Array, at: int, values: Array, size: int) -> int:
    for index in range(size):
        out[at + index] = values[index]
    return at + size


@inlined
def _put_sums(out: Array, at: int, by_ability: Array, cards: int) -> int:
    for card in range(cards):
        total = 0
        for ability in range(NUM_ABILITIES):
            total += by_ability[card, ability]
        out[at + card] = total
    return at + cards


@compiled
def _write(rules: Record, state: Record, seat: int, out: Array) -> None:
    """It fills the end of `out`, so that it can follow another encoder."""
    tiles = rules.num_tiles
    buildings = rules.num_cards[BUILDING_DECK]
    developments = rules.num_cards[DEVELOPMENT_DECK]
    dangers = rules.num_cards[DANGER_DECK]
    size = rules.num_employees * NUM_ABILITIES + 1 + 4 * tiles + 3 * (buildings + developments) + 5 * dangers
    at = len(out) - size
    for employee in range(rules.num_employees):
        at = _put_first(out, at, rules.dice[employee], NUM_ABILITIES)
    at = put(out, at, rules.main_street_target)
    at = _put_first(out, at, rules.dig, tiles)
    at = _put_first(out, at, rules.research, tiles)
    at = _put_first(out, at, rules.defence, tiles)
    at = _put_first(out, at, rules.escape, tiles)
    at = _put_first(out, at, rules.card_target[BUILDING_DECK], buildings)
    at = _put_first(out, at, rules.use_target, buildings)
    at = _put_first(out, at, rules.step, buildings)
    at = _put_first(out, at, rules.card_target[DEVELOPMENT_DECK], developments)
    at = _put_first(out, at, rules.extra_entertainment, developments)
    at = _put_sums(out, at, rules.bonus, developments)
    at = _put_first(out, at, rules.card_target[DANGER_DECK], dangers)
    at = _put_first(out, at, rules.raised_danger, dangers)
    at = _put_first(out, at, rules.lost_entertainment, dangers)
    at = _put_first(out, at, rules.danger_each_round, dangers)
    _put_sums(out, at, rules.penalty, dangers)
