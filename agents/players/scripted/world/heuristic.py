"""The player that plans a round as a table would, with habits that depart from the plan.

Every decision plans afresh from the position, so it can join any team at any point. It works with chances
and never looks at the order of unseen cards or at the generator.
"""

from enum import IntEnum
from typing import NamedTuple

from jpenv.compiled.header import Status, count_legal, derive, is_legal, next_legal
from jpenv.compiled.jit import Array, Record, compiled, inlined
from jpenv.compiled.primitives import has, lowest, only, scratch, wide, without_lowest
from jpenv.world.api import (
    DANGER_CARD,
    DIG_SITE,
    ENGINE,
    FINANCE,
    FIRST_ENCLOSURE,
    LABORATORY,
    MAIN_STREET,
    NOWHERE,
    NUM_DIETS,
    RESEARCH,
    TRADE_ZONE,
    Phase,
    Verb,
    action_of,
    entertainment_cap,
    free_spaces,
    has_room,
    potential,
    row_to_fill,
    seats_after,
    tiles_to_take,
)

from .cards import (
    best_trade,
    trade_gain,
    value_building_deck,
    value_developments,
    value_park,
    worst_building,
    worst_development,
)
from .survey import SURVEY, set_priorities
from .teamwork import best_deck, choose_holder, choose_space, value_linked_spaces, value_other_spaces
from .tiles import best_tile, plan_batches, value_batches, value_digs, value_research

_NONE = -1
# The share of the prior that is spread over all legal actions.
_DOUBT = 0.2
_play = ENGINE.play
_resample = ENGINE.resample


class Favourite(IntEnum):
    """A kind of space."""

    NONE = 0
    DIG = 1
    RESEARCH = 2
    SHOP = 3
    BUILDING = 4


class Habits(NamedTuple):
    """The defaults are the heuristic's own."""

    # Multiples of how much the heuristic cares for each.
    tiles: float = 1.0
    entertainment: float = 1.0
    developments: float = 1.0
    # It takes such a space whenever it can expect more than `least_gain` there, whoever could do better.
    favourite: Favourite = Favourite.NONE
    least_gain: float = 0.3


USUAL_HABITS = Habits()


@inlined
def apply_habits(habits: Habits, survey: Record) -> None:
    """Changes the priorities that are set."""
    survey.tile_urgency *= habits.tiles
    survey.fun_urgency *= habits.entertainment
    survey.development_urgency *= habits.developments


@compiled
def favourite_space(rules: Record, state: Record, survey: Record, habits: Habits) -> int:
    """The free space of the favourite kind where the mover can expect most, or NOWHERE."""
    if habits.favourite == Favourite.NONE:
        return NOWHERE
    best = NOWHERE
    most = habits.least_gain
    spaces = free_spaces(rules, state) & ~survey.closed
    while spaces:
        space = lowest(spaces)
        appeal = _appeal(rules, state, survey, habits.favourite, space)
        if appeal > most:
            best = space
            most = appeal
        spaces = without_lowest(spaces)
    return best


@inlined
def _appeal(rules: Record, state: Record, survey: Record, favourite: Favourite, space: int) -> float:
    """What the mover can expect there, in successful actions, if the space is of the favourite kind."""
    if space >= rules.first_building_space:
        is_favourite = favourite == Favourite.BUILDING and survey.headroom > 0
        return survey.chance[state.seat, space] * is_favourite
    is_favourite = (
        (favourite == Favourite.DIG and space == DIG_SITE)
        or (favourite == Favourite.RESEARCH and space == LABORATORY)
        or (favourite == Favourite.SHOP and space == MAIN_STREET)
    )
    return survey.gain[state.seat, space] * is_favourite


@compiled
def _prepare(rules: Record, state: Record, survey: Record, habits: Habits) -> int:
    value_digs(rules, state, survey)
    value_research(rules, state, survey)
    value_batches(rules, state, survey)
    value_park(rules, state, survey)
    value_linked_spaces(rules, state, survey)
    if state.phase == Phase.HAMMOND:
        holder = choose_holder(rules, state, survey)
        return action_of(rules, Verb.HAMMOND, seats_after(rules, state.hammond, holder))
    value_building_deck(rules, state, survey)
    value_developments(rules, state, survey)
    seats = 0
    for seat in range(rules.players):
        if state.marker[seat] == NOWHERE:
            seats |= only(seat)
            value_other_spaces(rules, state, survey, seat)
    space = favourite_space(rules, state, survey, habits)
    return action_of(
        rules, Verb.PLACE, choose_space(rules, state, survey, seats) if space == NOWHERE else space
    )


@compiled
def _fill_row(rules: Record, state: Record, survey: Record, space: int) -> int:
    if space == DIG_SITE:
        value_digs(rules, state, survey)
    else:
        value_research(rules, state, survey)
    ability = FINANCE if space == DIG_SITE else RESEARCH
    verb = Verb.DIG if space == DIG_SITE else Verb.RESEARCH
    full = not has_room(rules, row_to_fill(state, space))
    worth = survey.swap_worth if full else survey.worth
    tile = best_tile(rules, state, state.actor, ability, tiles_to_take(state, space), worth)[0]
    if tile < 0:
        return _NONE
    if full and not state.swap:
        return action_of(rules, Verb.SWAP_OUT, lowest(survey.dropped[tile]))
    return action_of(rules, verb, tile)


@compiled
def _pen(rules: Record, state: Record, survey: Record, pens: int) -> int:
    value_batches(rules, state, survey)
    action = _NONE
    most = 0.0
    for diet in range(NUM_DIETS):
        tiles = survey.batch_tiles[state.actor, diet, pens]
        gain = survey.batch_gain[state.actor, diet, pens]
        if gain > most and not tiles & ~state.top_row and not state.chosen & ~tiles:
            action = action_of(rules, Verb.PEN, lowest(tiles & ~state.chosen))
            most = gain
    return action


@compiled
def _handle_cards(rules: Record, state: Record, survey: Record) -> int:
    seat = state.actor
    if state.phase == Phase.DISCARD_BUILDING:
        return action_of(rules, Verb.DISCARD_BUILDING, worst_building(rules, state, survey))
    value_park(rules, state, survey)
    value_developments(rules, state, survey)
    if state.phase == Phase.DISCARD_DEVELOPMENT:
        return action_of(rules, Verb.DISCARD_DEVELOPMENT, worst_development(state, survey, seat))
    if state.phase == Phase.CONSENT:
        helps = trade_gain(rules, state, survey, seat, lowest(state.asked)) > 0
        return action_of(rules, Verb.ACCEPT if helps else Verb.REFUSE, 0)
    if state.phase == Phase.DECK:
        value_building_deck(rules, state, survey)
        return action_of(rules, Verb.TAKE, best_deck(rules, state, survey, seat)[0])
    card = best_trade(rules, state, survey, seat)[0]
    return action_of(rules, Verb.ASK, card) if card >= 0 else _NONE


@compiled
def _plain_action(rules: Record, state: Record, space: int) -> int:
    """What needs no thought: a roll that costs nothing if it fails."""
    if space == MAIN_STREET:
        return action_of(rules, Verb.SHOP, 0)
    if space == DANGER_CARD:
        return action_of(rules, Verb.NEUTRALISE, 0)
    if space >= rules.first_building_space:
        blocked = state.entertainment >= entertainment_cap(rules, state.park)
        saved = blocked and has(rules.single_use, space - rules.first_building_space)
        return action_of(rules, Verb.PASS if saved else Verb.USE_BUILDING, 0)
    if space >= FIRST_ENCLOSURE and has(state.filled, space - FIRST_ENCLOSURE):
        return action_of(rules, Verb.RECAGE, 0)
    return action_of(rules, Verb.PASS, 0) if space == NOWHERE else _NONE


@compiled
def _thought_out_action(rules: Record, state: Record, space: int, habits: Habits) -> int:
    survey = scratch(SURVEY)
    plan_batches(rules, state, survey)
    set_priorities(rules, state, survey)
    apply_habits(habits, survey)
    if state.phase == Phase.PLACE or state.phase == Phase.HAMMOND:
        return _prepare(rules, state, survey, habits)
    if space <= LABORATORY:
        return _fill_row(rules, state, survey, space)
    if space <= TRADE_ZONE:
        return _handle_cards(rules, state, survey)
    return _pen(rules, state, survey, rules.pens[space - FIRST_ENCLOSURE])


@compiled
def choose(rules: Record, state: Record) -> int:
    return choose_with(rules, state, USUAL_HABITS)


@compiled
def choose_with(rules: Record, state: Record, habits: Habits) -> int:
    space = wide(state.marker[max(state.actor, 0)])
    action = _plain_action(rules, state, space) if state.phase == Phase.ACT else _NONE
    if action == _NONE:
        action = _thought_out_action(rules, state, space, habits)
    # The first legal action is `pass` wherever that is legal.
    return action if is_legal(state, action) else next_legal(state, -1)


@compiled
def evaluate(rules: Record, state: Record, priors: Array, values: Array) -> None:
    action = next_legal(state, -1)
    this_round = wide(state.round_number)
    while action >= 0:
        priors[action] = _DOUBT / count_legal(state)
        action = next_legal(state, action)
    _draw_own_luck(rules, state)
    first = True
    while state.status == Status.PLAYING and state.round_number == this_round:
        action = choose(rules, state)
        priors[action] += (1 - _DOUBT) * first
        first = False
        _play(rules, state, action)
    for seat in range(rules.players):
        values[seat] = potential(rules, state, seat)


@inlined
def _draw_own_luck(rules: Record, state: Record) -> None:
    """Placing markers rolls no dice. If all such leaves met the same ones, the search would plan for them."""
    for seat in range(rules.players):
        state.rng = derive(state.rng, wide(state.marker[seat]) + 1)
    for choice in (state.phase, state.hammond, state.actor, state.swap, state.chosen):
        state.rng = derive(state.rng, choice)
    _resample(rules, state, wide(state.seat))
