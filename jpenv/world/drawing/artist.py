"""Lays out the picture of Jurassic World with the panels on how the team stands, and words its moves."""

import math

from ...compiled.primitives import count, has, members_of
from ...drawing import style
from ...drawing.artist import Column, panel
from ...drawing.scene import Box, Canvas, around, grid
from .. import explaining
from ..rules.cards import entertainment_cap
from ..rules.danger import is_lost, timer_icon
from ..terms import ABILITIES, DEVELOPMENT_DECK, GREY_ICON, GROUPS, MEDALS, TIMER_ICONS
from . import pieces
from .board import Board, Cards
from .guide import WorldGuide
from .pieces import SHORT, Section, WorldArtistBase

# A longer track has no room for a number on every space.
_NUMBERED = 30
# A narrower one takes two rows.
_NARROW_TRACK = 400
_CARD = Box(0, 0, 92, 40)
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


class Tracks(Section):
    def tracks(self, box: Box) -> None:
        canvas = self.canvas
        rules = self.rules
        state = self.state
        canvas.box(box, style.PANEL, style.RULE, radius=9)
        upper, lower = box.inset(10, 8).rows(2, 6)
        gate = f"the park has {rules.gate_tiles} dinosaurs of that medal"
        canvas.spot(upper, f"Entertainment: buildings raise it, but it stops short of a medal until {gate}")
        canvas.spot(lower, f"Danger: it never falls, and at {rules.danger_limit} the team loses")
        cap = entertainment_cap(rules, state.park)
        goal = rules.wanted_entertainment
        note = f"goal {goal}" + (f" · stops at {cap}" if cap < goal else "")
        medals = {int(space): name for space, name in zip(rules.medal_space, MEDALS, strict=True)}
        cells = self._track(
            upper, "Entertainment", note, state.entertainment, rules.entertainment_limit, style.GOOD, medals
        )
        if goal <= len(cells):
            canvas.box(cells[goal - 1].inset(-1), None, style.INK, 2, 5)
        self._track(
            lower, "Danger", f"lost at {rules.danger_limit}", state.danger, rules.danger_limit, style.BAD, {}
        )

    def _track(
        self, box: Box, title: str, note: str, level: int, limit: int, colour: str, medals: dict[int, str]
    ) -> list[Box]:
        canvas = self.canvas
        roomy = limit <= _NUMBERED
        canvas.text(box.x, box.y + 8, title if roomy else f"{title} {level}", 14, colour, bold=True, room=118)
        gap = 3 if roomy else 1
        if box.width < _NARROW_TRACK:
            canvas.text(box.x + 124, box.y + 8, note, 11.5, style.MUTED)
            rows = box.below(19).rows(2, 3)
            cells = [cell for row in rows for cell in row.columns(math.ceil(limit / 2), gap)][:limit]
        else:
            canvas.text(box.x, box.y + 24, note, 11.5, style.MUTED, room=118)
            cells = Box(box.x + 124, box.y, box.width - 124, box.height).columns(limit, gap)
        for space, cell in enumerate(cells, 1):
            here = space == level
            x, y = cell.centre
            fill = colour if here else style.blend(colour, style.PANEL, 0.7 if space < level else 0.94)
            canvas.box(cell, fill, radius=4)
            if space in medals:
                canvas.box(cell.below(cell.height - 12), pieces.MEDAL_COLOURS[medals[space]], radius=4)
            if space in medals and roomy:
                canvas.text(x, cell.bottom - 6, medals[space], 9.5, anchor="middle", room=cell.width - 2)
            if roomy:
                ink = style.WHITE if here else style.INK
                y = y - 5.5 * (space in medals)
                canvas.text(x, y, space, 16 if here else 12, ink, bold=here, anchor="middle")
        return cells

    def timer(self, box: Box) -> None:
        canvas = self.canvas
        rules = self.rules
        coming = timer_icon(self.state)
        end = panel(
            canvas,
            box,
            "Timer",
            about="after each round, the Hammond marker's holder takes a test. Failing it adds 1 danger, "
            "and plays a danger card",
        )
        test = f"{ABILITIES[rules.timer_ability[coming]]} {rules.timer_target}+"
        due = "a danger card" if coming == GREY_ICON else f"seat {self.state.hammond} tests {test}"
        canvas.text(
            end + 8, box.y + 19, f"this round ends: {due}", 12, style.MUTED, room=box.right - end - 16
        )
        for turn, cell in enumerate(box.below(26).inset(9, 8).columns(TIMER_ICONS, 3), 1):
            icon = turn % TIMER_ICONS
            fill = style.INK if icon == coming else "#c9c6c0" if icon == GREY_ICON else style.PAPER
            ink = style.WHITE if icon == coming else style.INK
            x, y = cell.centre
            canvas.box(cell, fill, radius=6)
            name = "card" if icon == GREY_ICON else ABILITIES[rules.timer_ability[icon]]
            canvas.text(x, y - 9, turn, 13, ink, bold=True, anchor="middle")
            canvas.text(
                x, y + 9, pieces.SHORT.get(name, name), 11.5, ink, anchor="middle", room=cell.width - 4
            )

    def mission(self, box: Box) -> None:
        canvas = self.canvas
        rules = self.rules
        park = self.state.park
        panel(
            canvas,
            box,
            f"Mission: {self.artist.game.ruleset.options['mission']}",
            about="what the park must hold. The medals let entertainment rise to its goal",
        )
        cells = box.below(26).inset(10, 5).rows(3)
        for group, cell in enumerate([*cells[0].columns(2, 8), *cells[1].columns(2, 8)]):
            figure, colour = pieces.emblem(GROUPS[group])
            canvas.stamp(figure, Box(cell.x, cell.y + 2, 30, cell.height - 4), colour)
            self._count(cell, 34, GROUPS[group], count(park & rules.group_tiles[group]), rules.wanted[group])
        for medal, cell in enumerate(cells[2].columns(len(MEDALS), 8)):
            pieces.medal(canvas, cell.x + 9, cell.centre[1], MEDALS[medal])
            self._count(
                cell, 22, MEDALS[medal], count(park & rules.medal_tiles[medal]), rules.wanted_medals[medal]
            )

    def _count(self, cell: Box, indent: float, name: str, held: int, wanted: int) -> None:
        y = cell.centre[1]
        done = held >= wanted
        pill = Box(cell.right - 30, y - 9, 30, 18)
        self.canvas.text(cell.x + indent, y, name, 11.5, room=pill.x - cell.x - indent - 3)
        self.canvas.box(pill, style.GOOD if done else style.PAPER, radius=5)
        ink = style.WHITE if done else style.INK
        self.canvas.text(*pill.centre, f"{held}/{wanted}", 12.5, ink, bold=True, anchor="middle", room=27)

    def rolls(self, box: Box) -> None:
        rolls = self.artist.last_rolls
        panel(
            self.canvas, box, "Last roll", about="a test is passed if the dice and any bonus reach its target"
        )
        if not rolls:
            self.canvas.text(
                *box.below(16).centre, "No dice in the last move", 12.5, style.MUTED, anchor="middle"
            )
        for cell, roll in zip(grid(box.below(25).inset(10, 5), len(rolls), 292, 32, 3), rolls, strict=True):
            canvas = self.canvas.within(cell, 292, 32)
            passed = explaining.passed(roll)
            self.artist.token(canvas, 11, 16, roll["seat"], 10)
            for place, face in enumerate(roll["dice"]):
                pieces.die(canvas, 41 + 30 * place, 16, 26, face)
            modifier = f"{roll['modifier']:+d} " if roll["modifier"] else ""
            canvas.text(124, 8, f"{modifier}= {explaining.total(roll)}", 14, bold=True, room=106)
            canvas.text(124, 25, f"{roll['ability']} {roll['target']}+", 12, style.MUTED, room=106)
            canvas.box(Box(234, 5, 58, 22), style.GOOD if passed else style.BAD, radius=11)
            canvas.text(
                263, 16, "passed" if passed else "failed", 12.5, style.WHITE, bold=True, anchor="middle"
            )


class Team(Section):
    def player(self, box: Box, seat: int) -> None:
        canvas = self.canvas
        state = self.state
        room = box.width - 74
        self.artist.seat_panel(canvas, box, seat)
        name = self.artist.names[seat]
        canvas.text(
            box.x + 38, box.y + (13 if name else 19), self.saved["employees"][seat], 14, bold=True, room=room
        )
        canvas.text(box.x + 38, box.y + 28, name, 11.5, style.MUTED, room=room)
        if seat == state.hammond:
            self._hammond(box.right - 20, box.y + 19)
        steps = (seat - state.seat) % self.rules.players
        action = f"give hammond +{steps}" if steps else "keep hammond"
        dice = ", ".join(map("{} {}".format, ABILITIES, self.rules.dice[state.employee[seat]]))
        canvas.spot(box, f"Seat {seat}, {self.saved['employees'][seat]}. Dice for tests: {dice}", radius=9)
        canvas.offer(box, action)
        self._abilities(Box(box.x + 9, box.y + 38, min(box.width - 18, 400), 44), seat)
        held = members_of(state.developments[seat])
        cells = grid(box.below(81).inset(7, 6), len(held), *_CARD[2:], 4, 1.3 if box.width > 300 else 1)
        for cell, card in zip(cells, held, strict=True):
            self._development(cell, card)

    def _hammond(self, x: float, y: float) -> None:
        if self.artist.last_action.startswith(("give hammond", "keep hammond")):
            self.canvas.circle(x, y, 15.5, style.LAST_MOVE, style.INK)
        self.canvas.circle(x, y, 12, style.INK)
        self.canvas.text(x, y, "H", 15, "#f5c451", bold=True, anchor="middle")
        self.canvas.spot(
            around(x, y, 12), "The Hammond marker: this seat acts first and takes the timer test"
        )

    def _abilities(self, box: Box, seat: int) -> None:
        columns = 2 if box.width < 330 else 3
        cells = [cell for row in box.rows(len(ABILITIES) // columns) for cell in row.columns(columns, 4)]
        for cell, ability, dice in zip(
            cells, ABILITIES, self.rules.dice[self.state.employee[seat]], strict=True
        ):
            y = cell.centre[1]
            name = ability if cell.width > 105 else SHORT.get(ability, ability)
            for die in range(3):
                fill, rim = (style.SEATS[seat][0], None) if die < dice else (None, style.RULE)
                self.canvas.box(around(cell.x + 4.5 + 11 * die, y, 4.5), fill, rim, radius=2)
            self.canvas.text(cell.x + 36, y, name, 11.5, room=cell.width - 36)

    def _development(self, cell: Box, number: int) -> None:
        canvas = self.canvas.within(cell, *_CARD[2:])
        card = self.components.developments[number]
        name = card.name.value
        effects = explaining.effects(card)
        works = has(self.state.met[DEVELOPMENT_DECK], number)
        self.mark(canvas, _CARD, f"ask for {name}")
        canvas.box(_CARD, "#ece3f5" if works else "#e4e1da", "#9a84b5" if works else "#a9a397", radius=5)
        canvas.paragraph(Box(3, 1, 86, 25), name, 10.5, bold=True, centred=True)
        canvas.text(46, 32, effects if works else f"idle: {effects}", 10.5, anchor="middle", room=86)
        if card.condition:
            effects += f", with {explaining.condition(card.condition.value, int(self.rules.players))}"
        canvas.spot(_CARD, f"{name}: {effects}")
        canvas.offer(_CARD, f"ask for {name}", f"discard {name}")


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
