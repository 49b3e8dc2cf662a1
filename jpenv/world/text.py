"""A position as text for a terminal."""

from collections.abc import Iterable
from typing import Any

from ..compiled.header import ALL_SEEING, Status
from ..compiled.jit import Record
from ..compiled.primitives import count, has, members_of
from .components import Names
from .rules.cards import entertainment_cap
from .rules.danger import is_lost, timer_icon
from .saving import export_state
from .terms import ABILITIES, BUILDING_DECK, DANGER_DECK, DECKS, GREY_ICON, GROUPS, MEDALS


def describe(rules: Record, names: Names, state: Record, seat: int) -> str:
    saved = export_state(rules.players, names, state)
    lines = [
        *_standing(rules, state, saved),
        *_tiles(rules, names, state),
        *_cards(rules, names, state),
        *(_deck(deck, saved[f"{deck}_deck"], seat == ALL_SEEING) for deck in DECKS),
        *(_seat(rules, state, saved, each) for each in range(rules.players)),
        *map(_roll, saved["rolls"]),
    ]
    return "\n".join(lines)


def _listed(names: Iterable[str]) -> str:
    return ", ".join(names) or "-"


def _standing(rules: Record, state: Record, saved: dict[str, Any]) -> list[str]:
    if state.status == Status.PLAYING:
        pending = [name for name in (saved["swap"], saved["asked"], *saved["chosen"]) if name]
        now = f"seat {state.seat} decides: {saved['phase']}" + (f" ({_listed(pending)})" if pending else "")
    elif state.status == Status.TRUNCATED:
        now = "cut off"
    else:
        now = "lost" if is_lost(rules, state) else "won"
    icon = timer_icon(state)
    timer = "grey" if icon == GREY_ICON else f"{ABILITIES[rules.timer_ability[icon]]} {rules.timer_target}"
    groups = zip(GROUPS, rules.group_tiles, rules.wanted, strict=True)
    medals = zip(MEDALS, rules.medal_tiles, rules.wanted_medals, strict=True)
    return [
        f"Round {state.round_number}, {now}",
        f"Danger {state.danger}/{rules.danger_limit}, timer: {timer}",
        f"Entertainment {state.entertainment}/{rules.wanted_entertainment}, "
        f"open up to {entertainment_cap(rules, state.park)}",
        "Mission: "
        + _listed(
            f"{name} {count(state.park & tiles)}/{wanted}"
            for name, tiles, wanted in (*groups, *medals)
            if wanted
        ),
    ]


def _tiles(rules: Record, names: Names, state: Record) -> list[str]:
    def with_targets(tiles: int, targets: Any) -> str:
        return _listed(
            f"{names.tiles[tile]} ({GROUPS[rules.group[tile]]}, {MEDALS[rules.medal[tile]]}, {targets[tile]})"
            + (" ESCAPED" if has(state.escaped, tile) else "")
            for tile in members_of(tiles)
        )

    empty = [
        f"{name} ({rules.pens[each]})" for each, name in enumerate(names.enclosures) if not state.penned[each]
    ]
    return [
        f"Bag: {_listed(names.tiles[tile] for tile in members_of(state.bag))}",
        f"Dig site: {with_targets(state.dig_site, rules.dig)}",
        f"Bottom row: {with_targets(state.bottom_row, rules.research)}",
        f"Top row: {with_targets(state.top_row, rules.defence)}",
        *(
            f"{names.enclosures[each]}: {with_targets(state.penned[each], rules.defence)}"
            for each in members_of(state.filled)
        ),
        f"Empty (pens): {_listed(empty)}",
    ]


def _cards(rules: Record, names: Names, state: Record) -> list[str]:
    buildings = (
        f"{names.buildings[card]} ({ABILITIES[rules.use_ability[card]]} {rules.use_target[card]}, "
        f"+{rules.step[card]}{'' if has(state.met[BUILDING_DECK], card) else ', condition not met'})"
        for card in members_of(state.buildings)
    )
    continuous = (
        f"{names.danger_cards[card]} ({ABILITIES[rules.card_ability[DANGER_DECK, card]]} "
        f"{rules.card_target[DANGER_DECK, card]})"
        for card in members_of(state.continuous)
    )
    return [
        f"Buildings {count(state.buildings)}/{rules.building_spaces}: {_listed(buildings)}",
        *(f"Out of the game: {names.buildings[card]}" for card in members_of(state.removed)),
        f"Continuous card: {_listed(continuous)}",
    ]


def _deck(name: str, deck: dict[str, list[str]], all_seeing: bool) -> str:
    order = f" ({_listed(deck['unseen'])})" if all_seeing else ""
    known = f", then {_listed(deck['known'])}" if deck["known"] else ""
    return f"{name.capitalize()} deck: {len(deck['unseen'])} unseen{order}{known}"


def _seat(rules: Record, state: Record, saved: dict[str, Any], seat: int) -> str:
    dice = zip(ABILITIES, rules.dice[state.employee[seat]], strict=True)
    facts = [
        f"{saved['employees'][seat]} ({' '.join(f'{ability[:3]} {number}' for ability, number in dice)})",
        "Hammond marker" if seat == state.hammond else "",
        f"on {saved['markers'][seat]}" if saved["markers"][seat] else "",
        f"holds {_listed(saved['developments'][seat])}" if saved["developments"][seat] else "",
    ]
    return f"Seat {seat}: " + "; ".join(filter(None, facts))


def _roll(roll: dict[str, Any]) -> str:
    modifier = f" {roll['modifier']:+d}" if roll["modifier"] else ""
    result = "passed" if sum(roll["dice"]) + roll["modifier"] >= roll["target"] else "failed"
    dice = " ".join(map(str, roll["dice"]))
    return f"Seat {roll['seat']} rolled {dice}{modifier} against {roll['ability']} {roll['target']}: {result}"
