"""The `actions` observation: a row of facts for each legal action, for one network that scores them all."""

from ...compiled.header import Status, next_legal
from ...compiled.jit import Array, Record, compiled
from ...compiled.primitives import (
    clear,
    copy_record,
    count,
    first_n,
    has,
    lowest,
    only,
    record_at,
    record_type,
    scratch,
    wide,
    without_lowest,
)
from ...core.encoders import CompiledEncoder
from ..estimates.attempts import (
    ATTEMPT,
    NO_CARD,
    TYPICAL_TARGET,
    Job,
    attempt_chance,
    best_chance,
    boost,
    building_yield,
    card_chance,
    deck_chance,
    helped_ability,
    job_on,
    needed_among,
    next_card_danger,
    plan_attempt,
    suppose_success,
    tiles_beyond,
    tiles_lacking,
)
from ..estimates.forecast import FLOW, follow_flow, room_on, stock_on, timer_favourite
from ..records import STATE
from ..rules.cards import (
    buildings_forbidden,
    development_limit,
    entertainment_cap,
    held_by_others,
    held_developments,
    holder_of,
    met_with,
    open_decks,
)
from ..rules.danger import card_toll, escape_toll, is_closed, timer_chance, timer_icon
from ..rules.decks import possible_top_cards
from ..rules.dice import chance
from ..rules.dinosaurs import has_room, loose_tiles
from ..rules.mission import (
    can_complete,
    missing_entertainment,
    missing_medals,
    missing_of_diet,
    missing_of_medal,
    missing_tiles,
    potential,
)
from ..rules.turns import seats_after
from ..terms import (
    BUILDING_DECK,
    CARNIVORE,
    DEFENCE,
    DEVELOPMENT_DECK,
    DIG_SITE,
    FINANCE,
    HERBIVORE,
    LABORATORY,
    MAX_PENS,
    NOBODY,
    NOWHERE,
    NUM_DIETS,
    NUM_MEDALS,
    RESEARCH,
    TIMER_ICONS,
    Phase,
)
from .action_columns import FIELDS, HIGH, LOW, PERCENT, PROGRESS_SCALE, ROW, TENTHS, rounded

# What all the actions of a position share.
BASIS = record_type(
    [
        ("potential", "f8"),
        ("card_toll", "i8"),
        ("favourite", "i8"),  # For the timer test.
        # While markers are placed: the seats that would act before the mover, and what they would leave.
        ("seats_before", "i8"),
        ("flow", FLOW),
        ("markers_on", "i8", len(Job)),
    ]
)
_COLUMNS = len(LOW)
_VALUES = record_type([("values", "i1", _COLUMNS)])


@compiled
def _write_turn(rules: Record, state: Record, row: Record) -> None:
    seat = wide(state.seat)
    row.phase[state.phase] = 1
    row.players = rules.players
    if state.phase != Phase.HAMMOND:
        current = seat if state.actor == NOBODY else state.actor
        row.seats_to_come = rules.players - 1 - seats_after(rules, state.hammond, current)
    for each in range(rules.players):
        job = job_on(rules, state, wide(state.marker[each]))
        if job != Job.NOTHING:
            row.markers[job - 1] += 1
    row.options[0] = rules.errata
    row.options[1] = rules.harder_continuous
    row.options[2] = rules.harder_sixth_round
    row.rounds_left = rounded(float(rules.max_rounds - state.round_number))
    for ability in range(DEFENCE + 1):
        row.skills[ability] = rounded(PERCENT * chance(rules, state, seat, ability, TYPICAL_TARGET))


@compiled
def _write_danger(rules: Record, state: Record, basis: Record, row: Record) -> None:
    row.danger_left = rules.danger_limit - state.danger
    row.toll = rounded(float(escape_toll(rules, state.escaped) + basis.card_toll))
    row.timer_chance = rounded(PERCENT * timer_chance(rules, state, basis.favourite))
    row.rounds_to_grey = (TIMER_ICONS - timer_icon(state)) % TIMER_ICONS
    row.card_danger = rounded(TENTHS * next_card_danger(rules, state))
    for enclosure in range(rules.num_enclosures):
        row.loose_enclosures += loose_tiles(state, enclosure) != 0
    row.continuous = state.continuous != 0
    row.tiles_stopped = is_closed(rules, state, DIG_SITE) or is_closed(rules, state, LABORATORY)
    row.buildings_stopped = buildings_forbidden(rules, state)


@compiled
def _write_tiles(rules: Record, state: Record, row: Record) -> None:
    dug = state.park | state.top_row | state.bottom_row
    row.to_dig = tiles_lacking(rules, dug)
    row.to_pen = tiles_lacking(rules, state.park)
    row.to_research = tiles_lacking(rules, state.park | state.top_row)
    row.needed_on_site = count(needed_among(rules, dug, state.dig_site))
    for diet in range(NUM_DIETS):
        row.missing_diets[diet] = missing_of_diet(rules, state.park, diet)
        row.bottom_row[diet] = count(state.bottom_row & rules.diet_tiles[diet])
        row.top_row[diet] = count(state.top_row & rules.diet_tiles[diet])
    for medal in range(NUM_MEDALS):
        row.missing_medals[medal] = missing_of_medal(rules, state.park, medal)
    for pens in range(1, MAX_PENS + 1):
        row.empty_enclosures[pens - 1] = count(rules.enclosures_with[pens] & ~state.filled)
    row.in_dead_end = not can_complete(rules, state.park, state.filled, first_n(rules.num_tiles))


@compiled
def _write_cards(rules: Record, state: Record, row: Record) -> None:
    missing = missing_entertainment(rules, state)
    row.missing_entertainment = missing
    row.headroom = min(entertainment_cap(rules, state.park) - state.entertainment, missing)
    row.free_building_spaces = rules.building_spaces - count(state.buildings)
    dug = state.park | state.top_row | state.bottom_row
    rest = met_with(rules, state, BUILDING_DECK, state.buildings, dug)
    best = 0.0
    total = 0.0
    while rest:
        each = building_yield(rules, state, lowest(rest))
        total += each
        if has(state.met[BUILDING_DECK], lowest(rest)):
            best = max(best, each)
        rest = without_lowest(rest)
    row.best_yield = rounded(TENTHS * best)
    row.total_yield = rounded(TENTHS * total)
    row.team_developments = count(held_developments(state))
    row.hand_room = development_limit(rules, state) - count(state.developments[state.seat])


@compiled
def write_context(rules: Record, state: Record, basis: Record, row: Record) -> None:
    row.seats_before = basis.seats_before
    _write_turn(rules, state, row)
    _write_danger(rules, state, basis, row)
    _write_tiles(rules, state, row)
    _write_cards(rules, state, row)


@compiled
def _in_prospect(rules: Record, state: Record, deck: int, cards: int) -> int:
    """The cards whose condition holds once the laboratory's tiles are in the park."""
    return met_with(rules, state, deck, cards, state.park | state.top_row | state.bottom_row)


@compiled
def _expected_from_deck(rules: Record, state: Record, seat: int, deck: int) -> float:
    cards = possible_top_cards(state, deck)
    rest = _in_prospect(rules, state, deck, cards)
    total = 0.0
    while rest:
        card = lowest(rest)
        gain = (
            building_yield(rules, state, card) if deck == BUILDING_DECK else boost(rules, state, seat, card)
        )
        total += gain * card_chance(rules, state, seat, deck, card)
        rest = without_lowest(rest)
    return total / max(count(cards), 1)


@compiled
def _trade_boost(rules: Record, state: Record, seat: int, card: int) -> float:
    if not _in_prospect(rules, state, DEVELOPMENT_DECK, only(card)):
        return 0.0
    return boost(rules, state, seat, card) - boost(rules, state, holder_of(rules, state, card), card)


@compiled
def _best_trade(rules: Record, state: Record, seat: int) -> int:
    best = NO_CARD
    most = -2.0
    rest = held_by_others(state, seat)
    while rest:
        gain = _trade_boost(rules, state, seat, lowest(rest))
        if gain > most:
            best = lowest(rest)
            most = gain
        rest = without_lowest(rest)
    return best


@compiled
def _write_development(rules: Record, state: Record, seat: int, card: int, row: Record) -> None:
    """Reads the context, which is already in the row."""
    ability = helped_ability(rules, card)
    rest = state.buildings
    if ability < 0:
        return
    row.dice = rules.dice[state.employee[seat], ability]
    if ability == FINANCE:
        row.boost_uses = row.to_dig
    elif ability == RESEARCH:
        row.boost_uses = row.to_research
    elif ability == DEFENCE:
        row.boost_uses = row.to_pen
    while rest:
        row.boost_uses += rules.use_ability[lowest(rest)] == ability
        rest = without_lowest(rest)


@compiled
def write_card_facts(rules: Record, state: Record, attempt: Record, row: Record) -> None:
    job = attempt.job
    seat = attempt.seat
    card = attempt.card
    decks = open_decks(rules, state) if job == Job.SHOP else 0
    if job == Job.TAKE_BUILDING or has(decks, BUILDING_DECK):
        row.build_chance = rounded(PERCENT * deck_chance(rules, state, seat, BUILDING_DECK))
        row.new_yield = rounded(TENTHS * _expected_from_deck(rules, state, seat, BUILDING_DECK))
    if job == Job.TAKE_DEVELOPMENT or has(decks, DEVELOPMENT_DECK):
        row.boost = rounded(PERCENT * _expected_from_deck(rules, state, seat, DEVELOPMENT_DECK))
    if job == Job.DISCARD_BUILDING and _in_prospect(rules, state, BUILDING_DECK, only(card)):
        row.new_yield = rounded(-TENTHS * building_yield(rules, state, card))
    if job == Job.DISCARD_DEVELOPMENT:
        if _in_prospect(rules, state, DEVELOPMENT_DECK, only(card)):
            row.boost = rounded(-PERCENT * boost(rules, state, seat, card))
        row.extra_steps = -rules.extra_entertainment[card]
        _write_development(rules, state, seat, card, row)
    if job == Job.TRADE:
        card = _best_trade(rules, state, seat) if card == NO_CARD else card
        if card != NO_CARD:
            row.boost = rounded(PERCENT * _trade_boost(rules, state, seat, card))
            row.extra_steps = rules.extra_entertainment[card]
            _write_development(rules, state, seat, card, row)


@compiled
def _most_pens(rules: Record, state: Record, tiles: int) -> int:
    """The largest empty enclosure that so many tiles of one diet can fill."""
    for pens in range(min(count(tiles), MAX_PENS), 0, -1):
        if rules.enclosures_with[pens] & ~state.filled:
            return pens
    return 0


@compiled
def _write_mission(rules: Record, state: Record, before: int, after: int, row: Record) -> None:
    row.groups = missing_tiles(rules, before) - missing_tiles(rules, after)
    row.medals = missing_medals(rules, before) - missing_medals(rules, after)
    for medal in range(NUM_MEDALS):
        if missing_of_medal(rules, state.park, medal):
            row.next_gate = missing_of_medal(rules, before, medal) - missing_of_medal(rules, after, medal)
            break
    locked = state.buildings & ~met_with(rules, state, BUILDING_DECK, state.buildings, before)
    unlocked = met_with(rules, state, BUILDING_DECK, locked, after)
    steps = 0.0
    while unlocked:
        steps += rules.step[lowest(unlocked)]
        unlocked = without_lowest(unlocked)
    row.unlocks = rounded(steps)


@compiled
def write_tile_facts(rules: Record, state: Record, after: Record, attempt: Record, row: Record) -> None:
    job = attempt.job
    tiles = attempt.tiles
    beyond = tiles_beyond(after, job)
    tile = lowest(tiles)
    before = tiles_beyond(state, job)
    _write_mission(rules, state, before, beyond, row)
    lacking = tiles_lacking(rules, beyond)
    lacking_before = tiles_lacking(rules, before)
    lacking_without = lacking_before if beyond & ~tiles == before else tiles_lacking(rules, beyond & ~tiles)
    row.needed = lacking_before - lacking
    row.unneeded = count(tiles) - lacking_without + lacking
    row.escape = escape_toll(rules, tiles)

    diet = CARNIVORE if tiles & rules.diet_tiles[CARNIVORE] else HERBIVORE
    waiting = after.top_row if job == Job.PEN else beyond & ~after.park
    alike = waiting & rules.diet_tiles[diet]
    row.alike = count(alike & ~tiles)
    row.unlike = count(waiting & ~alike)
    row.diet_lacking = missing_of_diet(rules, beyond, diet)
    if job == Job.PEN:
        row.pens = count(tiles)
        row.onward_chance = PERCENT
        row.dead_end = not can_complete(rules, after.park, after.filled, first_n(rules.num_tiles))
        return
    row.pens = _most_pens(rules, state, alike)
    onward = best_chance(rules, state, DEFENCE, rules.defence[tile])
    if job == Job.DIG:
        onward *= best_chance(rules, state, RESEARCH, rules.research[tile])
    elif not has_room(rules, after.top_row):
        row.jams = row.pens == 0 and _most_pens(rules, state, waiting & ~alike) == 0
    row.onward_chance = rounded(PERCENT * onward)


@compiled
def find_basis(rules: Record, state: Record, basis: Record) -> None:
    """Fills a zeroed BASIS record."""
    basis.potential = potential(rules, state, 0)
    basis.card_toll = card_toll(rules, state)
    basis.favourite = timer_favourite(rules, state)
    if state.phase == Phase.PLACE:
        basis.seats_before = seats_after(rules, basis.favourite, wide(state.seat))
        follow_flow(rules, state, basis.favourite, basis.seats_before, basis.flow)
        for seat in range(rules.players):
            if state.marker[seat] != NOWHERE:
                basis.markers_on[job_on(rules, state, wide(state.marker[seat]))] += 1


@compiled
def _write_rivals(rules: Record, state: Record, attempt: Record, chance: float, row: Record) -> None:
    best = best_to_come = 0.0
    for seat in range(rules.players):
        if seat != attempt.seat:
            theirs = attempt_chance(rules, state, attempt, seat)
            best = max(best, theirs)
            if state.marker[seat] == NOWHERE:
                best_to_come = max(best_to_come, theirs)
    row.edge = rounded(PERCENT * (chance - best))
    if state.phase == Phase.PLACE and attempt.target:
        row.edge_to_come = rounded(PERCENT * (chance - best_to_come))


@compiled
def _write_order(rules: Record, state: Record, basis: Record, attempt: Record, row: Record) -> None:
    if state.phase == Phase.HAMMOND:
        row.idle_seats = rules.players - follow_flow(rules, state, attempt.seat, rules.players, scratch(FLOW))
    elif state.phase == Phase.PLACE:
        row.stock = stock_on(rules, state, basis.flow, attempt.space)
        row.room = max(room_on(rules, state, basis.flow, attempt.space), 0)
        row.colleagues = basis.markers_on[attempt.job]


@compiled
def write_facts(rules: Record, state: Record, basis: Record, action: int, row: Record) -> None:
    attempt = scratch(ATTEMPT)
    after = scratch(STATE)
    plan_attempt(rules, state, action, attempt)
    copy_record(after, state)
    suppose_success(rules, after, attempt)
    chance = attempt_chance(rules, state, attempt, attempt.seat)
    progress = PROGRESS_SCALE * (potential(rules, after, 0) - basis.potential)
    toll_stopped = escape_toll(rules, state.escaped & ~after.escaped)
    toll_stopped += basis.card_toll - card_toll(rules, after)

    row.job[attempt.job] = 1
    row.swaps = attempt.dropped != 0
    row.ready = attempt.ready
    row.chance = rounded(PERCENT * chance)
    row.progress = rounded(progress)
    row.expected_progress = rounded(progress * chance * attempt.ready)
    row.entertainment = missing_entertainment(rules, state) - missing_entertainment(rules, after)
    row.toll_stopped = rounded(float(toll_stopped))
    if attempt.target:
        row.dice = rules.dice[state.employee[attempt.seat], attempt.ability]
    _write_rivals(rules, state, attempt, chance, row)
    _write_order(rules, state, basis, attempt, row)
    if attempt.tiles and attempt.job != Job.RECAGE:
        write_tile_facts(rules, state, after, attempt, row)
    else:
        write_card_facts(rules, state, attempt, row)


@compiled
def _write(rules: Record, state: Record, seat: int, out: Array) -> None:
    clear(out)
    if seat == state.seat and state.status == Status.PLAYING:
        _write_legal(rules, state, seat, out)


@compiled
def _write_legal(rules: Record, state: Record, seat: int, out: Array) -> None:
    basis = scratch(BASIS)
    context = scratch(ROW)
    find_basis(rules, state, basis)
    write_context(rules, state, basis, context)
    action = next_legal(state, -1)
    while action >= 0:
        row = record_at(out, action, ROW)
        copy_record(row, context)
        write_facts(rules, state, basis, action, row)
        values = record_at(out, action, _VALUES).values
        for column in range(_COLUMNS):
            values[column] = min(max(values[column], LOW[column]), HIGH[column])
        action = next_legal(state, action)


def actions_encoder(rules: Record) -> CompiledEncoder:
    encoder = CompiledEncoder("actions-v0", _write, FIELDS, leading=(int(rules.num_actions),))
    encoder.write_legal = _write_legal
    return encoder
