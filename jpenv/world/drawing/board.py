"""The board: the dinosaurs' way into the park, the buildings, Main Street and the cards."""

from itertools import zip_longest

from ...compiled.header import ALL_SEEING
from ...compiled.primitives import has, lowest, members_of
from ...core.events import counted
from ...drawing import style
from ...drawing.artist import panel
from ...drawing.scene import Box, Canvas, grid
from .. import explaining
from ..rules.cards import usable_buildings
from ..terms import BUILDING_DECK, MAX_PENS
from . import pieces
from .pieces import Section

_SAND = "#efe2c4"
_LABORATORY = "#e6edf2"
_GRASS = "#dde9cd"
_FENCE = "#8a7248"
_PEN = pieces.WIDTH + 5
_ENCLOSURE_HEIGHT = pieces.HEIGHT + 33
_BETWEEN = 7
_BUILDING = Box(0, 0, 132, 89)
_DECKS = {"building": "#dcecf7", "development": "#ece3f5"}
_ALARM = "#fbe3dc"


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
        canvas.text(7, 41, explaining.test(card.test.value), 12, room=92)
        canvas.text(125, 41, f"+{card.entertainment.value}", 15, style.GOOD, bold=True, anchor="end", room=26)
        notes = ["Single use."] * has(rules.single_use, building)
        met = has(self.state.met[BUILDING_DECK], building)
        if card.condition and rules.errata:
            needed = explaining.condition(card.condition.value, int(rules.players))
            notes.append(f"{'Has' if met else 'Needs'} {needed}.")
        if met and not usable:
            notes.insert(0, "Forbidden now.")
        canvas.paragraph(Box(7, 49, 120, 39), " ".join(notes), 11, style.MUTED if usable else style.BAD)
        step = f"entertainment +{card.entertainment.value}"
        canvas.spot(_BUILDING, f"{name}: {explaining.test(card.test.value)} for {step}. {' '.join(notes)}")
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


class Cards(Section):
    def main_street(self, box: Box) -> None:
        canvas = self.canvas
        target = self.rules.main_street_target
        self.location(box, "main street", "Main Street", f"finance {target}+")
        canvas.offer(box, "shop")
        for cell, (deck, colour) in zip(
            box.below(30).inset(10, 7).columns(2, 8), _DECKS.items(), strict=True
        ):
            self.mark(canvas, cell, f"take {deck}")
            canvas.box(cell, colour, style.blend(colour, style.INK, 0.35))
            size, top, order = self._deck(deck)
            canvas.text(cell.x + 8, cell.y + 14, counted(size, deck), 12.5, bold=True, room=cell.width - 14)
            canvas.text(cell.x + 8, cell.y + 32, top, 11.5, style.MUTED, room=cell.width - 14)
            canvas.spot(cell, f"The {deck} deck. {order}")
            canvas.offer(cell, f"take {deck}")

    def _deck(self, name: str) -> tuple[int, str, str]:
        """A deck's size, top card and order, as far as the viewer knows them."""
        unseen, known = (self.saved[f"{name}_deck"][part] for part in ("unseen", "known"))
        if unseen and self.artist.viewer != ALL_SEEING:
            top = f"{len(unseen)} unseen"
            order = [top, *known]
        else:
            order = unseen + known
            top = f"next: {order[0]}" if order else ""
        return len(unseen) + len(known), top, f"From the top: {', '.join(order) or 'nothing'}"

    def trade_zone(self, box: Box) -> None:
        self.location(box, "trade zone", "Trade zone", "ask for a development")

    def danger(self, box: Box) -> None:
        canvas = self.canvas
        _, top, order = self._deck("danger")
        under = self.saved["danger_deck"]["known"][-1:]
        if self.state.continuous:
            self._continuous(box, lowest(self.state.continuous))
        else:
            end = panel(
                canvas,
                box,
                "Danger cards",
                about="one is played when the timer's test fails, and at the grey icon",
            )
            canvas.text(end + 8, box.y + 19, "none in play", 12, style.MUTED)
            for name in under:
                effects = explaining.effects(
                    self.components.danger_cards[self.names.danger_cards.index(name)]
                )
                canvas.paragraph(
                    box.below(33).inset(11, 0)._replace(height=48), f"Last seen: {name} ({effects})", 12.5
                )
        foot = box.below(box.height - 24).inset(11, 0)
        canvas.line(((foot.x, foot.y), (foot.right, foot.y)), style.RULE)
        canvas.text(foot.x, foot.centre[1], f"Deck, {top or 'empty'}", 11.5, style.MUTED, room=foot.width)
        canvas.spot(foot, f"The danger deck. {order}")

    def _continuous(self, box: Box, number: int) -> None:
        card = self.components.danger_cards[number]
        test = explaining.test(card.neutralise.value) if card.neutralise else ""
        self.location(box, "danger card", "Danger card", f"neutralise: {test}", _ALARM)
        text = f"{card.name.value}: {explaining.effects(card)}"
        self.canvas.paragraph(
            Box(box.x + 11, box.y + 33, box.width - 22, 48), text, 12.5, style.BAD, bold=True
        )
        self.canvas.offer(box, "neutralise")
