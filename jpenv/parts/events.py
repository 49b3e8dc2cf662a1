"""The names of the events that the rules emit, and the sentences that tell them."""

from collections.abc import Iterator, Sequence

from ..core.events import Event, EventKind, counted, with_counts
from .components import Components
from .terms import Cause, Kind

CAUSES = tuple(cause.name.lower().replace("_", " ") for cause in Cause)


def event_kinds(components: Components) -> tuple[EventKind, ...]:
    pieces = components.piece_names
    kinds = {
        Kind.TURN: EventKind("turn", "The seat's turn begins."),
        Kind.SHARPEN: EventKind("sharpen", "The seat sharpens `amount` chisels."),
        Kind.DULL: EventKind("dull", "`amount` sharp chisels go dull, on `rocks` or at the `end of turn`."),
        Kind.EQUAL_HALVES: EventKind(
            "equal halves", "The slab splits into halves of `amount` tiles, and the seat must choose one."
        ),
        Kind.SPLIT: EventKind("split", "The seat breaks `amount` tiles off the slab."),
        Kind.STAKE: EventKind("stake", "The seat has `amount` chisels along the break."),
        Kind.BREAK_OFF: EventKind("break off", "`amount` copies of a piece are to be shared out.", pieces),
        Kind.RETURN_SHARP: EventKind("return sharp", "`amount` chisels come back from the slab, sharp."),
        Kind.RETURN_DULL: EventKind("return dull", "`amount` chisels come back from the slab, dull."),
        Kind.CLAIM: EventKind(
            "claim",
            "The seat ranks highest of those still to pick, by `most chisels` or by a `tie break`, and may "
            "pick `amount` tiles.",
        ),
        Kind.LEFTOVER: EventKind("leftover", "The Field Leader gets `amount` copies of a piece.", pieces),
        Kind.PICK: EventKind("pick", "The seat picks a piece.", pieces),
        Kind.BUY: EventKind("buy", "The seat buys a piece from the Field Leader.", pieces),
        Kind.DIG_OUT: EventKind(
            "dig out",
            "The seat buys a piece from the slab. Only that seat learns which, if it is a part that lay face "
            "down.",
            pieces,
        ),
        Kind.TURN_UP: EventKind("turn up", "The tile that the seat chose is a bone pile, and stays.", pieces),
        Kind.SELL: EventKind("sell", "The seat sells a piece.", pieces),
        Kind.PEEK: EventKind("peek", "The seat looks at a piece. Only that seat learns which.", pieces),
        Kind.PAY: EventKind("pay", "The seat pays `amount` amber."),
        Kind.EARN: EventKind("earn", "The seat earns `amount` amber, for a `skeleton` or a `sale`."),
        Kind.STAND_IN: EventKind("stand in", "The seat uses `amount` bone piles as a piece.", pieces),
        Kind.COMPLETE: EventKind(
            "complete", "The seat completes `amount` skeletons of a kind.", components.skeleton_names
        ),
    }
    return tuple(kinds[kind] for kind in Kind)


# The kinds that are missing only repeat the move, or are told together below.
_SENTENCES = {
    "turn": "Seat {seat}'s turn begins.",
    "sharpen": "Seat {seat} sharpens {chisels}.",
    "equal halves": "The slab splits into equal halves.",
    "turn up": "It is a bone pile, which stays.",
    "pay": "Seat {seat} pays {amount} amber.",
    "earn": "Seat {seat} earns {amount} amber for the {cause}.",
    "stand in": "Seat {seat} uses {bone_piles} as {subject}.",
    "complete": "Seat {seat} completes {pieces}.",
    ("dull", "rocks"): "Rocks dull {chisels}.",
    ("dull", "end of turn"): "Seat {seat} cannot keep {chisels} sharp.",
    ("claim", "most chisels"): "Seat {seat} ranks highest of those still to pick, and picks {tiles}.",
    (
        "claim",
        "tie break",
    ): "Seat {seat} wins a tie for rank, clockwise from the splitter, and picks {tiles}.",
}


def tell(events: Sequence[Event]) -> Iterator[str]:
    """The sentences for one step's events."""
    for event in events:
        alike = [each for each in events if each.kind == event.kind]
        if event.kind in ("stake", "break off", "leftover", "return sharp", "return dull"):
            if event is alike[0]:
                yield _together(alike)
        elif event.kind in ("dig out", "peek"):
            yield f"It is {event.subject}." if event.subject else f"Only seat {event.seat} sees it."
        elif sentence := _SENTENCES.get(event.kind) or _SENTENCES.get((event.kind, event.cause)):
            yield sentence.format(
                **event._asdict(),
                chisels=counted(event.amount, "chisel"),
                tiles=counted(event.amount, "tile"),
                bone_piles=counted(event.amount, "bone pile"),
                pieces=with_counts([event.subject], [event.amount]),
            )


def _together(events: Sequence[Event]) -> str:
    kind = events[0].kind
    by_seat = ", ".join(f"{each.amount} of seat {each.seat}" for each in events)
    if kind == "stake":
        return f"The slab splits. Chisels along the break: {by_seat}."
    if kind.startswith("return "):
        return f"Chisels that come back {kind.removeprefix('return ')}: {by_seat}."
    pieces = with_counts([each.subject for each in events], [each.amount for each in events])
    return f"Broken off: {pieces}." if kind == "break off" else f"The Field Leader gets {pieces}."
