"""The player boards."""

from ...compiled.sets import has, members_of
from ...drawing import style
from ...drawing.geometry import Box, around, grid
from .. import wording
from ..terms import ABILITIES, DEVELOPMENT_DECK
from .pieces import SHORT
from .spaces import Section

_CARD = Box(0, 0, 92, 40)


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
        effects = wording.effects(card)
        works = has(self.state.met[DEVELOPMENT_DECK], number)
        self.mark(canvas, _CARD, f"ask for {name}")
        canvas.box(_CARD, "#ece3f5" if works else "#e4e1da", "#9a84b5" if works else "#a9a397", radius=5)
        canvas.paragraph(Box(3, 1, 86, 25), name, 10.5, bold=True, centred=True)
        canvas.text(46, 32, effects if works else f"idle: {effects}", 10.5, anchor="middle", room=86)
        if card.condition:
            effects += f", with {wording.condition(card.condition.value, int(self.rules.players))}"
        canvas.spot(_CARD, f"{name}: {effects}")
        canvas.offer(_CARD, f"ask for {name}", f"discard {name}")
