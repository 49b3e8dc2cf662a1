"""The model's own reading of a component file."""

import json
from functools import cache
from pathlib import Path

import yaml

SETS = Path(__file__).parents[3] / "jpenv" / "world" / "sets"

LOCATIONS = ("dig site", "laboratory", "main street", "trade zone")
GROUPS = ("big predator", "small predator", "small herbivore", "big herbivore")
MEDALS = ("bronze", "silver", "gold")
ABILITIES = ("finance", "research", "defence", "construction", "showmanship", "expertise")
FEWEST_PLAYERS = 2


def bare(node):
    """A copy without the marks of origin."""
    if isinstance(node, dict):
        return bare(node["value"]) if "value" in node else {key: bare(item) for key, item in node.items()}
    return [bare(item) for item in node] if isinstance(node, list) else node


@cache
def _shipped(name):
    return yaml.safe_load((SETS / f"{name}.yaml").read_text(encoding="utf-8"))


def content_of(name):
    return bare(_shipped(name))


def components_of(option):
    return _components(json.dumps(option))


@cache
def _components(text):
    option = json.loads(text)
    return Components(content_of(option) if isinstance(option, str) else bare(option))


def by_name(entries):
    return {entry["name"]: entry for entry in entries}


class Components:
    def __init__(self, content):
        board = content["board"]
        self.tracks = content["tracks"]
        self.name = content["name"]
        self.hexagons = {place: board["hexagons"][place.replace(" ", "_")] for place in LOCATIONS}
        self.dig_site_tiles = board["dig_site_tiles"]
        self.row_tiles = board["row_tiles"]
        self.building_spaces = board["building_spaces"]
        self.main_street_target = board["main_street_target"]
        self.pens = {enclosure["name"]: enclosure["pens"] for enclosure in board["enclosures"]}
        self.timer_abilities = content["timer"]["abilities"]
        self.timer_targets = content["timer"]["targets"]
        self.line_ups = content["line_ups"]
        self.missions = by_name(content["missions"])
        self.employees = by_name(content["employees"])
        self.tiles = by_name(content["dinosaurs"])
        self.buildings = by_name(content["buildings"])
        self.developments = by_name(content["developments"])
        self.danger_cards = by_name(content["danger_cards"])
        pieces = [*self.tiles, *self.buildings, *self.developments]
        self.file_order = {name: index for index, name in enumerate(pieces)}.get

    def diet(self, tile):
        return "carnivore" if self.tiles[tile]["group"].endswith("predator") else "herbivore"

    def matching(self, tiles, wanted):
        """The tiles that fit every key of a tile filter."""
        for key in ("group", "medal"):
            if key in wanted:
                tiles = [tile for tile in tiles if self.tiles[tile][key] == wanted[key]]
        if "diet" in wanted:
            tiles = [tile for tile in tiles if self.diet(tile) == wanted["diet"]]
        if "names" in wanted:
            tiles = [tile for tile in tiles if tile in wanted["names"]]
        return list(tiles)
