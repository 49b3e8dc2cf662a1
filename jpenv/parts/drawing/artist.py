"""Lays out the picture of Jurassic Parts, and puts its moves into words."""

import math

from ...compiled.header import is_legal
from ...core.events import counted
from ...drawing import style
from ...drawing.artist import Column
from ...drawing.geometry import Box
from ...drawing.scene import Canvas
from ..terms import Phase
from .guide import PartsGuide
from .panels import Panels, narrow_height
from .slab import SAND, PartsArtistBase, Slab

_TASKS = {
    Phase.MAIN: "to crack, trade or end the turn",
    Phase.TAKE_BACK: "to take back {chisels} for sharpening",
    Phase.CHOOSE_HALF: "to choose the half that is shared out",
    Phase.PICK: "to pick {tiles}",
    Phase.PEEK: "to peek at {tiles}",
    Phase.LIFT: "to lift a chisel",
    Phase.PLACE: "to place the lifted chisel",
}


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
