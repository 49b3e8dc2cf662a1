"""Getting and losing buildings and developments: Main Street and the trade zone."""

from .abilities import actor_passes


def open_decks(park):
    can_build = not park.lasting_effects("forbid_buildings") and (park.errata or park.has_building_space())
    decks = ["take building"] if park.building_deck and can_build else []
    return [*decks, "take development"] if park.development_deck else decks


def shop(park, chance):
    if actor_passes(park, chance, "finance", park.components.main_street_target):
        park.phase = "deck"
        park.count("action: shop")
        park.count("ruling 9: an empty deck", not (park.building_deck and park.development_deck))
        park.count("ruling 9: building is forbidden", park.lasting_effects("forbid_buildings"))
        park.count("ruling 10: no space and no errata", not (park.errata or park.has_building_space()))


def take_building(park, chance):
    park.count("ruling 20: a known card comes up again", not park.building_deck.unseen)
    name = chance.card(park.building_deck)
    if not actor_passes(park, chance, "construction", park.components.buildings[name]["build"]):
        park.count("ruling 9: a building goes under")
        park.building_deck.put_under(name)
        return
    park.count("action: build")
    if not park.has_building_space():
        park.phase = "discard building"
    park.buildings.append(name)


def discard_building(park, name):
    park.count("ruling 10: a building is discarded")
    park.count("ruling 10: a marker loses its building", name in park.markers)
    park.buildings.remove(name)
    park.building_deck.put_under(name)
    park.markers = [None if space == name else space for space in park.markers]


def take_development(park, chance):
    park.count("ruling 20: a known card comes up again", not park.development_deck.unseen)
    name = chance.card(park.development_deck)
    if actor_passes(park, chance, **park.components.developments[name]["test"]):
        park.count("action: develop")
        receive(park, name)
    else:
        park.count("ruling 9: a development goes under")
        park.development_deck.put_under(name)


def receive(park, name):
    hand = park.developments[park.actor]
    hand.append(name)
    limit = 1 + len(park.medals_reached(park.entertainment))
    if len(hand) > limit and park.errata:
        park.count(f"ruling 15: over the limit of {limit}")
        park.count("ruling 15: more than one over", len(hand) > limit + 1)
        park.phase = "discard development"
    park.count("ruling 1: no development limit", len(hand) > limit and not park.errata)


def discard_development(park, name):
    park.developments[park.actor].remove(name)
    park.development_deck.put_under(name)


def requests(park):
    return [
        f"ask for {name}" for seat, hand in enumerate(park.developments) if seat != park.seat for name in hand
    ]


def ask(park, name):
    park.asked = name
    park.phase = "consent"
    park.seat = next(seat for seat, hand in enumerate(park.developments) if name in hand)


def answer(park, accepted):
    name = park.asked
    park.asked = None
    park.count(f"ruling 14: {'accepted' if accepted else 'refused'}")
    if accepted:
        park.developments[park.seat].remove(name)
        receive(park, name)
    park.seat = park.actor
