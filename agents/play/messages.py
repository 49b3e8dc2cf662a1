"""What the page may ask of a session, and what it is told, which is only what the person's seat knows."""

import math
from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import Field

from jpenv import IllegalActionError, OptionError
from jpenv.drawing.artist import Artist, Guide
from jpenv.drawing.pictures import Piece, are_neighbours, badge_places, pieces_of, table_picture
from jpenv.drawing.style import SEATS
from jpenv.files.schema import Schema, validate

from ..evaluation.analysis.moves import GameAnalysis, analysed
from ..evaluation.analysis.review import Review
from ..evaluation.analysis.values import Judge
from .menu import SetUp, menu, set_up
from .session import UNDO_MARK, PlaySession, RequestRefusedError, notice_for

_ARROWS = "→↘↓↙←↖↑↗"
_IN_ANY_POSITION = ("menu", "pause", "resume")
REQUESTS = (
    *("move", "advance", "step", "catch-up", "hint", "deal", "undo", "cancel", "review", "look-back"),
    *_IN_ANY_POSITION,
)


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
        """The actions that are illegal for a reason worth telling."""
        found = []
        for action in actions if self.legal else ():
            if action not in self.legal and (reason := _reason(guide, action)):
                found.append({"text": self.wording(action), "reason": reason})
        return found

    def marks(self, labels: dict[str, str]) -> list[dict[str, Any]]:
        """A badge for each of these actions that has a place on the board. It is a piece with one move."""
        places = badge_places(self.scene, self.pieces, list(labels))
        return [
            {
                "label": label,
                "place": place,
                "text": f"{label} {self.wording(action)}",
                "moves": [{"action": action, "arrow": ""}],
                "unavailable": [],
            }
            for (action, label), place in zip(labels.items(), places, strict=True)
            if place
        ]

    def _moves_on(self, piece: Piece) -> list[str]:
        return [action for action in piece.actions if action in self.legal]

    def _arrow(self, action: str, piece: Piece) -> str:
        """For an action between two pieces, the way to the other."""
        others = [other for other in self._homes[action] if other is not piece]
        if len(others) != 1 or not are_neighbours(piece.shape, others[0].shape):
            return ""
        (x0, y0), (x1, y1) = piece.shape.box.centre, others[0].shape.box.centre
        return _ARROWS[round(math.atan2(y1 - y0, x1 - x0) / (math.pi / 4)) % 8]


def _reason(guide: Guide, action: str) -> str:
    try:
        return guide.why_not(guide.game.action_id(action))
    except IllegalActionError:
        # Some options have no such action.
        return ""


def analysis_of(session: PlaySession) -> GameAnalysis:
    """A game is analysed once."""
    replay = session.replay()
    if session.analysis is None or session.analysis.replay != replay:
        session.analysis = analysed(replay, Judge(session.judge, session.game), seed=0)
    return session.analysis


def review(session: PlaySession) -> dict[str, Any]:
    analysis = analysis_of(session)
    shown = Review(analysis, session.seat)
    return {
        "title": shown.title,
        "legend": shown.legend,
        "caveat": analysis.caveat,
        "chart": shown.chart(),
        "worst": [(move.number, shown.choice(move), shown.better(move)) for move in shown.worst],
    }


def look_back(session: PlaySession, number: int, narrow: bool) -> dict[str, Any]:
    """The board before a move, with that move and the best one marked."""
    analysis = analysis_of(session)
    if not 1 <= number <= len(analysis.moves):
        raise RequestRefusedError(f"the game has the moves 1 to {len(analysis.moves)}")
    move = analysis.moves[number - 1]
    shown = Review(analysis, session.seat)
    labels = {move.best: "✓", move.action: "✗"} if shown.is_mistake(move) else {move.action: "✓"}
    board = Board(session.log.artist_before(number - 1), narrow, list(labels))
    return {
        "number": number,
        # A move such as a pass has no place on the board.
        "text": shown.remark(move, " (✓)" * board.has_place(move.best)),
        "picture": board.picture(),
        "pieces": board.described_pieces(),
        "marks": board.marks(labels),
    }


class _Request(Schema):
    # The step that the page shows.
    step: Annotated[int, Field(strict=True)]
    action: Annotated[str, Field(max_length=200)] | None = None
    number: Annotated[int, Field(strict=True)] = 1
    set_up: SetUp | None = None


def state(session: PlaySession, narrow: bool = False) -> dict[str, Any]:
    """`narrow` asks for the picture's layout for phones."""
    log = session.log
    game = session.game
    position = session.position
    guide = log.guide()
    legal = session.legal_actions()
    board = Board(log.artist, narrow, legal)
    moves = [
        {"action": each, "text": board.wording(each), "details": guide.details(game.action_id(each))}
        for each in sorted(legal, key=lambda each: guide.place_in_list(game.action_id(each)))
    ]
    breakdown = guide.breakdown()
    return {
        "step": session.step,
        "title": game.ruleset.title,
        "clock": log.artist.clock(),
        "seat": session.seat,
        "mover": None if position.done else position.seat,
        "names": list(log.names),
        "colours": [colour for colour, _ in SEATS],
        "adviser": session.adviser.name,
        "turn": "over" if position.done else "person" if legal else "agent",
        "situation": log.artist.situation(),
        "decision": guide.ending() if position.done else guide.decision(),
        "progress": guide.progress(),
        "breakdown": breakdown and breakdown._asdict(),
        "mark": UNDO_MARK if session.is_marked else "",
        "notice": notice_for(session.judge),
        "paused": session.is_paused,
        "can_review": position.done and session.judge is not None,
        "can_undo": session.can_undo,
        "can_cancel": session.can_cancel,
        "picture": board.picture(),
        "pieces": board.described_pieces(guide),
        "moves": moves,
        # The moves without a place on the board.
        "buttons": [move for move in moves if not board.has_place(move["action"])],
        "unavailable": board.unavailable(
            guide, [game.action_name(each) for each in guide.expected_actions()]
        ),
        # So that the name of an illegal move is not taken for the start of a legal one's.
        "illegal": [board.wording(each) for each in game.ruleset.action_names if legal and each not in legal],
        "log": [entry._asdict() for entry in log.entries],
    }


def rules(session: PlaySession) -> dict[str, str]:
    return {"aim": session.log.guide().aim(), "rules": session.position.dealt_game.rules_text()}


def handle_request(session: PlaySession, kind: str, data: Any, narrow: bool = False) -> dict[str, Any]:
    """One of REQUESTS. Returns what the page is told besides the new state."""
    request = validate(_Request, data, "request", OptionError)
    if request.step != session.step and kind not in _IN_ANY_POSITION:
        raise RequestRefusedError(
            "the game had moved on, perhaps in another tab, so nothing was played; this is how it stands"
        )
    if kind == "menu":
        return {"menu": menu(session, request.set_up)}
    if kind == "hint":
        return _hints(session, narrow)
    if kind == "review":
        return {"review": review(session)}
    if kind == "look-back":
        return {"past": look_back(session, request.number, narrow)}
    if kind == "move":
        if request.action is None:
            raise OptionError("request: action: is missing")
        session.move(request.action)
    elif kind == "deal" and request.set_up is not None:
        set_up(session, request.set_up)
    elif kind in ("deal", "undo", "cancel"):
        getattr(session, kind)()
    elif kind in ("pause", "resume"):
        session.is_paused = kind == "pause"
    elif kind == "step":
        session.is_paused = True
        session.advance()
    elif not session.is_paused:
        session.advance()
        while kind == "catch-up" and session.agents_turn:
            session.advance()
    return {}


def _hints(session: PlaySession, narrow: bool) -> dict[str, Any]:
    hints = session.hint()
    board = Board(session.log.artist, narrow, session.legal_actions())
    return {
        "hints": [
            {**hint._asdict(), "text": board.wording(hint.action), "figure": hint.figure} for hint in hints
        ],
        "marks": board.marks({hint.action: f"#{rank}" for rank, hint in enumerate(hints, 1)}),
    }
