"""Reads a saved or hand-built state, and puts each piece in its one place."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Any

from pydantic import Field

from ..compiled.header import Status
from ..compiled.jit import Record
from ..compiled.sets import count, members_of, set_of
from ..errors import PositionError
from ..files.schema import Schema, index_of, one_of, validate, whole_number
from .cards import MAX_AMOUNT, Ability, Level, Target
from .components import Names, seated
from .consistency import check_state, require
from .options import MOST_ROUNDS
from .rules.conditions import update_conditions
from .rules.developments import holder_of
from .terms import (
    ABILITIES,
    BUILDING_DECK,
    DANGER_DECK,
    DECKS,
    DEVELOPMENT_DECK,
    DIE_FACES,
    MAX_CARDS,
    MAX_DICE,
    MAX_PLAYERS,
    MAX_ROLLS,
    NOBODY,
    NOWHERE,
    PHASES,
    Phase,
)

Seat = Annotated[int, whole_number(0, MAX_PLAYERS - 1)]
Pieces = tuple[str, ...]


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
