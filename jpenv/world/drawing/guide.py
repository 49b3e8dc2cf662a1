"""Explains a position of Jurassic World to a person."""

from collections import Counter

from ...compiled.primitives import count, first_n, has, lowest, members_of
from ...core.events import counted
from ...core.games import Game
from ...drawing.artist import Breakdown, Guide
from ...files.components import built_in_sets
from ..components import SETS, Names
from ..explaining import REASONS, building_use, development_use, still_needed
from ..options import RANDOM
from ..rules.cards import buildings_forbidden, entertainment_cap, holder_of, usable_buildings
from ..rules.danger import is_closed, is_lost, timer_icon
from ..rules.dinosaurs import has_room, row_to_fill, tiles_to_take
from ..rules.mission import can_complete
from ..terms import (
    BUILDING_DECK,
    DANGER_CARD,
    DIG_SITE,
    FIRST_ENCLOSURE,
    GREY_ICON,
    LABORATORY,
    MAIN_STREET,
    MAX_PLAYERS,
    MIN_PLAYERS,
    NOWHERE,
    TRADE_ZONE,
    Phase,
    Verb,
)

_SPACE_OF = {
    Verb.DIG: DIG_SITE,
    Verb.RESEARCH: LABORATORY,
    Verb.SHOP: MAIN_STREET,
    Verb.ASK: TRADE_ZONE,
    Verb.NEUTRALISE: DANGER_CARD,
}
_JOB_ON = {
    DIG_SITE: "choose a dinosaur to dig for, by a test of finance",
    LABORATORY: "choose a dinosaur of the bottom row to research",
    MAIN_STREET: "shop, by a test of finance, for the chance of a building or a development",
    TRADE_ZONE: "ask a teammate for a development",
    DANGER_CARD: "try to neutralise it",
}


class WorldGuide(Guide):
    @classmethod
    def choices(cls, game: Game) -> dict[str, list[object]]:
        return {
            "players": [*range(MIN_PLAYERS, MAX_PLAYERS + 1)],
            "mission": [mission.name for mission in game.components.missions],
            "employees": [None, RANDOM],
            "components": [*built_in_sets(SETS)],
        }

    @property
    def names(self) -> Names:
        return self.game.components.names()

    def aim(self) -> str:
        return (
            "You win or lose as a team. Bring the mission's dinosaurs from the dig site, through the "
            "laboratory, into the park, and raise entertainment with buildings, before danger reaches "
            f"{self.rules.danger_limit}. In each round every seat places a marker, and then rolls its dice "
            "for the action there."
        )

    def decision(self) -> str:
        state = self.state
        names = self.names
        if state.phase == Phase.PLACE:
            return (
                "Place a marker, which chooses this round's action. The actions follow once all have placed."
            )
        if state.phase == Phase.HAMMOND:
            timer = (
                "" if timer_icon(state) == GREY_ICON else ", and takes the timer's test at the round's end"
            )
            return f"All have placed: choose who holds the Hammond marker. That seat acts first{timer}."
        if state.phase == Phase.REPLACE:
            return f"{self._tiles(state.swap)} is to be swapped out: choose the dinosaur for its place."
        if state.phase == Phase.PEN:
            return f"One test fills all the pens: choose a dinosaur to join {self._tiles(state.chosen)}."
        if state.phase == Phase.DECK:
            return "The test on Main Street was passed: choose a deck, and roll for its top card."
        if state.phase == Phase.CONSENT:
            return (
                f"Seat {state.actor} asks for {names.developments[lowest(state.asked)]}: give it or keep it."
            )
        if state.phase == Phase.DISCARD_BUILDING:
            return f"The park has room for {counted(self.rules.building_spaces, 'building')}: give one up."
        if state.phase == Phase.DISCARD_DEVELOPMENT:
            return "That is one development over the limit: give one up."
        space = int(state.marker[state.seat])
        if space == NOWHERE:
            return "The marker's space has left the game, so all that is left is to pass."
        where = f"The marker is on {names.spaces[space]}"
        if len(self.position.legal_actions()) == 1:
            return f"{where}, but {self._why_idle(space)}. All that is left is to pass."
        return f"{where}: {self._job_on(space)}."

    def progress(self) -> str:
        rules = self.rules
        state = self.state
        needs = ", ".join(still_needed(self.names, rules, state, brief=True))
        cap = entertainment_cap(rules, state.park)
        sentences = [f"Danger is {state.danger} of {rules.danger_limit}."]
        verb = "needed" if self.position.done else "needs"
        sentences.append(f"A win still {verb} {needs}." if needs else "The mission is met.")
        if state.entertainment == cap < rules.wanted_entertainment:
            sentences.append(f"Entertainment waits at {cap} for those medals.")
        if not can_complete(rules, state.park, state.filled, first_n(rules.num_tiles)):
            sentences.append("The empty enclosures can no longer take those dinosaurs.")
        return " ".join(sentences)

    def breakdown(self) -> Breakdown | None:
        sources = self._sources_of_danger().most_common()
        rows = [[cause[0].upper() + cause[1:], f"+{amount}"] for cause, amount in sources]
        return Breakdown("Where the danger came from", rows) if rows else None

    def ending(self) -> str:
        rules = self.rules
        state = self.state
        rounds = counted(state.round_number, "round")
        if self.position.truncated:
            return f"The limit of {rounds} came before the mission was met."
        if not is_lost(rules, state):
            return (
                f"After {rounds}, the park has the mission's dinosaurs and entertainment at "
                f"{state.entertainment}, with nothing escaped and no danger card in play. Danger stayed at "
                f"{state.danger}, below {rules.danger_limit}."
            )
        causes = [REASONS.get(each.cause, each.cause) for each in self.events if each.kind == "danger"]
        blow = f" The last of it came from {causes[-1]}." if causes else ""
        return f"After {rounds}, danger reached {rules.danger_limit} before the mission was met.{blow}"

    def details(self, action: int) -> str:
        rules = self.rules
        verb = rules.verb[action]
        subject = int(rules.subject[action])
        components = self.game.components
        if verb == Verb.DISCARD_BUILDING:
            return f"it offers {building_use(components, rules, subject)}"
        if verb in (Verb.DISCARD_DEVELOPMENT, Verb.ACCEPT, Verb.REFUSE):
            card = subject if verb == Verb.DISCARD_DEVELOPMENT else lowest(self.state.asked)
            return f"{self.names.developments[card]}: {development_use(components, rules, card)}"
        building = subject - int(rules.first_building_space)
        if verb == Verb.PLACE and building >= 0 and not has(usable_buildings(rules, self.state), building):
            return self._why_idle(subject)
        return super().details(action)

    def is_half_made(self) -> bool:
        return self.state.phase in (Phase.REPLACE, Phase.PEN)

    def why_not(self, action: int) -> str:
        rules = self.rules
        state = self.state
        verb = rules.verb[action]
        subject = int(rules.subject[action])
        if state.phase == Phase.PLACE:
            return "every hexagon there has a marker" if verb == Verb.PLACE else ""
        if state.phase == Phase.DECK and verb == Verb.TAKE:
            return self._why_no_deck(subject)
        space = int(state.marker[state.seat])
        if state.phase not in (Phase.ACT, Phase.REPLACE, Phase.PEN) or space == NOWHERE:
            return ""
        elsewhere = f"your marker is on {self.names.spaces[space]}"
        if verb == Verb.ASK and holder_of(rules, state, subject) == state.seat:
            return ""
        if verb == Verb.PEN:
            return self._why_not_pen(space, subject) if self._is_enclosure(space) else elsewhere
        if verb in _SPACE_OF and _SPACE_OF[verb] != space:
            return elsewhere
        if verb == Verb.RECAGE and not is_closed(rules, state, space):
            return "no dinosaur has escaped from here"
        return self._why_idle(space) if verb in (*_SPACE_OF, Verb.RECAGE, Verb.USE_BUILDING) else ""

    def _job_on(self, space: int) -> str:
        state = self.state
        if space <= LABORATORY and not has_room(self.rules, row_to_fill(state, space)):
            return "the row to fill is full, so first choose a dinosaur there to swap out"
        if space in _JOB_ON:
            return _JOB_ON[space]
        if not self._is_enclosure(space):
            return "use it to raise entertainment"
        if has(state.filled, space - FIRST_ENCLOSURE):
            return "recage its escaped dinosaurs, by a test of defence"
        pens = counted(self.rules.pens[space - FIRST_ENCLOSURE], "dinosaur")
        return f"choose {pens} from the laboratory's top row, for a test of defence"

    def _why_idle(self, space: int) -> str:
        """Why a marker cannot take its space's action."""
        rules = self.rules
        state = self.state
        if is_closed(rules, state, space):
            return f"{self.names.danger_cards[lowest(state.continuous)]} has closed it"
        if space <= LABORATORY:
            if not tiles_to_take(state, space):
                return "there is no dinosaur to take"
            return "the row to fill is full" + ", so swap one out first" * bool(rules.errata)
        if space == MAIN_STREET:
            return "neither deck can be chosen"
        if space == TRADE_ZONE:
            return "no teammate has a development"
        if self._is_enclosure(space):
            if has(state.filled, space - FIRST_ENCLOSURE):
                return "it is filled, and nothing has escaped from it"
            pens = counted(rules.pens[space - FIRST_ENCLOSURE], "dinosaur")
            return f"it needs {pens} of one diet in the laboratory's top row"
        if buildings_forbidden(rules, state):
            return f"{self.names.danger_cards[lowest(state.continuous)]} forbids buildings"
        use = building_use(self.game.components, rules, space - rules.first_building_space)
        return f"its condition is not met ({use})"

    def _why_not_pen(self, space: int, tile: int) -> str:
        state = self.state
        if has(state.filled, space - FIRST_ENCLOSURE):
            return f"{self.names.spaces[space]} is filled"
        if has(state.chosen, tile):
            return "it is chosen already"
        return "an enclosure takes only one diet" if state.chosen else self._why_idle(space)

    def _why_no_deck(self, deck: int) -> str:
        if deck == BUILDING_DECK and buildings_forbidden(self.rules, self.state):
            return "a danger card forbids buildings"
        is_full = count(self.state.buildings) >= self.rules.building_spaces
        return "the park has no room" if is_full and self.state.deck_size[deck] else "the deck is empty"

    def _is_enclosure(self, space: int) -> bool:
        return FIRST_ENCLOSURE <= space < self.rules.first_building_space

    def _sources_of_danger(self) -> Counter[str]:
        sources: Counter[str] = Counter()
        for event in self.events:
            if event.kind == "danger":
                sources[REASONS.get(event.cause, event.cause)] += int(event.amount)
        return sources

    def _tiles(self, tiles: int) -> str:
        return " and ".join(self.names.tiles[tile] for tile in members_of(tiles))
