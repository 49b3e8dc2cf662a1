"""How the team stands: the two tracks, the timer, the mission and the last roll."""

import math

from ...compiled.sets import count
from ...drawing import style
from ...drawing.artist import panel
from ...drawing.geometry import Box, grid
from .. import wording
from ..rules.buildings import entertainment_cap
from ..rules.danger import timer_icon
from ..terms import ABILITIES, GREY_ICON, GROUPS, MEDALS, TIMER_ICONS
from . import pieces
from .spaces import Section

# A longer track has no room for a number on every space.
_NUMBERED = 30
# A narrower one takes two rows.
_NARROW_TRACK = 400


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
            passed = wording.passed(roll)
            self.artist.token(canvas, 11, 16, roll["seat"], 10)
            for place, face in enumerate(roll["dice"]):
                pieces.die(canvas, 41 + 30 * place, 16, 26, face)
            modifier = f"{roll['modifier']:+d} " if roll["modifier"] else ""
            canvas.text(124, 8, f"{modifier}= {wording.total(roll)}", 14, bold=True, room=106)
            canvas.text(124, 25, f"{roll['ability']} {roll['target']}+", 12, style.MUTED, room=106)
            canvas.box(Box(234, 5, 58, 22), style.GOOD if passed else style.BAD, radius=11)
            canvas.text(
                263, 16, "passed" if passed else "failed", 12.5, style.WHITE, bold=True, anchor="middle"
            )
