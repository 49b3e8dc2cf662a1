"""The cards, the rules and the events in words.

Every number comes from the options or the components.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ..compiled.jit import Record
from ..compiled.primitives import has, lowest, members_of
from ..core.events import Event, EventKind, counted, with_headings
from .components import Condition, DangerCard, Development, Names, Test, TileFilter, WorldComponents
from .rules.mission import missing_entertainment, missing_of_group, missing_of_medal
from .terms import (
    ABILITIES,
    BUILDING_DECK,
    DEVELOPMENT_DECK,
    DIE_FACES,
    GROUPS,
    LOCATIONS,
    MAX_CARDS,
    MAX_DICE,
    MEDALS,
    MIN_PLAYERS,
    TIMER_ICONS,
    Cause,
    Kind,
)

_EFFECTS = {
    "bonus": "+{amount} {ability}",
    "extra_die": "+1 {ability} die",
    "reroll": "reroll {ability}",
    "extra_entertainment": "+{amount} entertainment",
    "raise_danger": "danger +{amount}",
    "lower_entertainment": "entertainment -{amount}",
    "escape": "every {tiles} escapes",
    "empty_row": "the {row} row is emptied",
    "forbid_buildings": "buildings are forbidden",
    "close": "the {location} is closed",
    "penalty": "-{amount} {ability}",
    "danger_each_round": "danger +{amount} each round",
}


def test(needed: Test) -> str:
    return f"{needed.ability} {needed.target}+"


def effects(card: Development | DangerCard) -> str:
    texts = []
    for each in card.effects:
        tiles = _tiles(each.value) if isinstance(each.value, TileFilter) else ""
        texts.append(_EFFECTS[each.value.kind].format(**dict(each.value), tiles=tiles))
    return ", ".join(texts) or "no effect"


def _tiles(chosen: TileFilter) -> str:
    kind = chosen.group or chosen.diet or ("" if chosen.names else "dinosaur")
    return " ".join(filter(None, (chosen.medal, kind, " / ".join(chosen.names or ()))))


def condition(needed: Condition, players: int, nested: bool = False) -> str:
    if needed.of:
        text = (" and " if needed.kind == "all_of" else " or ").join(
            condition(each, players, True) for each in needed.of
        )
        return f"({text})" if nested else text
    if needed.count and needed.names:
        return f"{needed.count} of {_tiles(needed)}" if len(needed.names) > 1 else _tiles(needed)
    if needed.count:
        return counted(needed.count, _tiles(needed))
    if needed.by_players:
        return f"{counted(needed.by_players[players - MIN_PLAYERS], 'development')} in play"
    if needed.level:
        return f"entertainment {needed.level}+"
    return f"entertainment past {needed.medal}" if needed.medal else "all spaces built on"


def total(rolled: Mapping[str, Any]) -> int:
    return sum(rolled["dice"]) + rolled["modifier"]


def passed(rolled: Mapping[str, Any]) -> bool:
    return total(rolled) >= rolled["target"]


def roll(rolled: Mapping[str, Any]) -> str:
    dice = ", ".join(map(str, rolled["dice"])) + (f" ({rolled['modifier']:+d})" if rolled["modifier"] else "")
    needed = f"{rolled['ability']} {rolled['target']}"
    verdict = "passed" if passed(rolled) else "failed"
    return f"Seat {rolled['seat']} rolls {dice}: {total(rolled)} against {needed}, {verdict}."


def rules_text(components: WorldComponents, rules: Record) -> str:
    sections = {
        "Aim": _aim(rules),
        "Tests": _tests(),
        "A round": _round(rules),
        "Dinosaurs": _dinosaurs(components, rules),
        "Buildings and entertainment": _buildings(components, rules),
        "Developments": _developments(components, rules),
        "Danger": _danger(components, rules),
        "What you know": _knowledge(),
    }
    return with_headings(sections)


def dinosaur(components: WorldComponents, tile: int) -> str:
    each = components.dinosaurs[tile]
    return (
        f"{each.name.value} ({each.group.value}, {each.medal.value}; dig {each.dig.value}, research "
        f"{each.research.value}, defence {each.defence.value}, escape {each.escape.value})"
    )


def building_use(components: WorldComponents, rules: Record, card: int) -> str:
    each = components.buildings[card]
    once = ", one roll only" if has(rules.single_use, card) else ""
    use = f"{test(each.test.value)} for {each.entertainment.value} entertainment{once}"
    return use + _condition(components, rules, BUILDING_DECK, card)


def development_use(components: WorldComponents, rules: Record, card: int) -> str:
    return effects(components.developments[card]) + _condition(components, rules, DEVELOPMENT_DECK, card)


def still_needed(names: Names, rules: Record, state: Record, brief: bool = False) -> Iterator[str]:
    """All that stands between the team and a win. The brief form is for readers who see the board."""
    for group, name in enumerate(GROUPS):
        if missing := missing_of_group(rules, state.park, group):
            yield counted(missing, f"more {name}")
    if missing := missing_entertainment(rules, state):
        yield f"{missing} more entertainment"
    for medal, name in enumerate(MEDALS):
        if missing := missing_of_medal(rules, state.park, medal):
            in_full = f"{missing} more {name} among the park's dinosaurs"
            yield counted(missing, f"more {name} medal") if brief else in_full
    if state.escaped:
        yield f"recaging {', '.join(names.tiles[tile] for tile in members_of(state.escaped))}"
    if state.continuous:
        yield f"neutralising {names.danger_cards[lowest(state.continuous)]}"


def _condition(components: WorldComponents, rules: Record, deck: int, card: int) -> str:
    needed = (components.buildings, components.developments)[deck][card].condition
    if needed is None or not has(rules.conditional[deck], card):
        return ""
    return f", needs {condition(needed.value, int(rules.players))}"


def _aim(rules: Record) -> Iterator[str]:
    wanted = ", ".join(
        counted(number, group) for group, number in zip(GROUPS, rules.wanted, strict=True) if number
    )
    yield (
        f"{rules.players} teammates, in seats 0 to {rules.players - 1}, run a dinosaur park, and win or lose "
        f"together. The mission is to have at least {wanted} in the park, and entertainment at "
        f"{rules.wanted_entertainment} or more. The team wins as soon as an action ends with the mission "
        "met, no dinosaur escaped and no continuous danger card in play. It loses when danger reaches "
        f"{rules.danger_limit}. Danger and entertainment both start at 1, and never fall below it. After "
        f"{counted(rules.max_rounds, 'round')} the game is cut off without a win."
    )


def _tests() -> Iterator[str]:
    yield (
        f"Each seat is an employee with 1 to {MAX_DICE} dice in each ability: {', '.join(ABILITIES)}. For a "
        f"test such as finance 8+, you roll your finance dice of {DIE_FACES} sides, apply bonuses and "
        "penalties, and pass with a total of 8 or more. The game rolls for you. A failed test ends your "
        "action with nothing gained."
    )


def _round(rules: Record) -> Iterator[str]:
    room = ", ".join(f"{rules.hexagons[space]} on the {name}" for space, name in enumerate(LOCATIONS))
    yield "One seat holds the Hammond marker, at first seat 0. Clockwise means by rising seat number."
    yield (
        "1. Clockwise from the holder, each seat puts its marker on a space with `place on <space>`. The "
        f"room for markers is {room}, and 1 on each enclosure, each building and the continuous danger card. "
        "You may place where there is nothing to do yet, and count on a teammate who acts before you."
    )
    yield "2. The holder plays `keep hammond`, or `give hammond +<k>` to the seat k places clockwise."
    yield "3. Clockwise from the new holder, each seat takes the one action of its space, or plays `pass`."
    yield "4. The holder takes the timer's test, danger rises as described below, and the markers come back."


def _dinosaurs(components: WorldComponents, rules: Record) -> Iterator[str]:
    yield (
        f"The dig site shows {rules.dig_site_tiles} dinosaurs, and is refilled at random from a bag. The "
        f"laboratory has a bottom row and a top row, each with room for {rules.row_tiles}. Predators are "
        "carnivores. A dinosaur reaches the park in three actions, each against one of its own values:"
    )
    yield (
        "* On the dig site, `dig <dinosaur>` tests finance against its dig value, and moves it to the bottom "
        "row."
    )
    yield (
        "* On the laboratory, `research <dinosaur>` tests research, and moves it from the bottom row to the "
        "top row."
    )
    pens = ", ".join(f"{each.name} {each.pens.value}" for each in components.board.enclosures)
    yield (
        "* On an empty enclosure, you name a dinosaur of the top row for every pen, each with `pen "
        "<dinosaur>`. They must be all carnivores or all herbivores. One defence test, against their highest "
        "defence value, moves them all into the park for good. So plan which enclosures the mission's "
        f"dinosaurs will fill. The numbers of pens are: {pens}."
    )
    if rules.errata:
        yield (
            "Before you dig or research, `swap out <dinosaur>` names one in the row that you are filling. It "
            "goes into the bag if the test is passed. With a full row, that is the only way."
        )
    else:
        yield "Nothing can be moved into a full row."
    yield "The dinosaurs, with group and medal, are:"
    yield from (f"* {dinosaur(components, tile)}" for tile in range(rules.num_tiles))


def _buildings(components: WorldComponents, rules: Record) -> Iterator[str]:
    if rules.errata:
        when_full = "With one too many, the builder gives up any of them with `discard <building>`."
    else:
        when_full = "While it is full, no building can be taken."
    yield (
        f"On main street, `shop` tests finance {rules.main_street_target}+. If you pass, `take building` or "
        "`take development` turns up that deck's top card, and you roll the test to get it. A card that is "
        "failed or discarded goes under its deck. The park has room for "
        f"{counted(rules.building_spaces, 'building')}. {when_full}"
    )
    gates = ", ".join(
        f"{space} needs {medal}" for medal, space in zip(MEDALS, rules.medal_space, strict=True)
    )
    yield (
        "On a building, `use building` rolls its test to raise entertainment, which ends at "
        f"{rules.entertainment_limit}. Entertainment stops just short of a medal's level until the park has "
        f"{counted(rules.gate_tiles, 'dinosaur')} of that very medal: level {gates}. A card that needs "
        "something can be got without it, but works only while it is true. Dinosaurs count for that if they "
        "are in the park, even when escaped. To be past a medal, entertainment must be above that medal's "
        "level. All spaces are built on when the park has no room for another building. A building marked "
        "`one roll only` leaves the game after its first roll, passed or failed. The buildings are:"
    )
    for card, name in enumerate(components.names().buildings):
        test = _test_to_get(rules, BUILDING_DECK, card)
        yield f"* {name}: get with {test}; use with {building_use(components, rules, card)}"


def _developments(components: WorldComponents, rules: Record) -> Iterator[str]:
    yield (
        f"A development helps only its holder. No test has more than {MAX_DICE} dice, and a reroll repeats a "
        "failed test once. Extra entertainment is added whenever its holder uses a building with success. "
        "On the trade zone, `ask for <development>` asks a teammate for one, who answers "
        "with `accept` or `refuse`."
    )
    if rules.errata:
        yield (
            "You may hold 1 development, and 1 more for each medal's level that entertainment stands at or "
            "above. If a new one takes you over that limit, you give one up with `discard <development>`."
        )
    yield "The developments are:"
    for card, name in enumerate(components.names().developments):
        test = _test_to_get(rules, DEVELOPMENT_DECK, card)
        yield f"* {name}: get with {test}; {development_use(components, rules, card)}"


def _test_to_get(rules: Record, deck: int, card: int) -> str:
    return f"{ABILITIES[rules.card_ability[deck, card]]} {rules.card_target[deck, card]}+"


def _danger(components: WorldComponents, rules: Record) -> Iterator[str]:
    abilities = ", ".join(ABILITIES[ability] for ability in rules.timer_ability[1:])
    sixth = " Danger also rises by 1 in that round." if rules.harder_sixth_round else ""
    yield (
        f"The timer's test has the target {rules.timer_target}. In rounds 1 to {TIMER_ICONS - 1} its ability "
        f"is {abilities}. Developments {'do not help' if rules.errata else 'help'} with it. If it is failed, "
        f"danger rises by 1 and a danger card is played. Round {TIMER_ICONS} has the grey icon: a card is "
        f"played with no test.{sixth} Then the cycle starts again. Danger never falls."
    )
    harder = " Danger also rises by 1 at the end of each later round that it lasts." * int(
        rules.harder_continuous
    )
    yield (
        "Most cards act once and go under the deck. A continuous card stays until a seat on the space "
        "`danger card` passes its test with `neutralise`, and meanwhile other continuous cards are skipped. "
        f"Its danger for each round starts in the next round.{harder} A marker on a closed space can only "
        "pass. Forbidden buildings can be neither taken nor used. An emptied row goes into the bag."
    )
    yield (
        "Only dinosaurs in the park can escape. From the next round on, each adds its escape value to danger "
        "at the end of every round. On its enclosure, `recage` tests defence against the highest defence "
        "value of those that escaped from there, and brings them all back. The danger cards are:"
    )
    for card in components.danger_cards:
        lasting = f"; continuous, neutralise with {test(card.neutralise.value)}" if card.neutralise else ""
        yield f"* {card.name.value}: {effects(card)}{lasting}"


def _knowledge() -> Iterator[str]:
    yield (
        "All seats see the same, and cannot talk. Only future dice, draws from the bag and the order of the "
        "cards that nobody has seen yet are hidden."
    )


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
            yield f"Danger card for {reason}: {event.subject} ({effects(card)}{stays})."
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
    told = roll({**rolled, "dice": dice, "modifier": modifier})
    return f"Timer: {told}" if test.cause == "timer" else told
