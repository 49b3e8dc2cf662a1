"""Whether the rules can continue from a state that was read in. Each check raises ValueError."""

from ..compiled.header import Status
from ..compiled.jit import Record
from ..compiled.sets import count, has
from .components import Names
from .rules.danger import is_closed, is_lost
from .rules.developments import development_limit
from .rules.enclosures import pennable
from .rules.laboratory import row_to_fill
from .rules.markers import markers_on, spaces_in_play
from .rules.mission import is_won
from .terms import DIG_SITE, FIRST_ENCLOSURE, LABORATORY, MAIN_STREET, NOWHERE, PHASES, TRADE_ZONE, Phase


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
