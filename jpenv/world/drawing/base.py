"""What the artist and all the sections of its picture read from a position."""

from functools import cached_property
from typing import Any

from ...drawing.artist import Artist
from ..components import Names, WorldComponents


class WorldArtistBase(Artist):
    @property
    def components(self) -> WorldComponents:
        return self.game.components

    @cached_property
    def pieces(self) -> Names:
        return self.components.names()

    @cached_property
    def saved(self) -> dict[str, Any]:
        """The state by names. The order of the unseen cards in it is hidden from the seats."""
        return self.game.ruleset.export_state(self.state)

    @property
    def last_rolls(self) -> list[dict[str, Any]]:
        """A position holds the rolls of its last step alone."""
        if self.saved["rolls"] or self.last_revealing is None:
            return self.saved["rolls"]
        return self.game.ruleset.export_state(self.last_revealing.record)["rolls"]

    @cached_property
    def last_space(self) -> str:
        """Where the last move was made, if it named no piece. Its marker has left the board by now."""
        if self.last_action not in ("shop", "recage", "use building", "neutralise"):
            return ""
        mover = self.position.moves[-1][0]
        own = (
            self.game.action_name(action) for seat, action in reversed(self.position.moves) if seat == mover
        )
        return next((name.removeprefix("place on ") for name in own if name.startswith("place on ")), "")
