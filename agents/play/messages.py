"""What the page may ask of a session, and what it is told. All of it is what the person's seat knows."""

from typing import Annotated, Any

from pydantic import Field

from jpenv import OptionError
from jpenv.drawing.style import SEATS
from jpenv.drawing.svg import elements
from jpenv.files.schema import Schema, validate

from .session import PlaySession, RequestRefusedError

REQUESTS = ("move", "advance", "catch-up", "hint", "deal")


class _Request(Schema):
    # The step that the page shows.
    step: Annotated[int, Field(strict=True)]
    action: Annotated[str, Field(max_length=200)] | None = None


def state(session: PlaySession) -> dict[str, Any]:
    log = session.log
    legal = session.legal_actions()
    scene = log.artist.scene()
    on_board = {spot.action for spot in scene.spots}
    return {
        "step": session.step,
        "title": session.game.ruleset.title,
        "seat": session.seat,
        "colours": [colour for colour, _ in SEATS],
        "adviser": session.adviser.name,
        "turn": "over" if session.position.done else "person" if legal else "agent",
        "situation": log.artist.situation(),
        "picture": "".join(elements(scene, legal)),
        "buttons": [_button(session, action) for action in legal if action not in on_board],
        "log": [entry._asdict() for entry in log.entries],
    }


def _button(session: PlaySession, action: str) -> dict[str, Any]:
    return {"action": action, "text": session.log.artist.wording(action, session.seat)}


def handle_request(session: PlaySession, kind: str, data: Any) -> dict[str, Any]:
    """One of REQUESTS. Returns what the page is told besides the new state."""
    request = validate(_Request, data, "request", OptionError)
    if request.step != session.step:
        raise RequestRefusedError(
            "the game had moved on, perhaps in another tab, so nothing was played; this is how it stands"
        )
    if kind == "hint":
        return {"hints": [{**_button(session, action), "share": share} for action, share in session.hint()]}
    if kind == "move":
        if request.action is None:
            raise OptionError("request: action: is missing")
        session.move(request.action)
    elif kind == "deal":
        session.deal()
    else:
        session.advance()
        while kind == "catch-up" and session.agents_turn:
            session.advance()
    return {}
