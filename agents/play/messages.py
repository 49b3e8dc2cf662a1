"""What the page may ask of a sitting, and what it is told. All of it is what the person's seat knows."""

from typing import Annotated, Any

from pydantic import Field

from jpenv import OptionError
from jpenv.drawing.style import SEATS
from jpenv.drawing.svg import elements
from jpenv.files.schema import Schema, validate

from .sitting import Refusal, Sitting

REQUESTS = ("move", "advance", "catch-up", "hint", "deal")


class _Request(Schema):
    # The step that the page shows.
    step: Annotated[int, Field(strict=True)]
    action: Annotated[str, Field(max_length=200)] | None = None


def state(sitting: Sitting) -> dict[str, Any]:
    story = sitting.story
    legal = sitting.legal_actions()
    scene = story.artist.scene()
    on_board = {spot.action for spot in scene.spots}
    return {
        "step": sitting.step,
        "title": sitting.game.ruleset.title,
        "seat": sitting.seat,
        "colours": [colour for colour, _ in SEATS],
        "adviser": sitting.adviser.name,
        "turn": "over" if sitting.position.done else "person" if legal else "agent",
        "situation": story.artist.situation(),
        "picture": "".join(elements(scene, legal)),
        "buttons": [_offer(sitting, action) for action in legal if action not in on_board],
        "log": [entry._asdict() for entry in story.entries],
    }


def _offer(sitting: Sitting, action: str) -> dict[str, Any]:
    return {"action": action, "text": sitting.story.artist.wording(action, sitting.seat)}


def carry_out(sitting: Sitting, kind: str, data: Any) -> dict[str, Any]:
    """One of REQUESTS. Returns what the page is told besides the new state."""
    request = validate(_Request, data, "request", OptionError)
    if request.step != sitting.step:
        raise Refusal(
            "the game had moved on, perhaps in another tab, so nothing was played; this is how it stands"
        )
    if kind == "hint":
        return {"hints": [{**_offer(sitting, action), "share": share} for action, share in sitting.hint()]}
    if kind == "move":
        if request.action is None:
            raise OptionError("request: action: is missing")
        sitting.move(request.action)
    elif kind == "deal":
        sitting.deal()
    else:
        sitting.advance()
        while kind == "catch-up" and sitting.agents_turn:
            sitting.advance()
    return {}
