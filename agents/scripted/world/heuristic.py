"""The player that plans a round as a table would: all seats' markers together, and the order of acting.

Every decision plans afresh from the position, so it can join any team at any point. It works with chances
and never looks at the order of unseen cards or at the generator.
"""

from jpenv.compiled.header import is_legal, next_legal
from jpenv.compiled.jit import Record, compiled
from jpenv.compiled.primitives import scratch, wide
from jpenv.compiled.sets import has, lowest, only
from jpenv.world.api import (
    DANGER_CARD,
    DIG_SITE,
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
    has_room,
    row_to_fill,
    seats_after,
    tiles_to_take,
)

from .batches import plan_batches
from .buildings import value_building_deck, value_park, worst_building
from .developments import best_trade, trade_gain, value_developments, worst_development
from .habits import USUAL_HABITS, Habits, apply_habits, favourite_space
from .priorities import set_priorities
from .spaces import best_deck, value_linked_spaces, value_other_spaces
from .survey import SURVEY
from .teamwork import choose_holder, choose_space
from .tiles import best_tile, value_batches, value_digs, value_research

_NONE = -1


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
