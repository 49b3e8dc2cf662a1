"""What the cards would do and the mission needs, what an action sets out to do, and its chance.

An action that only leads up to a roll, such as placing a marker, stands for the plainest way on from it:
the easiest tiles that the mission needs.
"""

from enum import IntEnum

from ...compiled.jit import Array, Record, compiled
from ...compiled.primitives import clear_record, count, has, lowest, only, record_type, wide, without_lowest
from ..components import MAX_TARGET
from ..rules.cards import entertainment_cap, held_by_others, open_decks, step_for, usable_buildings
from ..rules.danger import is_closed, timer_chance
from ..rules.decks import possible_top_cards
from ..rules.dice import chance, chance_with, working_developments
from ..rules.dinosaurs import has_room, highest_defence, loose_tiles, row_to_fill, tiles_to_take
from ..rules.mission import missing_medals, missing_of_group, missing_of_medal, missing_tiles
from ..rules.turns import clockwise
from ..terms import (
    BUILDING_DECK,
    DANGER_CARD,
    DANGER_DECK,
    DEFENCE,
    DEVELOPMENT_DECK,
    DIG_SITE,
    FINANCE,
    FIRST_ENCLOSURE,
    LABORATORY,
    MAIN_STREET,
    NOWHERE,
    NUM_ABILITIES,
    NUM_DIETS,
    NUM_GROUPS,
    NUM_MEDALS,
    RESEARCH,
    TRADE_ZONE,
    Verb,
)

# The test on which abilities are compared: two dice pass it 42% of the time, and three 84%.
TYPICAL_TARGET = 8
_SETS_OF_MEDALS = 2**NUM_MEDALS


@compiled
def card_chance(rules: Record, state: Record, seat: int, deck: int, card: int) -> float:
    return chance(rules, state, seat, rules.card_ability[deck, card], rules.card_target[deck, card])


@compiled
def deck_chance(rules: Record, state: Record, seat: int, deck: int) -> float:
    """The chance of acquiring the top card, averaged over the cards that it may be."""
    cards = possible_top_cards(state, deck)
    rest = cards
    total = 0.0
    while rest:
        total += card_chance(rules, state, seat, deck, lowest(rest))
        rest = without_lowest(rest)
    return total / max(count(cards), 1)


@compiled
def best_chance(rules: Record, state: Record, ability: int, target: int) -> float:
    best = 0.0
    for seat in range(rules.players):
        best = max(best, chance(rules, state, seat, ability, target))
    return best


@compiled
def building_yield(rules: Record, state: Record, building: int) -> float:
    """The entertainment that the best seat for it expects from one use, conditions and gates aside."""
    best = 0.0
    for seat in range(rules.players):
        passing = chance(rules, state, seat, rules.use_ability[building], rules.use_target[building])
        best = max(best, passing * step_for(rules, state, seat, building))
    return best


@compiled
def helped_ability(rules: Record, card: int) -> int:
    """The first ability that a development helps with, or -1."""
    for ability in range(NUM_ABILITIES):
        if (rules.giving_bonus[ability] | rules.giving_die[ability] | rules.giving_reroll[ability]) & only(
            card
        ):
            return ability
    return -1


@compiled
def boost(rules: Record, state: Record, seat: int, card: int) -> float:
    """What a working development adds to a seat's chance on a typical test, whether or not it holds it."""
    ability = helped_ability(rules, card)
    others = working_developments(state, seat) & ~only(card)
    if ability < 0:
        return 0.0
    without = chance_with(rules, state, seat, ability, TYPICAL_TARGET, others)
    return chance_with(rules, state, seat, ability, TYPICAL_TARGET, others | only(card)) - without


@compiled
def next_card_danger(rules: Record, state: Record) -> float:
    """By how much the top danger card raises danger at once, averaged over the cards that it may be."""
    cards = possible_top_cards(state, DANGER_DECK)
    rest = cards
    total = 0
    while rest:
        total += rules.raised_danger[lowest(rest)]
        rest = without_lowest(rest)
    return total / max(count(cards), 1)


@compiled
def share_raising_by(rules: Record, state: Record, steps: int) -> float:
    """The chance that the top danger card raises danger by at least so many steps."""
    cards = possible_top_cards(state, DANGER_DECK)
    rest = cards
    found = 0
    while rest:
        found += 1 if rules.raised_danger[lowest(rest)] >= steps else 0
        rest = without_lowest(rest)
    return found / max(count(cards), 1)


@compiled
def tiles_lacking(rules: Record, tiles: int) -> int:
    """How few more tiles would complete the mission's groups and medals, were there pens for all."""
    groups = missing_tiles(rules, tiles)
    medals = missing_medals(rules, tiles)
    # The tiles that serve a group and a medal at once are a maximum flow, which is the least of its cuts.
    serving_both = min(groups, medals)
    for uncut in range(1, _SETS_OF_MEDALS if serving_both else 0):
        cut = 0
        supply = 0
        for medal in range(NUM_MEDALS):
            if has(uncut, medal):
                supply |= rules.medal_tiles[medal] & ~tiles
            else:
                cut += missing_of_medal(rules, tiles, medal)
        for group in range(NUM_GROUPS):
            cut += min(missing_of_group(rules, tiles, group), count(supply & rules.group_tiles[group]))
        serving_both = min(serving_both, cut)
    return groups + medals - serving_both


@compiled
def serving_tiles(rules: Record, tiles: int) -> int:
    """The other tiles that have a group or a medal that these lack. It is cheaper than `needed_among`."""
    serving = 0
    for group in range(NUM_GROUPS):
        serving |= rules.group_tiles[group] if missing_of_group(rules, tiles, group) else 0
    for medal in range(NUM_MEDALS):
        serving |= rules.medal_tiles[medal] if missing_of_medal(rules, tiles, medal) else 0
    return serving & ~tiles


@compiled
def needed_among(rules: Record, tiles: int, candidates: int) -> int:
    """The candidates that would each leave `tiles` lacking one fewer."""
    lacking = tiles_lacking(rules, tiles)
    needed = 0
    while candidates and lacking:
        tile = only(lowest(candidates))
        if tiles_lacking(rules, tiles | tile) < lacking:
            needed |= tile
        candidates = without_lowest(candidates)
    return needed


@compiled
def easiest(targets: Array, tiles: int) -> int:
    """The tile with the lowest target, as a set. It is empty if `tiles` is."""
    found = 0
    least = MAX_TARGET + 1
    while tiles:
        if targets[lowest(tiles)] < least:
            found = only(lowest(tiles))
            least = targets[lowest(tiles)]
        tiles = without_lowest(tiles)
    return found


@compiled
def pick_tiles(rules: Record, targets: Array, tiles: int, candidates: int, size: int) -> int:
    """Up to `size` candidates to add to `tiles`: needed ones before others, and easy ones before hard."""
    picked = 0
    for _ in range(size):
        needed = needed_among(rules, tiles | picked, candidates & ~picked)
        picked |= easiest(targets, needed if needed else candidates & ~picked)
    return picked


class Job(IntEnum):
    NOTHING = 0
    DIG = 1
    RESEARCH = 2
    PEN = 3
    RECAGE = 4
    SHOP = 5
    TRADE = 6
    ENTERTAIN = 7
    NEUTRALISE = 8
    TAKE_BUILDING = 9
    TAKE_DEVELOPMENT = 10
    DISCARD_BUILDING = 11
    DISCARD_DEVELOPMENT = 12
    HAMMOND = 13


NUM_JOBS = len(Job)
NO_CARD = -1
# A target beyond any dice, for a space with nothing to roll for.
_HOPELESS = 1000

ATTEMPT = record_type(
    [
        ("job", "i8"),
        ("seat", "i8"),  # Who would carry it out
        ("space", "i8"),
        ("ready", "i8"),  # Whether the rules allow it as things stand
        ("ability", "i8"),
        ("target", "i8"),  # 0 unless it is one known test
        ("tiles", "i8"),  # Set: those that would move
        ("dropped", "i8"),  # Set: the tile that would be swapped out
        ("card", "i8"),
    ]
)


@compiled
def job_on(rules: Record, state: Record, space: int) -> int:
    if space == NOWHERE:
        return wide(Job.NOTHING)
    if space >= rules.first_building_space:
        return wide(Job.ENTERTAIN)
    if space >= FIRST_ENCLOSURE:
        if loose_tiles(state, space - FIRST_ENCLOSURE):
            return wide(Job.RECAGE)
        return wide(Job.NOTHING if has(state.filled, space - FIRST_ENCLOSURE) else Job.PEN)
    if space == DIG_SITE:
        return wide(Job.DIG)
    if space == LABORATORY:
        return wide(Job.RESEARCH)
    if space == MAIN_STREET:
        return wide(Job.SHOP)
    return wide(Job.NEUTRALISE if space == DANGER_CARD else Job.TRADE)


@compiled
def tiles_beyond(state: Record, job: int) -> int:
    """The tiles that are already past a step on the way to the park."""
    tiles = state.park if job == Job.PEN else state.park | state.top_row
    return tiles | state.bottom_row if job == Job.DIG else tiles


@compiled
def _plan_row(rules: Record, state: Record, attempt: Record) -> None:
    space = attempt.space
    targets = rules.dig if space == DIG_SITE else rules.research
    source = tiles_to_take(state, space)
    attempt.ready = source != 0 and (attempt.dropped != 0 or has_room(rules, row_to_fill(state, space)))
    if not attempt.tiles:
        kept = tiles_beyond(state, attempt.job) & ~attempt.dropped
        attempt.tiles = pick_tiles(rules, targets, kept, source if source else state.dig_site, 1)
    attempt.ability = FINANCE if space == DIG_SITE else RESEARCH
    attempt.target = targets[lowest(attempt.tiles)] if attempt.tiles else _HOPELESS


@compiled
def _plan_pen(rules: Record, state: Record, attempt: Record) -> None:
    """Looks to the bottom row too if the top row cannot fill the enclosure."""
    named = attempt.tiles
    pens = rules.pens[attempt.space - FIRST_ENCLOSURE]
    attempt.ability = DEFENCE
    attempt.target = _HOPELESS
    least = _HOPELESS
    for rows in (state.top_row, state.top_row | state.bottom_row):
        for diet in range(NUM_DIETS):
            alike = rows & rules.diet_tiles[diet]
            if count(alike) < pens or named & ~alike:
                continue
            more = pick_tiles(rules, rules.defence, state.park | named, alike & ~named, pens - count(named))
            tiles = named | more
            lacking = tiles_lacking(rules, state.park | tiles)
            target = highest_defence(rules, tiles)
            if lacking < least or (lacking == least and target < attempt.target):
                least = lacking
                attempt.tiles = tiles
                attempt.target = target
        if attempt.tiles:
            break
    attempt.ready = attempt.tiles != 0 and attempt.tiles & ~state.top_row == 0


@compiled
def _plan_on_space(rules: Record, state: Record, attempt: Record) -> None:
    space = attempt.space
    job = job_on(rules, state, space)
    attempt.job = job
    if job == Job.DIG or job == Job.RESEARCH:
        _plan_row(rules, state, attempt)
    elif job == Job.PEN:
        _plan_pen(rules, state, attempt)
    elif job == Job.RECAGE:
        attempt.tiles = loose_tiles(state, space - FIRST_ENCLOSURE)
        attempt.ability = DEFENCE
        attempt.target = highest_defence(rules, attempt.tiles)
    elif job == Job.SHOP:
        attempt.ready = open_decks(rules, state) != 0
        attempt.ability = FINANCE
        attempt.target = rules.main_street_target
    elif job == Job.TRADE:
        attempt.ready = held_by_others(state, attempt.seat) != 0
    elif job == Job.NEUTRALISE:
        card = lowest(state.continuous)
        attempt.ability = rules.card_ability[DANGER_DECK, card]
        attempt.target = rules.card_target[DANGER_DECK, card]
    elif job == Job.ENTERTAIN:
        card = space - rules.first_building_space
        attempt.card = card
        attempt.ready = has(usable_buildings(rules, state), card)
        attempt.ability = rules.use_ability[card]
        attempt.target = rules.use_target[card]
    if job == Job.NOTHING or is_closed(rules, state, space):
        attempt.ready = 0


@compiled
def plan_attempt(rules: Record, state: Record, action: int, attempt: Record) -> None:
    """Fills `attempt` for a legal action."""
    verb = wide(rules.verb[action])
    subject = wide(rules.subject[action])
    clear_record(attempt)
    attempt.seat = state.seat
    attempt.space = NOWHERE
    attempt.card = NO_CARD
    attempt.ready = 1
    if verb == Verb.PASS or verb == Verb.REFUSE:
        attempt.ready = 0
    elif verb == Verb.HAMMOND:
        attempt.job = Job.HAMMOND
        attempt.seat = clockwise(rules, state.hammond, subject)
    elif verb == Verb.TAKE:
        attempt.job = Job.TAKE_BUILDING if subject == BUILDING_DECK else Job.TAKE_DEVELOPMENT
    elif verb == Verb.DISCARD_BUILDING:
        attempt.job = Job.DISCARD_BUILDING
        attempt.card = subject
    elif verb == Verb.DISCARD_DEVELOPMENT:
        attempt.job = Job.DISCARD_DEVELOPMENT
        attempt.card = subject
    elif verb == Verb.ASK or verb == Verb.ACCEPT:
        attempt.job = Job.TRADE
        attempt.seat = state.actor
        attempt.space = TRADE_ZONE
        attempt.card = subject if verb == Verb.ASK else lowest(state.asked)
    else:
        attempt.space = subject if verb == Verb.PLACE else wide(state.marker[state.actor])
        attempt.dropped = only(subject) if verb == Verb.SWAP_OUT else state.swap
        if verb == Verb.DIG or verb == Verb.RESEARCH or verb == Verb.PEN:
            attempt.tiles = state.chosen | only(subject)
        _plan_on_space(rules, state, attempt)


@compiled
def attempt_chance(rules: Record, state: Record, attempt: Record, seat: int) -> float:
    """If `seat` made the attempt. It is 1 where no dice are rolled."""
    if attempt.job == Job.HAMMOND:
        return timer_chance(rules, state, seat)
    if attempt.job == Job.TAKE_BUILDING or attempt.job == Job.TAKE_DEVELOPMENT:
        deck = BUILDING_DECK if attempt.job == Job.TAKE_BUILDING else DEVELOPMENT_DECK
        return deck_chance(rules, state, seat, deck)
    return chance(rules, state, seat, attempt.ability, attempt.target) if attempt.target else 1.0


@compiled
def suppose_success(rules: Record, state: Record, attempt: Record) -> None:
    """Moves the tiles and the tracks of a copy as a success would. Nothing is drawn or refilled."""
    job = attempt.job
    tiles = attempt.tiles
    if job == Job.DIG:
        state.bottom_row = (state.bottom_row | tiles) & ~attempt.dropped
    elif job == Job.RESEARCH:
        state.bottom_row &= ~tiles
        state.top_row = (state.top_row | tiles) & ~attempt.dropped
    elif job == Job.PEN and tiles:
        state.bottom_row &= ~tiles
        state.top_row &= ~tiles
        state.park |= tiles
        state.filled |= only(attempt.space - FIRST_ENCLOSURE)
    elif job == Job.RECAGE:
        state.escaped &= ~tiles
    elif job == Job.NEUTRALISE:
        state.continuous = 0
    elif job == Job.ENTERTAIN:
        reached = state.entertainment + step_for(rules, state, attempt.seat, attempt.card)
        state.entertainment = max(state.entertainment, min(reached, entertainment_cap(rules, state.park)))
