"""Which actions are legal."""

from ...compiled.jit import Record, compiled, inlined
from ...compiled.primitives import wide
from ...compiled.sets import first_n, has
from ..actions import allow_subjects, allow_verb
from ..terms import (
    DANGER_CARD,
    DIG_SITE,
    FIRST_ENCLOSURE,
    LABORATORY,
    MAIN_STREET,
    NOWHERE,
    TRADE_ZONE,
    Phase,
    Verb,
)
from .buildings import usable_buildings
from .danger import is_closed
from .developments import held_by_others
from .enclosures import loose_tiles, pennable
from .laboratory import has_room, row_to_fill, tiles_to_take
from .main_street import open_decks
from .markers import free_spaces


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
