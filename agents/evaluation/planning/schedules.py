"""Who sits with whom, given a game and a number of agents."""

from collections.abc import Sequence
from itertools import combinations, permutations, product

from jpenv import Game, OptionError
from jpenv.errors import unknown

from .plans import Cell, Entrant, Kind, Plan, Setting

# Steadiest first: nearly everything beats `random` every time, which bounds no rating.
_BASELINES = ("heuristic-v0", "greedy-v0", "random-v0")


def schedule(
    game: Game, entrants: Sequence[Entrant], games: int, seed: int, cross_play: bool, anchor: str | None
) -> Plan:
    kind, line_ups = (_teams if game.cooperative else _rivals)(game, len(entrants), cross_play)
    return Plan(
        kind=kind,
        title=f"{game.ruleset.title}, {game.players} players",
        seed=seed,
        anchor=_anchor(entrants, anchor),
        entrants=tuple(entrants),
        settings=(Setting.of(game),),
        cells=tuple(
            Cell.of(seats, _whole_rounds(games, game, kind), not game.cooperative) for seats in line_ups
        ),
    )


def one_among(agent: int, others: int, players: int) -> tuple[int, ...]:
    return (agent, *[others] * (players - 1))


def _rivals(game: Game, count: int, cross_play: bool) -> tuple[Kind, list[tuple[int, ...]]]:
    if cross_play:
        raise OptionError(f"cross_play: {game.id} is not cooperative, so its agents have no partners")
    if count == 1:
        raise OptionError(f"agents: {game.id} needs at least two; add an opponent, such as 'greedy'")
    if count == 2:
        return "match", [one_among(0, 1, game.players)]
    if count < game.players:
        return "tournament", [one_among(*pair, game.players) for pair in permutations(range(count), 2)]
    return "tournament", list(combinations(range(count), game.players))


def _teams(game: Game, count: int, cross_play: bool) -> tuple[Kind, list[tuple[int, ...]]]:
    if not cross_play:
        return "teams", [(agent,) * game.players for agent in range(count)]
    if count == 1:
        raise OptionError("agents: cross-play needs at least two; add a partner, such as 'heuristic'")
    # With two seats, a pair is the same team either way round.
    pairs = [(a, b) for a, b in product(range(count), repeat=2) if game.players > 2 or a <= b]
    return "cross-play", [one_among(*pair, game.players) for pair in pairs]


def _whole_rounds(games: int, game: Game, kind: Kind) -> int:
    """In cross-play, teams of one agent play as many deals as mixed teams do."""
    return games if kind == "teams" else -(-games // game.players) * game.players


def _anchor(entrants: Sequence[Entrant], anchor: str | None) -> int:
    names = [each.name for each in entrants]
    places = {each.source: i for i, each in enumerate(entrants)}
    if anchor is None:
        return next((places[each] for each in _BASELINES if each in places), len(names) - 1)
    if anchor not in names:
        raise OptionError(f"anchor: {unknown('agent', anchor, names)}")
    return names.index(anchor)
