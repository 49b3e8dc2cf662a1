"""Refuses a loaded state that the rules could not continue from."""

from collections import Counter

from ..compiled.header import Status
from ..compiled.jit import Record
from ..compiled.sets import count, members_of, set_of
from .components import Components
from .knowledge import tiles_showing
from .outline import reach
from .rules.chisels import chisels_on_slab
from .rules.glimpses import glimpsed
from .rules.hands import is_part, missing_parts
from .rules.items import unpeeked
from .rules.splits import share_of
from .terms import BONE_PILE, FIRST_PART, MAX_PURCHASES, PLANT, ROCK_FREE_BY_PURCHASE, Effect, Phase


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
