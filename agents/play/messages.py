"""What the page may ask of a session, and what it is told. All of it is what the person's seat knows."""

from typing import Annotated, Any

from pydantic import Field

from jpenv import OptionError
from jpenv.drawing.style import SEATS
from jpenv.files.schema import Schema, validate

from .board import Board
from .menu import SetUp, set_up
from .review import look_back, review
from .seats import RequestRefusedError
from .session import UNDO_MARK, PlaySession

REQUESTS = ("move", "advance", "catch-up", "hint", "deal", "undo", "cancel", "review", "look-back")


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
        "log": [entry._asdict() for entry in log.entries],
    }


def rules(session: PlaySession) -> dict[str, str]:
    return {"aim": session.log.guide().aim(), "rules": session.position.dealt_game.rules_text()}


def handle_request(session: PlaySession, kind: str, data: Any, narrow: bool = False) -> dict[str, Any]:
    """One of REQUESTS. Returns what the page is told besides the new state."""
    request = validate(_Request, data, "request", OptionError)
    if request.step != session.step:
        raise RequestRefusedError(
            "the game had moved on, perhaps in another tab, so nothing was played; this is how it stands"
        )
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
    else:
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
