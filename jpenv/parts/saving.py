"""Writes a state in the position format."""

from typing import Any

from ..compiled.jit import Array, Record
from ..compiled.sets import members_of
from .components import Components
from .records import STATE
from .terms import NOBODY, PHASE_NAMES

ALLOWANCES = ("purchases", "sales_left", "ignore_rocks", "discount", "may_save")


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
