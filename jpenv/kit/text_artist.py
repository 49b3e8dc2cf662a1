"""Pictures, replays and the browser table for a game that has no drawing of its own."""

from ..drawing.artist import Artist
from ..drawing.scene import Canvas

_TOP = 72
_MARGIN = 14
_LINE_HEIGHT = 26


class TextArtist(Artist):
    """Draws the text of the ruleset's `describe`."""

    size = (1024, 512)

    def draw(self, canvas: Canvas) -> None:
        width, height = self.size
        lines = self.game.ruleset.describe(self.state, self.viewer).splitlines()
        line_height = min(_LINE_HEIGHT, (height - _TOP - _MARGIN) / max(len(lines), 1))
        for row, line in enumerate(lines):
            middle = _TOP + line_height * (row + 0.5)
            canvas.text(_MARGIN, middle, line, 0.7 * line_height, room=width - 2 * _MARGIN)

    def clock(self) -> str:
        return f"Move {len(self.position.moves) + (not self.position.done)}"

    def situation(self) -> str:
        position = self.position
        if not position.done:
            return f"Seat {position.seat} decides"
        if position.truncated:
            return "The game was cut short"
        outcome = position.outcome()
        if self.game.cooperative:
            return "The team wins" if outcome[0] > 0 else "The team loses"
        winners = [str(seat) for seat in range(self.game.players) if outcome[seat] == outcome.max()]
        return f"Seat {winners[0]} wins" if len(winners) == 1 else f"Seats {', '.join(winners)} tie"
