"""The score, and the potential whose change is the progress reward."""


def measure(park):
    """(score, potential)"""
    tiles = park.components.tiles
    asked = park.groups_asked()
    in_park = [tiles[tile] for tile in park.dinosaurs()]
    missing = dict(asked)
    housed = _fill(missing, in_park)
    researched = _fill(missing, [tiles[tile] for tile in park.top_row])
    dug = _fill(missing, [tiles[tile] for tile in park.bottom_row])
    wanted = sum(asked.values())
    level = park.mission["entertainment"]

    groups = housed / wanted
    laboratory = (2 * researched + dug) / (3 * wanted)
    entertainment = (min(park.entertainment, level) - 1) / (level - 1)
    lasting = groups + _medal_share(park, in_park) / 4
    score = (groups + entertainment) / 2
    if park.is_lost():
        return score, lasting - 1
    return score, lasting + laboratory + entertainment - _threat(park) + park.is_won()


def _fill(missing, tiles):
    """Takes the tiles off what is missing, and returns how many were of use."""
    used = 0
    for tile in tiles:
        if missing[tile["group"]]:
            missing[tile["group"]] -= 1
            used += 1
    return used


def _medal_share(park, tiles):
    medals = park.medals_reached(park.mission["entertainment"])
    needed = park.tiles_per_medal()
    held = [tile["medal"] for tile in tiles]
    return sum(min(needed, held.count(medal)) for medal in medals) / (needed * len(medals)) if medals else 0


def _threat(park):
    danger = (park.danger - 1) / (park.components.tracks["danger_limit"] - 1)
    return 0.5 * danger + 0.1 * bool(park.escaped) + 0.1 * (park.continuous is not None)
