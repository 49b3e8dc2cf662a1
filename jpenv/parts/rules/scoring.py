"""Scores, the last use of bone piles, and rewards."""

from ...compiled.header import Status
from ...compiled.jit import Record, compiled, inlined
from ...compiled.primitives import copy_record, record_type, scratch, wide
from ..terms import BONE_PILE, MAX_KINDS, PLANT
from .hands import complete_with_bone_piles, use_bone_piles_as_plants

# How many more skeletons of each kind a player completes, and how many bone piles become plants.
_PLAN = record_type([("more", "i8", MAX_KINDS), ("plants", "i8")])


@inlined
def score_parts(rules: Record, state: Record, seat: int) -> tuple[int, int, int, int]:
    """The points for skeletons, plants, other tiles and amber."""
    plants = rules.plant_points[state.loose[seat, PLANT]]
    return wide(state.skeleton_points[seat]), wide(plants), wide(state.held[seat]), wide(state.amber[seat])


@inlined
def score(rules: Record, state: Record, seat: int) -> int:
    skeletons, plants, tiles, amber = score_parts(rules, state, seat)
    return skeletons + plants + tiles + amber


@compiled
def outcome(rules: Record, state: Record, seat: int) -> float:
    if state.status != Status.TERMINATED:
        return 0.0
    winners = 0
    for other in range(rules.players):
        if score(rules, state, other) > score(rules, state, seat):
            return -1 / (rules.players - 1)
        winners += score(rules, state, other) == score(rules, state, seat)
    # Ruling 19: tied players share the win.
    return (rules.players - winners) / (winners * (rules.players - 1))


@compiled
def lead_over_mean(rules: Record, state: Record, seat: int) -> float:
    others = -score(rules, state, seat)
    for other in range(rules.players):
        others += score(rules, state, other)
    return score(rules, state, seat) - others / (rules.players - 1)


@compiled
def commit_bone_piles(rules: Record, state: Record, seat: int) -> None:
    """Tries every plan, and keeps the first of the best (ruling 18)."""
    plan = scratch(_PLAN)
    best = scratch(_PLAN)
    best_gain = 0
    while _next_plan(rules, state, seat, plan):
        gain = plant_bonus(rules, wide(state.loose[seat, PLANT]), plan.plants)
        completed = 0
        for kind in range(rules.kinds):
            gain += plan.more[kind] * (rules.points[kind] - rules.parts[kind])
            completed += plan.more[kind]
        gain += min(completed, wide(state.supply))
        if gain > best_gain:
            best_gain = gain
            copy_record(best, plan)
    for kind in range(rules.kinds):
        complete_with_bone_piles(rules, state, seat, kind, best.more[kind])
    use_bone_piles_as_plants(rules, state, seat, best.plants)


@inlined
def plant_bonus(rules: Record, plants: int, bone_piles: int) -> int:
    """What bone piles score as further plants, beyond the point that each scores anyway."""
    return rules.plant_points[plants + bone_piles] - rules.plant_points[plants] - bone_piles


@inlined
def _next_plan(rules: Record, state: Record, seat: int, plan: Record) -> bool:
    """Counts up like an odometer, past what the seat cannot do."""
    for kind in range(rules.kinds):
        plan.more[kind] += 1
        if _is_possible(rules, state, seat, plan):
            return True
        plan.more[kind] = 0
    plan.plants += 1
    plants = wide(state.loose[seat, PLANT]) + plan.plants
    return rules.any_wild != 0 and plants <= rules.most_plants and _is_possible(rules, state, seat, plan)


@inlined
def _is_possible(rules: Record, state: Record, seat: int, plan: Record) -> bool:
    needed = plan.plants
    for kind in range(rules.kinds):
        real = 0
        for piece in range(rules.first_part[kind], rules.first_part[kind] + rules.parts[kind]):
            real += min(plan.more[kind], wide(state.loose[seat, piece]))
        if real < plan.more[kind] and not rules.any_wild:  # Each skeleton needs a real part.
            return False
        needed += plan.more[kind] * rules.parts[kind] - real
    return needed <= state.loose[seat, BONE_PILE]
