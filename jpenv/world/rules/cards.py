"""Buildings and developments: their conditions, and buying, using, trading and losing them."""

from ...compiled.events import emit
from ...compiled.jit import Record, compiled, inlined
from ...compiled.primitives import count, first_n, has, lowest, only, without_lowest
from ...compiled.script import Script
from ..terms import (
    BUILDING_DECK,
    DEVELOPMENT_DECK,
    FINANCE,
    MAX_CARDS,
    MAX_PLAYERS,
    NOBODY,
    NOWHERE,
    NUM_MEDALS,
    Cause,
    Kind,
    Measure,
    Phase,
)
from .decks import any_card, draw, put_under
from .dice import actor_passes, working_developments


@compiled
def holds(
    rules: Record, deck: int, card: int, park: int, entertainment: int, buildings: int, developments: int
) -> bool:
    """Whether a card's condition would hold, with these tiles, this level and so many cards in play."""
    for alternative in range(rules.num_alternatives[deck, card]):
        for part in range(rules.num_parts[deck, card, alternative]):
            measure = rules.part_measure[deck, card, alternative, part]
            if measure == Measure.TILES:
                reached = count(park & rules.part_tiles[deck, card, alternative, part])
            elif measure == Measure.ENTERTAINMENT:
                reached = entertainment
            else:
                reached = buildings if measure == Measure.BUILDINGS else developments
            if reached < rules.part_minimum[deck, card, alternative, part]:
                break
        else:
            return True
    return rules.num_alternatives[deck, card] == 0


@inlined
def held_developments(state: Record) -> int:
    held = 0
    for seat in range(MAX_PLAYERS):
        held |= state.developments[seat]
    return held


@compiled
def met_with(rules: Record, state: Record, deck: int, cards: int, park: int) -> int:
    """The cards whose condition would hold if the park had these tiles."""
    buildings = count(state.buildings)
    developments = count(held_developments(state))
    rest = cards & rules.conditional[deck]
    while rest:
        if not holds(rules, deck, lowest(rest), park, state.entertainment, buildings, developments):
            cards &= ~only(lowest(rest))
        rest = without_lowest(rest)
    return cards


@compiled
def update_conditions(rules: Record, state: Record) -> None:
    """Due after each change to the park, the entertainment level or the cards in play."""
    for deck in range(DEVELOPMENT_DECK + 1):
        state.met[deck] = met_with(rules, state, deck, first_n(rules.num_cards[deck]), state.park)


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


@inlined
def development_limit(rules: Record, state: Record) -> int:
    limit = 1
    for medal in range(NUM_MEDALS):
        limit += 1 if state.entertainment >= rules.medal_space[medal] else 0
    return limit if rules.errata else MAX_CARDS


@compiled
def receive_development(rules: Record, state: Record, card: int) -> bool:
    """Gives it to the actor. Returns whether the action is over, which it is unless a discard is due."""
    state.developments[state.actor] |= only(card)
    emit(state, Kind.DEVELOP, state.actor, card)
    update_conditions(rules, state)
    # Ruling 15: the limit is enforced only here, on receiving a card.
    if count(state.developments[state.actor]) <= development_limit(rules, state):
        return True
    state.phase = Phase.DISCARD_DEVELOPMENT
    state.seat = state.actor
    return False


@inlined
def discard_development(rules: Record, state: Record, card: int) -> None:
    state.developments[state.actor] &= ~only(card)
    put_under(state, DEVELOPMENT_DECK, card)
    emit(state, Kind.DISCARD, state.actor, any_card(DEVELOPMENT_DECK, card))
    update_conditions(rules, state)


@inlined
def held_by_others(state: Record, seat: int) -> int:
    return held_developments(state) & ~state.developments[seat]


@compiled
def holder_of(rules: Record, state: Record, card: int) -> int:
    for seat in range(rules.players):
        if state.developments[seat] & only(card):
            return seat
    return NOBODY


@inlined
def ask(rules: Record, state: Record, card: int) -> None:
    state.asked = only(card)
    # Ruling 14: the holder answers in a step of their own.
    state.phase = Phase.CONSENT
    state.seat = holder_of(rules, state, card)


@inlined
def answer(rules: Record, state: Record, accepted: bool) -> bool:
    """Returns whether the action is over."""
    card = lowest(state.asked)
    state.asked = 0
    # Ruling 6: a refusal ends the action and changes nothing.
    if not accepted:
        return True
    state.developments[state.seat] &= ~only(card)
    return receive_development(rules, state, card)


@inlined
def open_decks(rules: Record, state: Record) -> int:
    """The set of decks that a buyer may choose."""
    decks = only(DEVELOPMENT_DECK) if state.deck_size[DEVELOPMENT_DECK] > 0 else 0
    may_build = rules.errata != 0 or count(state.buildings) < rules.building_spaces
    if may_build and state.deck_size[BUILDING_DECK] > 0 and not buildings_forbidden(rules, state):
        decks |= only(BUILDING_DECK)
    return decks


@inlined
def shop(rules: Record, state: Record, script: Script) -> bool:
    """Returns whether the action is over."""
    if actor_passes(rules, state, FINANCE, rules.main_street_target, script):
        state.phase = Phase.DECK
        return False
    return True


@inlined
def take_card(rules: Record, state: Record, deck: int, script: Script) -> bool:
    """Returns whether the action is over."""
    card = draw(state, deck, script)
    emit(state, Kind.DRAW, state.actor, any_card(deck, card))
    if not actor_passes(rules, state, rules.card_ability[deck, card], rules.card_target[deck, card], script):
        # Ruling 9: a failure puts the card under its deck.
        put_under(state, deck, card)
        emit(state, Kind.DISCARD, state.actor, any_card(deck, card), cause=Cause.FAILED_TEST)
        return True
    if deck == DEVELOPMENT_DECK:
        return receive_development(rules, state, card)
    state.buildings |= only(card)
    emit(state, Kind.BUILD, state.actor, card)
    update_conditions(rules, state)
    if count(state.buildings) <= rules.building_spaces:
        return True
    # Ruling 10: the builder discards one, perhaps the new one.
    state.phase = Phase.DISCARD_BUILDING
    return False
