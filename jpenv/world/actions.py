"""Action ids and names. The ids of one verb are consecutive, in the order of their subjects."""

from collections.abc import Sequence

from ..compiled.header import allow, allow_set
from ..compiled.jit import Record, inlined
from ..compiled.primitives import wide
from ..core.ruleset import ActionKind
from .components import Names
from .terms import MAX_PLAYERS, Verb


@inlined
def action_of(rules: Record, verb: Verb, subject: int) -> int:
    return wide(rules.first_action[wide(verb)]) + subject


@inlined
def allow_verb(rules: Record, state: Record, verb: Verb) -> None:
    allow(state, rules.first_action[wide(verb)])


@inlined
def allow_subjects(rules: Record, state: Record, verb: Verb, subjects: int) -> None:
    allow_set(state, rules.first_action[wide(verb)], subjects)


def _each(pattern: str, subjects: Sequence[str], meaning: str) -> ActionKind:
    start = pattern[: pattern.index("<")]
    return ActionKind(pattern, meaning, tuple(start + subject for subject in subjects))


def _single(name: str, meaning: str) -> ActionKind:
    return ActionKind(name, meaning, (name,))


def action_kinds(names: Names) -> tuple[ActionKind, ...]:
    """One for each verb, in the verbs' order."""
    kinds = {
        Verb.PLACE: _each("place on <space>", names.spaces, "Put the seat's marker on a free hexagon."),
        Verb.HAMMOND: ActionKind(
            "keep hammond, give hammond +<k>",
            "Choose who acts first and takes the timer test: this seat, or the one k seats clockwise.",
            ("keep hammond", *(f"give hammond +{seats}" for seats in range(1, MAX_PLAYERS))),
        ),
        Verb.PASS: _single("pass", "Give up this round's action."),
        Verb.DIG: _each("dig <tile>", names.tiles, "Roll finance to move a tile to the bottom row."),
        Verb.RESEARCH: _each("research <tile>", names.tiles, "Roll research to move a tile to the top row."),
        Verb.SWAP_OUT: _each(
            "swap out <tile>",
            names.tiles,
            "Name a tile of the row being filled. It goes into the bag if the dig or research that follows "
            "succeeds.",
        ),
        Verb.PEN: _each(
            "pen <tile>",
            names.tiles,
            "Name a tile for an empty enclosure. Naming the last one rolls defence.",
        ),
        Verb.RECAGE: _single("recage", "Roll defence to bring back an enclosure's escaped tiles."),
        Verb.SHOP: _single("shop", "Roll finance on Main Street, for the right to choose a deck."),
        Verb.TAKE: _each(
            "take <deck>", ("building", "development"), "Turn up that deck's top card and roll its test."
        ),
        Verb.ASK: _each("ask for <development>", names.developments, "Ask its holder for a development."),
        Verb.ACCEPT: _single("accept", "Hand over the development that was asked for."),
        Verb.REFUSE: _single("refuse", "Keep the development that was asked for."),
        Verb.USE_BUILDING: _single("use building", "Roll a building's test to raise entertainment."),
        Verb.NEUTRALISE: _single("neutralise", "Roll the continuous danger card's test to be rid of it."),
        Verb.DISCARD_BUILDING: _each(
            "discard <building>", names.buildings, "Give up a building when there is one too many."
        ),
        Verb.DISCARD_DEVELOPMENT: _each(
            "discard <development>", names.developments, "Give up a development when over the limit."
        ),
    }
    return tuple(kinds[verb] for verb in Verb)
