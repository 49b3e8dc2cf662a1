"""The events and the rules in words.

Every number comes from the options or the components.
"""

from collections.abc import Iterator, Sequence

from ..compiled.jit import Record
from ..core.events import Event, EventKind, counted, with_counts, with_headings
from .components import Components, Item
from .terms import (
    MAX_PURCHASES,
    ROCK_FREE_BY_PURCHASE,
    SHARPENED_BY_PURCHASE,
    SHARPENED_EACH_TURN,
    Cause,
    Kind,
)

CAUSES = tuple(cause.name.lower().replace("_", " ") for cause in Cause)
_ITEM_EFFECTS = {
    "save": "keep {amount} more sharp at the end of this turn",
    "discount": "the next purchase of this turn costs {amount} less",
    "sharpen": "sharpen {chisels}",
    "ignore_rocks": "ignore the rocks for {cracks} of this turn",
    "peek": "look in secret at {tiles}, each with `peek at tile <n>`",
    "extra_sale": "sell {amount} more in this turn",
    "move_chisel": "move one of your chisels for free, with `take back <gap>` and then `crack <gap>`",
}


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


def item_effect(item: Item) -> str:
    amount = item.amount
    return _ITEM_EFFECTS[item.effect].format(
        amount=amount,
        chisels=counted(amount, "chisel"),
        cracks=counted(amount, "crack"),
        tiles=counted(amount, "face-down tile"),
    )


def rules_text(components: Components, rules: Record) -> str:
    sections = {
        "Aim": _aim(rules),
        "Tiles and scores": _tiles(components, rules),
        "The slab": _slab(components),
        "A turn": _turn(rules),
        "A split": _split(),
        "Amber": _amber(rules),
        "Item cards": _items(components, rules),
        "What you know": _knowledge(rules),
    }
    return with_headings(sections)


def _aim(rules: Record) -> Iterator[str]:
    yield (
        f"{rules.players} rivals, in seats 0 to {rules.players - 1}, break a slab of fossil tiles apart and "
        "collect what comes off. Seat 0 starts, and turns go round by seat number, which is called "
        "clockwise. The game ends after the turn in which the slab runs out. The highest score wins, and "
        f"equal scores share the win. After {counted(rules.max_turns, 'turn')} it is cut off with no winner."
    )


def _tiles(components: Components, rules: Record) -> Iterator[str]:
    yield (
        "Your score is the sum of your skeletons' points, your plants' points, 1 for each other tile that "
        "you hold, and 1 for each amber. A skeleton needs one of each of its numbered parts. It completes "
        "itself as soon as you hold them all, and those tiles are then no longer loose."
    )
    for kind in components.skeletons:
        names = kind.part_names
        parts = "a single tile" if len(names) == 1 else f"{names[0]} to {names[-1]}"
        copies = f"{kind.copies.value} in the game" + ("" if len(names) == 1 else " of each")
        yield f"* {kind.name.value}: {counted(kind.points.value, 'point')} for {parts}; {copies}."
    if components.plants.value:
        points = ", ".join(map(str, rules.plant_points[1 : rules.most_plants + 1]))
        yield (
            f"* plant: {components.plants.value} in the game. Holding 1, 2, 3 and so on scores {points} in "
            "all."
        )
    if rules.any_wild:
        use = "any missing parts of a skeleton, even all of them"
        at_the_end = "in skeletons or as plants"
    else:
        use = "the missing parts of a skeleton of which you hold at least one real part"
        at_the_end = "in skeletons"
    yield (
        f"* bone pile: {components.bone_piles.value} in the game. In your turn, `complete <skeleton>` uses "
        f"bone piles for {use}. When the game ends, your remaining ones are used {at_the_end} wherever that "
        "scores best."
    )


def _slab(components: Components) -> Iterator[str]:
    tiles = len(components.outline.cells)
    yield (
        f"The slab starts as {tiles} hexagons, numbered from 0 in reading order. A bone pile in the centre "
        f"and {components.face_up_fossils.value} other tiles lie face up, and the rest face down. Between "
        "two neighbouring tiles is a gap, which is named after them, like 0-1. A gap holds 0, 1 or 2 rocks. "
        "Two tiles are joined until a chisel cracks their gap."
    )


def _turn(rules: Record) -> Iterator[str]:
    bonuses = [
        f"seat {seat} has {rules.bonus_sharp[seat]} sharp and {rules.bonus_amber[seat]} amber"
        for seat in range(rules.players)
    ]
    yield (
        f"You own {rules.chisels} chisels. Each is sharp, dull or on the slab. They start dull, but the "
        f"seats get a head start: {', '.join(bonuses)}."
    )
    yield (
        f"Your turn begins by sharpening {SHARPENED_EACH_TURN} dull chisels. Whenever you have too few dull "
        "ones to sharpen, you make up the number from the slab with `take back <gap>`, which joins those "
        "tiles again. Then you make moves one at a time, in any order: cracks, purchases, "
        f"{'cards, ' if rules.items_each else ''}a sale and completions."
    )
    yield (
        "* `crack <gap>` leaves one sharp chisel in an uncracked gap. Each rock there dulls one more sharp "
        "chisel, so it costs 1, 2 or 3."
    )
    yield (
        "* `end turn` is allowed once you have at most 1 sharp chisel, or can afford no crack. You keep 1 "
        "sharp, and any others go dull."
    )


def _split() -> Iterator[str]:
    yield (
        "When a crack leaves the slab in two pieces with nothing joining them, the smaller piece breaks off "
        "and is turned face up. If they are the same size, the cracker chooses with `award first half`, "
        "which has the lowest tile number, or `award second half`."
    )
    yield (
        "Seats are ranked by their chisels in the gaps between the two pieces. A seat with none there gets "
        "nothing. Ties go to the cracker, also called the splitter, and then clockwise. "
        "In rank order, each seat takes half of the "
        "tiles that are left, rounded up, with one `pick <piece>` for each. So you may pick in a rival's "
        "turn. What remains goes to the Field Leader, which is the shop, and the cracker's turn goes on."
    )
    yield (
        "Chisels on the break return to their owners dull. Those inside the piece that broke off return "
        "sharp. When the last two tiles are cracked apart, the cracker picks one and the shop gets the other."
    )


def _amber(rules: Record) -> Iterator[str]:
    yield (
        f"The game has {rules.amber} amber. The Field Leader holds what no seat does, and pays only while it "
        "has some. You earn 1 for each skeleton that you complete, unless it is a single tile that you got "
        "by `buy <piece>`. Once in a turn, `sell <piece>` gives it a loose tile for 1 amber."
    )
    prices = ", ".join(str(price) for price in range(1, MAX_PURCHASES + 1))
    yield (
        f"You may make {MAX_PURCHASES} purchases in a turn, of any kinds. In order they cost {prices} amber."
    )
    yield f"* `buy ignore rocks`: your next {ROCK_FREE_BY_PURCHASE} cracks in this turn cost 1 chisel each."
    yield f"* `buy sharpening`: sharpen {SHARPENED_BY_PURCHASE} chisels."
    yield "* `buy <piece>`: take one of the Field Leader's tiles."
    yield (
        "* `buy tile <n>`: take a tile from the slab, if it has more than 2 and the rest stays joined. "
        "Chisels around that tile return dull. Bone piles on the slab are not for sale: a face-down tile "
        "that proves to be one is turned up and stays, and that is no purchase."
    )


def _items(components: Components, rules: Record) -> Iterator[str]:
    if rules.items_each:
        yield (
            f"Each seat is dealt {rules.items_each} of these cards in secret. `play <card>` uses one up, at "
            "no cost, in your own turn. They score nothing."
        )
        yield from (f"* {item.value.name}: {item_effect(item.value)}." for item in components.items)


def _knowledge(rules: Record) -> Iterator[str]:
    if rules.concealed:
        hands = "Of a rival's loose parts and bone piles you are shown only how many there are."
    else:
        hands = "You see the rivals' tiles, except for a skeleton's part that was bought face down."
    yield f"Every move and every score is public. Face-down tiles are hidden, but their rocks show. {hands}"
