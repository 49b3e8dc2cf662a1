"""What the deciding seat may do."""

from . import buildings, cards, enclosures, fossils


def legal_actions(park):
    match park.phase:
        case "place":
            return [f"place on {space}" for space in free_spaces(park)]
        case "hammond":
            return ["keep hammond", *(f"give hammond +{places}" for places in range(1, park.players))]
        case "act":
            return ["pass", *actions_on(park, park.markers[park.actor])]
        case "replace":
            return fossils.advances(park, park.markers[park.actor])
        case "pen":
            return enclosures.companions(park)
        case "deck":
            return cards.open_decks(park)
        case "consent":
            return ["accept", "refuse"]
        case "discard building":
            return [f"discard {name}" for name in park.buildings]
        case "discard development":
            return [f"discard {name}" for name in park.developments[park.actor]]
    return []


def free_spaces(park):
    locations = [name for name, room in park.components.hexagons.items() if park.markers.count(name) < room]
    single = [*park.enclosures, *park.buildings, *(["danger card"] if park.continuous else [])]
    return locations + [space for space in single if space not in park.markers]


def actions_on(park, space):
    """What the deciding seat could do there, besides passing."""
    if space is None or park.is_closed(space):
        return []
    if space in ("dig site", "laboratory"):
        return fossils.choices(park, space)
    if space == "main street":
        return ["shop"] if cards.open_decks(park) else []
    if space == "trade zone":
        return cards.requests(park)
    if space == "danger card":
        return ["neutralise"]
    if space in park.enclosures:
        return enclosures.choices(park, space)
    return buildings.choices(park, space)


def count_pass(park):
    """Counts why the actor passed."""
    space = park.markers[park.actor]
    if actions_on(park, space):
        park.count("ruling 4: a pass by choice")
        return
    park.count("ruling 5: only a pass is legal")
    if park.is_closed(space):
        park.count("effect: close")
    elif space in park.buildings and park.lasting_effects("forbid_buildings"):
        park.count("effect: forbid_buildings")
    elif space in park.buildings:
        park.count_card(f"building: {space} barred by its condition")
    elif space in ("dig site", "laboratory"):
        park.count("ruling 7: a full row blocks, without errata", fossils.rows(park, space)[0])
    elif space in park.enclosures and not park.enclosures[space]:
        park.count(
            "ruling 8: enough tiles, but of two diets", len(park.top_row) >= park.components.pens[space]
        )
    elif space == "main street":
        park.count("ruling 9: no deck can be chosen")
