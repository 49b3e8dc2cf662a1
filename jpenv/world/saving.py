"""A state as readable data. `loading.py` is the way back."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from ..compiled.jit import Record
from ..compiled.sets import members_of
from .components import Names
from .terms import ABILITIES, DECKS, NOBODY, NOWHERE, PHASES

_members = lru_cache(maxsize=4096)(members_of)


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
