"""The picture that the page shows, with what can be said and done on each of its pieces."""

import math
from collections.abc import Sequence
from typing import Any

from jpenv import IllegalActionError
from jpenv.drawing.artist import Artist
from jpenv.drawing.guide import Guide
from jpenv.drawing.pieces import Piece, badge_places, pieces_of, table_picture

_ARROWS = "→↘↓↙←↖↑↗"


class Board:
    """`legal` has the person's legal actions, and is empty unless they are to move."""

    def __init__(self, artist: Artist, narrow: bool, legal: Sequence[str]) -> None:
        self.artist = artist
        self.legal = legal
        self.scene = artist.table_scene(narrow)
        self.pieces = pieces_of(self.scene)
        self._homes: dict[str, list[Piece]] = {}
        for piece in self.pieces:
            for action in piece.actions:
                self._homes.setdefault(action, []).append(piece)

    def picture(self) -> str:
        return table_picture(self.scene, self.pieces, set(self.legal))

    def wording(self, action: str) -> str:
        return self.artist.wording(action, self.artist.position.seat)

    def has_place(self, action: str) -> bool:
        return action in self._homes

    def described_pieces(self, guide: Guide | None = None) -> list[dict[str, Any]]:
        """Without a guide, no reasons are given for the moves that are not available."""
        with_moves = [piece for piece in self.pieces if self._moves_on(piece)]
        described = []
        for piece in self.pieces:
            # A click on a dinosaur, say, also counts for the space that it lies in.
            around = [other for other in with_moves if other.shape.box.holds(piece.shape.box)]
            home = around[-1] if around else piece
            moves = [{"action": each, "arrow": self._arrow(each, home)} for each in self._moves_on(home)]
            unavailable = self.unavailable(guide, piece.actions) if guide else []
            described.append({"text": piece.text, "moves": moves, "unavailable": unavailable})
        return described

    def unavailable(self, guide: Guide, actions: Sequence[str]) -> list[dict[str, str]]:
        """Those of the actions that are illegal for a reason worth telling."""
        found = []
        for action in actions if self.legal else ():
            if action not in self.legal and (reason := _reason(guide, action)):
                found.append({"text": self.wording(action), "reason": reason})
        return found

    def marks(self, labels: dict[str, str]) -> list[dict[str, Any]]:
        """A badge for each of these actions that has a place on the board."""
        places = badge_places(self.scene, self.pieces, list(labels))
        return [
            {"action": action, "label": label, "x": place[0], "y": place[1]}
            for (action, label), place in zip(labels.items(), places, strict=True)
            if place
        ]

    def _moves_on(self, piece: Piece) -> list[str]:
        return [action for action in piece.actions if action in self.legal]

    def _arrow(self, action: str, piece: Piece) -> str:
        """For an action between two pieces, the way to the other."""
        others = [other for other in self._homes[action] if other is not piece]
        if len(others) != 1 or not others[0].shape.box.meets(piece.shape.box.inset(-4)):
            return ""
        (x0, y0), (x1, y1) = piece.shape.box.centre, others[0].shape.box.centre
        return _ARROWS[round(math.atan2(y1 - y0, x1 - x0) / (math.pi / 4)) % 8]


def _reason(guide: Guide, action: str) -> str:
    try:
        return guide.why_not(guide.game.action_id(action))
    except IllegalActionError:
        # Some options have no such action.
        return ""
