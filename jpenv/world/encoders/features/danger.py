"""The part of `features` about danger: how near the loss is, and what the markers may do about it."""

from ....compiled.jit import Array, Record, compiled, inlined
from ....compiled.primitives import first_n, has, lowest, put_set, wide
from ....core.encoders import Field
from ...estimates.decks import card_chance, next_card_danger, share_raising_by
from ...knowledge import possible_top_cards
from ...rules.danger import card_toll, escape_toll, timer_icon
from ...rules.dice import chance
from ...rules.dinosaurs import highest_defence, loose_tiles
from ...rules.markers import markers_on
from ...terms import DANGER_CARD, DANGER_DECK, DEFENCE, GREY_ICON
from .codes import TRACK, flags, fractional, percent, put_fractional, put_percent, put_unary, unary

_TOLL = 6
_ESCAPES = 3
_CARD_DANGER = 5


def danger_fields(rules: Record) -> list[Field]:
    cards = (int(rules.num_cards[DANGER_DECK]),)
    return [
        percent("timer_chance", (1,), "The Hammond holder's chance on the timer; until it moves, the best"),
        flags("continuous", cards, "The continuous danger card in play."),
        percent("continuous_after", cards, "The chance that it is still there after the round"),
        flags("ruled_out_danger_cards", cards, "The danger cards that cannot come next."),
        fractional("card_danger", (_CARD_DANGER,), "The next danger card's mean danger"),
        unary("escapes", (_ESCAPES,), "The enclosures with loose tiles"),
        fractional("escapes_after", (_ESCAPES,), "Those that are expected to be left after the round"),
        fractional("toll", (_TOLL,), "The danger that escapes and the continuous card are expected to add"),
        fractional("danger_room", (TRACK,), "The steps of danger that would lose the game, less that toll"),
        percent("losing_chance", (1,), "Roughly the chance to lose at the end of this round"),
        percent(
            "rescue_chances",
            (2, 2),
            "The best chance to neutralise, and to recage all: of any seat, and of those to place",
        ),
    ]


@inlined
def _put_cards(rules: Record, state: Record, forecast: Record, out: Array, at: int) -> int:
    size = rules.num_cards[DANGER_DECK]
    at = put_set(out, at, state.continuous, size)
    put_set(out, at, 0, size)
    if state.continuous:
        put_percent(out, at + lowest(state.continuous), 1.0 - forecast.neutralised)
    at = put_set(out, at + size, first_n(size) & ~possible_top_cards(state, DANGER_DECK), size)
    return put_fractional(out, at, next_card_danger(rules, state), _CARD_DANGER)


@inlined
def _put_room(rules: Record, state: Record, forecast: Record, out: Array, at: int) -> int:
    escapes = 0
    for enclosure in range(rules.num_enclosures if state.escaped else 0):
        escapes += wide(loose_tiles(state, enclosure) != 0)
    at = put_unary(out, at, escapes, _ESCAPES)
    at = put_fractional(out, at, escapes - forecast.recaged, _ESCAPES)
    toll = escape_toll(rules, state.escaped) + card_toll(rules, state) - forecast.toll_ended
    at = put_fractional(out, at, toll, _TOLL)
    room = rules.danger_limit - state.danger - toll
    at = put_fractional(out, at, room, TRACK)
    by_toll = min(max(1.0 - room, 0.0), 1.0)
    # A failed timer test adds one step of its own.
    deadly = int(room + 0.5) - wide(timer_icon(state) != GREY_ICON)
    by_card = (1.0 - forecast.timer_chance) * share_raising_by(rules, state, deadly)
    return put_percent(out, at, by_toll + (1.0 - by_toll) * by_card)


@inlined
def _put_rescues(rules: Record, state: Record, to_place: int, out: Array, at: int) -> int:
    for to_recage in (False, True):
        best = 0.0
        best_to_place = 0.0
        for seat in range(rules.players if (state.escaped if to_recage else state.continuous) else 0):
            if to_recage:
                passing = chance(rules, state, seat, DEFENCE, highest_defence(rules, state.escaped))
            else:
                passing = card_chance(rules, state, seat, DANGER_DECK, lowest(state.continuous))
            best = max(best, passing)
            if has(to_place, seat) and (to_recage or markers_on(state, DANGER_CARD) == 0):
                best_to_place = max(best_to_place, passing)
        at = put_percent(out, at, best)
        at = put_percent(out, at, best_to_place)
    return at


@compiled
def put_danger(rules: Record, state: Record, forecast: Record, to_place: int, out: Array, at: int) -> int:
    at = put_percent(out, at, forecast.timer_chance)
    at = _put_cards(rules, state, forecast, out, at)
    at = _put_room(rules, state, forecast, out, at)
    return _put_rescues(rules, state, to_place, out, at)
