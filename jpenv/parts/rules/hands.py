"""Tiles that players hold or have glimpsed, the skeletons that they complete, and their scores."""

from ...compiled.events import emit
from ...compiled.header import Status, allow
from ...compiled.jit import Array, Record, compiled, inlined
from ...compiled.primitives import copy_record, has, record_type, scratch, wide
from ..terms import BONE_PILE, FIRST_PART, MAX_KINDS, PLANT, Cause, Kind

# How many more skeletons of each kind a player completes, and how many bone piles become plants.
_PLAN = record_type([("more", "i8", MAX_KINDS), ("plants", "i8")])


@compiled
def note_glimpses(rules: Record, state: Record, tile: int, buyer: int) -> None:
    piece = wide(state.piece[tile])
    for seat in range(rules.players):
        if seat != buyer and has(state.peeked[seat], tile):
            holders = state.glimpsed_holder[seat]
            pieces = state.glimpsed_piece[seat]
            at = wide(state.glimpses[seat])
            while at > 0 and (
                holders[at - 1] > buyer or (holders[at - 1] == buyer and pieces[at - 1] > piece)
            ):
                holders[at] = holders[at - 1]
                pieces[at] = pieces[at - 1]
                at -= 1
            holders[at] = buyer
            pieces[at] = piece
            state.glimpses[seat] += 1


@compiled
def forget_glimpses(rules: Record, state: Record, holder: int, piece: int) -> None:
    """The holder showed a secret tile. Each player takes it for the one they knew of."""
    for seat in range(rules.players):
        holders = state.glimpsed_holder[seat]
        pieces = state.glimpsed_piece[seat]
        last = wide(state.glimpses[seat]) - 1
        for at in range(last + 1):
            if holders[at] == holder and pieces[at] == piece:
                for later in range(at, last):
                    holders[later] = holders[later + 1]
                    pieces[later] = pieces[later + 1]
                holders[last] = pieces[last] = 0
                state.glimpses[seat] = last
                break


@inlined
def glimpsed(state: Record, seat: int, holder: int, piece: int) -> int:
    found = 0
    for at in range(state.glimpses[seat]):
        if state.glimpsed_holder[seat, at] == holder and state.glimpsed_piece[seat, at] == piece:
            found += 1
    return found


@inlined
def is_part(rules: Record, piece: int) -> bool:
    """Whether it is one of several parts of a skeleton. Only these can be held unseen."""
    return piece >= FIRST_PART and rules.parts[rules.kind_of[piece]] > 1


@inlined
def missing_parts(rules: Record, hand: Array, kind: int) -> int:
    missing = 0
    for piece in range(rules.first_part[kind], rules.first_part[kind] + rules.parts[kind]):
        missing += hand[piece] == 0
    return wide(missing)


@inlined
def earn_amber(state: Record, seat: int, cause: Cause) -> None:
    # Ruling 15: the supply is finite.
    if state.supply > 0:
        state.supply -= 1
        state.amber[seat] += 1
        emit(state, Kind.EARN, seat, cause=cause)


@compiled
def receive(rules: Record, state: Record, seat: int, piece: int, from_leader: bool) -> None:
    state.loose[seat, piece] += 1
    state.held[seat] += piece != PLANT
    # Ruling 16: a skeleton completes itself.
    if piece >= FIRST_PART and missing_parts(rules, state.loose[seat], rules.kind_of[piece]) == 0:
        _assemble(rules, state, seat, rules.kind_of[piece], 1)
        if is_part(rules, piece) or not from_leader:
            earn_amber(state, seat, Cause.SKELETON)


@compiled
def give_up(rules: Record, state: Record, seat: int, piece: int) -> None:
    """Takes a loose tile out of a hand; a copy that others have seen goes before a secret one (ruling 22)."""
    state.loose[seat, piece] -= 1
    state.held[seat] -= piece != PLANT
    if state.secret[seat, piece] > state.loose[seat, piece]:
        state.secret[seat, piece] -= 1
        state.revealed = 1
        forget_glimpses(rules, state, seat, piece)
    if rules.concealed and (piece == BONE_PILE or is_part(rules, piece)):
        state.revealed = 1


@compiled
def _assemble(rules: Record, state: Record, seat: int, kind: int, number: int) -> None:
    for piece in range(rules.first_part[kind], rules.first_part[kind] + rules.parts[kind]):
        for _ in range(number):
            is_missing = state.loose[seat, piece] == 0
            state.stand_ins[piece] += is_missing
            emit(state, Kind.STAND_IN, seat, piece, is_missing)
            give_up(rules, state, seat, BONE_PILE if is_missing else piece)
    state.skeletons[seat, kind] += number
    state.skeleton_points[seat] += number * rules.points[kind]
    emit(state, Kind.COMPLETE, seat, kind, number)


@compiled
def complete_with_bone_piles(rules: Record, state: Record, seat: int, kind: int, number: int) -> None:
    _assemble(rules, state, seat, kind, number)
    for _ in range(number):
        earn_amber(state, seat, Cause.SKELETON)


@inlined
def use_bone_piles_as_plants(rules: Record, state: Record, seat: int, number: int) -> None:
    for _ in range(number):
        give_up(rules, state, seat, BONE_PILE)
        state.loose[seat, PLANT] += 1
        state.stand_ins[PLANT] += 1
        emit(state, Kind.STAND_IN, seat, PLANT)


@inlined
def allow_completions(rules: Record, state: Record) -> None:
    bone_piles = state.loose[state.active, BONE_PILE]
    if bone_piles > 0:
        for kind in range(rules.kinds):
            missing = missing_parts(rules, state.loose[state.active], kind)
            # Ruling 17: by default, a skeleton needs at least one real part.
            if missing <= bone_piles and (missing < rules.parts[kind] or rules.any_wild != 0):
                allow(state, rules.complete + kind)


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
