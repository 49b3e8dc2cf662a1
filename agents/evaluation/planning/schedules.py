"""The line-ups of a match, a round-robin tournament or cross-play: who sits with whom."""

from collections.abc import Sequence
from itertools import combinations, permutations, product

from jpenv import Game, OptionError
from jpenv.errors import unknown

from .plans import Cell, Entrant, Kind, Plan, Setting, round_up

# Steadiest first: nearly everything beats `random` every time, which bounds no rating.
_BASELINES = ("heuristic-v0", "greedy-v0", "random-v0")


def schedule(
    game: Game, entrants: Sequence[Entrant], games: int, seed: int, cross_play: bool, anchor: str | None
) -> Plan:
    find_line_ups = _cooperative_line_ups if game.cooperative else _competitive_line_ups
    tested = [each for each in entrants if each.tested]
    kind, line_ups = find_line_ups(game, len(tested), cross_play)
    if anchor is not None and game.cooperative:
        raise OptionError(f"anchor: {game.id} is cooperative, so its agents get no ratings; leave it out")
    if kind != "teams":
        # In cross-play, teams of one agent thus play as many deals as mixed teams do.
        games = round_up(games, game.players)
    return Plan(
        kind=kind,
        title=game.ruleset.heading,
        seed=seed,
        anchor=_anchor(tested, anchor),
        entrants=tuple(entrants),
        settings=(Setting.of(game),),
        cells=tuple(Cell.of(seats, games, rotate=not game.cooperative) for seats in line_ups),
    )


def one_among(agent: int, others: int, players: int) -> tuple[int, ...]:
    """A line-up with `agent` in one seat, and copies of `others` in the rest."""
    return (agent, *[others] * (players - 1))


def _competitive_line_ups(game: Game, count: int, cross_play: bool) -> tuple[Kind, list[tuple[int, ...]]]:
    if cross_play:
        raise OptionError(f"cross_play: {game.id} is not cooperative, so its agents have no partners")
    if count == 1:
        raise OptionError(f"agents: {game.id} needs at least two; add an opponent, such as 'greedy'")
    if count == 2:
        return "match", [one_among(0, 1, game.players)]
    if count < game.players:
        return "tournament", [one_among(*pair, game.players) for pair in permutations(range(count), 2)]
    return "tournament", list(combinations(range(count), game.players))


def _cooperative_line_ups(game: Game, count: int, cross_play: bool) -> tuple[Kind, list[tuple[int, ...]]]:
    if not cross_play:
        return "teams", [(agent,) * game.players for agent in range(count)]
    if count == 1:
        raise OptionError("agents: cross-play needs at least two; add a partner, such as 'heuristic'")
    # With two seats, a pair is the same team either way round.
    pairs = [(a, b) for a, b in product(range(count), repeat=2) if game.players > 2 or a <= b]
    return "cross-play", [one_among(*pair, game.players) for pair in pairs]


def _anchor(entrants: Sequence[Entrant], anchor: str | None) -> int:
    names = [each.name for each in entrants]
    if anchor is None:
        index_of_source = {each.source: index for index, each in enumerate(entrants)}
        baselines = [index_of_source[each] for each in _BASELINES if each in index_of_source]
        return baselines[0] if baselines else len(entrants) - 1
    if anchor not in names:
        raise OptionError(f"anchor: {unknown('agent', anchor, names)}")
    return names.index(anchor)
