"""What tiles, hands and trades are likely to be worth at the end, in points."""

from ...compiled.jit import Array, Record, compiled, inlined
from ...compiled.primitives import count, first_n, has, lowest, record_type, scratch, wide, without_lowest
from ..knowledge import hidden_tiles, known_in_hand, tiles_showing, unseen_copies, unseen_in_hand
from ..rules.hands import is_part, missing_parts, plant_bonus
from ..terms import BONE_PILE, FIRST_PART, MAX_KINDS, MAX_PIECES, MAX_SEATS, PLANT, TILE_SLOTS, Effect
from .outlook import CHISELS, claim_order, claims_on, foresee_share, map_chisels

# The chance of getting a missing part: at best, and how each copy that is left shrinks the chance of failing.
_BEST_CHANCE = 0.38
_MISS_WITH_NONE = 0.89
_MISS_PER_SEEN = 0.1
_MISS_PER_UNSEEN = 0.65
_LATER_SKELETON = 0.3
# What another player's unseen tile adds to their prospects while the slab is large.
_UNSEEN_PREMIUM = 0.5

WORTH = record_type(
    [
        ("time", "f8"),  # 1 early on, and toward 0 as the slab runs out.
        # By piece.
        ("seen", "i8", MAX_PIECES),  # Copies known to be on the slab, in the pool or with the Field Leader.
        ("unseen", "i8", MAX_PIECES),
        ("chance", "f8", MAX_PIECES),
        ("chance_lost", "f8", MAX_PIECES),  # How much of `chance` goes with one copy.
        # By seat.
        ("hand", "i8", (MAX_SEATS, MAX_PIECES)),
        ("prospects", "f8", MAX_SEATS),  # What the hand should add to the running score.
        ("gain", "f8", (MAX_SEATS, MAX_PIECES)),  # Of getting a copy.
        ("loss", "f8", (MAX_SEATS, MAX_PIECES)),  # Of parting with one.
        ("denial", "f8", (MAX_SEATS, MAX_PIECES)),  # Of another player's getting one.
        ("stake", "f8", (MAX_SEATS, MAX_PIECES)),  # `gain`, and the others' mean `denial`.
        ("tile_stake", "f8", (MAX_SEATS, TILE_SLOTS)),  # An unknown tile has the mean of the unseen pieces.
        # The slab's tiles by falling stake, the lower tile first among equals; and each one's place there.
        ("by_rank", "u1", (MAX_SEATS, TILE_SLOTS)),
        ("rank", "u1", (MAX_SEATS, TILE_SLOTS)),
    ]
)
# Tiles that look alike to the viewer, and for one seat, the tiles with a higher and an equal stake.
_LOOKS = record_type(
    [
        ("tiles", "i8", MAX_PIECES + 1),
        ("stake", "f8", MAX_PIECES + 1),
        ("higher", "i8", MAX_PIECES + 1),
        ("equal", "i8", MAX_PIECES + 1),
        ("look_of", "u1", MAX_PIECES + 1),  # By piece; the last is for the hidden tiles.
    ]
)
_KINDS = record_type([("plain", "f8", MAX_KINDS), ("boost", "f8", MAX_KINDS)])


@compiled
def appraise(rules: Record, state: Record, viewer: int, worth: Record) -> None:
    """Fills a zeroed WORTH record."""
    worth.time = min(count(state.slab) / (8.0 * rules.players), 1.0)
    _count_what_is_left(rules, state, viewer, worth)
    for seat in range(rules.players):
        for piece in range(rules.pieces):
            worth.hand[seat, piece] = known_in_hand(rules, state, viewer, seat, piece)
        _appraise_skeletons(rules, worth, seat)
        _appraise_plants(rules, worth, seat)
        worth.prospects[seat] += _UNSEEN_PREMIUM * worth.time * unseen_in_hand(rules, state, viewer, seat)
    _add_stakes(rules, state, viewer, worth)
    _rank_tiles(rules, state, hidden_tiles(state, viewer), worth)


@inlined
def _count_what_is_left(rules: Record, state: Record, viewer: int, worth: Record) -> None:
    hidden = hidden_tiles(state, viewer)
    best = _BEST_CHANCE * (0.3 + 0.7 * worth.time)
    for piece in range(rules.pieces):
        seen = (
            count(tiles_showing(state, piece) & ~hidden) + wide(state.leader[piece]) + wide(state.pool[piece])
        )
        worth.seen[piece] = seen
        worth.unseen[piece] = unseen_copies(rules, state, viewer, piece)
        miss = _MISS_WITH_NONE
        for _ in range(worth.unseen[piece] if hidden != 0 else 0):
            miss *= _MISS_PER_UNSEEN
        for _ in range(seen):
            miss *= _MISS_PER_SEEN
        miss_without_one = min(miss / (_MISS_PER_SEEN if seen > 0 else _MISS_PER_UNSEEN), _MISS_WITH_NONE)
        worth.chance[piece] = best * (1 - miss)
        worth.chance_lost[piece] = best * (miss_without_one - miss)


@inlined
def skeleton_bonus(rules: Record, kind: int) -> float:
    """What completing adds to the loose parts' points, with its amber."""
    return rules.points[kind] - rules.parts[kind] + 1.0


@compiled
def _kind_prospects(rules: Record, worth: Record, hand: Array, kind: int) -> tuple[float, float]:
    """The expected bonus from the skeletons begun, and what a bone pile would add to the first."""
    total = 0.0
    boost = 0.0
    weight = skeleton_bonus(rules, kind)
    for copies in range(rules.tiles):
        chance = 1.0
        hardest = 1.0
        begun = False
        for piece in range(rules.first_part[kind], rules.first_part[kind] + rules.parts[kind]):
            if hand[piece] > copies:
                begun = True
            else:
                chance *= worth.chance[piece]
                hardest = min(hardest, worth.chance[piece])
        if not begun:
            break
        total += weight * chance
        boost = max(boost, weight * (chance / hardest - chance))
        if chance < 1:
            weight *= _LATER_SKELETON
    return total, boost


@compiled
def _bonus_alone(rules: Record, hand: Array) -> float:
    """What a bone pile that may stand for any piece is sure to add, as a plant or a one-tile skeleton."""
    bonus = 0.0
    if hand[PLANT] < rules.most_plants:
        bonus = max(bonus, float(plant_bonus(rules, hand[PLANT], 1)))
    for kind in range(rules.kinds):
        if rules.parts[kind] == 1:
            bonus = max(bonus, skeleton_bonus(rules, kind))
    return bonus


@compiled
def _appraise_skeletons(rules: Record, worth: Record, seat: int) -> None:
    hand = worth.hand[seat]
    kinds = scratch(_KINDS)
    best = second = _bonus_alone(rules, hand) if rules.any_wild else 0.0
    for kind in range(rules.kinds):
        kinds.plain[kind], kinds.boost[kind] = _kind_prospects(rules, worth, hand, kind)
        second = max(second, min(best, kinds.boost[kind]))
        best = max(best, kinds.boost[kind])
        worth.prospects[seat] += kinds.plain[kind]
    bone_piles = hand[BONE_PILE]
    worth.prospects[seat] += best * (bone_piles > 0) + second * (bone_piles > 1)
    worth.gain[seat, BONE_PILE] = 1 + (best if bone_piles == 0 else second)
    worth.loss[seat, BONE_PILE] = 1 + (best if bone_piles == 1 else second)
    for piece in range(FIRST_PART, rules.pieces):
        kind = rules.kind_of[piece]
        elsewhere = second if kinds.boost[kind] == best else best
        for change in range(-1 if hand[piece] > 0 else 1, 2, 2):
            hand[piece] += change
            plain, boost = _kind_prospects(rules, worth, hand, kind)
            hand[piece] -= change
            difference = plain - kinds.plain[kind] + (max(boost, elsewhere) - best) * (bone_piles > 0)
            if change < 0:
                worth.loss[seat, piece] = 1 - difference
            else:
                worth.gain[seat, piece] = 1 + difference
        if kinds.plain[kind] > 0 and hand[piece] == 0:
            slope = (worth.gain[seat, piece] - 1) / (1 - worth.chance[piece])
            worth.denial[seat, piece] = slope * worth.chance_lost[piece]


@inlined
def _appraise_plants(rules: Record, worth: Record, seat: int) -> None:
    held = worth.hand[seat, PLANT]
    points = rules.plant_points
    worth.gain[seat, PLANT] = points[min(held + 1, rules.most_plants)] - points[held]
    worth.loss[seat, PLANT] = points[held] - points[max(held - 1, 0)]


@inlined
def _add_stakes(rules: Record, state: Record, viewer: int, worth: Record) -> None:
    hidden = hidden_tiles(state, viewer)
    for seat in range(rules.players):
        total = 0.0
        unseen = 0
        for piece in range(rules.pieces):
            denied = 0.0
            for other in range(rules.players):
                denied += worth.denial[other, piece] * (other != seat)
            worth.stake[seat, piece] = worth.gain[seat, piece] + denied / (rules.players - 1)
            total += worth.stake[seat, piece] * worth.unseen[piece]
            unseen += worth.unseen[piece]
        tiles = state.slab
        mean = total / max(unseen, 1)
        while tiles != 0:
            tile = lowest(tiles)
            stake = worth.stake[seat, state.piece[tile]]
            worth.tile_stake[seat, tile] = mean if has(hidden, tile) else stake
            tiles = without_lowest(tiles)


@compiled
def _rank_tiles(rules: Record, state: Record, hidden: int, worth: Record) -> None:
    looks = scratch(_LOOKS)
    size = 0
    for piece in range(rules.pieces + 1):
        tiles = tiles_showing(state, piece) & ~hidden if piece < rules.pieces else hidden
        looks.tiles[size] = tiles
        looks.look_of[piece] = size
        size += wide(tiles != 0)
    for seat in range(rules.players):
        for look in range(size):
            looks.stake[look] = worth.tile_stake[seat, lowest(looks.tiles[look])]
        for look in range(size):
            higher = 0
            equal = 0
            for other in range(size):
                higher |= looks.tiles[other] & -wide(looks.stake[other] > looks.stake[look])
                equal |= looks.tiles[other] & -wide(looks.stake[other] == looks.stake[look])
            looks.higher[look] = higher
            looks.equal[look] = equal
        tiles = wide(state.slab)
        while tiles != 0:
            tile = lowest(tiles)
            piece = wide(state.piece[tile])
            look = wide(looks.look_of[rules.pieces if has(hidden, tile) else piece])
            rank = count(looks.higher[look] | looks.equal[look] & first_n(tile))
            worth.rank[seat, tile] = rank
            worth.by_rank[seat, rank] = tile
            tiles = without_lowest(tiles)


@inlined
def leader_stake(rules: Record, worth: Record, seat: int, piece: int) -> float:
    """A one-tile skeleton earns no amber when it comes from the Field Leader."""
    whole = piece >= FIRST_PART and rules.parts[rules.kind_of[piece]] == 1
    return worth.stake[seat, piece] - wide(whole)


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
