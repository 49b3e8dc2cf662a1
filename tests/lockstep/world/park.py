"""Everything on the table, and the questions that several rules ask about it."""

from .components import FEWEST_PLAYERS, MEDALS, components_of
from .deck import Deck

VALUES = (
    "phase",
    "round",
    "hammond",
    "actor",
    "seat",
    "danger",
    "entertainment",
    "continuous",
    "swap",
    "asked",
)
SEQUENCES = ("employees", "markers", "rolls")
SETS = ("dig_site", "bag", "bottom_row", "top_row", "escaped", "chosen", "buildings", "removed_buildings")
DECKS = ("building_deck", "development_deck", "danger_deck")


class Park:
    """Has an attribute for each key of a position's state."""

    def __init__(self, options, state, counts):
        self.counts = counts
        self.components = components_of(options.get("components", "standard"))
        self.players = options["players"]
        self.mission = self.components.missions[options.get("mission", "easy")]
        self.errata = options.get("errata", True)
        self.harder_continuous = options.get("harder_continuous", False)
        self.harder_sixth_round = options.get("harder_sixth_round", False)
        self.max_rounds = options.get("max_rounds", 200)
        self.load(state)

    def load(self, state):
        for key in VALUES:
            setattr(self, key, state[key])
        for key in SEQUENCES + SETS:
            setattr(self, key, list(state[key]))
        for key in DECKS:
            setattr(self, key, Deck(state[key]))
        self.enclosures = {name: list(tiles) for name, tiles in state["enclosures"].items()}
        self.developments = [list(cards) for cards in state["developments"]]

    def state(self):
        order = self.components.file_order
        attributes = vars(self)
        state = {key: attributes[key] for key in VALUES + SEQUENCES}
        for key in SETS:
            state[key] = sorted(attributes[key], key=order)
        for key in DECKS:
            state[key] = attributes[key].state()
        state["enclosures"] = {name: sorted(tiles, key=order) for name, tiles in self.enclosures.items()}
        state["developments"] = [sorted(cards, key=order) for cards in self.developments]
        return state

    def count(self, rule, happened=True):
        if happened:
            self.counts[rule] += 1

    def count_card(self, rule):
        """Other sets may give a card's name another meaning."""
        self.count(rule, self.components.name.startswith("standard"))

    def for_this_team(self, values_by_players):
        return values_by_players[self.players - FEWEST_PLAYERS]

    def left_of(self, seat, places=1):
        return (seat + places) % self.players

    def dinosaurs(self):
        """Loose ones too."""
        return [tile for tiles in self.enclosures.values() for tile in tiles]

    def number_of(self, **wanted):
        return len(self.components.matching(self.dinosaurs(), wanted))

    def tiles_per_medal(self):
        return 2 if self.errata else 1

    def medals_reached(self, level):
        return [medal for medal in MEDALS if self.components.tracks[medal] <= level]

    def has_building_space(self):
        return len(self.buildings) < self.components.building_spaces

    def lasting_effects(self, kind):
        if self.continuous is None:
            return []
        effects = self.components.danger_cards[self.continuous]["effects"]
        return [effect for effect in effects if effect["kind"] == kind]

    def is_closed(self, location):
        return any(effect["location"] == location for effect in self.lasting_effects("close"))

    def mission_is_met(self):
        return self.entertainment >= self.mission["entertainment"] and all(
            self.number_of(group=group) >= asked for group, asked in self.groups_asked().items()
        )

    def groups_asked(self):
        return {
            "big predator": self.mission["big_predators"],
            "small predator": self.mission["small_predators"],
            "small herbivore": self.mission["small_herbivores"],
            "big herbivore": self.mission["big_herbivores"],
        }

    def is_won(self):
        return self.mission_is_met() and self.continuous is None and not self.escaped and not self.is_lost()

    def is_lost(self):
        return self.danger >= self.components.tracks["danger_limit"]
