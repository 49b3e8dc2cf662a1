"""A position as plain text."""

from collections.abc import Iterable, Iterator

from ..compiled.header import Status
from ..compiled.jit import Record
from ..compiled.primitives import count, has, members_of
from ..core.events import with_counts
from .components import Components
from .knowledge import hidden_tiles, known_in_hand, known_items, sees_hand, unseen_copies, unseen_in_hand
from .rules.hands import outcome, score
from .terms import NOBODY, PHASE_NAMES, Phase

_COLUMNS_PER_CELL = 10
_LEGEND = "Tiles: number, then ? or (piece) if face down. Gaps: * a rock, [n] a chisel of seat n."


def describe(components: Components, rules: Record, state: Record, viewer: int) -> str:
    return "\n".join(_Description(components, rules, state, viewer).lines())


class _Description:
    def __init__(self, components: Components, rules: Record, state: Record, viewer: int) -> None:
        self.components = components
        self.rules = rules
        self.state = state
        self.viewer = viewer

    def lines(self) -> Iterator[str]:
        state = self.state
        yield f"Jurassic Parts, turn {state.turn + (state.status == Status.PLAYING)}. {self._situation()}"
        if state.slab:
            yield from ("", *self._slab(), "", _LEGEND, *self._tile_lists())
        if state.phase == Phase.PICK:
            claims = ", ".join(f"seat {seat} with {n} chisels" for seat, n in enumerate(state.claim) if n)
            yield f"Being shared out: {self._pieces(state.pool)}. Claimants to come: {claims or 'none'}."
        yield f"Field Leader: {state.supply} amber; tiles: {self._pieces(state.leader)}."
        if self.rules.any_wild:
            yield "A bone pile may stand for any piece: for a part at once, or for a plant at the end."
        if self.rules.items_each:
            yield f"Cards played: {self._cards(state.played_items)}."
        for seat in range(self.rules.players):
            yield from self._player(seat)

    def _situation(self) -> str:
        rules = self.rules
        state = self.state
        if state.status == Status.TRUNCATED:
            return "The game was cut off."
        if state.status == Status.TERMINATED:
            outcomes = [outcome(rules, state, seat) for seat in range(rules.players)]
            winners = [str(seat) for seat, value in enumerate(outcomes) if value == max(outcomes)]
            return f"The game is over. Won by seat {' and '.join(winners)}."
        pending = f" ({state.pending} to go)" if state.pending else ""
        return (
            f"Seat {state.active} is active; seat {state.seat} decides: "
            f"{PHASE_NAMES[state.phase]}{pending}.\n"
            f"This turn: purchases made {state.purchases}, sales left {state.sales_left}, "
            f"chisels that ignore rocks {state.ignore_rocks}, "
            f"discount {state.discount}, may save {state.may_save}."
        )

    def _slab(self) -> list[str]:
        state = self.state
        outline = self.components.outline
        places = [(2 * r, (2 * q + r) * _COLUMNS_PER_CELL // 2) for q, r in outline.cells]
        labels = [(*places[tile], self._tile_label(tile)) for tile in members_of(state.slab)]
        for gap, (a, b) in enumerate(outline.gaps):
            if has(state.slab, a) and has(state.slab, b):
                open_label = "*" * state.rocks[gap] or "."
                label = open_label if state.chisel[gap] == NOBODY else f"[{state.chisel[gap]}]"
                labels.append(((places[a][0] + places[b][0]) // 2, (places[a][1] + places[b][1]) // 2, label))
        starts = sorted((row, column - len(label) // 2, label) for row, column, label in labels)
        top = starts[0][0]
        left = min(column for _, column, _ in starts)
        rows = [""] * (starts[-1][0] - top + 1)
        for row, column, label in starts:
            rows[row - top] = rows[row - top].ljust(column - left) + label
        return rows

    def _tile_label(self, tile: int) -> str:
        if has(hidden_tiles(self.state, self.viewer), tile):
            return f"{tile}?"
        name = self.components.piece_names[self.state.piece[tile]]
        number = name.rpartition(" ")[2]
        short = name[:2] + (number if number.isdigit() else "")
        return f"{tile}({short})" if has(self.state.face_down, tile) else f"{tile} {short}"

    def _tile_lists(self) -> Iterator[str]:
        state = self.state
        names = self.components.piece_names
        seen = members_of(state.slab & ~hidden_tiles(state, self.viewer))
        yield (
            "Slab: "
            + (", ".join(f"{tile} {names[state.piece[tile]]}" for tile in seen) or "all face down")
            + "."
        )
        unseen = [unseen_copies(self.rules, state, self.viewer, piece) for piece in range(len(names))]
        if any(unseen):
            yield f"Not seen: {self._pieces(unseen)}."
        gaps = zip(self.components.outline.gap_names, state.rocks, state.chisel, strict=False)
        covered = [f"{name} {'*' * rocks}" for name, rocks, owner in gaps if rocks and owner != NOBODY]
        if covered:
            yield f"Rocks under chisels: {', '.join(covered)}."

    def _player(self, seat: int) -> Iterator[str]:
        rules = self.rules
        state = self.state
        viewer = self.viewer
        yield (
            f"Seat {seat}{' (you)' if seat == viewer else ''}: score {score(rules, state, seat)}, "
            f"{state.sharp[seat]} sharp, {state.dull[seat]} dull, {state.amber[seat]} amber."
        )
        known = self._pieces(known_in_hand(rules, state, viewer, seat, each) for each in range(rules.pieces))
        unseen = unseen_in_hand(rules, state, viewer, seat)
        yield f"  Loose: {known}" + (f"; {unseen} not seen." if unseen else ".")
        if sees_hand(viewer, seat) and state.secret[seat].any():
            yield f"  Of those, bought face down: {self._pieces(state.secret[seat])}."
        yield f"  Skeletons: {with_counts(self.components.skeleton_names, state.skeletons[seat])}."
        if state.items[seat]:
            cards = known_items(state, viewer, seat)
            yield f"  Cards: {self._cards(cards) if cards else f'{count(state.items[seat])} not seen'}."
        if state.peeked[seat]:
            yield f"  Peeked at: {', '.join(map(str, members_of(state.peeked[seat])))}."

    def _pieces(self, counts: Iterable[int]) -> str:
        return with_counts(self.components.piece_names, counts)

    def _cards(self, cards: int) -> str:
        items = [self.components.items[item].value for item in members_of(cards)]
        return ", ".join(f"{item.name} ({item.effect} {item.amount})" for item in items) or "none"
