"""The conditions on buildings and developments."""


def holds(park, condition):
    if condition is None:
        return True
    match condition["kind"]:
        case "dinosaurs":
            return park.number_of(**condition) >= condition["count"]
        case "entertainment":
            return park.entertainment >= condition["level"]
        case "past_medal":
            return park.entertainment > park.components.tracks[condition["medal"]]
        case "all_spaces_built":
            return not park.has_building_space()
        case "developments":
            return sum(map(len, park.developments)) >= park.for_this_team(condition["by_players"])
        case "all_of":
            return all(holds(park, part) for part in condition["of"])
        case "any_of":
            return any(holds(park, part) for part in condition["of"])
    raise ValueError(f"unknown condition {condition}")
