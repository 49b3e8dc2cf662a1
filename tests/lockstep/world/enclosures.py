"""Filling an enclosure, and catching what escaped from it."""

from .abilities import actor_passes


def choices(park, enclosure):
    if park.enclosures[enclosure]:
        return ["recage"] if loose_from(park, enclosure) else []
    diet = park.components.diet
    pens = park.components.pens[enclosure]
    diets = [diet(tile) for tile in park.top_row]
    return [f"pen {tile}" for tile in park.top_row if diets.count(diet(tile)) >= pens]


def companions(park):
    diet = park.components.diet
    others = [tile for tile in park.top_row if tile not in park.chosen]
    return [f"pen {tile}" for tile in others if diet(tile) == diet(park.chosen[0])]


def loose_from(park, enclosure):
    return [tile for tile in park.enclosures[enclosure] if tile in park.escaped]


def subdues(park, chance, tiles):
    return actor_passes(
        park, chance, "defence", max(park.components.tiles[tile]["defence"] for tile in tiles)
    )


def pen(park, chance, tile):
    enclosure = park.markers[park.actor]
    park.chosen.append(tile)
    if len(park.chosen) < park.components.pens[enclosure]:
        park.phase = "pen"
        return
    tiles = park.chosen
    park.chosen = []
    if subdues(park, chance, tiles):
        park.count(f"ruling 8: a hexagon of {len(tiles)} filled")
        park.enclosures[enclosure] = tiles
        park.top_row = [tile for tile in park.top_row if tile not in tiles]


def recage(park, chance):
    enclosure = park.markers[park.actor]
    loose = loose_from(park, enclosure)
    if subdues(park, chance, loose):
        park.count("action: recage")
        park.count("ruling 8: several re-caged at once", len(loose) > 1)
        park.count("ruling 8: only part of a hexagon was loose", len(loose) < len(park.enclosures[enclosure]))
        park.escaped = [tile for tile in park.escaped if tile not in loose]
