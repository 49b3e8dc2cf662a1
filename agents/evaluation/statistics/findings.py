"""What a result holds. The field names are the keys of its JSON."""

from dataclasses import dataclass

from .confidence_intervals import Interval


@dataclass(frozen=True)
class Rate:
    """`win_rate` is None until a game has been played."""

    games: int
    win_rate: float | None
    interval: Interval


@dataclass(frozen=True)
class Standing:
    name: str
    games: int
    # The share of its games that one of its seats won; for a suite, the mean over the cells.
    win_rate: float | None
    interval: Interval
    # What it would win among equals. None in a cooperative game.
    fair_share: float | None
    truncated: int
    forfeits: int
    trained_against: tuple[str, ...]
    mean_score: float | None
    # The means of `Position.summary()`, over all games that were played out and over those that it lost.
    figures: dict[str, float]
    figures_when_lost: dict[str, float]
    by_seat: list[Rate]
    # In cross-play: as one seat among the other agents.
    with_others: Rate | None
    # Where agents play each other. An end of the interval is None if the games set no bound.
    rating: float | None
    rating_interval: tuple[float | None, float | None] | None


@dataclass(frozen=True)
class CellResult:
    """The win rate of the line-up's first agent."""

    label: str
    agents: list[str]
    games: int
    win_rate: float | None
    interval: Interval


@dataclass(frozen=True)
class Comparison:
    """The first agent's win rate per seat less the second's, deal by deal."""

    first: str
    second: str
    deals: int
    difference: float | None
    interval: Interval
    # None if the two cannot be told apart.
    better: str | None


@dataclass(frozen=True)
class Forfeits:
    """An agent's forfeits of one kind, with the first of them as an example."""

    agent: str
    kind: str
    count: int
    game: int
    cause: str
    trace: str


@dataclass(frozen=True)
class Timing:
    """A choice is a decision with more than one legal action. All of the time is charged to choices."""

    agent: str
    seconds: float
    decisions: int
    choices: int
    seconds_per_decision: float | None
    seconds_per_choice: float | None


@dataclass(frozen=True)
class GameRecord:
    """`agents`, `wins` and `scores` are by seat."""

    number: int
    cell: int
    deal: int
    agents: list[str]
    wins: list[float]
    scores: list[float]
    # "finished", "truncated" or "forfeited".
    ending: str
    forfeit_seat: int | None
    forfeit_cause: str | None
    figures: dict[str, float]
    actions: list[int]
