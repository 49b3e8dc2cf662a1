"""What the browser table tells a person about a position."""

from collections.abc import Sequence
from typing import NamedTuple, cast

from ..compiled.header import ALL_SEEING
from ..core.briefing import BriefingEncoder
from ..core.events import Event
from ..core.games import Game
from ..core.position import Position


class Breakdown(NamedTuple):
    """A small table, whose first row and first column are headings."""

    title: str
    rows: list[list[str]]


class Guide:
    """A game overrides what it can say better. It reads a resample, so that it cannot leak.

    Args:
        position: The position to explain.
        viewer: The person's seat, or `ALL_SEEING`.
        events: All that the viewer has seen happen.
    """

    def __init__(self, position: Position, viewer: int, events: Sequence[Event] = ()) -> None:
        is_open = viewer == ALL_SEEING or position.done
        self.position = position if is_open else position.resample(viewer, 0)
        self.viewer = viewer
        self.events = events
        self.game = position.dealt_game
        self.rules = self.game.ruleset.rules
        self.state = self.position.record
        self.briefing = cast(BriefingEncoder, self.game.encoder("text-v1"))

    @classmethod
    def choices(cls, game: Game) -> dict[str, list[object]]:
        """The values to offer for options whose type does not list them."""
        return {}

    def aim(self) -> str:
        """The game in a few sentences."""
        return "Win together." if self.game.cooperative else "Beat the other seats."

    def decision(self) -> str:
        """What is being decided now, and why."""
        return "Choose a move."

    def progress(self) -> str:
        """One line on how the game stands."""
        scores = [
            f"{self.who(seat)} {'have' if seat == self.viewer else 'has'} {points:g}"
            for seat, points in enumerate(self.position.scores())
        ]
        return f"Points: {', '.join(scores)}."

    def breakdown(self) -> Breakdown | None:
        """What the figures of `progress` are made of."""
        return None

    def ending(self) -> str:
        """Why the game ended as it did."""
        return self.progress()

    def details(self, action: int) -> str:
        """A legal action's price, odds or effect."""
        meanings = [kind.meaning for kind in self.game.ruleset.action_kinds for _ in kind.names]
        return self.briefing.details(self.position, action) or meanings[action]

    def place_in_list(self, action: int) -> int:
        """Legal actions are listed by this number, so that a long list starts with those that matter."""
        return 0

    def why_not(self, action: int) -> str:
        """Why the mover cannot play an illegal action. It is empty for one that has no bearing now."""
        return ""

    def expected_actions(self) -> list[int]:
        """Those without a place on the board that a person will look for, even if they are illegal."""
        return []

    def is_half_made(self) -> bool:
        """Whether the mover is in the midst of a choice that takes several actions."""
        return False

    def who(self, seat: int) -> str:
        return "you" if seat == self.viewer else f"seat {seat}"
