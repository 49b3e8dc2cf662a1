"""Explains a position of Jurassic Parts to a person."""

import re

from ...compiled.header import is_legal
from ...compiled.primitives import count, has
from ...core.events import counted
from ...core.games import Game
from ...drawing.artist import Breakdown, Guide
from ...files.components import built_in_sets
from ..components import SETS, Item
from ..explaining import item_effect
from ..rules.chisels import price_of_crack
from ..rules.hands import missing_parts, score_parts
from ..rules.trade import can_buy, price_of_purchase
from ..terms import BONE_PILE, MAX_PURCHASES, MAX_SEATS, NOBODY, Effect, Phase

_SOURCES = ("Skeletons", "Plants", "Other tiles", "Amber")
# The order of the list of moves.
_SPLITTING_CRACK, _OTHER_MOVE, _TILE_PURCHASE, _PLAIN_CRACK = range(4)


def card_text(item: Item) -> str:
    """Without the names of actions, which are for those who type them."""
    return re.split(", (each )?with `", item_effect(item))[0]


class PartsGuide(Guide):
    @classmethod
    def choices(cls, game: Game) -> dict[str, list[object]]:
        return {
            "players": [*range(2, MAX_SEATS + 1)],
            "components": [*built_in_sets(SETS)],
            "items": [0, 1, 2],
        }

    def aim(self) -> str:
        return (
            "Have the most points when the slab is gone. Crack the gaps between tiles until a piece breaks "
            "off. Whoever has the most chisels along that break picks first from its tiles. Complete "
            "skeletons and many plants are worth far more than single tiles."
        )

    def decision(self) -> str:
        state = self.state
        pending = int(state.pending)
        if state.phase == Phase.PICK and state.pool.sum() == 1:
            return "The slab split, and one tile is left to share out: pick it."
        if state.phase == Phase.PICK:
            return (
                f"The slab split: pick {pending} of these {state.pool.sum()}. Seats pick in the order of "
                "their chisels along the break, and each takes half of what is left."
            )
        if state.phase == Phase.CHOOSE_HALF:
            return "The slab split into equal halves: choose the one that is shared out. The other stays."
        if state.phase == Phase.TAKE_BACK:
            return (
                f"There are too few dull chisels to sharpen: take {pending} back from the slab, which joins "
                "the tiles there again."
            )
        if state.phase == Phase.PEEK:
            return f"The card allows a secret look: choose {counted(pending, 'face-down tile')}."
        if state.phase == Phase.LIFT:
            return "The card moves a chisel: choose the one to lift."
        if state.phase == Phase.PLACE:
            return "The card moves a chisel: choose its new gap, at no cost."
        if not state.slab:
            return (
                "The slab is gone: make any last trades. Ending the turn ends the game, and then every "
                "seat's bone piles complete what they can."
            )
        sharp = counted(state.sharp[state.active], "sharp chisel")
        if is_legal(state, int(self.rules.end_turn)):
            return f"With {sharp} left, end the turn, or first crack or trade if you can."
        return f"Spend {sharp}: crack gaps to break tiles off the slab. Amber buys tiles and extra cracks."

    def progress(self) -> str:
        return f"{super().progress()} The slab has {counted(count(self.state.slab), 'tile')} left."

    def breakdown(self) -> Breakdown:
        seats = range(self.game.players)
        points = [score_parts(self.rules, self.state, seat) for seat in seats]
        rows = [[source, *(str(each[row]) for each in points)] for row, source in enumerate(_SOURCES)]
        heading = ["", *(self.who(seat).capitalize() for seat in seats)]
        return Breakdown("Points", [heading, *rows, ["Total", *(str(sum(each)) for each in points)]])

    def ending(self) -> str:
        if self.position.truncated:
            return f"The limit of {counted(self.rules.max_turns, 'turn')} came first, so nobody wins."
        scores = self.position.scores()
        first, second = sorted(range(len(scores)), key=lambda seat: -scores[seat])[:2]
        if scores[first] == scores[second]:
            return "The slab is gone, and the highest scores are equal."
        ahead, behind = (score_parts(self.rules, self.state, seat) for seat in (first, second))
        row = max(range(len(_SOURCES)), key=lambda row: ahead[row] - behind[row])
        margin = counted(int(scores[first] - scores[second]), "point")
        return (
            f"The slab is gone, and {self.who(first)} finished {margin} ahead of {self.who(second)}. The "
            f"largest difference was in {_SOURCES[row].lower()}, {ahead[row]} to {behind[row]}."
        )

    def details(self, action: int) -> str:
        if self.rules.play <= action < self.rules.buy_ignore_rocks:
            return card_text(self.game.components.items[action - self.rules.play].value)
        if not self.rules.pick <= action < self.rules.play:
            return super().details(action)
        seat = self.position.seat
        after = self.position.copy()
        after.apply(action)
        change = f"score {after.scores()[seat] - self.position.scores()[seat]:+g}"
        return "; ".join(filter(None, [self.briefing.details(self.position, action), change]))

    def place_in_list(self, action: int) -> int:
        rules = self.rules
        if action >= rules.take_back:
            return _TILE_PURCHASE if rules.buy_tile <= action < rules.peek else _OTHER_MOVE
        after = self.position.copy()
        after.apply(action)
        splits = after.record.phase != self.state.phase
        return _SPLITTING_CRACK if splits else _PLAIN_CRACK

    def expected_actions(self) -> list[int]:
        return [int(self.rules.end_turn)] if self.state.phase == Phase.MAIN else []

    def is_half_made(self) -> bool:
        return self.state.phase not in (Phase.MAIN, Phase.PICK)

    def why_not(self, action: int) -> str:
        rules = self.rules
        state = self.state
        if rules.take_back <= action < rules.buy_tile:
            return self._why_not_take_back(action - rules.take_back)
        if rules.peek <= action < rules.pick:
            return "you know that tile already" if state.phase == Phase.PEEK else ""
        is_crack_due = action < rules.take_back and state.phase in (Phase.MAIN, Phase.PLACE)
        if is_crack_due and state.chisel[action - rules.crack] != NOBODY:
            return "that gap has a chisel already"
        if state.phase != Phase.MAIN:
            return ""
        sharp = counted(state.sharp[state.active], "sharp chisel")
        if action < rules.take_back:
            gap = action - rules.crack
            cost = f"with its rocks it costs {price_of_crack(state, gap)}, and " * bool(state.rocks[gap])
            return f"{cost}you have {sharp}" if state.crack_cost[gap] else ""
        if action == rules.end_turn:
            return f"you have {sharp}, and must crack until at most {state.may_save} is left"
        if rules.sell <= action < rules.complete:
            return "you have no sale left in this turn" if not state.sales_left else "the shop has no amber"
        if rules.complete <= action < rules.play:
            missing = missing_parts(rules, state.loose[state.active], action - rules.complete)
            return f"it needs a real part, and {counted(missing, 'bone pile')} for the missing ones"
        if rules.play <= action < rules.buy_ignore_rocks:
            is_peek = rules.item_effect[action - rules.play] == Effect.PEEK
            return "no tile is hidden from you" if is_peek else "you have no chisel on the slab"
        return self._why_not_buy(action)

    def _why_not_take_back(self, gap: int) -> str:
        state = self.state
        if state.chisel[gap] == NOBODY:
            return ""
        if state.chisel[gap] != state.seat:
            return "it is not your chisel" if state.phase in (Phase.TAKE_BACK, Phase.LIFT) else ""
        return "a chisel comes back only when you have too few dull ones to sharpen"

    def _why_not_buy(self, action: int) -> str:
        state = self.state
        tile = action - self.rules.buy_tile
        is_tile = action < self.rules.peek
        if is_tile and state.piece[tile] == BONE_PILE and not has(state.face_down, tile):
            return "bone piles on the slab are not for sale"
        if state.purchases >= MAX_PURCHASES:
            return f"you have made the {MAX_PURCHASES} purchases of this turn"
        if not can_buy(state):
            return f"it costs {price_of_purchase(state)} amber, and you have {state.amber[state.active]}"
        if not is_tile:
            return ""
        return (
            "the rest of the slab would fall apart"
            if count(state.slab) > 2
            else "the last two must be cracked"
        )
