"""The dinosaurs' way, from the dig site through the laboratory into the park, and the buildings."""

from itertools import zip_longest

from ...compiled.sets import has, members_of
from ...core.phrases import counted
from ...drawing import style
from ...drawing.artist import panel
from ...drawing.geometry import Box, grid
from ...drawing.scene import Canvas
from .. import wording
from ..rules.buildings import usable_buildings
from ..terms import BUILDING_DECK, MAX_PENS
from . import pieces
from .spaces import Section

_SAND = "#efe2c4"
_LABORATORY = "#e6edf2"
_GRASS = "#dde9cd"
_FENCE = "#8a7248"
_PEN = pieces.WIDTH + 5
_ENCLOSURE_HEIGHT = pieces.HEIGHT + 33
_BETWEEN = 7
_BUILDING = Box(0, 0, 132, 89)


class Board(Section):
    def dig_site(self, box: Box) -> None:
        self.location(box, "dig site", "Dig site", f"finance · {len(self.saved['bag'])} in the bag", _SAND)
        self._row(box.below(31).inset(10, 6), self.state.dig_site, self.rules.dig_site_tiles, "dig", _SAND)

    def laboratory(self, box: Box) -> None:
        self.location(box, "laboratory", "Laboratory", "research", _LABORATORY)
        top, bottom = box.below(28).inset(10, 6).rows(2, 3)
        self.canvas.text(top.x, top.y + 7, "Top row: ready for the park", 12, style.MUTED)
        self._row(top.below(19), self.state.top_row, self.rules.row_tiles, "defence", _LABORATORY)
        self.canvas.text(bottom.x, bottom.y + 7, "Bottom row: awaiting research", 12, style.MUTED)
        self._row(bottom.below(19), self.state.bottom_row, self.rules.row_tiles, "research", _LABORATORY)

    def _row(self, box: Box, tiles: int, places: int, step: str, ground: str) -> None:
        canvas = self.canvas
        state = self.state
        for cell, tile in zip_longest(grid(box, places, pieces.WIDTH, pieces.HEIGHT, 5), members_of(tiles)):
            if tile is None:
                _vacant(canvas, cell, ground)
                continue
            name = self.names.tiles[tile]
            self.mark(canvas, cell, *(f"{verb} {name}" for verb in ("dig", "research", "pen", "swap out")))
            tag = "TO BE SWAPPED" if has(state.swap, tile) else "CHOSEN" if has(state.chosen, tile) else ""
            pieces.dinosaur(canvas, cell, self.components.dinosaurs[tile], step, tag=tag)
            canvas.offer(cell, f"swap out {name}", f"{'pen' if step == 'defence' else step} {name}")

    def narrow_park_height(self) -> float:
        return _packed(self._pens(), MAX_PENS)[2] + 40

    def _pens(self) -> list[int]:
        return [int(pens) for pens in self.rules.pens[: len(self.names.enclosures)]]

    def park(self, box: Box) -> None:
        end = panel(
            self.canvas, box, "Park", _GRASS, "only the dinosaurs in its enclosures count for the mission"
        )
        self.canvas.text(end + 8, box.y + 19, "defence · one diet in each enclosure", 12, style.MUTED)
        ground = box.below(26).inset(10, 6)
        sizes = self._pens()
        plans = (_packed(sizes, pens) for pens in range(MAX_PENS, 13))
        rows, width, height = max(
            plans, key=lambda plan: min(ground.width / plan[1], ground.height / plan[2])
        )
        canvas = self.canvas.within(ground, max(width, ground.width), max(height, ground.height))
        for row, enclosures in enumerate(rows):
            x = (max(width, ground.width) - _row_width(sizes, enclosures)) / 2
            for each in enclosures:
                place = Box(
                    x, row * (_ENCLOSURE_HEIGHT + _BETWEEN), sizes[each] * _PEN + 5, _ENCLOSURE_HEIGHT
                )
                self._enclosure(canvas, place, each)
                x = place.right + _BETWEEN

    def _enclosure(self, canvas: Canvas, box: Box, enclosure: int) -> None:
        name = self.names.enclosures[enclosure]
        state = self.state
        ground = "#ecf3e1"
        self.mark_space(canvas, box, name)
        tenants = counted(self.rules.pens[enclosure], "dinosaur")
        canvas.spot(
            box, f"{name}: a test of defence fills it with {tenants} of one diet from the top row", radius=9
        )
        canvas.box(box, ground, _FENCE, 2, 9)
        canvas.text(box.x + 8, box.y + 15, name, 13, bold=True, room=box.width - 42)
        pens = Box(box.x + 5, box.y + 28, box.width - 10, pieces.HEIGHT).columns(
            self.rules.pens[enclosure], 5
        )
        for cell, tile in zip_longest(pens, members_of(int(state.penned[enclosure]))):
            if tile is None:
                _vacant(canvas, cell, ground)
            else:
                self.mark(canvas, cell, f"pen {self.names.tiles[tile]}")
                pieces.dinosaur(
                    canvas, cell, self.components.dinosaurs[tile], "defence", has(state.escaped, tile)
                )
        self.hexagons(canvas, box.right - 4, box.y + 14.5, name, 12.5)
        canvas.offer(box, f"place on {name}", *["recage"] * (self.saved["markers"][state.seat] == name))

    def buildings(self, box: Box) -> None:
        panel(
            self.canvas,
            box,
            "Buildings",
            _GRASS,
            "they come from Main Street, and using one raises entertainment",
        )
        built = members_of(self.state.buildings)
        cells = grid(
            box.below(25).inset(10, 6), max(self.rules.building_spaces, len(built)), *_BUILDING[2:], 6
        )
        for cell, building in zip_longest(cells, built):
            if building is None:
                _vacant(self.canvas, cell, _GRASS)
            else:
                self._building(self.canvas.within(cell, *_BUILDING[2:]), building)

    def _building(self, canvas: Canvas, building: int) -> None:
        card = self.components.buildings[building]
        rules = self.rules
        name = self.names.buildings[building]
        usable = has(usable_buildings(rules, self.state), building)
        self.mark_space(canvas, _BUILDING, name)
        canvas.box(_BUILDING, style.PANEL if usable else "#e4e1da", "#4f86ad" if usable else "#a9a397", 1.5)
        canvas.paragraph(Box(7, 4, 92, 29), name, 12, bold=True)
        self.hexagons(canvas, 128, 18, name, 13)
        canvas.text(7, 41, wording.test(card.test.value), 12, room=92)
        canvas.text(125, 41, f"+{card.entertainment.value}", 15, style.GOOD, bold=True, anchor="end", room=26)
        notes = ["Single use."] * has(rules.single_use, building)
        met = has(self.state.met[BUILDING_DECK], building)
        if card.condition and rules.errata:
            notes.append(
                f"{'Has' if met else 'Needs'} {wording.condition(card.condition.value, int(rules.players))}."
            )
        if met and not usable:
            notes.insert(0, "Forbidden now.")
        canvas.paragraph(Box(7, 49, 120, 39), " ".join(notes), 11, style.MUTED if usable else style.BAD)
        step = f"entertainment +{card.entertainment.value}"
        canvas.spot(_BUILDING, f"{name}: {wording.test(card.test.value)} for {step}. {' '.join(notes)}")
        canvas.offer(_BUILDING, f"place on {name}", f"discard {name}")
        if self.saved["markers"][self.state.seat] == name:
            canvas.offer(_BUILDING, "use building")


def _vacant(canvas: Canvas, cell: Box, ground: str) -> None:
    canvas.box(cell, style.blend(ground, style.INK, 0.045), style.blend(ground, style.INK, 0.14))


def _row_width(sizes: list[int], row: list[int]) -> float:
    return sum(sizes[each] * _PEN + 5 + _BETWEEN for each in row) - _BETWEEN


def _packed(sizes: list[int], pens: int) -> tuple[list[list[int]], float, float]:
    """The enclosures in rows of up to so many pens, and the width and height that they take."""
    rows: list[list[int]] = []
    for each in sorted(range(len(sizes)), key=lambda each: -sizes[each]):
        roomy = [row for row in rows if sum(sizes[other] for other in row) + sizes[each] <= pens]
        if roomy:
            roomy[0].append(each)
        else:
            rows.append([each])
    height = len(rows) * (_ENCLOSURE_HEIGHT + _BETWEEN) - _BETWEEN
    return sorted(map(sorted, rows)), max(_row_width(sizes, row) for row in rows), height
