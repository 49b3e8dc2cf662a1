"""The ways in which `features` writes a number, and its parts about the tracks, the park and danger."""

import numpy as np

from ...compiled.jit import Array, Record, compiled, inlined
from ...compiled.primitives import count, first_n, has, lowest, only, put, put_set, put_values, wide
from ...core.encoders import Field
from ..estimates.attempts import card_chance, next_card_danger, serving_tiles, share_raising_by, tiles_lacking
from ..rules.cards import entertainment_cap
from ..rules.danger import card_toll, escape_toll, timer_icon
from ..rules.decks import possible_top_cards
from ..rules.dice import chance
from ..rules.dinosaurs import highest_defence, loose_tiles
from ..rules.mission import can_complete, missing_entertainment, missing_of_group, missing_of_medal
from ..rules.turns import markers_on
from ..terms import (
    DANGER_CARD,
    DANGER_DECK,
    DEFENCE,
    GREY_ICON,
    MAX_PENS,
    MAX_PLAYERS,
    MIN_PLAYERS,
    NUM_DIETS,
    NUM_GROUPS,
    NUM_MEDALS,
    NUM_PHASES,
    TIMER_ICONS,
)

# A whole unit of an expected amount.
WHOLE = 20
# The length of the code for a track.
TRACK = 20
_LONGEST = 32
_FRACTIONAL_CODES = np.clip(
    np.arange(_LONGEST * WHOLE + 1)[:, None] - WHOLE * np.arange(_LONGEST), 0, WHOLE
).astype(np.int8)
_TABLE_SIZES = MAX_PLAYERS - MIN_PLAYERS + 1
_HEADROOM = 8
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
_TOLL = 6
_ESCAPES = 3
_CARD_DANGER = 5


def flags(name: str, shape: tuple[int, ...], meaning: str) -> Field:
    return Field(name, shape, 0, 1, meaning)


def unary(name: str, shape: tuple[int, ...], meaning: str) -> Field:
    return flags(name, shape, f"{meaning}, in unary.")


def fractional(name: str, shape: tuple[int, ...], meaning: str) -> Field:
    return Field(name, shape, 0, WHOLE, f"{meaning}, in unary with twentieths.")


def percent(name: str, shape: tuple[int, ...], meaning: str) -> Field:
    return Field(name, shape, 0, 100, f"{meaning}, in percent.")


@inlined
def put_unary(out: Array, at: int, number: int, size: int) -> int:
    """A thermometer code: the first `number` of `size` flags are set."""
    return put_set(out, at, first_n(min(max(number, 0), size)), size)


@inlined
def put_fractional(out: Array, at: int, amount: float, size: int) -> int:
    """A thermometer code whose last place may be partly filled."""
    parts = min(max(int(amount * WHOLE + 0.5), 0), size * WHOLE)
    return put_values(out, at, _FRACTIONAL_CODES[parts], size)


@inlined
def put_percent(out: Array, at: int, probability: float) -> int:
    return put(out, at, int(100 * probability + 0.5))


def track_fields(rules: Record) -> list[Field]:
    return [
        flags("players", (_TABLE_SIZES,), "The number of players, from two."),
        flags("options", (3,), "`errata`, `harder_continuous` and `harder_sixth_round`."),
        flags("phase", (NUM_PHASES,), "The kind of decision that is due; none while the timer is."),
        flags("timer_due", (1,), "Whether all have acted. Only a halfway state in compiled code has this."),
        flags("timer", (TIMER_ICONS,), "The icon that the timer reaches this round; the first is grey."),
        unary("missing_entertainment", (TRACK,), "The steps of entertainment that the mission lacks"),
        flags("entertainment", (int(rules.entertainment_limit),), "The entertainment level, from 1."),
        unary("headroom", (2, _HEADROOM), "The steps up to the next gate: now, and with the top row penned"),
    ]


@inlined
def _put_clock(rules: Record, state: Record, out: Array, at: int) -> int:
    at = put_set(out, at, only(rules.players - MIN_PLAYERS), _TABLE_SIZES)
    at = put(out, at, rules.errata)
    at = put(out, at, rules.harder_continuous)
    at = put(out, at, rules.harder_sixth_round)
    at = put_set(out, at, 0 if state.unsettled else only(state.phase), NUM_PHASES)
    at = put(out, at, state.unsettled)
    return put_set(out, at, only(timer_icon(state)), TIMER_ICONS)


@compiled
def put_tracks(rules: Record, state: Record, out: Array, at: int) -> int:
    at = _put_clock(rules, state, out, at)
    at = put_unary(out, at, missing_entertainment(rules, state), TRACK)
    for level in range(rules.entertainment_limit):
        out[at + level] = level + 1 == state.entertainment
    at += rules.entertainment_limit
    for park in (state.park, state.park | state.top_row):
        at = put_unary(out, at, entertainment_cap(rules, park) - state.entertainment, _HEADROOM)
    return at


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


def danger_fields(rules: Record) -> list[Field]:
    cards = (int(rules.num_cards[DANGER_DECK]),)
    return [
        percent("timer_chance", (1,), "The Hammond holder's chance on the timer; until it moves, the best"),
        flags("continuous", cards, "The continuous danger card in play."),
        percent("continuous_after", cards, "The chance that it is still there after the round"),
        flags("ruled_out_danger_cards", cards, "The danger cards that cannot come next."),
        fractional("card_danger", (_CARD_DANGER,), "The next danger card's mean danger"),
        unary("escapes", (_ESCAPES,), "The enclosures with loose tiles"),
        fractional("escapes_after", (_ESCAPES,), "Those that are expected to be left after the round"),
        fractional("toll", (_TOLL,), "The danger that escapes and the continuous card are expected to add"),
        fractional("danger_room", (TRACK,), "The steps of danger that would lose the game, less that toll"),
        percent("losing_chance", (1,), "Roughly the chance to lose at the end of this round"),
        percent(
            "rescue_chances",
            (2, 2),
            "The best chance to neutralise, and to recage all: of any seat, and of those to place",
        ),
    ]


@inlined
def _put_cards(rules: Record, state: Record, forecast: Record, out: Array, at: int) -> int:
    size = rules.num_cards[DANGER_DECK]
    at = put_set(out, at, state.continuous, size)
    put_set(out, at, 0, size)
    if state.continuous:
        put_percent(out, at + lowest(state.continuous), 1.0 - forecast.neutralised)
    at = put_set(out, at + size, first_n(size) & ~possible_top_cards(state, DANGER_DECK), size)
    return put_fractional(out, at, next_card_danger(rules, state), _CARD_DANGER)


@inlined
def _put_room(rules: Record, state: Record, forecast: Record, out: Array, at: int) -> int:
    escapes = 0
    for enclosure in range(rules.num_enclosures if state.escaped else 0):
        escapes += wide(loose_tiles(state, enclosure) != 0)
    at = put_unary(out, at, escapes, _ESCAPES)
    at = put_fractional(out, at, escapes - forecast.recaged, _ESCAPES)
    toll = escape_toll(rules, state.escaped) + card_toll(rules, state) - forecast.toll_ended
    at = put_fractional(out, at, toll, _TOLL)
    room = rules.danger_limit - state.danger - toll
    at = put_fractional(out, at, room, TRACK)
    by_toll = min(max(1.0 - room, 0.0), 1.0)
    # A failed timer test adds one step of its own.
    deadly = int(room + 0.5) - wide(timer_icon(state) != GREY_ICON)
    by_card = (1.0 - forecast.timer_chance) * share_raising_by(rules, state, deadly)
    return put_percent(out, at, by_toll + (1.0 - by_toll) * by_card)


@inlined
def _put_rescues(rules: Record, state: Record, to_place: int, out: Array, at: int) -> int:
    for to_recage in (False, True):
        best = 0.0
        best_to_place = 0.0
        for seat in range(rules.players if (state.escaped if to_recage else state.continuous) else 0):
            if to_recage:
                passing = chance(rules, state, seat, DEFENCE, highest_defence(rules, state.escaped))
            else:
                passing = card_chance(rules, state, seat, DANGER_DECK, lowest(state.continuous))
            best = max(best, passing)
            if has(to_place, seat) and (to_recage or markers_on(state, DANGER_CARD) == 0):
                best_to_place = max(best_to_place, passing)
        at = put_percent(out, at, best)
        at = put_percent(out, at, best_to_place)
    return at


@compiled
def put_danger(rules: Record, state: Record, forecast: Record, to_place: int, out: Array, at: int) -> int:
    at = put_percent(out, at, forecast.timer_chance)
    at = _put_cards(rules, state, forecast, out, at)
    at = _put_room(rules, state, forecast, out, at)
    return _put_rescues(rules, state, to_place, out, at)
