"""The records that an analysis is made of. Their field names are the keys of its JSON."""

from dataclasses import dataclass


@dataclass(frozen=True)
class AnalysedMove:
    """One move. Chances, losses and luck are all shares of a win, so 0.01 is one point.

    Attributes:
        number: The move's number, counted from 1 as in the replay's log.
        seat: Who played it.
        action: The name of the action.
        kind: The kind of action, such as "sell <piece>".
        forced: Whether it was the only legal action.
        best: The name of the action that the judge would have played.
        loss: How much lower the mover's chance to win is than after `best`.
        chances: Each seat's chance to win once the action is chosen and before its dice, as the mover knew.
        luck: By seat, how much better the step's dice, cards and tiles came out than on average.
    """

    number: int
    seat: int
    action: str
    kind: str
    forced: bool
    best: str
    loss: float
    chances: list[float]
    luck: list[float]


@dataclass(frozen=True)
class MeanLoss:
    """What one agent's choices of one kind cost. Forced moves do not count.

    Attributes:
        agent: The agent's name.
        kind: The kind of action that it played, or "all" for all its choices together.
        games: The games analysed in which it had a seat.
        choices: How many such choices it made in them.
        per_choice: The mean loss of one, as a share of a win.
        interval: The 95% confidence interval of `per_choice`, with each game as one observation.
        per_game: Their mean total in a game.
    """

    agent: str
    kind: str
    games: int
    choices: int
    per_choice: float
    interval: tuple[float, float]
    per_game: float
