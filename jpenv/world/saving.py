"""The position format: writes a state, reads it, and refuses one that the rules could not go on from."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Annotated, Any

from pydantic import Field

from ..compiled.header import Status
from ..compiled.jit import Record
from ..compiled.primitives import count, has, members_of, set_of
from ..errors import PositionError
from ..files.schema import Schema, index_of, one_of, validate, whole_number
from .components import MAX_AMOUNT, Ability, Level, Names, Target, seated
from .options import MOST_ROUNDS
from .rules.cards import development_limit, holder_of, update_conditions
from .rules.danger import is_closed, is_lost
from .rules.dinosaurs import pennable, row_to_fill
from .rules.mission import is_won
from .rules.turns import markers_on, spaces_in_play
from .terms import (
    ABILITIES,
    BUILDING_DECK,
    DANGER_DECK,
    DECKS,
    DEVELOPMENT_DECK,
    DIE_FACES,
    DIG_SITE,
    FIRST_ENCLOSURE,
    LABORATORY,
    MAIN_STREET,
    MAX_CARDS,
    MAX_DICE,
    MAX_PLAYERS,
    MAX_ROLLS,
    NOBODY,
    NOWHERE,
    PHASES,
    TRADE_ZONE,
    Phase,
)

_members = lru_cache(maxsize=4096)(members_of)
Seat = Annotated[int, whole_number(0, MAX_PLAYERS - 1)]
Pieces = tuple[str, ...]


def named(members: int, names: Sequence[str]) -> list[str]:
    return [names[member] for member in _members(members)] if members else []


def _the_one(members: int, names: Sequence[str]) -> str | None:
    return names[members.bit_length() - 1] if members else None


def export_state(players: int, names: Names, record: Record) -> dict[str, Any]:
    # One call for all fields: reading them one by one would take several times as long.
    state = dict(zip(record.dtype.names, record.item(), strict=True))
    tiles = names.tiles
    spaces = names.spaces
    return {
        "phase": PHASES[state["phase"]],
        "round": state["round_number"],
        "hammond": state["hammond"],
        "actor": None if state["actor"] == NOBODY else state["actor"],
        "seat": state["seat"],
        "danger": state["danger"],
        "entertainment": state["entertainment"],
        "employees": [names.employees[each] for each in state["employee"].tolist()[:players]],
        "markers": [None if each == NOWHERE else spaces[each] for each in state["marker"].tolist()[:players]],
        **{key: named(state[key], tiles) for key in ("dig_site", "bag", "bottom_row", "top_row")},
        "enclosures": {
            name: named(penned, tiles)
            for name, penned in zip(names.enclosures, state["penned"].tolist(), strict=False)
        },
        "escaped": named(state["escaped"], tiles),
        "buildings": named(state["buildings"], names.buildings),
        "removed_buildings": named(state["removed"], names.buildings),
        "developments": [
            named(held, names.developments) for held in state["developments"].tolist()[:players]
        ],
        "continuous": _the_one(state["continuous"], names.danger_cards),
        **_decks(state, names),
        "swap": _the_one(state["swap"], tiles),
        "chosen": named(state["chosen"], tiles),
        "asked": _the_one(state["asked"], names.developments),
        "rolls": [_roll(state, roll) for roll in range(state["num_rolls"])],
    }


def _decks(state: dict[str, Any], names: Names) -> dict[str, Any]:
    decks = {}
    columns = (state[key].tolist() for key in ("deck", "deck_size", "unseen"))
    for deck, card_names, cards, size, unseen in zip(DECKS, names.decks, *columns, strict=True):
        in_order = [card_names[card] for card in cards[:size]]
        decks[f"{deck}_deck"] = {"unseen": in_order[:unseen], "known": in_order[unseen:]}
    return decks


def _roll(state: dict[str, Any], roll: int) -> dict[str, Any]:
    return {
        "seat": state["roll_seat"].item(roll),
        "ability": ABILITIES[state["roll_ability"].item(roll)],
        "dice": [face for face in state["roll_dice"][roll].tolist() if face],
        "modifier": state["roll_modifier"].item(roll),
        "target": state["roll_target"].item(roll),
    }


def require(fact: object, complaint: str) -> None:
    if not fact:
        raise ValueError(complaint)


def check_state(rules: Record, names: Names, state: Record) -> None:
    _check_tracks(rules, state)
    _check_tiles(rules, names, state)
    _check_cards(rules, state)
    _check_markers(rules, names, state)
    _check_action(rules, names, state)
    _check_status(rules, state)


def _check_tracks(rules: Record, state: Record) -> None:
    for key, value, limit in (
        ("danger", state.danger, rules.danger_limit),
        ("entertainment", state.entertainment, rules.entertainment_limit),
        ("round", state.round_number, rules.max_rounds),
    ):
        require(value <= limit, f"{key}: {value} is too high; give 1 to {limit}")


def _check_tiles(rules: Record, names: Names, state: Record) -> None:
    room = {"dig_site": rules.dig_site_tiles, "bottom_row": rules.row_tiles, "top_row": rules.row_tiles}
    for key, most in room.items():
        require(count(state[key]) <= most, f"{key}: it has room for only {most} tiles")
    require(
        not state.bag or count(state.dig_site) == rules.dig_site_tiles,
        f"dig_site: while the bag has a tile, it must have {rules.dig_site_tiles}",
    )
    for name, tiles, pens in zip(names.enclosures, state.penned, rules.pens, strict=False):
        require(count(tiles) in (0, pens), f"enclosures: {name} takes exactly {pens} tiles, or none")
        require(not (tiles & rules.diet_tiles).all(), f"enclosures: the tiles of {name} must share one diet")
    require(not state.escaped & ~state.park, "escaped: only tiles in `enclosures` can have escaped")


def _check_cards(rules: Record, state: Record) -> None:
    if state.phase == Phase.DISCARD_BUILDING:
        require(
            count(state.buildings) == rules.building_spaces + 1,
            f"buildings: in the phase 'discard building', give {rules.building_spaces + 1}",
        )
    else:
        require(
            count(state.buildings) <= rules.building_spaces,
            f"buildings: the park has room for only {rules.building_spaces}",
        )
    require(
        not state.removed & ~rules.single_use,
        "removed_buildings: only single-use buildings leave the game, and only with errata",
    )
    require(
        not state.continuous & ~rules.continuous_cards,
        "continuous: that card is immediate; name one with a `neutralise` test",
    )


def _check_markers(rules: Record, names: Names, state: Record) -> None:
    order = [(state.hammond + steps) % rules.players for steps in range(rules.players)]
    placed = [seat for seat in order if state.marker[seat] != NOWHERE]
    for space in state.marker[placed].tolist():
        name = names.spaces[space]
        require(has(spaces_in_play(rules, state), space), f"markers: {name} is not in play")
        require(
            markers_on(state, space) <= rules.hexagons[space],
            f"markers: {name} has room for only {rules.hexagons[space]}",
        )
    if state.phase == Phase.PLACE:
        fits = placed == order[: order.index(state.seat)]
        rule = "they are placed clockwise from the Hammond holder, and one is still to come"
    elif state.phase == Phase.HAMMOND:
        fits = placed == order
        rule = "every seat has one"
    elif state.phase == Phase.OVER:
        fits = not placed
        rule = "no seat has one"
    else:
        fits = set(placed).isdisjoint(order[: order.index(state.actor)])
        rule = "the seats that have acted have none"
    require(fits, f"markers: in the phase {PHASES[state.phase]!r}, {rule}")


def _check_action(rules: Record, names: Names, state: Record) -> None:
    phase = Phase(state.phase)
    for key, its_phase in (("swap", Phase.REPLACE), ("chosen", Phase.PEN), ("asked", Phase.CONSENT)):
        require(
            bool(state[key]) == (phase == its_phase),
            f"{key}: give it in the phase {PHASES[its_phase]!r}, and only then",
        )
    spaces = {
        Phase.REPLACE: [DIG_SITE, LABORATORY],
        Phase.PEN: list(range(FIRST_ENCLOSURE, rules.first_building_space)),
        Phase.DECK: [MAIN_STREET],
        Phase.CONSENT: [TRADE_ZONE],
        Phase.DISCARD_BUILDING: [MAIN_STREET],
        Phase.DISCARD_DEVELOPMENT: [MAIN_STREET, TRADE_ZONE],
    }.get(phase)
    if spaces is None:
        return
    space = int(state.marker[state.actor])
    require(
        space in spaces and not is_closed(rules, state, space),
        f"markers: in the phase {PHASES[phase]!r}, the actor's is on an open one of these: "
        + ", ".join(names.spaces[each] for each in spaces),
    )
    if phase in (Phase.REPLACE, Phase.DISCARD_BUILDING, Phase.DISCARD_DEVELOPMENT):
        require(rules.errata, f"phase: {PHASES[phase]!r} occurs only with errata")
    if phase == Phase.REPLACE:
        require(state.swap & row_to_fill(state, space), "swap: name a tile of the row that the actor fills")
    elif phase == Phase.PEN:
        enclosure = space - FIRST_ENCLOSURE
        require(
            count(state.chosen) < rules.pens[enclosure]
            and pennable(rules, state, enclosure, state.top_row, state.chosen),
            "chosen: name some, but not all, of the top-row tiles that fill the actor's empty enclosure",
        )
    elif phase == Phase.DISCARD_DEVELOPMENT:
        limit = development_limit(rules, state)
        require(
            count(state.developments[state.actor]) > limit,
            f"developments: in the phase 'discard development', the actor holds more than {limit}",
        )


def _check_status(rules: Record, state: Record) -> None:
    require(
        (state.phase == Phase.OVER) == (state.status != Status.PLAYING),
        "phase: it is 'over' exactly when the status is 'terminated' or 'truncated'",
    )
    require(
        not (is_won(rules, state) and is_lost(rules, state)), "danger: a game cannot be both won and lost"
    )
    require(
        (is_won(rules, state) or is_lost(rules, state)) == (state.status == Status.TERMINATED),
        "the status is 'terminated' exactly when the mission is won or danger is at its limit",
    )
    require(
        state.status != Status.TRUNCATED or state.round_number == rules.max_rounds,
        f"round: a game is truncated only in round {rules.max_rounds}",
    )


class SavedDeck(Schema):
    unseen: Pieces = ()
    known: Pieces = ()


class SavedRoll(Schema):
    seat: Seat
    ability: Ability
    dice: Annotated[
        tuple[Annotated[int, whole_number(1, DIE_FACES)], ...], Field(min_length=1, max_length=MAX_DICE)
    ]
    modifier: Annotated[int, whole_number(-MAX_AMOUNT, MAX_AMOUNT * MAX_CARDS)] = 0
    target: Target


class SavedState(Schema):
    phase: Annotated[str, one_of(*PHASES)] | None = None
    round: Annotated[int, whole_number(1, MOST_ROUNDS)] = 1
    hammond: Seat = 0
    actor: Seat | None = None
    seat: Seat | None = None
    danger: Level = 1
    entertainment: Level = 1
    employees: Pieces | None = None
    markers: tuple[str | None, ...] | None = None
    dig_site: Pieces = ()
    bag: Pieces | None = None
    bottom_row: Pieces = ()
    top_row: Pieces = ()
    enclosures: dict[str, Pieces] = Field(default_factory=dict)
    escaped: Pieces = ()
    buildings: Pieces = ()
    removed_buildings: Pieces = ()
    developments: tuple[Pieces, ...] | None = None
    continuous: str | None = None
    building_deck: SavedDeck | None = None
    development_deck: SavedDeck | None = None
    danger_deck: SavedDeck | None = None
    swap: str | None = None
    chosen: Pieces = ()
    asked: str | None = None
    rolls: Annotated[tuple[SavedRoll, ...], Field(max_length=MAX_ROLLS)] = ()


class _Box:
    """The pieces of one kind. Each can be taken out once."""

    def __init__(self, kind: str, names: Sequence[str]) -> None:
        self.kind = kind
        self.names = names
        self.taken_for: dict[int, str] = {}

    def number(self, key: str, name: str) -> int:
        try:
            return index_of(self.kind, name, self.names)
        except ValueError as fault:
            raise ValueError(f"{key}: {fault}") from None

    def refer(self, key: str, names: Iterable[str | None]) -> int:
        """The set of these pieces, which lie elsewhere."""
        return set_of(self.number(key, name) for name in names if name is not None)

    def take(self, key: str, names: Iterable[str | None]) -> list[int]:
        numbers = [self.number(key, name) for name in names if name is not None]
        for number in numbers:
            if number in self.taken_for:
                raise ValueError(
                    f"{key}: {self.names[number]} is already in {self.taken_for[number]}; name it only once"
                )
            self.taken_for[number] = key
        return numbers

    def rest(self) -> list[int]:
        return [number for number in range(len(self.names)) if number not in self.taken_for]


def import_state(rules: Record, names: Names, data: Any, state: Record) -> None:
    saved = validate(SavedState, data, "position: state", PositionError)
    try:
        state.round_number = saved.round
        state.danger = saved.danger
        state.entertainment = saved.entertainment
        _read_seats(rules, names, saved, state)
        _read_tiles(rules, names, saved, state)
        _read_cards(rules, names, saved, state)
        _read_turn(rules, saved, state)
        _read_rolls(rules, saved, state)
        update_conditions(rules, state)
        check_state(rules, names, state)
    except ValueError as fault:
        raise PositionError(f"position: state: {fault}") from None


def _by_seat(rules: Record, key: str, values: Sequence[Any] | None) -> Sequence[Any]:
    require(values is None or len(values) == rules.players, f"{key}: give one entry for each of the seats")
    return values or ()


def _check_seat(rules: Record, key: str, seat: int | None) -> None:
    require(seat is None or seat < rules.players, f"{key}: give a seat from 0 to {rules.players - 1}")


def _read_seats(rules: Record, names: Names, saved: SavedState, state: Record) -> None:
    state.employee = rules.line_up
    if saved.employees is not None:
        state.employee[: rules.players] = seated(saved.employees, rules.players, names.employees)
    state.marker = NOWHERE
    for seat, space in enumerate(_by_seat(rules, "markers", saved.markers)):
        if space is not None:
            state.marker[seat] = _Box("space", names.spaces).number("markers", space)


def _read_tiles(rules: Record, names: Names, saved: SavedState, state: Record) -> None:
    tiles = _Box("dinosaur", names.tiles)
    for key in ("dig_site", "bag", "bottom_row", "top_row"):
        state[key] = set_of(tiles.take(key, getattr(saved, key) or ()))
    for name, penned in saved.enclosures.items():
        enclosure = _Box("enclosure", names.enclosures).number("enclosures", name)
        state.penned[enclosure] |= set_of(tiles.take(name, penned))
        state.park |= state.penned[enclosure]
        state.filled |= bool(penned) << enclosure
    rest = tiles.rest()
    room = max(rules.dig_site_tiles - count(state.dig_site), 0) if saved.bag is None else 0
    state.dig_site |= set_of(rest[:room])
    state.bag |= set_of(rest[room:])
    state.escaped = tiles.refer("escaped", saved.escaped)
    state.swap = tiles.refer("swap", [saved.swap])
    state.chosen = tiles.refer("chosen", saved.chosen)


def _read_cards(rules: Record, names: Names, saved: SavedState, state: Record) -> None:
    boxes = [_Box(f"{deck} card", cards) for deck, cards in zip(DECKS, names.decks, strict=True)]
    state.buildings = set_of(boxes[BUILDING_DECK].take("buildings", saved.buildings))
    state.removed = set_of(boxes[BUILDING_DECK].take("removed_buildings", saved.removed_buildings))
    for seat, held in enumerate(_by_seat(rules, "developments", saved.developments)):
        state.developments[seat] = set_of(boxes[DEVELOPMENT_DECK].take(f"developments[{seat}]", held))
    state.asked = boxes[DEVELOPMENT_DECK].refer("asked", [saved.asked])
    state.continuous = set_of(boxes[DANGER_DECK].take("continuous", [saved.continuous]))
    for deck, box in enumerate(boxes):
        key = f"{DECKS[deck]}_deck"
        given = getattr(saved, key) or SavedDeck()
        unseen = box.take(key, given.unseen)
        known = box.take(key, given.known)
        unseen += box.rest()
        state.unseen[deck] = len(unseen)
        state.deck_size[deck] = len(unseen + known)
        state.deck[deck, : state.deck_size[deck]] = unseen + known


def _read_turn(rules: Record, saved: SavedState, state: Record) -> None:
    for key in ("hammond", "actor", "seat"):
        _check_seat(rules, key, getattr(saved, key))
    usual = Phase.PLACE if state.status == Status.PLAYING else Phase.OVER
    phase = usual if saved.phase is None else Phase(PHASES.index(saved.phase))
    state.phase = phase
    state.hammond = saved.hammond
    order = [(saved.hammond + steps) % rules.players for steps in range(rules.players)]
    placed = [seat for seat in order if state.marker[seat] != NOWHERE]
    if phase in (Phase.PLACE, Phase.HAMMOND, Phase.OVER):
        require(saved.actor is None, f"actor: give null in the phase {PHASES[phase]!r}")
        state.actor = NOBODY
        state.seat = order[len(placed) % len(order)] if phase == Phase.PLACE else saved.hammond
    else:
        clues = (saved.actor, None if phase == Phase.CONSENT else saved.seat, *placed, saved.hammond)
        state.seat = state.actor = next(seat for seat in clues if seat is not None)
    if phase == Phase.CONSENT:
        holders = [holder_of(rules, state, card) for card in members_of(state.asked)]
        require(
            bool(holders) and holders[0] not in (NOBODY, state.actor),
            "asked: in the phase 'consent', name a development that a seat other than the actor holds",
        )
        state.seat = holders[0]
    require(saved.seat in (None, state.seat), f"seat: in this position seat {state.seat} decides")


def _read_rolls(rules: Record, saved: SavedState, state: Record) -> None:
    state.num_rolls = len(saved.rolls)
    for number, roll in enumerate(saved.rolls):
        _check_seat(rules, f"rolls[{number}].seat", roll.seat)
        state.roll_seat[number] = roll.seat
        state.roll_ability[number] = ABILITIES.index(roll.ability)
        state.roll_modifier[number] = roll.modifier
        state.roll_target[number] = roll.target
        state.roll_dice[number, : len(roll.dice)] = roll.dice
