"""The position format: writes a state, reads it, and refuses one that the rules could not go on from."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from pydantic import Field

from ..compiled.header import Status
from ..compiled.jit import Array, Record
from ..compiled.primitives import count, has, members_of, set_of
from ..errors import PositionError
from ..files.schema import Schema, index_of, one_of, validate, whole_number
from .components import Components
from .knowledge import tiles_showing
from .outline import reach
from .records import STATE
from .rules.chisels import chisels_on_slab, unpeeked
from .rules.hands import glimpsed, is_part, missing_parts
from .rules.splits import open_gap, share_of
from .terms import (
    BONE_PILE,
    FIRST_PART,
    MAX_PEEKS,
    MAX_PURCHASES,
    MAX_TILES,
    NOBODY,
    PHASE_NAMES,
    PLANT,
    ROCK_FREE_BY_PURCHASE,
    Effect,
    Phase,
)

ALLOWANCES = ("purchases", "sales_left", "ignore_rocks", "discount", "may_save")
Count = Annotated[int, whole_number(0, 100)]
Tile = Annotated[int, whole_number(0, MAX_TILES - 1)]
Counts = dict[str, Annotated[int, whole_number(0, MAX_TILES)]]


def export_state(components: Components, players: int, record: Record) -> dict[str, Any]:
    # One call reads every field; reading them one by one takes ten times as long.
    state = dict(zip(STATE.names or (), record.item(), strict=True))
    pieces = components.piece_names
    gaps = components.outline.gap_names
    shown = state["piece"].tolist()
    owners = state["chisel"].tolist()
    return {
        "turn": state["turn"],
        "active": state["active"],
        "seat": state["seat"],
        "phase": PHASE_NAMES[state["phase"]],
        "pending": state["pending"],
        "tiles": {str(tile): pieces[shown[tile]] for tile in members_of(state["slab"])},
        "face_down": members_of(state["face_down"]),
        "rocks": _counts(gaps, state["rocks"]),
        "chisels": {gap: owner for gap, owner in zip(gaps, owners, strict=False) if owner != NOBODY},
        "pool": _counts(pieces, state["pool"]),
        "leader": _counts(pieces, state["leader"]),
        "supply": state["supply"],
        "stand_ins": _counts(pieces, state["stand_ins"]),
        "played_items": _cards(components, state["played_items"]),
        "this_turn": {name: state[name] for name in ALLOWANCES},
        "players": [_player(components, state, seat) for seat in range(players)],
    }


def _player(components: Components, state: dict[str, Any], seat: int) -> dict[str, Any]:
    pieces = components.piece_names
    return {
        "sharp": state["sharp"].item(seat),
        "dull": state["dull"].item(seat),
        "amber": state["amber"].item(seat),
        "loose": _counts(pieces, state["loose"][seat]),
        "secret": _counts(pieces, state["secret"][seat]),
        "skeletons": _counts(components.skeleton_names, state["skeletons"][seat]),
        "items": _cards(components, state["items"].item(seat)),
        "peeked": members_of(state["peeked"].item(seat)),
        "glimpses": [
            [state["glimpsed_holder"].item(seat, at), pieces[state["glimpsed_piece"].item(seat, at)]]
            for at in range(state["glimpses"].item(seat))
        ],
        "claim": state["claim"].item(seat),
    }


def _counts(names: list[str], counts: Array) -> dict[str, int]:
    return {name: number for name, number in zip(names, counts.tolist(), strict=False) if number}


def _cards(components: Components, cards: int) -> list[str]:
    return [components.item_names[item] for item in members_of(cards)]


def require(condition: object, fault: str) -> None:
    if not condition:
        raise ValueError(fault)


def check_state(components: Components, rules: Record, state: Record) -> None:
    """Also finds the halves of an even split."""
    _check_slab(rules, state)
    _check_tile_counts(components, rules, state)
    for seat in range(rules.players):
        _check_hand(components, rules, state, seat)
    _check_items(rules, state)
    _check_phase(rules, state)
    _check_status(rules, state)


def _check_slab(rules: Record, state: Record) -> None:
    tiles = members_of(state.slab)
    require(state.face_down & ~state.slab == 0, "face_down: names a tile that is not on the slab")
    require(len(tiles) != 1, "tiles: a slab never has just one tile; give none, or two or more")
    links = [members_of(others) for others in state.links]
    first = reach(tiles[0], links) if tiles else set()
    rest = set(tiles) - first
    if state.phase == Phase.CHOOSE_HALF:
        even = len(first) == len(rest) > 1 and reach(min(rest), links) == rest
        require(even, "phase: 'choose half' needs a slab in two equal halves of two or more tiles")
        touching = any(rules.neighbours[tile] & set_of(rest) for tile in first)
        require(touching, "phase: 'choose half' needs chisels between the halves")
        state.first_half = set_of(first)
    else:
        require(not rest, f"tiles: {sorted(rest)} are cut off from the rest; the slab must hang together")


def _check_tile_counts(components: Components, rules: Record, state: Record) -> None:
    completed = state.skeletons.sum(axis=0)
    stand_ins = state.stand_ins.tolist()
    for piece, name in enumerate(components.piece_names):
        in_skeletons = int(completed[rules.kind_of[piece]]) if piece >= FIRST_PART else 0
        most = in_skeletons if is_part(rules, piece) or rules.any_wild else 0
        if piece == PLANT and rules.any_wild and state.status == Status.TERMINATED:
            most = int(state.loose[:, PLANT].sum())
        require(
            stand_ins[piece] <= most, f"stand_ins: bone piles can stand for at most {most} of {name!r} here"
        )
        total = in_skeletons - stand_ins[piece] + (sum(stand_ins) if piece == BONE_PILE else 0)
        total += count(tiles_showing(state, piece)) + int(state.loose[:, piece].sum())
        total += int(state.pool[piece]) + int(state.leader[piece])
        require(total <= rules.copies[piece], f"has {total} of {name!r}; the set has {rules.copies[piece]}")


def _check_hand(components: Components, rules: Record, state: Record, seat: int) -> None:
    place = f"players[{seat}]"
    for kind, name in enumerate(components.skeleton_names):
        whole = missing_parts(rules, state.loose[seat], kind) == 0
        require(not whole, f"{place}.loose: holds a whole {name}; list it under skeletons")
    plants = state.loose[seat, PLANT]
    require(plants <= rules.most_plants, f"{place}.loose: at most {rules.most_plants} plants can be scored")
    for piece, name in enumerate(components.piece_names):
        most = state.loose[seat, piece] if is_part(rules, piece) and not rules.concealed else 0
        require(state.secret[seat, piece] <= most, f"{place}.secret: at most {most} of {name!r} can be")
    for at in range(state.glimpses[seat]):
        holder = state.glimpsed_holder[seat, at]
        piece = state.glimpsed_piece[seat, at]
        is_there = holder != seat and glimpsed(state, seat, holder, piece) <= state.secret[holder, piece]
        require(is_there, f"{place}.glimpses: each must be a secret tile of another player")
    require(state.peeked[seat] & ~state.face_down == 0, f"{place}.peeked: each must be a face-down tile")
    cards = count(state.items[seat])
    require(
        cards <= rules.items_each, f"{place}.items: has {cards}, but the option is items={rules.items_each}"
    )


def _check_items(rules: Record, state: Record) -> None:
    cards = [item for held in (*state.items, state.played_items) for item in members_of(held)]
    require(len(set(cards)) == len(cards), "items: a card is in two places; there is one of each")
    dealt = rules.players * rules.items_each
    require(len(cards) <= dealt, f"played_items: only {dealt} cards are dealt with items={rules.items_each}")
    granted: Counter[int] = Counter()
    for item in members_of(state.played_items):
        granted[rules.item_effect[item]] += int(rules.item_amount[item])
    ranges = {
        "purchases": (0, MAX_PURCHASES),
        "sales_left": (0, 1 + granted[Effect.EXTRA_SALE]),
        "ignore_rocks": (0, ROCK_FREE_BY_PURCHASE * int(state.purchases) + granted[Effect.IGNORE_ROCKS]),
        "discount": (0, granted[Effect.DISCOUNT]),
        "may_save": (1, 1 + granted[Effect.SAVE]),
    }
    for name, (low, high) in ranges.items():
        require(
            low <= state[name] <= high, f"this_turn.{name}: the purchases and cards allow {low} to {high}"
        )
    peeks = sum(map(count, state.peeked)) + int(state.glimpses.sum())
    peeks += int(state.pending) if state.phase == Phase.PEEK else 0
    require(peeks <= granted[Effect.PEEK], f"peeked: played_items allow {granted[Effect.PEEK]} peeks in all")


def _check_phase(rules: Record, state: Record) -> None:
    pool = int(state.pool.sum())
    on_slab = chisels_on_slab(rules, state, state.active)
    if state.phase != Phase.PICK:
        require(state.seat == state.active, "seat: only in the 'pick' phase may it differ from active")
        require(pool == 0 and not state.claim.any(), "pool and claim belong to the 'pick' phase")
    require(state.claim[state.seat] == 0, "claim: must be 0 for the seat that is picking")
    require(state.claim.max() <= rules.chisels, f"claim: a player has only {rules.chisels} chisels")
    most = {
        Phase.TAKE_BACK: on_slab,
        Phase.PICK: share_of(pool),
        Phase.PEEK: count(unpeeked(state, state.active)),
    }.get(Phase(state.phase))
    if most is None:
        require(state.pending == 0, "pending: must be 0 in this phase")
    else:
        require(1 <= state.pending <= most, f"pending: must be at least 1, and here at most {most}")


def _check_status(rules: Record, state: Record) -> None:
    if state.status == Status.PLAYING:
        require(state.turn < rules.max_turns, f"turn: a game in play is below max_turns={rules.max_turns}")
        return
    require(state.phase == Phase.MAIN, "phase: a game that is over is in the 'main' phase")
    if state.status == Status.TERMINATED:
        require(state.slab == 0, "status: a terminated game has no tiles on the slab")
        require(state.turn <= rules.max_turns, f"turn: must not be above max_turns={rules.max_turns}")
    else:
        require(state.turn == rules.max_turns, f"turn: a truncated game is at max_turns={rules.max_turns}")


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
        state.played_items = _read_cards("played_items", components, saved.played_items)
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
    state.items[seat] = _read_cards(f"{place}.items", components, player.items)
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


def _read_cards(place: str, components: Components, names: Sequence[str]) -> int:
    cards = [_index(place, "item", name, components.item_names) for name in names]
    require(len(set(cards)) == len(cards), f"{place}: there is only one of each item card, not {list(names)}")
    return set_of(cards)
