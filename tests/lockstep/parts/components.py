"""The model's own reading of a component file."""

import json
from collections import Counter
from functools import cache
from pathlib import Path

import yaml

SETS = Path(__file__).parents[3] / "jpenv" / "parts" / "sets"
BONE_PILE = "bone pile"
PLANT = "plant"
DIRECTIONS = [(1, 0), (0, 1), (1, -1), (-1, 0), (0, -1), (-1, 1)]


def bare(node):
    """The same data without its source marks."""
    if isinstance(node, dict):
        return bare(node["value"]) if "value" in node else {key: bare(item) for key, item in node.items()}
    return [bare(item) for item in node] if isinstance(node, list) else node


def content_of(name):
    return bare(yaml.safe_load((SETS / f"{name}.yaml").read_text(encoding="utf-8")))


def components_of(options):
    return _cached_components(json.dumps(options.get("components", "standard")))


@cache
def _cached_components(text):
    source = json.loads(text)
    return Components(bare(source) if isinstance(source, dict) else content_of(source))


class Components:
    def __init__(self, content):
        self.plant_points = [0, *content["plant_points"]]
        self.face_up_fossils = content["face_up_fossils"]
        self.chisels = content["chisels"]
        self.amber = content["amber"]
        self.seat_bonuses = content["seat_bonuses"]
        self.items = {item["name"]: item for item in content["items"]}
        self._read_tiles(content)
        self._read_slab(content)

    def _read_tiles(self, content):
        self.box = Counter({BONE_PILE: content["bone_piles"], PLANT: content["plants"]})
        self.points = {}
        self.parts = {}
        self.skeleton_of = {}
        for skeleton in content["skeletons"]:
            name = skeleton["name"]
            size = skeleton["parts"]
            self.points[name] = skeleton["points"]
            self.parts[name] = [name] if size == 1 else [f"{name} {n + 1}" for n in range(size)]
            for part in self.parts[name]:
                self.box[part] = skeleton["copies"]
                self.skeleton_of[part] = name
        self.pieces = list(self.box)

    def _read_slab(self, content):
        rings = content["rings"]
        span = range(-rings, rings + 1)
        cells = [(q, r) for q in span for r in span if abs(q + r) <= rings]
        cells += [tuple(cell) for cell in content["extra_cells"]]
        cells.sort(key=lambda cell: (cell[1], cell[0]))
        self.centre = cells.index((0, 0))
        self.gaps = {}  # name: its two tiles
        self.sides = [[] for _ in cells]  # for each tile, (gap, the tile across it)
        for a, (q, r) in enumerate(cells):
            for b in sorted(cells.index(c) for dq, dr in DIRECTIONS if (c := (q + dq, r + dr)) in cells):
                gap = f"{min(a, b)}-{max(a, b)}"
                self.gaps[gap] = (min(a, b), max(a, b))
                self.sides[a].append((gap, b))

    def is_whole_dinosaur(self, piece):
        return piece in self.parts

    def is_concealable(self, piece):
        return piece != PLANT and not self.is_whole_dinosaur(piece)
