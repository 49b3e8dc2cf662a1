"""What the mover's actions other than cracks are likely to gain."""

from ...compiled.jit import Record, compiled, inlined
from ...compiled.primitives import scratch, wide
from ..rules.hands import is_part, missing_parts
from ..terms import BONE_PILE, PLANT, Effect
from .shares import CHISELS, claim_order, claims_on, foresee_share, map_chisels
from .worth import skeleton_bonus


@compiled
def score_change(rules: Record, state: Record, piece: int, from_leader: bool) -> float:
    """What receiving the piece adds to the running score."""
    hand = state.loose[state.seat]
    if piece == PLANT:
        return float(rules.plant_points[hand[PLANT] + 1] - rules.plant_points[hand[PLANT]])
    kind = rules.kind_of[piece]
    if piece == BONE_PILE or hand[piece] > 0 or missing_parts(rules, hand, kind) > 1:
        return 1.0
    amber = state.supply > 0 and (is_part(rules, piece) or not from_leader)
    return float(1 + rules.points[kind] - rules.parts[kind] + wide(amber))


@inlined
def sale_gain(rules: Record, worth: Record, seat: int, piece: int) -> float:
    """Others may then buy it, so it costs a part of what it is worth to them."""
    wanted = 0.0
    for other in range(rules.players):
        wanted = max(wanted, (worth.gain[other, piece] - 1) * (other != seat))
    access = 0.7 if worth.seen[piece] == 0 else 0.15
    return 1 - worth.loss[seat, piece] - access * wanted / (rules.players - 1)


@inlined
def completion_gain(rules: Record, state: Record, worth: Record, kind: int) -> float:
    """The bonus that is not to be expected anyway, less the bone piles' worth."""
    seat = wide(state.seat)
    missing = missing_parts(rules, state.loose[seat], kind)
    # Nothing is expected of a skeleton that has not been begun.
    chance = 1.0 if missing < rules.parts[kind] else 0.0
    for piece in range(rules.first_part[kind], rules.first_part[kind] + rules.parts[kind]):
        chance *= worth.chance[piece] if state.loose[seat, piece] == 0 else 1.0
    spent = missing * (worth.loss[seat, BONE_PILE] - 1)
    return skeleton_bonus(rules, kind) * (1 - chance) - spent


@compiled
def half_gain(rules: Record, state: Record, worth: Record, action: int) -> float:
    half = state.first_half if action == rules.award_first_half else state.slab & ~state.first_half
    seat = wide(state.seat)
    chisels = scratch(CHISELS)
    map_chisels(rules, state, chisels)
    order = claim_order(rules, claims_on(rules, chisels, half), seat, half)
    return foresee_share(rules, worth, half, order, seat)[0]


@inlined
def _has_effect(rules: Record, action: int, effect: int) -> bool:
    return rules.play <= action < rules.buy_ignore_rocks and rules.item_effect[action - rules.play] == effect


@inlined
def sharpens(rules: Record, action: int) -> bool:
    return action == rules.buy_sharpening or _has_effect(rules, action, Effect.SHARPEN)


@inlined
def is_aid(rules: Record, action: int) -> bool:
    """Whether a purchase or a card sharpens chisels or lets them ignore rocks."""
    ignores = action == rules.buy_ignore_rocks or _has_effect(rules, action, Effect.IGNORE_ROCKS)
    return ignores or sharpens(rules, action)


@compiled
def aid_gain(rules: Record, outlook: Record, action: int) -> float:
    """How much better the best affordable cut becomes."""
    if not is_aid(rules, action):
        return 0.0
    return (outlook.best_sharpened if sharpens(rules, action) else outlook.best_ignoring_rocks) - outlook.best
