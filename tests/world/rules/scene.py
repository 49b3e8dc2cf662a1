"""Hand-built positions, played by the engine and the model at once.

The components are those of `tests/lockstep/world/pinned.yaml`, with eight more single pens and with the
Generalist, who has two dice in every ability and sits in seat 0. Enclosures A to D have one pen, E and F
have two, G and H three.
"""

from tests.lockstep.harness import Lockstep
from tests.lockstep.world.changed_sets import pinned
from tests.lockstep.world.components import ABILITIES, components_of, content_of

TRIES = 5000
DECKS = {"building_deck": "buildings", "development_deck": "developments", "danger_deck": "danger_cards"}
TEAM = ["Generalist", "Director", "Researcher", "Park Ranger", "Engineer", "Mascot"]
GENERALIST = {"name": "Generalist", **dict.fromkeys(ABILITIES, 2)}

REX = "Tyrannosaurus Rex"
CARNOTAURUS = "Carnotaurus"
BARYONYX = "Baryonyx"
RAPTOR = "Velociraptor"
PTERANODON = "Pteranodon"
DILO = "Dilophosaurus"
RAPTOR_BABY = "Raptor Baby"
COMPY = "Compsognathus"
STYGI = "Stygimoloch"
GALLI = "Gallimimus"
TRIKE_BABY = "Triceratops Baby"
PROTO = "Protoceratops"
APATO = "Apatosaurus"
STEGO = "Stegosaurus"
ANKYLO = "Ankylosaurus"
SINO = "Sinoceratops"

MEDALLISTS = {"bronze": [GALLI, COMPY], "silver": [STYGI, RAPTOR], "gold": [REX, APATO]}
ALL_MEDALS = [tile for tiles in MEDALLISTS.values() for tile in tiles]
EASY_PARK = [*ALL_MEDALS, PROTO]


def pinned_with(**changes):
    content = pinned()
    content["board"]["enclosures"] += [{"name": f"Annex {n}", "pens": 1} for n in range(1, 9)]
    content["employees"].append(GENERALIST)
    for key, extra in changes.items():
        content[key] = content[key] + extra if isinstance(extra, list) else {**content[key], **extra}
    return content


def standard_with_single_pens():
    """The standard cards and tiles, on a board that takes any choice of tiles."""
    content = {**content_of("standard"), "name": "standard with single pens"}
    content["board"]["enclosures"] = [{"name": f"Annex {n}", "pens": 1} for n in range(1, 17)]
    content["employees"].append(GENERALIST)
    return content


COMPONENTS = pinned_with()


class Scene:
    def __init__(self, lockstep):
        self.lockstep = lockstep

    def __getitem__(self, key):
        return self.lockstep.state[key]

    @property
    def position(self):
        return self.lockstep.position

    @property
    def decision(self):
        return self["phase"], self["seat"]

    @property
    def roll(self):
        """The first roll of the last step, as (ability, number of dice, modifier, target)."""
        roll = self["rolls"][0]
        return roll["ability"], len(roll["dice"]), roll["modifier"], roll["target"]

    def legal(self, start=""):
        return {action for action in self.lockstep.legal if action.startswith(start)}

    def play(self, *actions):
        """Returns the reward of the last action, which is the same for all."""
        rewards = [self.lockstep.apply(action) for action in actions][-1]
        assert len(set(rewards)) == 1
        return rewards[0]

    def succeed(self, action):
        return self.play_until(action, lambda after: [_passed(roll) for roll in after["rolls"]][:1] == [True])

    def fail(self, action):
        return self.play_until(action, lambda after: {_passed(roll) for roll in after["rolls"]} == {False})

    def throw(self, action, *sums):
        """Plays the action so that the dice of its rolls show these sums."""
        return self.play_until(action, lambda after: tuple(sum(r["dice"]) for r in after["rolls"]) == sums)

    def play_until(self, action, wanted):
        """Picks the luck. No deck has two unseen cards, so resampling changes only the dice and draws."""
        for seed in range(TRIES):
            trial = self.position.resample(0, seed=seed)
            trial.apply(action)
            if wanted(self.lockstep.ruleset.export_state(trial.record)):
                self.lockstep.position = self.position.resample(0, seed=seed)
                return self.play(action)
        raise AssertionError(f"{action} never went as wanted")


def scene(*markers, players=2, options=None, park=(), hand=(), **state):
    """Seat 0 is to act on the first of `markers`, unless `state` says otherwise.

    `park` goes into single pens, and `hand` is seat 0's developments. A deck given as a list has those cards
    on top. Cards that are not mentioned follow, in a known order.
    """
    options = {"players": players, "components": COMPONENTS, "employees": TEAM[:players], **(options or {})}
    components = components_of(options["components"])
    singles = [name for name, pens in reversed(components.pens.items()) if pens == 1]
    state = {
        "phase": "act",
        "markers": [*markers, *[None] * (players - len(markers))],
        "developments": [list(hand), *[[]] * (players - 1)],
        **state,
    }
    state["enclosures"] = {singles[n]: [tile] for n, tile in enumerate(park)} | state.get("enclosures", {})
    in_play = [*state.get("buildings", []), *state.get("removed_buildings", []), state.get("continuous")]
    in_play += [card for cards in state["developments"] for card in cards]
    for deck, kind in DECKS.items():
        top = state.get(deck, [])
        if isinstance(top, list):
            rest = [card for card in getattr(components, kind) if card not in in_play + top]
            state[deck] = {"unseen": top[:1], "known": top[1:] + rest}
    return Scene(Lockstep.from_state("world", options, state))


def last_action(marker="trade zone", players=2, **state):
    """Seat 0 acts last in the round. Seat 1, the Director, holds the Hammond marker."""
    return scene(marker, players=players, hammond=1, actor=0, **state)


def drawing(*cards, **state):
    """The position after a sixth round, in which the danger deck began with these cards."""
    game = last_action(round=6, danger_deck=list(cards), **state)
    game.play("pass")
    return game


def placing(**state):
    return scene(phase="place", **state)


def _passed(roll):
    return sum(roll["dice"]) + roll["modifier"] >= roll["target"]
