"""Lays out the picture of Jurassic Parts with the panels beside the slab, and puts its moves into words."""

import math
from collections.abc import Iterable
from itertools import zip_longest

from ...compiled.header import is_legal
from ...compiled.primitives import count, members_of
from ...core.events import counted
from ...drawing import style
from ...drawing.artist import Column, halo, panel
from ...drawing.scene import Box, Canvas, grid, hexagon
from ..components import Item
from ..knowledge import known_in_hand, known_items, unseen_in_hand
from ..rules.hands import score, score_parts
from ..rules.trade import price_of_purchase
from ..terms import (
    BONE_PILE,
    FIRST_PART,
    MAX_PURCHASES,
    PLANT,
    ROCK_FREE_BY_PURCHASE,
    SHARPENED_BY_PURCHASE,
    SHARPENED_EACH_TURN,
    Phase,
)
from .guide import PartsGuide, card_text
from .slab import (
    HEIGHT,
    SAND,
    WIDTH,
    PartsArtistBase,
    Slab,
    amber,
    chisel,
    draw_tile,
    rock,
    skeleton,
    small_chisel,
    whole,
)

_CARD = "#fff4d1"
_ROW_ON_A_PHONE = 5
_NARROW_PANEL = 400
_EFFECTS = {
    "save": "save {} more",
    "discount": "pay {} less",
    "sharpen": "sharpen {}",
    "ignore_rocks": "{} ignore rocks",
    "peek": "peek at {}",
    "extra_sale": "sell {} more",
    "move_chisel": "move a chisel",
}
_TASKS = {
    Phase.MAIN: "to crack, trade or end the turn",
    Phase.TAKE_BACK: "to take back {chisels} for sharpening",
    Phase.CHOOSE_HALF: "to choose the half that is shared out",
    Phase.PICK: "to pick {tiles}",
    Phase.PEEK: "to peek at {tiles}",
    Phase.LIFT: "to lift a chisel",
    Phase.PLACE: "to place the lifted chisel",
}


def _held(counts: Iterable[int]) -> list[tuple[int, int]]:
    return [(index, int(number)) for index, number in enumerate(counts) if number]


def _cells(box: Box, number: int) -> list[Box]:
    return grid(box, number, WIDTH, HEIGHT, 5, 1.05)


def narrow_height(pieces: int) -> float:
    """What so many pieces need in the layout for phones."""
    return max(math.ceil(pieces / _ROW_ON_A_PHONE) * (HEIGHT + 5) * 0.95 - 5, 16)


def _copies(canvas: Canvas, cell: Box, number: int) -> None:
    if number > 1:
        canvas = canvas.within(cell, WIDTH, HEIGHT)
        canvas.box(Box(43, 0, 29, 19), style.INK, style.PANEL, radius=9)
        canvas.text(57.5, 9.5, f"x{number}", 13.5, style.WHITE, bold=True, anchor="middle")


class Panels:
    def __init__(self, artist: PartsArtistBase, canvas: Canvas) -> None:
        self.artist = artist
        self.canvas = canvas
        self.rules = artist.rules
        self.state = artist.state
        self.components = artist.components

    def turn(self, box: Box) -> None:
        if self.state.phase == Phase.PICK:
            self._pool(box)
        elif self.artist.position.done:
            self._ranking(box)
        else:
            self._allowances(box)

    def _pool(self, box: Box) -> None:
        end = panel(self.canvas, box, "Being shared out", _CARD)
        waiting = ", ".join(f"seat {seat} ({chisels})" for seat, chisels in _held(self.state.claim))
        note = f"Claimants to come (chisels): {waiting}" if waiting else "The rest goes to the Field Leader"
        if box.width < _NARROW_PANEL:
            self.canvas.text(box.x + 11, box.y + 36, note, 12, room=box.width - 22)
            box = box.below(14)
        else:
            self.canvas.text(box.right - 11, box.y + 18, note, 12, anchor="end", room=box.right - end - 25)
        pool = _held(self.state.pool)
        for cell, (piece, copies) in zip(_cells(box.below(25).inset(10, 6), len(pool)), pool, strict=True):
            self._piece(cell, piece, copies, "pick")

    def _ranking(self, box: Box) -> None:
        canvas = self.canvas
        scores = self.artist.position.scores()
        panel(canvas, box, "Final scores", _CARD)
        seats = sorted(range(len(scores)), key=lambda seat: -scores[seat])
        for cell, seat in zip(box.below(26).inset(10).columns(len(seats)), seats, strict=True):
            x, y = cell.centre
            self.artist.token(canvas, x - 18, y, seat, 14)
            canvas.text(x, y, f"{scores[seat]:g}", 30, bold=True, room=cell.width / 2)

    def _allowances(self, box: Box) -> None:
        canvas = self.canvas
        state = self.state
        panel(canvas, box, f"Seat {state.active}'s turn")
        price = price_of_purchase(state)
        width = min(box.width / 2, 250)
        facts = [
            f"Next purchase: {price} amber" if state.purchases < MAX_PURCHASES else "No purchase left",
            f"{counted(state.sales_left, 'sale')} left",
            f"May save {counted(state.may_save, 'sharp chisel')}",
            f"Rock-free cracks: {state.ignore_rocks}" if state.ignore_rocks else "",
        ]
        for row, fact in enumerate(facts):
            canvas.text(box.x + 11, box.y + 41 + 18 * row, fact, 13, room=box.width - width - 26)
        offers = {
            "buy sharpening": f"Sharpen {SHARPENED_BY_PURCHASE} chisels",
            "buy ignore rocks": f"{ROCK_FREE_BY_PURCHASE} chisels ignore rocks",
        }
        cells = Box(box.right - width - 12, box.y + 12, width, box.height - 24).columns(2, 10)
        for cell, (action, text) in zip(cells, offers.items(), strict=True):
            self._mark(cell, action)
            canvas.box(cell, style.PAPER, style.RULE)
            canvas.paragraph(cell.below(34).inset(4), text, 13, centred=True)
            canvas.spot(cell, f"For sale in every turn: {text.lower()}")
            canvas.offer(cell, action)
        chisel(canvas, cells[0].centre[0], cells[0].y + 24, -0.3, "#9aa0a8")
        for step in (-10, 10):
            rock(canvas, cells[1].centre[0] + step, cells[1].y + 24, step)

    def leader(self, box: Box) -> None:
        canvas = self.canvas
        stock = _held(self.state.leader)
        panel(canvas, box, "Field Leader", about="the shop, which sells the tiles that nobody picked")
        width = canvas.text(box.right - 11, box.y + 18, f"{self.state.supply} amber", 13, anchor="end")
        amber(canvas, box.right - width - 24, box.y + 18)
        if not stock:
            canvas.text(*box.below(16).centre, "No fossils for sale", 13, style.MUTED, anchor="middle")
        for cell, (piece, copies) in zip(_cells(box.below(25).inset(10, 6), len(stock)), stock, strict=True):
            self._piece(cell, piece, copies, "buy")
            self._mark_piece(cell, piece, ("sell",))

    def player(self, box: Box, seat: int) -> None:
        canvas = self.canvas
        state = self.state
        y = box.y + 19
        self.artist.seat_panel(canvas, box, seat)
        name = self.artist.names[seat] or f"Seat {seat}"
        is_narrow = box.width < _NARROW_PANEL
        canvas.text(box.x + 38, y, name, 14.5, bold=True, room=box.width - (140 if is_narrow else 400))
        points = counted(score(self.rules, state, seat), "point")
        canvas.text(box.right - 11, y, points, 15, bold=True, anchor="end", room=80)
        canvas.spot(box, self._about_player(seat), radius=9)
        x = box.right - 345
        if is_narrow:
            box = box.below(23)
            y += 23
        colour = style.SEATS[seat][0]
        small_chisel(canvas, x, y, colour, sharp=True)
        canvas.text(x + 11, y, f"{state.sharp[seat]} sharp", 13, bold=True)
        small_chisel(canvas, x + 87, y, colour, sharp=False)
        canvas.text(x + 96, y, f"{state.dull[seat]} dull", 13)
        amber(canvas, x + 164, y)
        canvas.text(x + 176, y, f"{state.amber[seat]} amber", 13)
        self._hand(box.below(28 if is_narrow or box.height < 130 else 34).inset(10, 6), seat)

    def _about_player(self, seat: int) -> str:
        state = self.state
        skeletons, plants, others, for_amber = score_parts(self.rules, state, seat)
        return (
            f"Seat {seat} has {skeletons} for skeletons, {plants} for plants, {others} for other tiles and "
            f"{for_amber} for amber. Only sharp chisels crack, and a turn sharpens {SHARPENED_EACH_TURN}"
        )

    def hand_size(self, seat: int) -> int:
        """How many places the seat's hand takes."""
        state = self.state
        unseen = unseen_in_hand(self.rules, state, self.artist.viewer, seat)
        return (
            len(_held(state.skeletons[seat]))
            + len(self._loose(seat))
            + bool(unseen)
            + count(state.items[seat])
        )

    def _loose(self, seat: int) -> list[tuple[int, int]]:
        pieces = range(self.rules.pieces)
        return _held(
            known_in_hand(self.rules, self.state, self.artist.viewer, seat, piece) for piece in pieces
        )

    def _hand(self, box: Box, seat: int) -> None:
        canvas = self.canvas
        rules = self.rules
        state = self.state
        viewer = self.artist.viewer
        unseen = unseen_in_hand(rules, state, viewer, seat)
        cells = iter(_cells(box, self.hand_size(seat)))
        for kind, copies in _held(state.skeletons[seat]):
            cell = next(cells)
            found = self.components.skeletons[kind]
            skeleton(canvas, cell, whole(self.components, kind), found.points.value)
            _copies(canvas, cell, copies)
            canvas.spot(cell, f"{found.name.value}, complete, for {counted(found.points.value, 'point')}")
        for piece, copies in self._loose(seat):
            cell = next(cells)
            self._piece(cell, piece, copies, "sell" if seat == state.seat else "")
            if self.artist.position.moves and self.artist.position.moves[-1][0] == seat:
                self._mark_piece(cell, piece, ("pick", "buy"))
        if unseen:
            draw_tile(canvas, cell := next(cells), None)
            _copies(canvas, cell, unseen)
            canvas.spot(cell, f"{counted(unseen, 'tile')} that only seat {seat} can see")
        known = [self.components.items[item].value for item in members_of(known_items(state, viewer, seat))]
        for cell, item in zip_longest(cells, known):
            self._card(cell, item)

    def _piece(self, cell: Box, piece: int, copies: int, verb: str) -> None:
        name = self.components.piece_names[piece]
        outline = hexagon(*cell.centre, cell.height / 2)
        draw_tile(self.canvas, cell, self.artist.faces[piece])
        _copies(self.canvas, cell, copies)
        self.canvas.spot(outline, self.artist.about(piece))
        if verb:
            self.canvas.offer(outline, f"{verb} {name}")
        if verb == "sell" and self.state.loose[self.state.seat, BONE_PILE]:
            self.canvas.offer(outline, *self._completions(piece))

    def _completions(self, piece: int) -> list[str]:
        """Those that would use up such a piece of the mover's."""
        if piece == BONE_PILE:
            kinds = [
                kind for kind in range(self.rules.kinds) if is_legal(self.state, self.rules.complete + kind)
            ]
        else:
            kinds = [self.rules.kind_of[piece]] if piece >= FIRST_PART else []
        return [f"complete {self.components.skeleton_names[kind]}" for kind in kinds]

    def _mark(self, cell: Box, action: str) -> None:
        if action == self.artist.last_action:
            halo(self.canvas, cell)

    def _mark_piece(self, cell: Box, piece: int, verbs: tuple[str, ...]) -> None:
        if any(self.artist.last_action == f"{verb} {self.components.piece_names[piece]}" for verb in verbs):
            for colour, weight in ((style.INK, 5), (style.LAST_MOVE, 3.4)):
                self.canvas.polygon(hexagon(*cell.centre, cell.height / 2), None, colour, weight)

    def _card(self, cell: Box, item: Item | None) -> None:
        canvas = self.canvas.within(cell, WIDTH, HEIGHT)
        card = Box(2, 2, 66, 76)
        canvas.box(card, _CARD if item else "#5f5646", "#9a7b2e")
        if item is None:
            canvas.text(*card.centre, "item", 14, _CARD, bold=True, anchor="middle")
            canvas.spot(card, "An item card that only its holder can see")
            return
        effect = _EFFECTS[item.effect].format(item.amount)
        canvas.paragraph(Box(5, 7, 60, 32), item.name, 12, bold=True, centred=True)
        canvas.paragraph(Box(5, 42, 60, 30), effect, 11.5, centred=True)
        canvas.spot(card, f"{item.name}: {card_text(item)}")
        canvas.offer(card, f"play {item.name}")

    def guide(self, box: Box, columns: int | None = None) -> None:
        components = self.components
        faces = self.artist.faces
        self.canvas.box(box, style.PANEL, style.RULE, radius=9)
        entries = [
            (
                whole(components, kind),
                each.name.value,
                f"{counted(each.parts.value, 'part')}: {each.points.value} pt",
            )
            for kind, each in enumerate(components.skeletons)
        ]
        scale = " ".join(map(str, components.plant_points.value[: self.rules.most_plants]))
        stands_for = "any piece" if self.rules.any_wild else "any part"
        entries += [(faces[BONE_PILE], "Bone pile", stands_for), (faces[PLANT], "Plants", scale)]
        # The plants' scale takes the room of a second entry.
        columns = columns or len(entries) + 1
        rows = box.inset(6).rows(math.ceil((len(entries) + 1) / columns))
        cells = [cell for row in rows for cell in row.columns(columns)]
        last = len(entries) - 1 + (len(entries) % columns == 0)
        cells[len(entries) - 1 :] = [cells[last]._replace(width=2 * cells[last].width)]
        for cell, (face, name, worth) in zip(cells, entries, strict=True):
            x = cell.centre[0]
            room = cell.width - 10
            self.canvas.stamp(face.figure, Box(cell.x, cell.y + 1, cell.width, 28).inset(2, 0), face.colour)
            self.canvas.text(x, cell.y + 39, name, 11.5, bold=True, anchor="middle", room=room)
            self.canvas.text(x, cell.y + 53, worth, 11.5, style.MUTED, anchor="middle", room=room)
            self.canvas.spot(cell, f"{name}: {worth}")


class PartsArtist(PartsArtistBase):
    size = (1280, 800)
    guide = PartsGuide

    def draw(self, canvas: Canvas) -> None:
        ground = Box(12, 62, 700, 646)
        panels = Panels(self, canvas)
        canvas.box(ground, SAND, style.RULE, radius=9)
        Slab(self, canvas, ground.inset(6)).draw()
        panels.guide(Box(12, 716, 700, 72))
        panels.turn(Box(720, 62, 548, 108))
        panels.leader(Box(720, 178, 548, 108))
        for seat, box in enumerate(Box(720, 294, 548, 494).rows(self.game.players, 8)):
            panels.player(box, seat)

    def draw_narrow(self, canvas: Canvas) -> float:
        column = Column()
        panels = Panels(self, canvas)
        is_picking = self.state.phase == Phase.PICK
        if is_picking:
            panels.turn(column.box(46 + narrow_height(sum(self.state.pool > 0))))
        if self.state.slab:
            ground = column.box(352)
            canvas.box(ground, SAND, style.RULE, radius=9)
            Slab(self, canvas, ground, for_fingers=True).draw()
        if not is_picking:
            panels.turn(column.box(116))
        panels.leader(column.box(37 + narrow_height(sum(self.state.leader > 0))))
        first = max(self.viewer, 0)
        for seat in (*range(first, self.game.players), *range(first)):
            panels.player(column.box(64 + narrow_height(panels.hand_size(seat))), seat)
        panels.guide(column.box(12 + 62 * math.ceil((self.rules.kinds + 3) / 4)), columns=4)
        return column.height

    def clock(self) -> str:
        return f"Turn {self.state.turn + (not self.position.done)}"

    def situation(self) -> str:
        if self.position.truncated:
            return "Cut off at the limit on turns"
        if self.position.terminated:
            scores = self.position.scores()
            best = [str(seat) for seat, each in enumerate(scores) if each == scores.max()]
            winners = (
                f"Seat {best[0]} wins" if len(best) == 1 else f"Seats {' and '.join(best)} share the win"
            )
            return f"{winners} with {counted(int(scores.max()), 'point')}"
        if self.state.phase == Phase.MAIN and not is_legal(self.state, int(self.rules.end_turn)):
            return f"Seat {self.state.seat} to crack or trade"
        pending = int(self.state.pending)
        task = _TASKS[self.state.phase].format(
            chisels=counted(pending, "chisel"), tiles=counted(pending, "tile")
        )
        return f"Seat {self.state.seat} {task}"
