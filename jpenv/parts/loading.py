"""Reads a state from the position format."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from pydantic import Field

from ..compiled.jit import Array, Record
from ..compiled.sets import has, set_of
from ..errors import PositionError
from ..files.schema import Schema, index_of, one_of, validate, whole_number
from .components import Components
from .consistency import check_state, require
from .rules.slab import open_gap
from .saving import ALLOWANCES
from .terms import MAX_PEEKS, MAX_TILES, NOBODY, PHASE_NAMES, PLANT, Phase

Count = Annotated[int, whole_number(0, 100)]
Tile = Annotated[int, whole_number(0, MAX_TILES - 1)]
Counts = dict[str, Annotated[int, whole_number(0, MAX_TILES)]]


class SavedPlayer(Schema):
    sharp: Count = 0
    dull: Count | None = None
    amber: Count = 0
    loose: Counts = Field(default_factory=dict)
    secret: Counts = Field(default_factory=dict)
    skeletons: Counts = Field(default_factory=dict)
    items: tuple[str, ...] = ()
    peeked: tuple[Tile, ...] = ()
    glimpses: Annotated[tuple[tuple[Count, str], ...], Field(max_length=MAX_PEEKS)] = ()
    claim: Count = 0


class SavedTurn(Schema):
    purchases: Count = 0
    sales_left: Count = 1
    ignore_rocks: Count = 0
    discount: Count = 0
    may_save: Count = 1


class SavedState(Schema):
    turn: Annotated[int, whole_number(0, 1_000_000)] = 0
    active: Count = 0
    seat: Count | None = None
    phase: Annotated[str, one_of(*PHASE_NAMES)] = "main"
    pending: Count = 0
    tiles: dict[Tile, str]
    face_down: tuple[Tile, ...] = ()
    rocks: dict[str, Annotated[int, whole_number(0, 2)]] = Field(default_factory=dict)
    chisels: dict[str, Count] = Field(default_factory=dict)
    pool: Counts = Field(default_factory=dict)
    leader: Counts = Field(default_factory=dict)
    supply: Count | None = None
    stand_ins: Counts = Field(default_factory=dict)
    played_items: tuple[str, ...] = ()
    this_turn: SavedTurn = Field(default_factory=SavedTurn)
    players: tuple[SavedPlayer, ...] | None = None


def import_state(components: Components, rules: Record, data: Any, state: Record) -> None:
    saved = validate(SavedState, data, "position", PositionError)
    players = (SavedPlayer(),) * rules.players if saved.players is None else saved.players
    try:
        require(len(players) == rules.players, f"players: give {rules.players}, not {len(players)}")
        _read_turn(rules, saved, state)
        _read_slab(components, rules, saved, state)
        for name in ("pool", "leader", "stand_ins"):
            _read_counts(name, "piece", components.piece_names, getattr(saved, name), state[name])
        state.played_items = _cards("played_items", components, saved.played_items)
        for seat, player in enumerate(players):
            _read_player(components, rules, player, state, seat)
        supply = rules.amber - sum(player.amber for player in players)
        require(supply >= 0, f"amber: the players hold more than the {rules.amber} in the game")
        require(saved.supply in (None, supply), f"supply: the players' amber leaves {supply}")
        state.supply = supply
        check_state(components, rules, state)
    except ValueError as fault:
        raise PositionError(f"position: {fault}") from None


def _seat(rules: Record, place: str, seat: int) -> int:
    require(seat < rules.players, f"{place}: there is no seat {seat}; give 0 to {rules.players - 1}")
    return seat


def _index(place: str, kind: str, name: str, names: Sequence[str]) -> int:
    try:
        return index_of(kind, name, names)
    except ValueError as fault:
        raise ValueError(f"{place}: {fault}") from None


def _read_turn(rules: Record, saved: SavedState, state: Record) -> None:
    state.turn = saved.turn
    state.phase = PHASE_NAMES.index(saved.phase)
    state.pending = saved.pending
    state.active = _seat(rules, "active", saved.active)
    state.seat = state.active if saved.seat is None else _seat(rules, "seat", saved.seat)
    for name in ALLOWANCES:
        state[name] = getattr(saved.this_turn, name)


def _read_slab(components: Components, rules: Record, saved: SavedState, state: Record) -> None:
    for tile, name in saved.tiles.items():
        require(tile < rules.tiles, f"tiles: there is no tile {tile}; give 0 to {rules.tiles - 1}")
        state.piece[tile] = _index(f"tiles.{tile}", "piece", name, components.piece_names)
    state.slab = set_of(saved.tiles)
    state.face_down = set_of(saved.face_down)
    outline = components.outline
    present = {
        outline.gap_names[gap]: gap
        for gap, (a, b) in enumerate(outline.gaps)
        if has(state.slab, a) and has(state.slab, b)
    }
    names = list(present)
    gaps = list(present.values())
    for name, rocks in saved.rocks.items():
        state.rocks[gaps[_index("rocks", "gap", name, names)]] = rocks
    state.chisel[:] = NOBODY
    for name, owner in saved.chisels.items():
        state.chisel[gaps[_index("chisels", "gap", name, names)]] = _seat(rules, f"chisels.{name}", owner)
    for gap in gaps:
        if state.chisel[gap] == NOBODY:
            open_gap(rules, state, gap)


def _read_player(
    components: Components, rules: Record, player: SavedPlayer, state: Record, seat: int
) -> None:
    place = f"players[{seat}]"
    pieces = components.piece_names
    in_hand = bool(state.phase == Phase.PLACE and state.active == seat)
    dull = int(rules.chisels) - int((state.chisel == seat).sum()) - in_hand - player.sharp
    require(dull >= 0, f"{place}: has more than {rules.chisels} chisels")
    require(player.dull in (None, dull), f"{place}.dull: the other chisels leave {dull}")
    state.sharp[seat] = player.sharp
    state.dull[seat] = dull
    state.amber[seat] = player.amber
    state.claim[seat] = player.claim
    state.peeked[seat] = set_of(player.peeked)
    state.items[seat] = _cards(f"{place}.items", components, player.items)
    _read_counts(f"{place}.loose", "piece", pieces, player.loose, state.loose[seat])
    _read_counts(f"{place}.secret", "piece", pieces, player.secret, state.secret[seat])
    _read_counts(
        f"{place}.skeletons", "skeleton", components.skeleton_names, player.skeletons, state.skeletons[seat]
    )
    require(sum(player.loose.values()) <= rules.tiles, f"{place}.loose: has more than {rules.tiles} tiles")
    state.held[seat] = sum(player.loose.values()) - state.loose[seat, PLANT]
    require(sum(player.skeletons.values()) <= rules.tiles, f"{place}.skeletons: has too many for the tiles")
    state.skeleton_points[seat] = state.skeletons[seat] @ rules.points
    glimpses = [
        (_seat(rules, place, holder), _index(f"{place}.glimpses", "piece", name, pieces))
        for holder, name in player.glimpses
    ]
    state.glimpses[seat] = len(glimpses)
    for at, (holder, piece) in enumerate(sorted(glimpses)):
        state.glimpsed_holder[seat, at] = holder
        state.glimpsed_piece[seat, at] = piece


def _read_counts(
    place: str, kind: str, names: Sequence[str], counts: Mapping[str, int], target: Array
) -> None:
    for name, number in counts.items():
        index = _index(place, kind, name, names)
        require(target[index] == 0, f"{place}: the {kind} {name!r} is there twice; give one count")
        target[index] = number


def _cards(place: str, components: Components, names: Sequence[str]) -> int:
    cards = [_index(place, "item", name, components.item_names) for name in names]
    require(len(set(cards)) == len(cards), f"{place}: there is only one of each item card, not {list(names)}")
    return set_of(cards)
