"""The names of the events that the rules emit, and the sentences that tell them."""

from collections.abc import Iterator, Sequence

from ..core.events import Event, EventKind
from . import explaining
from .components import Names, WorldComponents
from .terms import ABILITIES, MAX_CARDS, Cause, Kind


def event_causes(names: Names) -> tuple[str, ...]:
    return (*(cause.name.lower().replace("_", " ") for cause in Cause), *names.danger_cards)


def event_kinds(names: Names) -> tuple[EventKind, ...]:
    tiles = names.tiles
    # In the order of `any_card`.
    cards = [name for deck in names.decks for name in (*deck, *[""] * (MAX_CARDS - len(deck)))]

    def of_dice(name: str, meaning: str) -> EventKind:
        return EventKind(name, meaning, ABILITIES, counts=False)

    def of_tiles(name: str, meaning: str) -> EventKind:
        return EventKind(name, meaning, tiles, takes_set=True)

    kinds = {
        Kind.HAMMOND: EventKind("hammond", "The seat holds the Hammond marker for this round."),
        Kind.TEST: of_dice(
            "test", "The seat rolls an ability against the target `amount`, for its `move` or the `timer`."
        ),
        Kind.DIE: of_dice("die", "One die of that test shows `amount`."),
        Kind.SUCCESS: of_dice("success", "The test is passed with the total `amount`."),
        Kind.FAILURE: of_dice("failure", "It is failed with that total. A reroll is another `test`."),
        Kind.DIG: EventKind("dig", "The seat moves a dinosaur to the bottom row.", tiles),
        Kind.RESEARCH: EventKind("research", "The seat moves a dinosaur to the top row.", tiles),
        Kind.PEN: of_tiles("pen", "The seat moves a dinosaur into the park."),
        Kind.RECAGE: of_tiles("recage", "The seat brings an escaped dinosaur back."),
        Kind.TO_BAG: of_tiles("to bag", "A dinosaur goes from the laboratory into the bag."),
        Kind.FROM_BAG: of_tiles("from bag", "A dinosaur is drawn for the dig site."),
        Kind.DRAW: EventKind("draw", "The seat turns up a building or a development.", cards),
        Kind.BUILD: EventKind("build", "The seat builds a building.", names.buildings),
        Kind.DEVELOP: EventKind("develop", "The seat gets a development.", names.developments),
        Kind.DISCARD: EventKind(
            "discard", "The seat's card goes under its deck, by its `move` or for a `failed test`.", cards
        ),
        Kind.RETIRE: EventKind("retire", "A building for one use leaves the game.", names.buildings),
        Kind.LOSE_ACTION: EventKind(
            "lose action", "The seat's marker was on a building that is discarded.", names.buildings
        ),
        Kind.ENTERTAINMENT: EventKind(
            "entertainment", "Entertainment changes by `amount`, which a danger card makes negative."
        ),
        Kind.HELD_BACK: EventKind("held back", "`amount` entertainment is lost before a `medal`'s space."),
        Kind.DANGER: EventKind(
            "danger",
            "Danger rises by `amount`, for a `failed timer`, for `escaped dinosaurs`, for the "
            "`harder sixth round` or for a danger card.",
        ),
        Kind.DANGER_CARD: EventKind(
            "danger card",
            "A danger card is played, for a `failed timer` or the `grey icon`. Its name is the cause of all "
            "that it does.",
            names.danger_cards,
        ),
        Kind.SKIP: EventKind(
            "skip", "A continuous card goes under the deck, since another is in play.", names.danger_cards
        ),
        Kind.ESCAPE: of_tiles("escape", "A dinosaur escapes."),
        Kind.NEUTRALISE: EventKind("neutralise", "The seat removes the continuous card.", names.danger_cards),
        Kind.ROUND: EventKind("round", "Round number `amount` begins."),
        Kind.WIN: EventKind("win", "The team has met the `mission`."),
        Kind.LOSS: EventKind("loss", "`danger` has reached its limit."),
    }
    return tuple(kinds[kind] for kind in Kind)


# The kinds that are missing only repeat the move, or are told below.
_SENTENCES = {
    "dig": "{subject} moves to the bottom row.",
    "research": "{subject} moves to the top row.",
    "draw": "The card is {subject}.",
    "build": "{subject} is built.",
    "develop": "Seat {seat} gets {subject}.",
    "discard": "{subject} goes under its deck.",
    "retire": "{subject} leaves the game.",
    "lose action": "Seat {seat} was on {subject}, and loses its action.",
    "held back": "{amount} more entertainment is lost: the park lacks the dinosaurs for the next medal.",
    "skip": "{subject} is skipped, since {cause} is in play.",
    "neutralise": "{subject} is neutralised.",
    "round": "Round {amount} begins.",
    "win": "The mission is met: the team wins.",
    "loss": "Danger is at its limit: the team loses.",
}
# For the kinds whose dinosaurs share one sentence.
_LISTS = {
    "pen": "Into the park",
    "recage": "Back in the enclosure",
    "to bag": "Into the bag",
    "from bag": "New at the dig site",
    "escape": "Escaped",
}
REASONS = {
    "failed timer": "the failed timer test",
    "grey icon": "the grey icon",
    "escaped dinosaurs": "the escaped dinosaurs",
    "harder sixth round": "the harder sixth round",
}


def tell(components: WorldComponents, events: Sequence[Event]) -> Iterator[str]:
    """The sentences for one step's events."""
    for index, event in enumerate(events):
        reason = REASONS.get(event.cause, event.cause)
        if event.kind == "test":
            yield _test(events[index:])
        elif event.kind in _LISTS:
            alike = [each for each in events if (each.kind, each.cause) == (event.kind, event.cause)]
            if event is alike[0]:
                yield f"{_LISTS[event.kind]}: {', '.join(str(each.subject) for each in alike)}."
        elif event.kind == "danger card":
            card = next(each for each in components.danger_cards if each.name.value == event.subject)
            stays = ", until it is neutralised" if card.neutralise else ""
            yield f"Danger card for {reason}: {event.subject} ({explaining.effects(card)}{stays})."
        elif event.kind in ("danger", "entertainment"):
            change = f"{'rises' if event.amount > 0 else 'falls'} by {abs(event.amount)}"
            yield f"{event.kind.capitalize()} {change}{'' if reason == 'move' else f' for {reason}'}."
        elif event.kind in _SENTENCES:
            yield _SENTENCES[event.kind].format(**event._asdict())


def _test(events: Sequence[Event]) -> str:
    """From a test and the events after it, which begin with its dice and its result."""
    test = events[0]
    end = next(index for index, event in enumerate(events) if event.kind in ("success", "failure"))
    dice = [die.amount for die in events[1:end]]
    modifier = events[end].amount - sum(dice)
    rolled = {"seat": test.seat, "ability": test.subject, "target": test.amount}
    told = explaining.roll({**rolled, "dice": dice, "modifier": modifier})
    return f"Timer: {told}" if test.cause == "timer" else told
