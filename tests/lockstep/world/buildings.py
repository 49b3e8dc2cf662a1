"""Using a building, and the entertainment track."""

from .abilities import actor_passes, advantages
from .components import MEDALS
from .conditions import holds


def condition_holds(park, name):
    return holds(park, park.components.buildings[name].get("condition"))


def choices(park, name):
    if park.lasting_effects("forbid_buildings") or (park.errata and not condition_holds(park, name)):
        return []
    return ["use building"]


def use(park, chance):
    name = park.markers[park.actor]
    card = park.components.buildings[name]
    if condition_holds(park, name):
        park.count_card(f"building: {name} used")
        park.count("ruling 11: a loose dinosaur meets the condition", _needs_loose_tiles(park, name))
    else:
        park.count("ruling 1: no building conditions")
    if actor_passes(park, chance, **card["test"]):
        extras = advantages(park, park.actor, "extra_entertainment")
        park.count("action: entertain")
        park.count("effect: extra_entertainment", extras)
        entertain(park, card["entertainment"] + sum(effect["amount"] for effect in extras))
    if card.get("single_use"):
        park.count("ruling 12: used up" if park.errata else "ruling 1: no single use")
        if park.errata:
            park.buildings.remove(name)
            park.removed_buildings.append(name)


def entertain(park, steps):
    for _ in range(steps):
        if park.entertainment == park.components.tracks["entertainment_limit"]:
            park.count("ruling 19: the end of the entertainment track")
            return
        medals = park.medals_reached(park.entertainment + 1)
        lacking = [medal for medal in medals if park.number_of(medal=medal) < park.tiles_per_medal()]
        if lacking:
            park.count(f"ruling 13: stopped by {lacking[0]}")
            return
        park.entertainment += 1
        for medal in MEDALS:
            if park.components.tracks[medal] == park.entertainment:
                park.count(f"ruling 13: {medal} reached")
                park.count("ruling 13: one tile is enough", park.number_of(medal=medal) == 1)


def _needs_loose_tiles(park, name):
    everyone = park.enclosures
    park.enclosures = {"caged": [tile for tile in park.dinosaurs() if tile not in park.escaped]}
    needed = not condition_holds(park, name)
    park.enclosures = everyone
    return needed
