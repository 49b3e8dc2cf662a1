"""Main Street with its decks, the trade zone and the danger cards."""

from ...compiled.header import ALL_SEEING
from ...compiled.sets import lowest
from ...core.phrases import counted
from ...drawing import style
from ...drawing.artist import panel
from ...drawing.geometry import Box
from .. import wording
from .spaces import Section

_DECKS = {"building": "#dcecf7", "development": "#ece3f5"}
_ALARM = "#fbe3dc"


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
        """Its size, its top card and its order, as far as the viewer knows them."""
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
                effects = wording.effects(self.components.danger_cards[self.names.danger_cards.index(name)])
                canvas.paragraph(
                    box.below(33).inset(11, 0)._replace(height=48), f"Last seen: {name} ({effects})", 12.5
                )
        foot = box.below(box.height - 24).inset(11, 0)
        canvas.line(((foot.x, foot.y), (foot.right, foot.y)), style.RULE)
        canvas.text(foot.x, foot.centre[1], f"Deck, {top or 'empty'}", 11.5, style.MUTED, room=foot.width)
        canvas.spot(foot, f"The danger deck. {order}")

    def _continuous(self, box: Box, number: int) -> None:
        card = self.components.danger_cards[number]
        test = wording.test(card.neutralise.value) if card.neutralise else ""
        self.location(box, "danger card", "Danger card", f"neutralise: {test}", _ALARM)
        text = f"{card.name.value}: {wording.effects(card)}"
        self.canvas.paragraph(
            Box(box.x + 11, box.y + 33, box.width - 22, 48), text, 12.5, style.BAD, bold=True
        )
        self.canvas.offer(box, "neutralise")
