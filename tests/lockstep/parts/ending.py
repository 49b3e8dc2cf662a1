"""The last use of bone piles, and who wins."""

from itertools import product

from .components import BONE_PILE, PLANT


def real_parts_in(player, skeleton, copies):
    """How many of the player's parts fit into that many copies of a skeleton."""
    return sum(min(player.loose.count(part), copies) for part in player.components.parts[skeleton])


def best_commitment(player, supply, any_piece):
    """({skeleton: copies}, bone piles used as plants): tries every way to spend the bone piles."""
    components = player.components
    piles = player.loose.count(BONE_PILE)
    plants = player.loose.count(PLANT)
    names = list(components.parts)

    def tiles_in(name, copies):
        return copies * len(components.parts[name])

    def piles_in(name, copies):
        return tiles_in(name, copies) - real_parts_in(player, name, copies)

    def possible_copies(name):
        return [
            copies
            for copies in range(piles + 1)
            if (any_piece or real_parts_in(player, name, copies) >= copies)
            and piles_in(name, copies) <= piles
        ]

    def possible_plants(choice):
        spare = piles - sum(piles_in(*entry) for entry in choice.items())
        room = len(components.plant_points) - 1 - plants if any_piece else 0
        return range(min(spare, room) + 1)

    def merit(commitment):
        choice, new_plants = commitment
        points = sum(copies * components.points[name] for name, copies in choice.items())
        points += components.plant_points[plants + new_plants]
        loose_points_lost = new_plants + sum(tiles_in(name, copies) for name, copies in choice.items())
        amber = min(sum(choice.values()), supply)
        return points + amber - loose_points_lost, -new_plants, [-choice[name] for name in reversed(names)]

    choices = [dict(zip(names, copies, strict=True)) for copies in product(*map(possible_copies, names))]
    return max(((c, new_plants) for c in choices for new_plants in possible_plants(c)), key=merit)


def needs_spreading(player, commitment):
    """Whether filling these skeletons one by one would leave the last of a kind without a real part."""
    return any(
        commitment.count(name) > max(map(player.loose.count, player.components.parts[name]))
        for name in commitment
    )


def outcome_of(scores):
    players = len(scores)
    winners = scores.count(max(scores))
    win = (players - winners) / (winners * (players - 1))
    loss = -1 / (players - 1)
    return [win if score == max(scores) else loss for score in scores]
