"""The `flat` observation, and the state for centralised critics, which adds the order of the unseen cards."""

from ...compiled.header import ALL_SEEING
from ...compiled.jit import Array, Record, compiled, inlined
from ...compiled.primitives import clear, only, put, spread, wide
from ...core.encoders import CompiledEncoder, Field
from ..rules.cards import entertainment_cap
from ..rules.danger import timer_icon
from ..rules.mission import missing_of_group, missing_of_medal
from ..rules.turns import clockwise, seats_after
from ..terms import (
    BUILDING_DECK,
    DANGER_DECK,
    DECKS,
    DEVELOPMENT_DECK,
    MAX_PLAYERS,
    MAX_TILES,
    NOBODY,
    NOWHERE,
    NUM_DECKS,
    NUM_GROUPS,
    NUM_MEDALS,
    NUM_PHASES,
    TIMER_ICONS,
)

MOST_ROUNDS_SHOWN = 100


def _flags(name: str, shape: tuple[int, ...], meaning: str) -> Field:
    return Field(name, shape, 0, 1, meaning)


def standing_fields(rules: Record) -> list[Field]:
    track = int(rules.entertainment_limit)
    return [
        _flags("phase", (NUM_PHASES,), "The kind of decision that is due."),
        _flags("timer", (TIMER_ICONS,), "The icon that the timer reaches this round; the first is grey."),
        Field("rounds_left", (1,), 0, MOST_ROUNDS_SHOWN, "Rounds after this one before the cap, up to 100."),
        Field("danger", (1,), 1, int(rules.danger_limit), "The danger level."),
        Field("entertainment", (1,), 1, track, "The entertainment level."),
        Field("entertainment_cap", (1,), 1, track, "The level at which the medal gates stop entertainment."),
        Field("mission_entertainment", (1,), 2, track, "The level that the mission asks for."),
        Field("missing_groups", (NUM_GROUPS,), 0, MAX_TILES, "Tiles that the park still lacks, by group."),
        Field("missing_medals", (NUM_MEDALS,), 0, 2, "Tiles that the gates on the way still ask for."),
        _flags("options", (3,), "`errata`, `harder_continuous` and `harder_sixth_round`."),
    ]


def _fields(rules: Record, hidden: bool) -> list[Field]:
    tiles = (int(rules.num_tiles),)
    cards = rules.num_cards.tolist()
    buildings = (cards[BUILDING_DECK],)
    developments = (cards[DEVELOPMENT_DECK],)
    seats = (MAX_PLAYERS,)
    places = "place in the deck, from 1 at the top; 0 outside it" + ("." if hidden else " or while unseen.")
    return [
        *standing_fields(rules),
        _flags("bag", tiles, "Tiles in the bag."),
        _flags("dig_site", tiles, "Tiles on the dig site."),
        _flags("bottom_row", tiles, "Tiles that were dug up."),
        _flags("top_row", tiles, "Tiles that were researched."),
        _flags("park", tiles, "Tiles in the park, escaped or not."),
        _flags("escaped", tiles, "Tiles that are loose."),
        _flags("named", tiles, "Tiles that the actor has named to swap out or to pen."),
        _flags("enclosures", (int(rules.num_enclosures), *tiles), "Each enclosure's tiles."),
        _flags("buildings", buildings, "Buildings in the park."),
        _flags("removed_buildings", buildings, "Buildings that have left the game."),
        _flags("building_conditions", buildings, "Buildings whose condition holds, wherever they are."),
        _flags("development_conditions", developments, "Developments whose condition holds."),
        _flags("asked", developments, "The development that a trade asks for."),
        _flags("continuous", (cards[DANGER_DECK],), "The continuous danger card in play."),
        _flags("seats", seats, "Which seats are in the game. Seats count clockwise from the viewer's."),
        _flags("deciding", seats, "The seat that decides."),
        _flags("actor", seats, "The seat whose action is under way."),
        _flags("hammond", seats, "The seat with the Hammond marker."),
        _flags("developments", (*seats, *developments), "Each seat's developments."),
        _flags("employees", (*seats, int(rules.num_employees)), "Each seat's employee."),
        _flags("markers", (*seats, int(rules.num_spaces)), "The space under each seat's marker."),
        *(
            field
            for deck, size in zip(DECKS, cards, strict=True)
            for field in (
                _flags(f"unseen_{deck}_cards", (size,), f"The {deck} cards that nobody has seen yet."),
                Field(f"{deck}_deck", (size,), 0, size, f"Each {deck} card's {places}"),
            )
        ),
    ]


@inlined
def _put_set(out: Array, at: int, members: int, size: int) -> int:
    """Writes 64 flags. The employees and markers, which follow every set, take more room than that."""
    spread(out, at, members)
    return at + size


@inlined
def put_standing(rules: Record, state: Record, out: Array, at: int) -> int:
    at = _put_set(out, at, only(state.phase), NUM_PHASES)
    at = _put_set(out, at, only(timer_icon(state)), TIMER_ICONS)
    at = put(out, at, min(rules.max_rounds - state.round_number, MOST_ROUNDS_SHOWN))
    at = put(out, at, state.danger)
    at = put(out, at, state.entertainment)
    at = put(out, at, entertainment_cap(rules, state.park))
    at = put(out, at, rules.wanted_entertainment)
    for group in range(NUM_GROUPS):
        at = put(out, at, missing_of_group(rules, state.park, group))
    for medal in range(NUM_MEDALS):
        at = put(out, at, missing_of_medal(rules, state.park, medal))
    at = put(out, at, rules.errata)
    at = put(out, at, rules.harder_continuous)
    return put(out, at, rules.harder_sixth_round)


@inlined
def _put_tiles(rules: Record, state: Record, out: Array, at: int) -> int:
    named = state.swap | state.chosen
    for tiles in (
        state.bag,
        state.dig_site,
        state.bottom_row,
        state.top_row,
        state.park,
        state.escaped,
        named,
    ):
        at = _put_set(out, at, tiles, rules.num_tiles)
    for enclosure in range(rules.num_enclosures):
        at = _put_set(out, at, wide(state.penned[enclosure]), rules.num_tiles)
    return at


@inlined
def _put_cards(rules: Record, state: Record, out: Array, at: int) -> int:
    for buildings in (state.buildings, state.removed, state.met[BUILDING_DECK]):
        at = _put_set(out, at, buildings, rules.num_cards[BUILDING_DECK])
    for developments in (state.met[DEVELOPMENT_DECK], state.asked):
        at = _put_set(out, at, developments, rules.num_cards[DEVELOPMENT_DECK])
    return _put_set(out, at, state.continuous, rules.num_cards[DANGER_DECK])


@inlined
def _put_seats(rules: Record, state: Record, viewer: int, out: Array, at: int) -> int:
    at = _put_set(out, at, only(rules.players) - 1, MAX_PLAYERS)
    for seat in (wide(state.seat), state.actor, state.hammond):
        at = _put_set(out, at, 0 if seat == NOBODY else only(seats_after(rules, viewer, seat)), MAX_PLAYERS)
    for steps in range(MAX_PLAYERS):
        held = state.developments[clockwise(rules, viewer, steps)] if steps < rules.players else 0
        at = _put_set(out, at, held, rules.num_cards[DEVELOPMENT_DECK])
    markers = at + MAX_PLAYERS * rules.num_employees
    for steps in range(rules.players):
        seat = clockwise(rules, viewer, steps)
        out[at + steps * rules.num_employees + wide(state.employee[seat])] = 1
        if state.marker[seat] != NOWHERE:
            out[markers + steps * rules.num_spaces + wide(state.marker[seat])] = 1
    return markers + MAX_PLAYERS * rules.num_spaces


@inlined
def _put_decks(rules: Record, state: Record, hidden: bool, out: Array, at: int) -> None:
    for deck in range(NUM_DECKS):
        places = at + rules.num_cards[deck]
        unseen = wide(state.unseen[deck])
        for place in range(unseen):
            out[at + wide(state.deck[deck, place])] = 1
        for place in range(0 if hidden else unseen, wide(state.deck_size[deck])):
            out[places + wide(state.deck[deck, place])] = place + 1
        at = places + rules.num_cards[deck]


@compiled
def _write(rules: Record, state: Record, seat: int, out: Array) -> None:
    # The sparse fields at the end rely on this, and on `_put_set` writing only zeros past its field.
    clear(out)
    at = put_standing(rules, state, out, wide(0))
    at = _put_tiles(rules, state, out, at)
    at = _put_cards(rules, state, out, at)
    at = _put_seats(rules, state, max(seat, 0), out, at)
    _put_decks(rules, state, seat == ALL_SEEING, out, at)


def flat_encoder(rules: Record) -> CompiledEncoder:
    return CompiledEncoder("flat-v0", _write, _fields(rules, hidden=False))


def state_encoder(rules: Record) -> CompiledEncoder:
    return CompiledEncoder("state-v0", _write, _fields(rules, hidden=True))
