"""What `actions-v1` adds: the cuts that buying a tile opens, and more of the slab, hands and cards."""

from dataclasses import replace

from ....compiled.jit import Record, compiled, inlined
from ....compiled.primitives import count, has, lowest, wide, without_lowest
from ....core.encoders import Field
from ...estimates.outlook import CHISEL_POINTS, COSTS
from ...knowledge import hidden_tiles
from ...terms import BONE_PILE, FIRST_PART, MAX_KINDS, MAX_SEATS, Effect
from ..flat import seat_from
from .columns import FIELDS, MOST_COUNT, MOST_POINTS, as_count, as_points, row_type

_SIDES = 6


def _counts(name: str, size: int, meaning: str) -> Field:
    return Field(name, (size,), 0, MOST_COUNT, meaning)


def _points(name: str, size: int, meaning: str) -> Field:
    return Field(name, (size,), -MOST_POINTS, MOST_POINTS, f"{meaning} Quarter points.")


_OF_ACTION = (
    Field("effect", (len(Effect),), 0, 1, "For a card: its effect."),
    _counts("amount", 1, "For a card: its amount."),
    _points("opened_gain", 1, "For a tile: the gain from the best cut that buying it opens in this turn."),
    _counts("opened_cost", 1, "That cut's chisels."),
    Field("best_opening", (1,), 0, 1, "No tile opens a better cut."),
    _points("opened_far_gain", 1, "The gain if the mover had one more chisel."),
    _points("opened_threat", 1, "The most that the next player could gain by a cut that it opens."),
    _counts("cut_size", 1, "The tiles of the cut that `cut_gain` or `opened_gain` is for."),
    _points("hole_gain", 1, "For a crack: the best gain from a cut through it and a tile to buy."),
    _points("hole_threat", 1, "The most that the next player could gain by such a cut now."),
    _points("hole_threat_after", 1, "The same after the crack, also by a cut that needs this chisel."),
    _counts("copies_in_pool", 1, "For a known piece: its copies among the tiles being shared out."),
    _counts("own_parts", 3, "The mover's other missing parts: in the pool, for sale, and seen nowhere."),
    _counts("rival_parts", 3, "The same for the player who lacks the piece and has most of its skeleton."),
)
_OF_POSITION = (
    _points("best_opened", 2, "As `best_gain`, after buying a tile; and with one more chisel."),
    _points("standing_hole_threat", 2, "The same two for `standing_threat`."),
    _counts("cuts_by_cost", COSTS, "By cost, from 1 chisel: the cuts that the active player has."),
    _counts("size_by_cost", COSTS, "The tiles of the largest of them."),
    _points("gain_by_cost", COSTS, "The gain from the best of them."),
    _points("threat_by_cost", COSTS, "The same for the next player, as far as one purchase takes them."),
    _counts("tiles_by_links", _SIDES, "The tiles with one open gap, with two, and so on."),
    _counts("parts_held", MAX_SEATS * MAX_KINDS, "By seat and kind: the different parts known to be held."),
    _points("second_purchase", MAX_SEATS, "By seat: the worth of the second best known piece that is left."),
    _points("unseen_stake", MAX_SEATS, "By seat: the mean worth of a face-down tile."),
    _counts("own_cards", len(Effect), "By effect: the amounts on the viewer's cards."),
    _counts("may_save", 1, "Chisels that may stay sharp after this turn."),
    Field("concealed", (1,), 0, 1, "Hands are concealed."),
)

# The context columns stay at the end of the row.
DETAILED_FIELDS = (
    *(field for field in FIELDS if not field.context),
    *_OF_ACTION,
    *(field for field in FIELDS if field.context),
    *(replace(field, context=True) for field in _OF_POSITION),
)
DETAILED_ROW = row_type(DETAILED_FIELDS)


@compiled
def detail_position(
    rules: Record, state: Record, worth: Record, outlook: Record, holes: Record, row: Record
) -> None:
    row.best_opened[0] = as_points(holes.best)
    row.best_opened[1] = as_points(holes.best_with_one_more)
    row.standing_hole_threat[0] = as_points(holes.threat)
    row.standing_hole_threat[1] = as_points(holes.threat_with_one_more)
    _detail_slab(state, outlook, row)
    _detail_hands(rules, state, worth, row)
    cards = state.items[state.seat]
    while cards != 0:
        effect = rules.item_effect[lowest(cards)]
        row.own_cards[effect] = as_count(row.own_cards[effect] + rules.item_amount[lowest(cards)])
        cards = without_lowest(cards)
    row.may_save = as_count(state.may_save)
    row.concealed = rules.concealed


@inlined
def _detail_slab(state: Record, outlook: Record, row: Record) -> None:
    for cost in range(COSTS):
        row.cuts_by_cost[cost] = as_count(outlook.cuts_by_cost[cost])
        row.size_by_cost[cost] = as_count(outlook.size_by_cost[cost])
        row.gain_by_cost[cost] = as_points(outlook.gain_by_cost[cost])
        row.threat_by_cost[cost] = as_points(outlook.threat_by_cost[cost])
    tiles = state.slab
    while tiles != 0:
        links = count(state.links[lowest(tiles)])
        if links > 0:
            row.tiles_by_links[links - 1] = as_count(row.tiles_by_links[links - 1] + 1)
        tiles = without_lowest(tiles)


@inlined
def _detail_hands(rules: Record, state: Record, worth: Record, row: Record) -> None:
    viewer = wide(state.seat)
    hidden = hidden_tiles(state, viewer)
    for place in range(rules.players):
        seat = seat_from(rules, viewer, place)
        best = 0.0
        second = 0.0
        for piece in range(BONE_PILE + 1, rules.pieces):
            stake = worth.stake[seat, piece] * (worth.seen[piece] > 0)
            second = max(second, min(best, stake))
            best = max(best, stake)
        row.second_purchase[place] = as_points(second)
        if hidden != 0:
            row.unseen_stake[place] = as_points(worth.tile_stake[seat, lowest(hidden)])
        for piece in range(FIRST_PART, rules.pieces):
            row.parts_held[place * MAX_KINDS + rules.kind_of[piece]] += worth.hand[seat, piece] > 0


@inlined
def detail_action(
    rules: Record, state: Record, worth: Record, outlook: Record, holes: Record, action: int, row: Record
) -> None:
    if action < rules.take_back:
        gap = action - rules.crack
        row.cut_size = as_count(outlook.cut_size[gap])
        row.hole_gain = as_points(holes.gap_gain[gap])
        row.hole_threat = as_points(holes.gap_threat[gap])
        row.hole_threat_after = as_points(holes.gap_threat_after[gap])
    elif rules.buy_tile <= action < rules.peek:
        tile = action - rules.buy_tile
        cost = wide(holes.tile_cost[tile])
        row.opened_gain = as_points(holes.tile_gain[tile])
        row.opened_cost = cost
        row.best_opening = cost > 0 and holes.tile_gain[tile] - CHISEL_POINTS * cost >= holes.best
        row.opened_far_gain = as_points(holes.tile_gain_with_one_more[tile])
        row.opened_threat = as_points(holes.tile_threat[tile])
        row.cut_size = as_count(holes.tile_cut_size[tile])
        if not has(hidden_tiles(state, wide(state.seat)), tile):
            _detail_piece(rules, state, worth, wide(state.piece[tile]), row)
    elif rules.pick <= action < rules.complete:
        # Picks, purchases and sales each have an action for every piece.
        _detail_piece(rules, state, worth, (action - rules.pick) % rules.pieces, row)
    elif rules.play <= action < rules.buy_ignore_rocks:
        row.effect[rules.item_effect[action - rules.play]] = 1
        row.amount = as_count(rules.item_amount[action - rules.play])


@compiled
def _detail_piece(rules: Record, state: Record, worth: Record, piece: int, row: Record) -> None:
    row.copies_in_pool = as_count(state.pool[piece])
    if piece < FIRST_PART:
        return
    first = rules.first_part[rules.kind_of[piece]]
    last = first + rules.parts[rules.kind_of[piece]]
    rival = -1
    most = 0
    for seat in range(rules.players):
        held = 0
        for part in range(first, last):
            held += wide(worth.hand[seat, part] > 0)
        if seat != state.seat and worth.hand[seat, piece] == 0 and held > most:
            rival = seat
            most = held
    for part in range(first, last):
        where = 0 if state.pool[part] > 0 else 1 if worth.seen[part] > 0 else 2
        row.own_parts[where] += part != piece and worth.hand[state.seat, part] == 0
        row.rival_parts[where] += part != piece and rival >= 0 and worth.hand[rival, part] == 0
