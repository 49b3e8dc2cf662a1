"""The last use of bone piles, and who wins."""

from itertools import product

from .components import BONE_PILE


def real_parts_in(player, skeleton, copies):
    """How many of the player's parts fit into that many copies of a skeleton."""
    return sum(min(player.loose.count(part), copies) for part in player.components.parts[skeleton])


def best_commitment(player, supply):
    """{skeleton: copies}: tries every way to spend the bone piles."""
    components = player.components
    piles = player.loose.count(BONE_PILE)
    names = list(components.parts)

    def tiles_in(name, copies):
        return copies * len(components.parts[name])

    def piles_in(name, copies):
        return tiles_in(name, copies) - real_parts_in(player, name, copies)

    def possible_copies(name):
        return [
            copies
            for copies in range(piles + 1)
            if real_parts_in(player, name, copies) >= copies and piles_in(name, copies) <= piles
        ]

    def merit(choice):
        points = sum(copies * components.points[name] for name, copies in choice.items())
        loose_points_lost = sum(tiles_in(name, copies) for name, copies in choice.items())
        amber = min(sum(choice.values()), supply)
        return points + amber - loose_points_lost, [-choice[name] for name in reversed(names)]

    choices = [dict(zip(names, copies, strict=True)) for copies in product(*map(possible_copies, names))]
    return max((c for c in choices if sum(piles_in(*entry) for entry in c.items()) <= piles), key=merit)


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
