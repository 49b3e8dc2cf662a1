"""The `text-v1` observation of Jurassic Parts."""

from collections.abc import Iterable, Iterator

from ...compiled.header import is_legal
from ...compiled.jit import Record
from ...compiled.primitives import count, has, members_of, record_at
from ...core.events import Event, Recorder, counted, with_counts
from ...core.position import Position
from ...observations.text import BriefingEncoder
from ..components import Components
from ..explaining import item_effect
from ..knowledge import hidden_tiles, known_in_hand, known_items, unseen_copies, unseen_in_hand
from ..records import STATE
from ..rules.chisels import chisels_on_slab, price_of_crack
from ..rules.hands import missing_parts, score, score_parts
from ..rules.trade import price_of_purchase
from ..terms import BONE_PILE, MAX_PURCHASES, NOBODY, Phase

_TASKS = {
    Phase.MAIN: "may crack, trade or end the turn",
    Phase.TAKE_BACK: "has too few dull chisels to sharpen, and takes {chisels} back from the slab",
    Phase.CHOOSE_HALF: "has split the slab into equal halves, and chooses which is shared out",
    Phase.PICK: "picks {tiles} of those that broke off, one at a time",
    Phase.PEEK: "peeks at {tiles}, one at a time",
    Phase.LIFT: "lifts one of its chisels from the slab, to move it",
    Phase.PLACE: "puts the lifted chisel into any open gap",
}


class PartsBriefing(BriefingEncoder):
    @property
    def _components(self) -> Components:
        return self._ruleset.components  # type: ignore[return-value]

    def situation(self, position: Position, seat: int) -> Iterator[str]:
        state = position.record
        scores = position.scores()
        if position.truncated:
            yield f"The game was cut off after {counted(state.turn, 'turn')}, with no winner."
        elif position.terminated:
            winners = " and ".join(f"seat {each}" for each in (scores == scores.max()).nonzero()[0])
            yield f"The slab is empty and the game is over. The highest score wins: {winners}."
        else:
            task = _TASKS[state.phase].format(
                chisels=counted(state.pending, "chisel"), tiles=counted(state.pending, "tile")
            )
            if state.phase == Phase.MAIN and not is_legal(state, int(self._ruleset.rules.end_turn)):
                task = "may crack or trade, and has too many sharp chisels to end the turn"
            yield f"Turn {state.turn + 1} is seat {state.active}'s. Now seat {state.seat} {task}."
        yield f"Scores: {', '.join(f'seat {each} has {points:g}' for each, points in enumerate(scores))}."

    def describe(self, position: Position, seat: int) -> Iterator[str]:
        rules = self._ruleset.rules
        state = position.record
        if not position.done:
            yield self._allowances(state)
        if state.slab:
            yield f"The slab has {counted(count(state.slab), 'tile')}. A * is a rock in that gap."
            yield from (self._tile(state, seat, tile) for tile in members_of(state.slab))
        unseen = [unseen_copies(rules, state, seat, piece) for piece in range(rules.pieces)]
        if any(unseen):
            yield f"The tiles that you cannot see are, in some order: {self._pieces(unseen)}."
        if state.phase == Phase.PICK:
            waiting = [f"seat {each} with {counted(n, 'chisel')}" for each, n in enumerate(state.claim) if n]
            yield f"Broken off: {self._pieces(state.pool)}. To pick later: {', '.join(waiting) or 'nobody'}."
        yield f"Field Leader: {state.supply} amber. Tiles for sale: {self._pieces(state.leader)}."
        if state.played_items:
            yield f"Cards played: {self._cards(state.played_items)}."
        for holder in range(rules.players):
            yield from self._player(rules, state, seat, holder)

    def details(self, position: Position, action: int) -> str:
        rules = self._ruleset.rules
        state = position.record
        if rules.play <= action < rules.buy_ignore_rocks:
            return item_effect(self._components.items[action - rules.play].value)
        if rules.buy_tile <= action < rules.peek:
            tile = action - int(rules.buy_tile)
            if has(hidden_tiles(state, state.seat), tile):
                return f"{price_of_purchase(state)} amber; face down"
            piece = self._components.piece_names[state.piece[tile]]
            if state.piece[tile] == BONE_PILE:
                return f"free; only turns up the {piece}"
            return "; ".join([piece, *self._effects(position, action)])
        effects = self._effects(position, action)
        if action < rules.take_back:
            return "; ".join([counted(price_of_crack(state, action - rules.crack), "chisel"), *effects])
        return "; ".join(effects)

    def _effects(self, position: Position, action: int) -> Iterator[str]:
        """Tries the action, and tells only those events that no hidden tile can change."""
        recorder = Recorder(position.game, position.states.tobytes())
        step = recorder.play(action)
        assert step is not None
        after = record_at(recorder.states, 0, STATE)
        for event in step.public:
            if event.cause == "end of game":
                break
            if event.kind == "split":
                yield self._split(position.record, after, step.public)
            elif event.kind == "equal halves":
                yield f"splits the slab into halves of {counted(event.amount, 'tile')}"
            elif event.kind == "pay":
                yield f"{event.amount} amber"
            elif event.kind == "earn":
                yield f"earns {event.amount} amber"
            elif event.kind == "complete":
                yield f"completes {event.subject}"
            elif event.kind == "dull" and event.cause == "end of turn":
                yield f"{counted(event.amount, 'sharp chisel')} would go dull"
        if after.status != position.record.status:
            yield "ends the game"

    def _split(self, before: Record, after: Record, events: Iterable[Event]) -> str:
        tiles = members_of(before.slab & ~after.slab)
        stakes = ", ".join(f"seat {each.seat} has {each.amount}" for each in events if each.kind == "stake")
        return (
            f"breaks off {'tile' if len(tiles) == 1 else 'tiles'} {', '.join(map(str, tiles))}; "
            f"on the break {stakes}; seat {after.seat} picks {after.pending} first"
        )

    def _allowances(self, state: Record) -> str:
        purchases = MAX_PURCHASES - int(state.purchases)
        left = [
            counted(purchases, "purchase")
            + (f" (the next for {price_of_purchase(state)} amber)" if purchases else ""),
            counted(state.sales_left, "sale"),
            *(
                [f"{counted(state.ignore_rocks, 'crack')} without regard to rocks"]
                if state.ignore_rocks
                else []
            ),
        ]
        return f"Left in this turn: {', '.join(left)}. {counted(state.may_save, 'sharp chisel')} may be kept."

    def _tile(self, state: Record, viewer: int, tile: int) -> str:
        rules = self._ruleset.rules
        piece = self._components.piece_names[state.piece[tile]]
        if has(state.face_down, tile):
            piece = "face down" if has(hidden_tiles(state, viewer), tile) else f"face down, {piece}"
        joined = []
        cracked = []
        for other in members_of(rules.neighbours[tile] & state.slab):
            gap = rules.gap_between[tile, other]
            label = f"{other}{'*' * state.rocks[gap]}"
            if state.chisel[gap] == NOBODY:
                joined.append(label)
            else:
                cracked.append(f"{label} by seat {state.chisel[gap]}")
        cracks = f"; cracked from {', '.join(cracked)}" if cracked else ""
        return f"Tile {tile} ({piece}): joined to {', '.join(joined) or 'none'}{cracks}"

    def _player(self, rules: Record, state: Record, viewer: int, seat: int) -> Iterator[str]:
        components = self._components
        on_slab = chisels_on_slab(rules, state, seat) - (state.phase == Phase.PLACE and seat == state.active)
        yield (
            f"Seat {seat}{' (you)' if seat == viewer else ''}: {state.amber[seat]} amber. "
            f"Chisels: {state.sharp[seat]} sharp, {state.dull[seat]} dull, {on_slab} on the slab."
        )
        skeletons, plants, tiles, amber = score_parts(rules, state, seat)
        yield (
            f"  Score {score(rules, state, seat)} = {skeletons} for skeletons + {plants} for plants + "
            f"{tiles} for other tiles + {amber} for amber."
        )
        known = [known_in_hand(rules, state, viewer, seat, piece) for piece in range(rules.pieces)]
        unseen = unseen_in_hand(rules, state, viewer, seat)
        yield (
            f"  Loose tiles: {self._pieces(known)}{f', and {unseen} that you cannot see' if unseen else ''}. "
            f"Skeletons: {with_counts(components.skeleton_names, state.skeletons[seat])}."
        )
        if seat == viewer:
            yield from self._own_hand(rules, state, seat)
        if cards := known_items(state, viewer, seat):
            yield f"  Cards: {self._cards(cards)}."
        elif state.items[seat]:
            yield f"  Cards: {count(state.items[seat])} that you cannot see."
        if state.peeked[seat]:
            yield f"  Has peeked at tiles {', '.join(map(str, members_of(state.peeked[seat])))}."

    def _own_hand(self, rules: Record, state: Record, seat: int) -> Iterator[str]:
        hand = state.loose[seat]
        names = self._components.piece_names
        lacking = [
            names[piece]
            for kind in range(rules.kinds)
            if missing_parts(rules, hand, kind) < rules.parts[kind]
            for piece in range(rules.first_part[kind], rules.first_part[kind] + rules.parts[kind])
            if hand[piece] == 0
        ]
        if lacking:
            yield f"  Your begun skeletons lack: {', '.join(lacking)}."
        if state.secret[seat].any():
            yield f"  Bought face down: {self._pieces(state.secret[seat])}."

    def _pieces(self, counts: Iterable[int]) -> str:
        return with_counts(self._components.piece_names, counts)

    def _cards(self, cards: int) -> str:
        return ", ".join(self._components.item_names[card] for card in members_of(cards))
