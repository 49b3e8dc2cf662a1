"""Playing an action, and moving on to the next seat, the next round or the end of the game."""

from ...compiled.events import emit
from ...compiled.header import Status
from ...compiled.jit import Record, compiled, inlined
from ...compiled.primitives import wide
from ...compiled.script import Script
from ...compiled.sets import only
from ..terms import FIRST_ENCLOSURE, NOWHERE, Cause, Kind, Phase, Verb
from .buildings import discard_building, use_building
from .danger import is_lost, neutralise, play_timer_phase
from .developments import answer, ask, discard_development
from .dice import forget_rolls
from .enclosures import pen, recage
from .laboratory import dig, research
from .main_street import shop, take_card
from .markers import clear_markers, clockwise, pass_hammond, place_marker
from .mission import is_won


@inlined
def _end_game(state: Record, status: Status) -> None:
    state.status = status
    state.phase = Phase.OVER
    clear_markers(state)


@inlined
def end_round(rules: Record, state: Record, script: Script) -> None:
    """The second half of the step that ends a round's last action."""
    state.unsettled = 0
    play_timer_phase(rules, state, script)
    if is_lost(rules, state):
        emit(state, Kind.LOSS, cause=Cause.DANGER)
        _end_game(state, Status.TERMINATED)
    elif state.round_number >= rules.max_rounds:
        _end_game(state, Status.TRUNCATED)
    else:
        state.round_number += 1
        emit(state, Kind.ROUND, amount=state.round_number, cause=Cause.TIMER)
        state.phase = Phase.PLACE
        clear_markers(state)


@inlined
def _end_action(rules: Record, state: Record) -> None:
    state.marker[state.actor] = NOWHERE
    state.seat = state.actor = clockwise(rules, state.actor, 1)
    state.phase = Phase.ACT
    # Ruling 19: a win comes at once, before the timer.
    if is_won(rules, state):
        emit(state, Kind.WIN, cause=Cause.MISSION)
        _end_game(state, Status.TERMINATED)
    elif state.actor == state.hammond:
        state.unsettled = 1


@inlined
def _use_marker(rules: Record, state: Record, verb: int, subject: int, script: Script) -> bool:
    """Plays a step of the actor's action. Returns whether the action is over."""
    space = wide(state.marker[state.actor])
    if verb == Verb.DIG:
        dig(rules, state, subject, script)
    elif verb == Verb.RESEARCH:
        research(rules, state, subject, script)
    elif verb == Verb.SWAP_OUT:
        state.swap = only(subject)
        state.phase = Phase.REPLACE
        return False
    elif verb == Verb.PEN:
        return pen(rules, state, space - FIRST_ENCLOSURE, subject, script)
    elif verb == Verb.RECAGE:
        recage(rules, state, space - FIRST_ENCLOSURE, script)
    elif verb == Verb.SHOP:
        return shop(rules, state, script)
    elif verb == Verb.TAKE:
        return take_card(rules, state, subject, script)
    elif verb == Verb.ASK:
        ask(rules, state, subject)
        return False
    elif verb == Verb.ACCEPT or verb == Verb.REFUSE:
        return answer(rules, state, verb == Verb.ACCEPT)
    elif verb == Verb.USE_BUILDING:
        use_building(rules, state, space - rules.first_building_space, script)
    elif verb == Verb.NEUTRALISE:
        neutralise(rules, state, script)
    elif verb == Verb.DISCARD_BUILDING:
        discard_building(rules, state, subject)
    elif verb == Verb.DISCARD_DEVELOPMENT:
        discard_development(rules, state, subject)
    return True


@inlined
def act(rules: Record, state: Record, action: int, script: Script) -> None:
    """A step up to the timer. If the timer is due, it leaves the state `unsettled`."""
    verb = wide(rules.verb[action])
    subject = wide(rules.subject[action])
    forget_rolls(state)
    if verb == Verb.PLACE:
        place_marker(rules, state, subject)
    elif verb == Verb.HAMMOND:
        pass_hammond(rules, state, subject)
    elif _use_marker(rules, state, verb, subject, script):
        _end_action(rules, state)


@compiled
def apply(rules: Record, state: Record, action: int) -> None:
    act(rules, state, action, None)
    if state.unsettled:
        end_round(rules, state, None)
