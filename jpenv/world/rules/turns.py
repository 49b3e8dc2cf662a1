"""The course of a game: the deal, the markers, which actions are legal, and playing one."""

from ...compiled.events import emit
from ...compiled.header import Status, below, shuffle
from ...compiled.jit import Record, compiled, inlined
from ...compiled.primitives import count, first_n, has, nth, only, shift_up, wide
from ...compiled.script import Script
from ..actions import allow_subjects, allow_verb
from ..terms import (
    BRONZE,
    BRONZE_TILES_AT_SET_UP,
    DANGER_CARD,
    DIG_SITE,
    FIRST_ENCLOSURE,
    LABORATORY,
    MAIN_STREET,
    MAX_PLAYERS,
    NOBODY,
    NOWHERE,
    NUM_DECKS,
    TRADE_ZONE,
    Cause,
    Kind,
    Phase,
    Verb,
)
from .cards import (
    answer,
    ask,
    discard_building,
    discard_development,
    held_by_others,
    open_decks,
    shop,
    take_card,
    update_conditions,
    usable_buildings,
    use_building,
)
from .danger import is_closed, is_lost, neutralise, play_timer_phase
from .decks import shuffle_unseen
from .dice import forget_rolls
from .dinosaurs import (
    dig,
    has_room,
    loose_tiles,
    pen,
    pennable,
    recage,
    refill_dig_site,
    research,
    row_to_fill,
    tiles_to_take,
)
from .mission import is_won


@inlined
def clockwise(rules: Record, seat: int, steps: int) -> int:
    """For up to `players` steps."""
    reached = wide(seat) + steps
    return reached - rules.players if reached >= rules.players else reached


@inlined
def seats_after(rules: Record, first: int, seat: int) -> int:
    """How many steps clockwise lead from `first` to `seat`."""
    steps = wide(seat) - wide(first)
    return steps + rules.players if steps < 0 else steps


@inlined
def markers_on(state: Record, space: int) -> int:
    markers = 0
    for seat in range(MAX_PLAYERS):
        markers += 1 if state.marker[seat] == space else 0
    return markers


@inlined
def spaces_in_play(rules: Record, state: Record) -> int:
    spaces = rules.permanent_spaces | shift_up(state.buildings, rules.first_building_space)
    return spaces | only(DANGER_CARD) if state.continuous else spaces


@inlined
def free_spaces(rules: Record, state: Record) -> int:
    spaces = spaces_in_play(rules, state)
    for seat in range(rules.players):
        space = wide(state.marker[seat])
        if space != NOWHERE and markers_on(state, space) >= rules.hexagons[space]:
            spaces &= ~only(space)
    return spaces


@inlined
def place_marker(rules: Record, state: Record, space: int) -> None:
    state.marker[state.seat] = space
    state.seat = clockwise(rules, state.seat, 1)
    if state.seat == state.hammond:
        state.phase = Phase.HAMMOND


@inlined
def pass_hammond(rules: Record, state: Record, steps: int) -> None:
    state.hammond = clockwise(rules, state.hammond, steps)
    emit(state, Kind.HAMMOND, state.hammond)
    state.seat = state.actor = state.hammond
    state.phase = Phase.ACT


@compiled
def clear_markers(state: Record) -> None:
    """Also hands the next decision to the Hammond holder."""
    for seat in range(MAX_PLAYERS):
        state.marker[seat] = NOWHERE
    state.actor = NOBODY
    state.seat = state.hammond


@compiled
def _seat_employees(rules: Record, state: Record) -> None:
    if rules.num_teams == 0:
        for seat in range(rules.players):
            state.employee[seat] = rules.line_up[seat]
        return
    team = rules.teams[below(state, rules.num_teams)]
    for seat in range(rules.players):
        state.employee[seat] = nth(team, seat)
    shuffle(state, state.employee, rules.players)


@compiled
def _deal_dig_site(rules: Record, state: Record) -> None:
    while True:
        state.bag = first_n(rules.num_tiles)
        state.dig_site = 0
        refill_dig_site(rules, state, None)
        # Ruling 2: with the errata, it is dealt again until it shows two bronze tiles.
        if not rules.errata or count(state.dig_site & rules.medal_tiles[BRONZE]) >= BRONZE_TILES_AT_SET_UP:
            return


@compiled
def set_up(rules: Record, state: Record) -> None:
    state.round_number = 1
    state.danger = 1
    state.entertainment = 1
    clear_markers(state)
    _seat_employees(rules, state)
    _deal_dig_site(rules, state)
    for deck in range(NUM_DECKS):
        state.deck_size[deck] = state.unseen[deck] = rules.num_cards[deck]
        for card in range(rules.num_cards[deck]):
            state.deck[deck, card] = card
        shuffle_unseen(state, deck)
    update_conditions(rules, state)
    state.revealed = 0


@inlined
def _allow_filling_row(rules: Record, state: Record, space: int) -> None:
    tiles = tiles_to_take(state, space)
    row = row_to_fill(state, space)
    if state.swap or has_room(rules, row):
        allow_subjects(rules, state, Verb.DIG if space == DIG_SITE else Verb.RESEARCH, tiles)
    # Ruling 7: with the errata, a tile of the row may make way.
    if rules.errata and tiles and not state.swap:
        allow_subjects(rules, state, Verb.SWAP_OUT, row)


@inlined
def _allow_on_space(rules: Record, state: Record, space: int) -> None:
    if space <= LABORATORY:
        _allow_filling_row(rules, state, space)
    elif space == MAIN_STREET:
        if open_decks(rules, state):
            allow_verb(rules, state, Verb.SHOP)
    elif space == TRADE_ZONE:
        allow_subjects(rules, state, Verb.ASK, held_by_others(state, state.actor))
    elif space == DANGER_CARD:
        allow_verb(rules, state, Verb.NEUTRALISE)
    elif space < rules.first_building_space:
        enclosure = space - FIRST_ENCLOSURE
        allow_subjects(rules, state, Verb.PEN, pennable(rules, state, enclosure, state.top_row, state.chosen))
        if loose_tiles(state, enclosure):
            allow_verb(rules, state, Verb.RECAGE)
    elif has(usable_buildings(rules, state), space - rules.first_building_space):
        allow_verb(rules, state, Verb.USE_BUILDING)


@compiled
def allow_legal(rules: Record, state: Record) -> None:
    phase = state.phase
    if phase == Phase.PLACE:
        # Ruling 4: whether anything can be done there is checked only when the seat acts.
        allow_subjects(rules, state, Verb.PLACE, free_spaces(rules, state))
    elif phase == Phase.HAMMOND:
        allow_subjects(rules, state, Verb.HAMMOND, first_n(rules.players))
    elif phase == Phase.DECK:
        allow_subjects(rules, state, Verb.TAKE, open_decks(rules, state))
    elif phase == Phase.CONSENT:
        allow_verb(rules, state, Verb.ACCEPT)
        allow_verb(rules, state, Verb.REFUSE)
    elif phase == Phase.DISCARD_BUILDING:
        allow_subjects(rules, state, Verb.DISCARD_BUILDING, state.buildings)
    elif phase == Phase.DISCARD_DEVELOPMENT:
        allow_subjects(rules, state, Verb.DISCARD_DEVELOPMENT, state.developments[state.actor])
    else:
        if phase == Phase.ACT:
            allow_verb(rules, state, Verb.PASS)
        space = wide(state.marker[state.actor])
        if space != NOWHERE and not is_closed(rules, state, space):
            _allow_on_space(rules, state, space)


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
