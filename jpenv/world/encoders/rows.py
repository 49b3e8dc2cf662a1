"""The `rows` observation: a row for each dinosaur, space, card and seat.

A row starts with what changes in play, and ends with its printed values. Those are kept in the rules record.
"""

import math

import numpy as np
from numpy.typing import NDArray

from ...compiled.engine import NO_ACTION
from ...compiled.jit import Array, Record, compiled, inlined
from ...compiled.primitives import clear, copy_values, lowest, only, put, shift_up, wide, without_lowest
from ...core.encoders import Field
from ...observations.rows import Rows, RowsEncoder, flag, number
from ..components import MAX_AMOUNT, MAX_TARGET
from ..records import RULES
from ..rules.dice import dice_for, may_reroll, modifier_for, working_developments
from ..rules.turns import clockwise, spaces_in_play
from ..terms import (
    BUILDING_DECK,
    DANGER_DECK,
    DEVELOPMENT_DECK,
    FIRST_ENCLOSURE,
    MAX_CARDS,
    MAX_DICE,
    MAX_ENCLOSURES,
    MAX_PENS,
    MAX_PLAYERS,
    NOWHERE,
    NUM_ABILITIES,
    NUM_GROUPS,
    NUM_MEDALS,
    Verb,
)
from .flat import put_standing, standing_fields

_MOST_MODIFIER = 127
_IN_DECK = (
    flag("unseen", "Its card is in the deck, and nobody has seen it."),
    number("place", MAX_CARDS, "A seen card's place in the deck, from 1 at the top."),
)
_DECK_WIDTH = len(_IN_DECK)
_TEST = (
    flag("ability", "The ability of its test.", NUM_ABILITIES),
    number("target", MAX_TARGET, "The target of its test."),
)
_SEAT = (
    flag("present", "Someone sits there."),
    flag("deciding", "The seat decides now."),
    flag("actor", "Its action is under way."),
    flag("hammond", "It has the Hammond marker."),
    number("dice", MAX_DICE, "By ability: its dice, with those from developments.", NUM_ABILITIES),
    Field("modifier", (NUM_ABILITIES,), -MAX_AMOUNT, _MOST_MODIFIER, "By ability: bonuses less penalties."),
    flag("reroll", "By ability: it repeats a failed roll.", NUM_ABILITIES),
)
_DINOSAUR = (
    flag("stage", "It is on the dig site, in the bottom row, in the top row or in the park.", 4),
    flag("escaped", "It is loose."),
    flag("named", "The actor has named it, to swap it out or to pen it."),
    number("enclosure", MAX_ENCLOSURES, "Its enclosure, from 1."),
    flag("group", "Its group.", NUM_GROUPS),
    flag("medal", "Its medal.", NUM_MEDALS),
    number("targets", MAX_TARGET, "Its targets to dig, research and pen.", 3),
    number("escape", MAX_AMOUNT, "Its toll in each round while it is loose."),
)
_SPACE = (
    *_IN_DECK,
    flag("in_play", "Markers may go there."),
    flag("condition", "The building's condition holds."),
    flag("closed", "A danger card closes it."),
    flag("filled", "The enclosure has its tiles."),
    flag("escape", "Some of them are loose."),
    flag("markers", "By seat: that seat's marker is on it.", MAX_PLAYERS),
    flag("kind", "The four locations, the danger card, an enclosure or a building.", FIRST_ENCLOSURE + 2),
    number("hexagons", MAX_PLAYERS, "Its hexagons."),
    number("pens", MAX_PENS, "The enclosure's pens."),
    *_TEST,
    number("build", MAX_TARGET, "The target to build it."),
    number("step", MAX_AMOUNT, "The entertainment that the building gives."),
    flag("single_use", "The building leaves the game after one test."),
)
_DEVELOPMENT = (
    *_IN_DECK,
    flag("condition", "Its condition holds."),
    flag("asked", "A trade asks for it."),
    flag("holder", "By seat: that seat holds it.", MAX_PLAYERS),
    *_TEST,
    number("bonus", MAX_AMOUNT, "By ability: its bonus.", NUM_ABILITIES),
    flag("extra_die", "By ability: it adds a die.", NUM_ABILITIES),
    flag("reroll", "By ability: it repeats a failed roll.", NUM_ABILITIES),
    number("step", MAX_AMOUNT, "The entertainment that it adds."),
)
_DANGER = (
    *_IN_DECK,
    flag("in_play", "It is the continuous card in play."),
    *_TEST,
    number("amounts", MAX_AMOUNT, "Its danger, its loss of entertainment, and its danger in each round.", 3),
    number("penalty", MAX_AMOUNT, "Its penalty."),
    flag("escapes", "By group: it sets some of these tiles loose.", NUM_GROUPS),
    flag("effects", "It empties the bottom row, or the top row; forbids buildings; closes a location.", 4),
)
_SEAT_WIDTH, _DINOSAUR_WIDTH, _SPACE_WIDTH, _DEVELOPMENT_WIDTH, _DANGER_WIDTH = (
    sum(math.prod(field.shape) for field in fields)
    for fields in (_SEAT, _DINOSAUR, _SPACE, _DEVELOPMENT, _DANGER)
)


def rows_encoder(rules: Record) -> RowsEncoder:
    def ids(rows: int, *verbs: Verb) -> NDArray[np.int64]:
        return np.arange(rows)[:, None] + rules.first_action[list(verbs)]

    buildings, developments, dangers = rules.num_cards
    on_spaces = ids(rules.num_spaces, Verb.PLACE, Verb.DISCARD_BUILDING)
    on_spaces[:, 1] -= rules.first_building_space
    on_spaces[:-buildings, 1] = NO_ACTION
    on_tiles = ids(rules.num_tiles, Verb.DIG, Verb.RESEARCH, Verb.SWAP_OUT, Verb.PEN)
    on_developments = ids(developments, Verb.ASK, Verb.DISCARD_DEVELOPMENT)
    tables = {
        "seats": Rows("A seat, clockwise from the viewer's.", _SEAT, ids(MAX_PLAYERS, Verb.HAMMOND)),
        "dinosaurs": Rows("A dinosaur's tile.", _DINOSAUR, on_tiles),
        "spaces": Rows("A space for markers, which may be a building.", _SPACE, on_spaces),
        "developments": Rows("A development.", _DEVELOPMENT, on_developments),
        "dangers": Rows("A danger card.", _DANGER, ids(dangers)),
    }
    others = np.setdiff1d(
        np.arange(rules.num_actions), np.concatenate([rows.actions.ravel() for rows in tables.values()])
    )
    table = Rows("The phase, the tracks and the mission.", standing_fields(rules), others[None])
    return RowsEncoder(_write, {"table": table, **tables})


def store_printed_values(data: NDArray[np.uint8]) -> None:
    """Keeps the tables from `dinosaurs` on in each rules record, with zeros for all that changes."""
    sets = data.view(RULES)
    first = sets[0]
    buildings, developments, dangers = first.num_cards
    cards = np.arange(MAX_CARDS)
    abilities = np.eye(NUM_ABILITIES, dtype=np.int8)

    def members(name: str) -> NDArray[np.int64]:
        return np.moveaxis(sets[name][..., None] >> cards & 1, -1, 1)

    def test(deck: int) -> list[NDArray[np.int64]]:
        target = sets["card_target"][:, deck]
        return [abilities[sets["card_ability"][:, deck]] * (target > 0)[..., None], target]

    def table(rows: int, width: int, *columns: NDArray[np.int64]) -> NDArray[np.int8]:
        values = np.dstack([each[:, :rows] for each in columns]).astype(np.int8)
        return np.pad(values, ((0, 0), (0, 0), (width - values.shape[2], 0)))

    on_building = [sets["use_target"], sets["card_target"][:, BUILDING_DECK], sets["step"]]
    on_building = [abilities[sets["use_ability"]], *on_building, members("single_use")]
    spaces = np.zeros((len(sets), first.num_spaces, _SPACE_WIDTH), np.int8)
    spaces[:, -buildings:] = table(buildings, _SPACE_WIDTH, *on_building)
    at = Rows("", _SPACE, cards).slices
    numbers = np.arange(first.num_spaces)
    kinds = np.minimum(numbers, FIRST_ENCLOSURE) + (numbers >= first.first_building_space)
    spaces[:, numbers, at["kind"].start + kinds] = 1
    spaces[:, :, at["hexagons"].start] = np.minimum(sets["hexagons"][:, numbers], MAX_PLAYERS)
    spaces[:, FIRST_ENCLOSURE:-buildings, at["pens"].start] = sets["pens"][:, : first.num_enclosures]

    on_tile = [sets[name] for name in ("dig", "research", "defence", "escape")]
    helps = [sets["bonus"], members("giving_die"), members("giving_reroll"), sets["extra_entertainment"]]
    harms = [
        *(sets[name] for name in ("raised_danger", "lost_entertainment", "danger_each_round")),
        sets["penalty"].sum(axis=2),
        sets["escaping"][:, :, None] & sets["group_tiles"][:, None] != 0,
        *map(members, ("emptying_bottom_row", "emptying_top_row", "forbidding_buildings")),
        sets["closed_spaces"] != 0,
    ]
    tables = [
        table(first.num_tiles, _DINOSAUR_WIDTH, members("group_tiles"), members("medal_tiles"), *on_tile),
        spaces,
        table(developments, _DEVELOPMENT_WIDTH, *test(DEVELOPMENT_DECK), *helps),
        table(dangers, _DANGER_WIDTH, *test(DANGER_DECK), *harms),
    ]
    values = np.column_stack([each.reshape(len(sets), -1) for each in tables])
    sets["printed_values"][:, : values.shape[1]] = values


@inlined
def _mark(out: Array, at: int, width: int, rows: int) -> int:
    """Sets the column at `at` to 1 in these rows, and returns the next column's place."""
    while rows:
        out[at + lowest(rows) * width] = 1
        rows = without_lowest(rows)
    return at + 1


@inlined
def _put_deck(state: Record, deck: int, out: Array, at: int, width: int) -> None:
    for place in range(wide(state.deck_size[deck])):
        seen = wide(place >= state.unseen[deck])
        out[at + wide(state.deck[deck, place]) * width + seen] = 1 + place * seen


@inlined
def _put_seat(rules: Record, state: Record, seat: int, out: Array, at: int) -> None:
    at = put(out, at, 1)
    for chosen in (wide(state.seat), state.actor, state.hammond):
        at = put(out, at, seat == chosen)
    helps = working_developments(state, seat)
    for ability in range(NUM_ABILITIES):
        out[at + ability] = dice_for(rules, state, seat, ability, helps)
        out[at + NUM_ABILITIES + ability] = min(modifier_for(rules, state, ability, helps), _MOST_MODIFIER)
        out[at + 2 * NUM_ABILITIES + ability] = may_reroll(rules, ability, helps)


@inlined
def _put_park(rules: Record, state: Record, out: Array, dinosaurs: int, spaces: int) -> int:
    """Returns the place of the first space's `markers`."""
    at = dinosaurs
    named = state.swap | state.chosen
    for tiles in (state.dig_site, state.bottom_row, state.top_row, state.park, state.escaped, named):
        at = _mark(out, at, _DINOSAUR_WIDTH, tiles)
    escapes = 0
    for enclosure in range(rules.num_enclosures):
        tiles = wide(state.penned[enclosure])
        escapes |= only(FIRST_ENCLOSURE + enclosure) if tiles & state.escaped else 0
        while tiles:
            out[at + lowest(tiles) * _DINOSAUR_WIDTH] = 1 + enclosure
            tiles = without_lowest(tiles)
    _put_deck(state, BUILDING_DECK, out, spaces + rules.first_building_space * _SPACE_WIDTH, _SPACE_WIDTH)
    met = shift_up(state.met[BUILDING_DECK], rules.first_building_space)
    closed = rules.closed_spaces[lowest(state.continuous)] if state.continuous else 0
    at = spaces + _DECK_WIDTH
    for rows in (spaces_in_play(rules, state), met, closed, shift_up(state.filled, FIRST_ENCLOSURE), escapes):
        at = _mark(out, at, _SPACE_WIDTH, rows)
    return at


@compiled
def _write(rules: Record, state: Record, viewer: int, out: Array) -> None:
    seats = put_standing(rules, state, out, wide(0))
    dinosaurs = seats + MAX_PLAYERS * _SEAT_WIDTH
    spaces = dinosaurs + rules.num_tiles * _DINOSAUR_WIDTH
    developments = spaces + rules.num_spaces * _SPACE_WIDTH
    dangers = developments + rules.num_cards[DEVELOPMENT_DECK] * _DEVELOPMENT_WIDTH
    clear(out[seats:dinosaurs])
    copy_values(out, dinosaurs, rules.printed_values[: len(out) - dinosaurs])

    markers = _put_park(rules, state, out, dinosaurs, spaces)
    _put_deck(state, DEVELOPMENT_DECK, out, developments, _DEVELOPMENT_WIDTH)
    holders = _mark(out, developments + _DECK_WIDTH, _DEVELOPMENT_WIDTH, state.met[DEVELOPMENT_DECK])
    holders = _mark(out, holders, _DEVELOPMENT_WIDTH, state.asked)
    _put_deck(state, DANGER_DECK, out, dangers, _DANGER_WIDTH)
    _mark(out, dangers + _DECK_WIDTH, _DANGER_WIDTH, state.continuous)
    for place in range(rules.players):
        seat = clockwise(rules, max(viewer, 0), place)
        _put_seat(rules, state, seat, out, seats + place * _SEAT_WIDTH)
        _mark(out, holders + place, _DEVELOPMENT_WIDTH, state.developments[seat])
        if state.marker[seat] != NOWHERE:
            out[markers + wide(state.marker[seat]) * _SPACE_WIDTH + place] = 1
