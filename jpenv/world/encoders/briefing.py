"""The `text-v1` observation of Jurassic World."""

from collections.abc import Iterable, Iterator

from ...compiled.jit import Record
from ...compiled.primitives import count, first_n, has, members_of, scratch
from ...core.events import counted
from ...core.position import Position
from ...observations.text import BriefingEncoder
from .. import explaining
from ..components import Names, WorldComponents
from ..estimates.attempts import ATTEMPT, Job, attempt_chance, plan_attempt
from ..explaining import building_use, development_use, dinosaur, still_needed
from ..rules.cards import buildings_forbidden, development_limit, entertainment_cap, holder_of, step_for
from ..rules.danger import card_toll, escape_toll, is_closed, is_lost, timer_chance, timer_icon
from ..rules.mission import can_complete
from ..terms import (
    ABILITIES,
    BUILDING_DECK,
    DECKS,
    DEVELOPMENT_DECK,
    GREY_ICON,
    NOWHERE,
    Phase,
    Verb,
)

_TASKS = {
    Phase.PLACE: "places its marker",
    Phase.HAMMOND: "keeps or gives the Hammond marker",
    Phase.ACT: "acts on {space}",
    Phase.REPLACE: "chooses what replaces {swap}",
    Phase.PEN: "names another dinosaur to join {chosen} in {space}",
    Phase.DECK: "has passed the test on main street, and chooses a deck",
    Phase.CONSENT: "is asked by seat {actor} for {asked}",
    Phase.DISCARD_BUILDING: "discards a building, since there is one too many",
    Phase.DISCARD_DEVELOPMENT: "discards a development, since it is over the limit",
}
_JOBS = {
    Job.DIG: "dig {tiles}",
    Job.RESEARCH: "research {tiles}",
    Job.PEN: "pen {tiles}",
    Job.RECAGE: "recage {tiles}",
    Job.SHOP: "shop",
    Job.ENTERTAIN: "use building",
    Job.NEUTRALISE: "neutralise",
}


class WorldBriefing(BriefingEncoder):
    @property
    def _components(self) -> WorldComponents:
        return self._ruleset.components  # type: ignore[return-value]

    @property
    def _names(self) -> Names:
        return self._ruleset.names  # type: ignore[attr-defined]

    def situation(self, position: Position, seat: int) -> Iterator[str]:
        rules = self._ruleset.rules
        state = position.record
        if position.truncated:
            yield f"The game was cut off after {counted(state.round_number, 'round')}, without a win."
        elif position.terminated:
            ending = "lost: danger reached its limit" if is_lost(rules, state) else "won: the mission is met"
            yield f"The game is over. In round {state.round_number} the team {ending}."
        else:
            space = state.marker[state.seat]
            task = _TASKS[state.phase].format(
                space="no space" if space == NOWHERE else self._names.spaces[space],
                swap=self._tiles(state.swap),
                chosen=self._tiles(state.chosen),
                actor=state.actor,
                asked=_listed(self._names.developments[card] for card in members_of(state.asked)),
            )
            yield f"Round {state.round_number}. Now seat {state.seat} {task}."
        yield (
            f"Danger is {state.danger} of {rules.danger_limit}. Entertainment is {state.entertainment} of "
            f"{rules.wanted_entertainment}, and the park's medals allow "
            f"{entertainment_cap(rules, state.park)}."
        )
        if lacking := list(still_needed(self._names, rules, state)):
            yield f"A win still needs: {', '.join(lacking)}."
        if not can_complete(rules, state.park, state.filled, first_n(rules.num_tiles)):
            yield "The empty enclosures can no longer take the dinosaurs that a win needs."

    def describe(self, position: Position, seat: int) -> Iterator[str]:
        rules = self._ruleset.rules
        state = position.record
        if not position.done:
            yield self._timer(rules, state)
        yield from self._dinosaurs(rules, state)
        yield from self._cards(rules, state)
        yield from (self._deck(state, deck) for deck in range(len(DECKS)))
        yield from (self._seat(rules, state, seat, each) for each in range(rules.players))
        if rules.errata:
            yield f"A seat may now hold {counted(development_limit(rules, state), 'development')}."

    def details(self, position: Position, action: int) -> str:
        rules = self._ruleset.rules
        state = position.record
        verb = rules.verb[action]
        attempt = scratch(ATTEMPT)
        plan_attempt(rules, state, action, attempt)
        odds = _percent(attempt_chance(rules, state, attempt, attempt.seat))
        if verb == Verb.HAMMOND:
            timer = (
                "" if timer_icon(state) == GREY_ICON else f", and passes the timer's test {odds} of the time"
            )
            return f"seat {attempt.seat} acts first{timer}"
        if verb == Verb.TAKE:
            return f"{odds} to get the card"
        if verb == Verb.ASK:
            use = development_use(self._components, rules, attempt.card)
            return f"seat {holder_of(rules, state, attempt.card)} holds it: {use}"
        if verb == Verb.PLACE:
            return self._prospect(rules, state, attempt, odds)
        if not attempt.target:
            return ""
        test = _test(rules, state, attempt, odds)
        unnamed = attempt.tiles & ~state.chosen & ~(1 << int(rules.subject[action]))
        if verb == Verb.SWAP_OUT or (verb == Verb.PEN and unnamed):
            return f"then for example {self._job(attempt)}: {test}"
        return test

    def _prospect(self, rules: Record, state: Record, attempt: Record, odds: str) -> str:
        """What a marker could do on a space as things stand."""
        if is_closed(rules, state, attempt.space):
            return "closed for now"
        if attempt.job == Job.TRADE:
            return "ask for a development" if attempt.ready else "no teammate has a development yet"
        if attempt.job == Job.NOTHING:
            return "it is filled, with nothing to do"
        is_row = attempt.job in (Job.DIG, Job.RESEARCH)
        source = state.dig_site if attempt.job == Job.DIG else state.bottom_row
        is_full = is_row and source and not attempt.ready
        if not attempt.ready and not (is_full and rules.errata):
            return "the row to fill is full" if is_full else "nothing to do there yet"
        example = "for example " if is_row or attempt.job == Job.PEN else ""
        swap = "swap one out of the full row, then " if is_full else ""
        return f"{swap}{example}{self._job(attempt)}: {_test(rules, state, attempt, odds)}"

    def _job(self, attempt: Record) -> str:
        return _JOBS[attempt.job].format(tiles=self._tiles(attempt.tiles))

    def _timer(self, rules: Record, state: Record) -> str:
        icon = timer_icon(state)
        toll = escape_toll(rules, state.escaped) + card_toll(rules, state)
        if icon == GREY_ICON:
            toll += rules.harder_sixth_round
            timer = "the grey icon, which plays a danger card"
        else:
            timer = (
                f"the timer's test of {ABILITIES[rules.timer_ability[icon]]} {rules.timer_target}+, which "
                f"seat {state.hammond} passes {_percent(timer_chance(rules, state, state.hammond))} of the "
                "time"
            )
        return f"This round ends with {timer}." + (
            f" As things stand, it also adds {toll} danger." if toll else ""
        )

    def _dinosaurs(self, rules: Record, state: Record) -> Iterator[str]:
        def in_full(tiles: int) -> str:
            return _listed(dinosaur(self._components, tile) for tile in members_of(tiles))

        enclosures = self._names.enclosures
        yield f"Bag: {self._tiles(state.bag)}."
        yield f"Dig site: {in_full(state.dig_site)}."
        yield f"Bottom row, {count(state.bottom_row)} of {rules.row_tiles}: {in_full(state.bottom_row)}."
        yield f"Top row, {count(state.top_row)} of {rules.row_tiles}: {in_full(state.top_row)}."
        for each in members_of(state.filled):
            escaped = int(state.penned[each]) & state.escaped
            loose = f" Escaped: {self._tiles(escaped)}." if escaped else ""
            yield f"{enclosures[each]}: {in_full(state.penned[each])}.{loose}"
        empty = (
            f"{name} ({counted(rules.pens[each], 'pen')})"
            for each, name in enumerate(enclosures)
            if not has(state.filled, each)
        )
        yield f"Empty enclosures: {_listed(empty)}."

    def _cards(self, rules: Record, state: Record) -> Iterator[str]:
        buildings = (
            f"{self._names.buildings[card]} ({building_use(self._components, rules, card)}"
            f"{_unless_met(state, BUILDING_DECK, card)})"
            for card in members_of(state.buildings)
        )
        forbidden = ", forbidden for now" if buildings_forbidden(rules, state) else ""
        yield (
            f"Buildings, {count(state.buildings)} of {rules.building_spaces}{forbidden}: "
            f"{_listed(buildings)}."
        )
        if state.removed:
            yield (
                "Out of the game: "
                f"{_listed(self._names.buildings[card] for card in members_of(state.removed))}."
            )
        for card in (self._components.danger_cards[each] for each in members_of(state.continuous)):
            assert card.neutralise is not None
            yield (
                f"Continuous danger card: {card.name.value} ({explaining.effects(card)}; neutralise with "
                f"{explaining.test(card.neutralise.value)})."
            )

    def _deck(self, state: Record, deck: int) -> str:
        names = self._names.decks[deck]
        cards = state.deck[deck, : state.deck_size[deck]].tolist()
        unseen = _listed(names[card] for card in sorted(cards[: state.unseen[deck]]))
        known = [names[card] for card in cards[state.unseen[deck] :]]
        below = f" Below them, in this order: {_listed(known)}." if known else ""
        return f"{DECKS[deck].capitalize()} deck, unseen and in some order: {unseen}.{below}"

    def _seat(self, rules: Record, state: Record, viewer: int, seat: int) -> str:
        employee = state.employee[seat]
        dice = ", ".join(
            f"{name} {number}" for name, number in zip(ABILITIES, rules.dice[employee], strict=True)
        )
        facts = [
            f"Seat {seat}{' (you)' if seat == viewer else ''}: {self._names.employees[employee]}. Dice: "
            f"{dice}."
        ]
        if seat == state.hammond:
            facts.append("Holds the Hammond marker.")
        if state.marker[seat] != NOWHERE:
            facts.append(f"Is on {self._names.spaces[state.marker[seat]]}.")
        for card in members_of(state.developments[seat]):
            use = development_use(self._components, rules, card)
            facts.append(
                f"Has {self._names.developments[card]} ({use}{_unless_met(state, DEVELOPMENT_DECK, card)})."
            )
        return " ".join(facts)

    def _tiles(self, tiles: int) -> str:
        return _listed(self._names.tiles[tile] for tile in members_of(tiles))


def _test(rules: Record, state: Record, attempt: Record, odds: str) -> str:
    test = f"{ABILITIES[attempt.ability]} {attempt.target}+, {odds}"
    if attempt.job != Job.ENTERTAIN:
        return test
    room = max(entertainment_cap(rules, state.park) - state.entertainment, 0)
    return f"{test}, for {min(step_for(rules, state, attempt.seat, attempt.card), room)} entertainment"


def _unless_met(state: Record, deck: int, card: int) -> str:
    return "" if has(state.met[deck], card) else ", which is not met"


def _percent(chance: float) -> str:
    """Only what is certain reads as 0% or 100%."""
    return f"{min(max(chance, 0.01), 0.99) if 1e-9 < chance < 1 - 1e-9 else chance:.0%}"


def _listed(names: Iterable[str]) -> str:
    return ", ".join(names) or "none"
