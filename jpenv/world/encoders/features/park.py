"""The part of `features` about the dinosaurs: where the tiles are, and what the mission still needs."""

from ....compiled.jit import Array, Record, compiled, inlined
from ....compiled.primitives import count, first_n, put, put_set
from ....core.encoders import Field
from ...estimates.attempts import serving_tiles, tiles_lacking
from ...rules.mission import can_complete, missing_of_group, missing_of_medal
from ...terms import MAX_PENS, NUM_DIETS, NUM_GROUPS, NUM_MEDALS
from .codes import flags, put_unary, unary

# The longest unary codes.
LACKING = 12
ROW = 3
_GROUP = 4
_MEDAL = 2
_ENCLOSURES = 4
_SPARE_PENS = 6
_ON_SITE = 4
# The park; that and the top row; those and the bottom row.
STAGES = 3


def park_fields(rules: Record) -> list[Field]:
    tiles = (int(rules.num_tiles),)
    stages = "with the park alone, then with the top row, then with both rows"
    return [
        flags("dig_site", tiles, "Tiles on the dig site."),
        flags("bottom_row", tiles, "Tiles that were dug up."),
        flags("top_row", tiles, "Tiles that were researched."),
        flags("park", tiles, "Tiles in the park, escaped or not."),
        flags("escaped", tiles, "Tiles that are loose."),
        flags("swap", tiles, "The tile that the actor has named to swap out."),
        flags("chosen", tiles, "Tiles that the actor has named to pen."),
        unary("missing_groups", (STAGES, NUM_GROUPS, _GROUP), f"The tiles that each group lacks, {stages}"),
        unary("missing_medals", (STAGES, NUM_MEDALS, _MEDAL), "The tiles that each medal lacks, likewise"),
        unary("lacking", (STAGES, LACKING), "The fewest tiles that complete groups and medals, likewise"),
        unary("rows", (2, 1 + NUM_DIETS, ROW), "The top and the bottom row's tiles: all, and by diet"),
        unary("idle_tiles", (2, ROW), "The top and the bottom row's tiles that the mission can do without"),
        flags("swap_is_needed", (1,), "Whether the mission would miss the tile that is named to swap out."),
        unary(
            "serving_on_site", (NUM_DIETS, _ON_SITE), "By diet, the dig site's tiles that the mission wants"
        ),
        unary("empty_enclosures", (MAX_PENS, _ENCLOSURES), "By number of pens, the empty enclosures"),
        unary("spare_pens", (_SPARE_PENS,), "The empty pens beyond those that the mission needs"),
        flags("dead_end", (1,), "Whether the empty enclosures can no longer take what the mission lacks."),
    ]


@inlined
def tiles_by_stage(state: Record) -> tuple[int, int, int]:
    return state.park, state.park | state.top_row, state.park | state.top_row | state.bottom_row


@inlined
def _put_missing(rules: Record, state: Record, out: Array, at: int) -> int:
    for tiles in tiles_by_stage(state):
        for group in range(NUM_GROUPS):
            at = put_unary(out, at, missing_of_group(rules, tiles, group), _GROUP)
    for tiles in tiles_by_stage(state):
        for medal in range(NUM_MEDALS):
            at = put_unary(out, at, missing_of_medal(rules, tiles, medal), _MEDAL)
    return at


@inlined
def _put_enclosures(rules: Record, state: Record, lacking: int, out: Array, at: int) -> int:
    empty_pens = 0
    for pens in range(1, MAX_PENS + 1):
        empty = count(rules.enclosures_with[pens] & ~state.filled)
        empty_pens += pens * empty
        at = put_unary(out, at, empty, _ENCLOSURES)
    at = put_unary(out, at, empty_pens - lacking, _SPARE_PENS)
    return put(out, at, not can_complete(rules, state.park, state.filled, first_n(rules.num_tiles)))


@inlined
def same_park(state: Record, other: Record) -> bool:
    """Whether two states agree on all that `put_park` reads."""
    return (
        tiles_by_stage(state) == tiles_by_stage(other)
        and (state.dig_site, state.escaped, state.filled) == (other.dig_site, other.escaped, other.filled)
        and (state.swap, state.chosen) == (other.swap, other.chosen)
    )


@compiled
def put_park(rules: Record, state: Record, out: Array, at: int) -> int:
    for tiles in (state.dig_site, state.bottom_row, state.top_row, state.park, state.escaped):
        at = put_set(out, at, tiles, rules.num_tiles)
    at = put_set(out, at, state.swap, rules.num_tiles)
    at = put_set(out, at, state.chosen, rules.num_tiles)
    at = _put_missing(rules, state, out, at)

    penned, researched, dug = tiles_by_stage(state)
    to_pen = tiles_lacking(rules, penned)
    to_research = tiles_lacking(rules, researched)
    to_dig = tiles_lacking(rules, dug)
    for lacking in (to_pen, to_research, to_dig):
        at = put_unary(out, at, lacking, LACKING)
    for row in (state.top_row, state.bottom_row):
        at = put_unary(out, at, count(row), ROW)
        for diet in range(NUM_DIETS):
            at = put_unary(out, at, count(row & rules.diet_tiles[diet]), ROW)
    at = put_unary(out, at, count(state.top_row) - (to_pen - to_research), ROW)
    at = put_unary(out, at, count(state.bottom_row) - (to_research - to_dig), ROW)
    at = put(out, at, state.swap != 0 and tiles_lacking(rules, dug & ~state.swap) > to_dig)
    serving = serving_tiles(rules, dug) & state.dig_site
    for diet in range(NUM_DIETS):
        at = put_unary(out, at, count(serving & rules.diet_tiles[diet]), _ON_SITE)
    return _put_enclosures(rules, state, to_pen, out, at)
