"""The chances of success in the `actions` observation, against the model's count of all throws."""

from itertools import product
from statistics import mean

import pytest

from tests.lockstep.world.abilities import passes
from tests.lockstep.world.components import components_of
from tests.lockstep.world.fossils import ABILITIES

from .samples import TABLES, park_of, sampled_positions
from .scene import COMPONENTS, scene

ROUNDING = 0.51


class NoLuck:
    def dice(self, number):
        return [-100] * number


def percent(park, seat, ability, target, with_developments=True):
    park.rolls = []
    passes(park, NoLuck(), seat, ability, target, with_developments)
    failing = 1
    for roll in park.rolls:
        throws = product(range(1, 7), repeat=len(roll["dice"]))
        failing *= mean(sum(throw) + roll["modifier"] < target for throw in throws)
    return 100 * (1 - failing)


def possible_tests(park, action):
    """The equally likely tests that the action may call for at once."""
    components = park.components
    space = park.markers[park.seat]

    def on_top(deck):
        return deck.unseen or deck.known[:1]

    def hardest(tiles):
        return [("defence", max(components.tiles[tile]["defence"] for tile in tiles))]

    match action.split(" ", 1):
        case ["dig" | "research" as verb, tile]:
            return [(ABILITIES[verb], components.tiles[tile][verb])]
        case ["pen", tile] if len(park.chosen) + 1 == components.pens[space]:
            return hardest([*park.chosen, tile])
        case ["recage"]:
            return hardest(set(park.enclosures[space]) & set(park.escaped))
        case ["shop"]:
            return [("finance", components.main_street_target)]
        case ["take", "building"]:
            return [
                ("construction", components.buildings[card]["build"]) for card in on_top(park.building_deck)
            ]
        case ["take", "development"]:
            return [pair(components.developments[card]["test"]) for card in on_top(park.development_deck)]
        case ["use", "building"]:
            return [pair(components.buildings[space]["test"])]
        case ["neutralise"]:
            return [pair(components.danger_cards[park.continuous]["neutralise"])]
    return []


def pair(test):
    return test["ability"], test["target"]


def expected_chance(park, action):
    if park.phase == "hammond" and park.round % 6:
        holder = park.left_of(park.seat, int(action.partition("+")[2] or 0))
        ability = park.components.timer_abilities[park.round % 6 - 1]
        target = park.for_this_team(park.components.timer_targets)
        return percent(park, holder, ability, target, with_developments=not park.errata)
    tests = possible_tests(park, action)
    return mean(percent(park, park.seat, *test) for test in tests) if tests else None


def shown_chances(position):
    game = position.game
    column = position.observe(position.seat, "actions")[:, game.encoder("actions").slices["chance"]]
    return {game.action_name(action): int(column[action, 0]) for action in position.legal_actions()}


def test_ruling_20_the_chance_shown_is_that_of_the_roll():
    checked = set()
    for table in TABLES:
        for position in sampled_positions(table, per_phase=80):
            park = park_of(position, table)
            for action, shown in shown_chances(position).items():
                if (expected := expected_chance(park, action)) is not None:
                    assert shown == pytest.approx(expected, abs=ROUNDING), (table, action)
                    checked.add(action.split()[0])
    assert checked == {
        "keep",
        "give",
        "dig",
        "research",
        "pen",
        "recage",
        "shop",
        "take",
        "use",
        "neutralise",
    }


@pytest.mark.parametrize(
    ("unseen", "throws_in_36"),
    [(["Gift Shop", "Monorail"], 20), (["Monorail", "Gift Shop"], 20), (["Monorail"], 10), ([], 26)],
)
def test_ruling_20_a_decks_chance_is_averaged_over_the_unseen_cards(unseen, throws_in_36):
    """Two dice build the Gift Shop with 30 throws, the Monorail with 10, and the first known card with 26."""
    known = [card for card in components_of(COMPONENTS).buildings if card not in unseen]
    game = scene("main street", phase="deck", building_deck={"unseen": unseen, "known": known})
    assert shown_chances(game.position)["take building"] == round(100 * throws_in_36 / 36)
