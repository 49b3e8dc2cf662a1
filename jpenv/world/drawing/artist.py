"""Lays out the picture of Jurassic World, and puts its moves into words."""

import math

from ...compiled.primitives import count
from ...drawing.artist import Column
from ...drawing.geometry import Box
from ...drawing.scene import Canvas
from ..rules.danger import is_lost
from .board import Board, Cards
from .guide import WorldGuide
from .panels import Team, Tracks
from .pieces import WorldArtistBase

_TASKS = {
    "place": "to place a marker",
    "hammond": "to keep or give the Hammond marker",
    "act": "to act on {marker}",
    "replace": "to choose what replaces {swap}",
    "pen": "to choose another dinosaur for {marker}",
    "deck": "to choose a deck",
    "consent": "to give or keep {asked}",
    "discard building": "to discard a building",
    "discard development": "to discard a development",
}


class WorldArtist(WorldArtistBase):
    size = (1280, 832)
    guide = WorldGuide

    def draw(self, canvas: Canvas) -> None:
        board = Board(self, canvas)
        tracks = Tracks(self, canvas)
        cards = Cards(self, canvas)
        tracks.tracks(Box(12, 62, 896, 84))
        tracks.timer(Box(916, 62, 352, 84))
        board.dig_site(Box(12, 154, 360, 222))
        board.laboratory(Box(12, 384, 360, 256))
        board.park(Box(380, 154, 568, 352))
        board.buildings(Box(380, 514, 568, 126))
        tracks.mission(Box(956, 154, 312, 114))
        cards.main_street(Box(956, 276, 312, 90))
        cards.trade_zone(Box(956, 374, 312, 36))
        cards.danger(Box(956, 418, 312, 108))
        tracks.rolls(Box(956, 534, 312, 106))
        for seat, box in enumerate(Box(12, 648, 1256, 174).columns(self.game.players, 8)):
            Team(self, canvas).player(box, seat)

    def draw_narrow(self, canvas: Canvas) -> float:
        column = Column()
        board = Board(self, canvas)
        tracks = Tracks(self, canvas)
        cards = Cards(self, canvas)
        board.dig_site(column.box(40 + 91 * math.ceil(self.rules.dig_site_tiles / 3)))
        board.laboratory(column.box(256))
        cards.main_street(column.box(94))
        cards.trade_zone(column.box(48))
        board.park(column.box(board.narrow_park_height()))
        buildings = max(self.rules.building_spaces, count(self.state.buildings))
        board.buildings(column.box(31 + 95 * math.ceil(buildings / 2)))
        cards.danger(column.box(108))
        first = max(self.viewer, 0)
        for seat in (*range(first, self.game.players), *range(first)):
            rows = math.ceil(count(self.state.developments[seat]) / 3)
            Team(self, canvas).player(column.box(90 + 54 * rows), seat)
        tracks.rolls(column.box(106))
        tracks.tracks(column.box(190))
        tracks.timer(column.box(84))
        tracks.mission(column.box(114))
        return column.height

    def clock(self) -> str:
        return f"Round {self.state.round_number}"

    def situation(self) -> str:
        if self.position.truncated:
            return "Cut off at the limit on rounds"
        if self.position.terminated:
            lost = is_lost(self.rules, self.state)
            return f"The team loses: danger has reached {self.state.danger}" if lost else "The team wins"
        seat = self.position.seat
        task = _TASKS[self.saved["phase"]].format(
            **self.saved, marker=self.saved["markers"][seat] or "no space"
        )
        return f"Seat {seat} {task}"

    def last_move(self) -> str:
        building = f" {self.last_space}" if self.last_action == "use building" else ""
        return super().last_move() + building

    def wording(self, action: str, seat: int) -> str:
        if action.startswith("give hammond +"):
            steps = int(action.removeprefix("give hammond +"))
            return f"give the Hammond marker to seat {(seat + steps) % self.game.players}"
        return "keep the Hammond marker" if action == "keep hammond" else action
