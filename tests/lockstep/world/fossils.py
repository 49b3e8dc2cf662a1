"""The dig site and the laboratory."""

from .abilities import actor_passes

VERBS = {"dig site": "dig", "laboratory": "research"}
ABILITIES = {"dig": "finance", "research": "research"}


def rows(park, location):
    """Where a tile comes from, and the row that it goes to."""
    if location == "dig site":
        return park.dig_site, park.bottom_row
    return park.bottom_row, park.top_row


def advances(park, location):
    source, _ = rows(park, location)
    return [f"{VERBS[location]} {tile}" for tile in source]


def choices(park, location):
    source, row = rows(park, location)
    plain = advances(park, location) if len(row) < park.components.row_tiles else []
    swaps = [f"swap out {tile}" for tile in row] if park.errata and source else []
    return plain + swaps


def name_swap(park, tile):
    park.swap = tile
    park.phase = "replace"


def advance(park, chance, verb, tile):
    source, row = rows(park, park.markers[park.actor])
    swap = park.swap
    park.swap = None
    if not actor_passes(park, chance, ABILITIES[verb], park.components.tiles[tile][verb]):
        park.count("ruling 7: a failed swap", swap)
        return
    park.count(f"action: {verb}")
    if swap:
        full = len(row) == park.components.row_tiles
        park.count(f"ruling 7: {verb} with a swap, row {'full' if full else 'not full'}")
        row.remove(swap)
        park.bag.append(swap)
    source.remove(tile)
    row.append(tile)
    refill(park, chance)
    park.count("ruling 7: the swapped tile is drawn at once", swap in park.dig_site)


def refill(park, chance):
    free = park.components.dig_site_tiles - len(park.dig_site)
    number = min(free, len(park.bag))
    park.count("ruling 2: refilled", number)
    park.count("ruling 2: the bag is short", number < free)
    if number:
        for tile in chance.tiles(number, park.bag, park.dig_site):
            park.bag.remove(tile)
            park.dig_site.append(tile)
