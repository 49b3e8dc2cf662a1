"""Which games an evaluation plays, and who sits with whom.

A plan is plain data: with the same agents, it fixes every result.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import combinations, permutations, product
from typing import Annotated, Any, ClassVar, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, SerializerFunctionWrapHandler, model_serializer, model_validator

from jpenv import FileError, Game, InputError, OptionError
from jpenv.core.games import make_game
from jpenv.core.seeds import Stream, keys
from jpenv.errors import unknown
from jpenv.files.schema import Schema

# Of one line-up, or of one agent in a suite. Rounding up to whole rotations adds a few.
MOST_GAMES = 10**8
Count = Annotated[int, Field(ge=1, le=2 * MOST_GAMES)]
Index = Annotated[int, Field(ge=0, le=2 * MOST_GAMES)]
Kind = Literal["match", "tournament", "teams", "cross-play", "suite"]
FUNCTION = "function"

# Each chunk is one batch: large enough for neural agents, small enough for workers to share a short match.
_LEAST_CHUNK = 16
_LARGEST_CHUNK = 256
# An evaluation can stop early only between chunks.
_CHUNK_WHEN_STOPPING = 32
# Steadiest first: nearly everything beats `random` every time, which bounds no rating.
_BASELINES = ("heuristic-v0", "greedy-v0", "random-v0")


def functions_of(game: Game) -> dict[str, Any]:
    """The options `reward` and `observation`, where they are code, which a file cannot hold."""
    functions: dict[str, Any] = {"reward": game.reward} if callable(game.reward) else {}
    if game.encoder().name not in game.ruleset.encoders():
        functions["observation"] = game.encoder()
    return functions


def round_up(number: int, step: int) -> int:
    return -(-number // step) * step


class _Stored(Schema):
    """A record whose `later_fields`, which came after format 1, are stored only if not at their default."""

    later_fields: ClassVar[tuple[str, ...]]

    @classmethod
    def _later_defaults(cls) -> dict[str, Any]:
        return {name: cls.model_fields[name].default for name in cls.later_fields}

    @model_serializer(mode="wrap")
    def _without_defaults(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        defaults = self._later_defaults()
        return {key: each for key, each in dump(self).items() if key not in defaults or each != defaults[key]}


class Entrant(_Stored):
    """What a result records of an agent that takes part."""

    later_fields = ("seed_of", "in_team")

    name: str
    # What `load` takes, with a built-in's version spelled out. None for a live object.
    source: str | None
    # A hash of the agent's files, if it has any.
    files: str | None = None
    # False for the players that a suite brings along.
    tested: bool = True
    trained_against: tuple[str, ...] = ()
    # For a further seed of a method: the tested entrant whose deals it shares.
    seed_of: Index | None = None
    # Whether those that share its deals are a team, with one for each seat, and so no seeds.
    in_team: bool = False


class Setting(_Stored):
    """A game with its options."""

    later_fields = ("reward", "observation")

    game: str
    options: dict[str, Any]
    cooperative: bool
    components: str
    components_hash: str
    fingerprint: str
    # What `view.game` gives. A user's own is stored as FUNCTION.
    reward: str = "outcome"
    observation: str = "flat-v0"

    @classmethod
    def of(cls, game: Game) -> "Setting":
        named = {"reward": game.reward_name, "observation": game.encoder().name}
        choices = named | dict.fromkeys(functions_of(game), FUNCTION)
        return cls(
            game=game.id,
            options=game.options,
            cooperative=game.cooperative,
            components=game.components.shown_name,
            components_hash=game.components.fingerprint,
            fingerprint=game.fingerprint,
            **choices,
        )

    @property
    def choices(self) -> dict[str, str]:
        """The reward and the observation, where they are not the usual ones."""
        usual = self._later_defaults()
        return {name: getattr(self, name) for name in usual if getattr(self, name) != usual[name]}

    @cached_property
    def brief_options(self) -> dict[str, Any]:
        """With the components by name, also when they came from a file."""
        name = self.components
        if isinstance(self.options.get("components"), Mapping):
            # The first release stored an edited copy of a built-in set under that set's name.
            with suppress(InputError):
                name = self.build().components.shown_name
        return {**self.options, "components": name, **self.choices}

    def build(self) -> Game:
        named = {key: value for key, value in self.choices.items() if value != FUNCTION}
        game = make_game(self.game, {**self.options, **named})
        if game.fingerprint != self.fingerprint:
            raise FileError(
                f"{self.game} with the {self.components!r} components has the fingerprint {game.fingerprint} "
                f"here, not {self.fingerprint}; install the version of jpenv that the evaluation began with"
            )
        return game


class Cell(Schema):
    """One line-up of entrants on a run of deals. Its games are numbered deal by deal."""

    label: str = ""
    setting: Index
    # The entrant in each seat, before rotating.
    seats: Annotated[tuple[Index, ...], Field(min_length=1, max_length=8)]
    first_deal: Index
    deals: Count
    # Games on each deal: one for each seat, or one.
    rotations: Count
    # Games in each chunk.
    chunk: Count

    @classmethod
    def of(
        cls,
        seats: Sequence[int],
        games: int,
        rotate: bool,
        label: str = "",
        setting: int = 0,
        first_deal: int = 0,
    ) -> "Cell":
        """Unless `rotate` is set each deal is played once, and the seats move on from deal to deal."""
        cycle = len(seats) if rotate or len(set(seats)) > 1 else 1
        games = round_up(games, cycle)
        rotations = len(seats) if rotate else 1
        chunk = min(max(2 * math.isqrt(games), _LEAST_CHUNK), _LARGEST_CHUNK)
        chunk -= chunk % rotations  # A chunk holds whole deals.
        return cls(
            label=label,
            setting=setting,
            seats=tuple(seats),
            first_deal=first_deal,
            deals=games // rotations,
            rotations=rotations,
            chunk=chunk,
        )

    @property
    def games(self) -> int:
        return self.deals * self.rotations

    def deal_of(self, numbers: Any) -> Any:
        return self.first_deal + numbers // self.rotations

    def seating(self, numbers: NDArray[np.int64]) -> NDArray[np.int64]:
        """The entrant in each seat of these games. It matters who follows whom, so that order varies too."""
        first, *others = self.seats
        orders = np.array([(first, *order) for order in dict.fromkeys(permutations(others))], np.int64)
        places = (np.arange(len(self.seats)) - numbers[:, None]) % len(self.seats)
        order_of_game = numbers // len(self.seats) % len(orders)
        return np.take_along_axis(orders[order_of_game], places, axis=1)


def seed_on_deal(deals: NDArray[np.int64], seeds: int) -> NDArray[np.int64]:
    """Which of a method's seeds plays each deal. The order shifts, or it could keep step with the seats."""
    return (deals + deals // seeds) % seeds


class Stopping(Schema):
    """When to stop before `most_games` of each line-up. `evaluate` explains the rule."""

    margin: Annotated[float, Field(gt=0, le=0.5)] | None = None
    until_separated: bool = False
    most_games: Count


class Puzzle(Schema):
    """A game under way, in which the agent plays one move."""

    key: Annotated[int, Field(ge=-(2**63), lt=2**63)]
    actions: tuple[Index, ...]
    # Each legal action, with the mover's chance to win after it.
    chances: tuple[tuple[Index, float], ...]

    def loss(self, answer: int | None) -> float:
        """Without an answer, the whole chance to win is lost."""
        chances: dict[int | None, float] = dict(self.chances)
        return max(chances.values()) - chances.get(answer, 0)


class Plan(_Stored):
    """Every game of a match, a tournament or a suite. Cells refer to entrants and settings by index."""

    later_fields = ("stopping", "luck", "puzzles")

    kind: Kind
    title: str
    seed: Annotated[int, Field(ge=0)]
    # Seconds for a decision.
    time_limit: float | None = None
    # The entrant whose rating is 0.
    anchor: Index = 0
    # The tested ones come first.
    entrants: Annotated[tuple[Entrant, ...], Field(min_length=1)]
    settings: tuple[Setting, ...]
    cells: Annotated[tuple[Cell, ...], Field(min_length=1)]
    stopping: Stopping | None = None
    # The name of the value function that luck is measured by.
    luck: str | None = None
    # They take the place of the deals. A best move counts as a win for all seats.
    puzzles: tuple[Puzzle, ...] = ()

    @model_validator(mode="after")
    def _check_references(self) -> "Plan":
        for cell in self.cells:
            if cell.setting >= len(self.settings) or max(*cell.seats, self.anchor) >= len(self.entrants):
                raise ValueError("a cell names a setting or an entrant that is not listed")
            if cell.chunk % cell.rotations:
                raise ValueError("a cell's chunks must hold whole deals")
            if cell.rotations not in (1, len(cell.seats)):
                raise ValueError("a cell plays each deal once, or once from each seat")
            if self.puzzles and cell.first_deal + cell.deals > len(self.puzzles):
                raise ValueError("a cell has more deals than there are puzzles")
        seated = {entrant for cell in self.cells for entrant in cell.seats}
        tested = self.tested
        tested_come_first = tested == list(range(len(tested)))
        if not (tested_come_first and self.anchor in tested and seated.issuperset(tested)):
            raise ValueError("the tested entrants must come first, include the anchor, and each have a seat")
        if any(each.seed_of not in (None, *tested) for each in self.entrants):
            raise ValueError("a seed belongs to an entrant that is not tested")
        table_sizes = {len(cell.seats) for cell in self.cells}
        if self.kind != "suite" and (seated != set(tested) or len(table_sizes) > 1):
            raise ValueError("only a suite has untested entrants, or tables of several sizes")
        return self

    @property
    def games(self) -> int:
        return sum(cell.games for cell in self.cells)

    @property
    def cooperative(self) -> bool:
        return self.settings[0].cooperative or bool(self.puzzles)

    def require_whole_games(self, purpose: str) -> None:
        if self.puzzles:
            raise OptionError(f"{purpose} needs whole games, and {self.title} has puzzles of one move")

    @property
    def tested(self) -> list[int]:
        return [index for index, entrant in enumerate(self.entrants) if entrant.tested]

    def seeds_of(self, entrant: int) -> list[int]:
        """The entrants that share this one's deals, with itself first."""
        return [entrant, *(index for index, each in enumerate(self.entrants) if each.seed_of == entrant)]

    def count_seeds(self, entrant: int) -> int:
        """How many take turns at this entrant's deals."""
        return 1 if self.entrants[entrant].in_team else len(self.seeds_of(entrant))

    def with_whole_teams(self) -> "Plan":
        """The plan, unless a team has too few or too many agents for a table."""
        for cell in self.cells:
            for team in [each for each in cell.seats if self.entrants[each].in_team]:
                if len(self.seeds_of(team)) != len(cell.seats):
                    name = self.entrants[team].name
                    raise OptionError(f"the team {name} needs {len(cell.seats)} agents, one for each seat")
        return self

    def players_of(self, cell: Cell) -> list[int]:
        """The entrants that play in a cell, further seeds included, in rising order."""
        return sorted({seed for entrant in cell.seats for seed in self.seeds_of(entrant)})

    def seating(self, cell: Cell, numbers: NDArray[np.int64]) -> NDArray[np.int64]:
        """`cell.seating`, with the seed whose deal it is, or a team's member, in each entrant's place."""
        seating = cell.seating(numbers)
        for entrant in set(cell.seats):
            seeds = np.array(self.seeds_of(entrant))
            on_deal = seeds[seed_on_deal(cell.deal_of(numbers), len(seeds)), None]
            seating = np.where(
                seating == entrant, seeds if self.entrants[entrant].in_team else on_deal, seating
            )
        return seating

    def with_stopping(self, stopping: Stopping) -> "Plan":
        """The plan with small chunks, which hold whole rotations of the seats."""
        chunk = round_up(_CHUNK_WHEN_STOPPING, len(self.cells[0].seats))
        cells = tuple(cell.model_copy(update={"chunk": chunk}) for cell in self.cells)
        return self.model_copy(update={"cells": cells, "stopping": stopping})

    def cut_to(self, deals: int) -> "Plan":
        """The plan of an evaluation that stopped after so many deals."""
        cells = tuple(cell.model_copy(update={"deals": min(deals, cell.deals)}) for cell in self.cells)
        return self.model_copy(update={"cells": cells})

    def chunks(self) -> Iterator[tuple[int, int]]:
        """Each chunk's cell and first game. Cells advance together, so a short run still compares them."""
        starts = (
            (first / cell.games, index, first)
            for index, cell in enumerate(self.cells)
            for first in range(0, cell.games, cell.chunk)
        )
        return ((index, first) for _, index, first in sorted(starts))


class Deals:
    """The keys that a plan's deals and agents draw on, by deal number."""

    def __init__(self, plan: Plan) -> None:
        self._seed = plan.seed
        self._puzzle_keys = np.array([puzzle.key for puzzle in plan.puzzles], np.int64)
        self._count = max(cell.first_deal + cell.deals for cell in plan.cells)

    @cached_property
    def deal_keys(self) -> NDArray[np.int64]:
        if len(self._puzzle_keys):
            return self._puzzle_keys
        return keys(self._seed, Stream.EVALUATION_DEALS, self._count)

    @cached_property
    def agent_keys(self) -> NDArray[np.int64]:
        return keys(self._seed, Stream.AGENTS, self._count)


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
    ).with_whole_teams()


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
