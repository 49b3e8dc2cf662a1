"""Takes what raises its lead most right now, and otherwise chips at the most nearly freed tile."""

from jpenv.compiled.header import next_legal, uniform
from jpenv.compiled.jit import Record, compiled, inlined
from jpenv.compiled.primitives import copy_record, count, has, scratch, wide
from jpenv.parts.api import (
    BONE_PILE,
    PLANT,
    STATE,
    Phase,
    apply,
    cut_off_by,
    hidden_tiles,
    lead_over_mean,
    missing_parts,
    price_of_crack,
)

# Preferences among actions that gain nothing. Together they stay below the smallest change of lead.
_TIE = 0.001
_NEVER = -1000.0


@compiled
def choose(rules: Record, state: Record) -> int:
    if state.phase == Phase.PICK:
        return _best_pick(rules, state)
    best = -1
    best_value = 2 * _NEVER
    action = next_legal(state, -1)
    while action >= 0:
        value = _value(rules, state, action) + _TIE * uniform(state) / 2
        if value > best_value:
            best = action
            best_value = value
        action = next_legal(state, action)
    return best


@inlined
def _value(rules: Record, state: Record, action: int) -> float:
    if action < rules.take_back:
        gap = action - rules.crack
        gain = _gain(rules, state, action) if cut_off_by(rules, state, gap) != 0 else 0.0
        return gain + _TIE * (20 - 2 * _fewest_links(rules, state, gap) - 2 * price_of_crack(state, gap))
    if action < rules.buy_tile:
        return _TIE * _fewest_links(rules, state, action - rules.take_back)
    if action < rules.peek and has(hidden_tiles(state, wide(state.seat)), action - rules.buy_tile):
        return _NEVER  # What it would find there is only a guess.
    if action == rules.end_turn:
        return _TIE
    return _gain(rules, state, action)


@inlined
def _fewest_links(rules: Record, state: Record, gap: int) -> int:
    return min(count(state.links[rules.gap_tiles[gap, 0]]), count(state.links[rules.gap_tiles[gap, 1]]))


@compiled
def _gain(rules: Record, state: Record, action: int) -> float:
    after = scratch(STATE)
    seat = wide(state.seat)
    copy_record(after, state)
    apply(rules, after, action)
    if after.phase == Phase.CHOOSE_HALF:
        other = scratch(STATE)
        copy_record(other, after)
        apply(rules, after, rules.award_first_half)
        apply(rules, other, rules.award_second_half)
        lead = max(_lead_after_picks(rules, after, seat), _lead_after_picks(rules, other, seat))
    else:
        lead = _lead_after_picks(rules, after, seat)
    return lead - lead_over_mean(rules, state, seat)


@compiled
def _lead_after_picks(rules: Record, state: Record, seat: int) -> float:
    while state.phase == Phase.PICK:
        apply(rules, state, _best_pick(rules, state))
    return lead_over_mean(rules, state, seat)


@compiled
def _best_pick(rules: Record, state: Record) -> int:
    best = 0
    best_advance = _NEVER
    for piece in range(rules.pieces):
        if state.pool[piece] > 0 and _advance(rules, state, piece) > best_advance:
            best = piece
            best_advance = _advance(rules, state, piece)
    return rules.pick + best


@compiled
def _advance(rules: Record, state: Record, piece: int) -> float:
    """A part's point, and its share of what the skeleton adds: all of it for the last part."""
    hand = state.loose[state.seat]
    if piece == PLANT:
        return float(rules.plant_points[hand[PLANT] + 1] - rules.plant_points[hand[PLANT]])
    if piece == BONE_PILE:
        return 4.0
    kind = rules.kind_of[piece]
    bonus = rules.points[kind] - rules.parts[kind] + 1
    return 1.0 if hand[piece] > 0 else 1 + bonus / missing_parts(rules, hand, kind) ** 2
