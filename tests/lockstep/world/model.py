"""A plain model of Jurassic World, written from the rules alone. This file has the order of play."""

from . import buildings, cards, choices, danger, enclosures, fossils, progress, set_up
from .chance import Chance
from .park import Park


class Model:
    def __init__(self, options, state, counts):
        self.options = options
        self.park = Park(options, state, counts)
        self.revealed = False
        self.rewards = dict.fromkeys(("outcome", "progress"))
        self.score, self.potential = progress.measure(self.park)

    @property
    def status(self):
        if self.park.is_won() or self.park.is_lost():
            return "terminated"
        return "truncated" if self.park.phase == "over" else "playing"

    def check_start(self):
        set_up.check(self.park, self.options.get("employees"))

    def state(self):
        return self.park.state()

    def legal_actions(self):
        return choices.legal_actions(self.park)

    def scores(self):
        return [self.score] * self.park.players

    def outcome(self):
        return [self.park.is_won() - self.park.is_lost()] * self.park.players

    def apply(self, action, after):
        park = self.park
        chance = Chance(after)
        potential_before = self.potential
        park.rolls = []
        if park.phase == "place":
            self._place(action.removeprefix("place on "))
        elif park.phase == "hammond":
            self._hand_over(0 if action == "keep hammond" else int(action.removeprefix("give hammond +")))
        else:
            self._act(action, chance)
            self.score, self.potential = progress.measure(park)
        self.revealed = chance.revealed
        reward = self.options.get("reward", "outcome")
        park.count(f"reward: {reward}", park.phase == "over")
        gain = self.potential - potential_before
        self.rewards = {"outcome": self.outcome(), "progress": [gain] * park.players}
        return self.rewards[reward]

    def _place(self, space):
        park = self.park
        park.markers[park.seat] = space
        park.seat = park.left_of(park.seat)
        if park.seat == park.hammond:
            park.phase = "hammond"

    def _hand_over(self, places):
        park = self.park
        park.count(f"ruling 3: the marker is {'given' if places else 'kept'}")
        park.hammond = park.seat = park.actor = park.left_of(park.hammond, places)
        park.phase = "act"

    def _act(self, action, chance):
        park = self.park
        # A move that calls for a further decision sets another phase.
        phase = park.phase
        park.phase = "act"
        self._move(phase, action, chance)
        if park.phase == "act":
            self._end_action(chance)

    def _move(self, phase, action, chance):
        park = self.park
        match action.split(" "):
            case ["pass"]:
                choices.count_pass(park)
            case ["dig" | "research" as verb, *tile]:
                fossils.advance(park, chance, verb, " ".join(tile))
            case ["swap", "out", *tile]:
                fossils.name_swap(park, " ".join(tile))
            case ["pen", *tile]:
                enclosures.pen(park, chance, " ".join(tile))
            case ["recage"]:
                enclosures.recage(park, chance)
            case ["shop"]:
                cards.shop(park, chance)
            case ["take", "building"]:
                cards.take_building(park, chance)
            case ["take", "development"]:
                cards.take_development(park, chance)
            case ["discard", *card] if phase == "discard building":
                cards.discard_building(park, " ".join(card))
            case ["discard", *card]:
                cards.discard_development(park, " ".join(card))
            case ["ask", "for", *card]:
                cards.ask(park, " ".join(card))
            case ["accept" | "refuse"]:
                cards.answer(park, action == "accept")
            case ["use", "building"]:
                buildings.use(park, chance)
            case ["neutralise"]:
                danger.neutralise(park, chance)
            case _:
                raise ValueError(f"unknown action {action}")

    def _end_action(self, chance):
        park = self.park
        park.markers[park.actor] = None
        if park.is_won():
            park.count_card(f"end: {park.mission['name']} mission won")
            self._end_game()
            return
        if park.mission_is_met():
            park.count("ruling 19: a continuous card delays the win", park.continuous)
            park.count("ruling 19: an escape delays the win", park.escaped)
        park.actor = park.seat = park.left_of(park.actor)
        if park.actor == park.hammond:
            self._end_round(chance)

    def _end_round(self, chance):
        park = self.park
        danger.end_round(park, chance)
        if park.is_lost() or park.round == park.max_rounds:
            park.count("end: lost" if park.is_lost() else "ruling 19: truncated")
            self._end_game()
        else:
            park.round += 1
            park.phase = "place"
            park.actor = None

    def _end_game(self):
        park = self.park
        park.phase = "over"
        park.actor = None
        park.seat = park.hammond
        park.markers = [None] * park.players
