"""Using and losing buildings, and the entertainment track."""

from ...compiled.events import emit
from ...compiled.jit import Record, compiled, inlined
from ...compiled.script import Script
from ...compiled.sets import count, has, lowest, only, without_lowest
from ..terms import BUILDING_DECK, MAX_PLAYERS, NOWHERE, NUM_MEDALS, Cause, Kind
from .conditions import update_conditions
from .decks import any_card, put_under
from .dice import actor_passes, working_developments


@inlined
def buildings_forbidden(rules: Record, state: Record) -> bool:
    return state.continuous & rules.forbidding_buildings != 0


@inlined
def usable_buildings(rules: Record, state: Record) -> int:
    # Ruling 11: a condition counts when the building is used.
    return 0 if buildings_forbidden(rules, state) else state.buildings & state.met[BUILDING_DECK]


@compiled
def entertainment_cap(rules: Record, park: int) -> int:
    """The space before the first medal that these tiles do not qualify for, or the end of the track."""
    for medal in range(NUM_MEDALS):
        # Ruling 13: entertainment stops short of such a medal.
        if count(park & rules.medal_tiles[medal]) < rules.gate_tiles:
            return rules.medal_space[medal] - 1
    return rules.entertainment_limit


@compiled
def step_for(rules: Record, state: Record, seat: int, building: int) -> int:
    """How far a passed test moves the marker, if nothing stops it."""
    step = rules.step[building]
    rest = working_developments(state, seat)
    while rest:
        step += rules.extra_entertainment[lowest(rest)]
        rest = without_lowest(rest)
    return step


@inlined
def use_building(rules: Record, state: Record, building: int, script: Script) -> None:
    if actor_passes(rules, state, rules.use_ability[building], rules.use_target[building], script):
        reached = state.entertainment + step_for(rules, state, state.actor, building)
        level = max(state.entertainment, min(reached, entertainment_cap(rules, state.park)))
        emit(state, Kind.ENTERTAINMENT, state.actor, amount=level - state.entertainment)
        held_back = min(reached, rules.entertainment_limit) - level
        emit(state, Kind.HELD_BACK, state.actor, amount=held_back, cause=Cause.MEDAL)
        state.entertainment = level
    # Ruling 12: it leaves the game after one roll, passed or failed.
    if has(rules.single_use, building):
        state.buildings &= ~only(building)
        state.removed |= only(building)
        emit(state, Kind.RETIRE, state.actor, building)
    update_conditions(rules, state)


@inlined
def discard_building(rules: Record, state: Record, building: int) -> None:
    state.buildings &= ~only(building)
    put_under(state, BUILDING_DECK, building)
    emit(state, Kind.DISCARD, state.actor, any_card(BUILDING_DECK, building))
    # Ruling 10: a marker on it loses its action.
    for seat in range(MAX_PLAYERS):
        if state.marker[seat] == rules.first_building_space + building:
            state.marker[seat] = NOWHERE
            emit(state, Kind.LOSE_ACTION, seat, building)
    update_conditions(rules, state)
