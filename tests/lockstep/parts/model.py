"""Jurassic Parts, written plainly from the rulebook and the rulings. It shares no code with the engine."""

import math

from ..harness import Disagreement, differences
from .components import BONE_PILE, PLANT, components_of
from .deal import FIRST_TURN, before_first_turn, check_chance
from .ending import best_commitment, needs_spreading, outcome_of
from .player import Player, counted, listed
from .slab import Slab


class Model:
    def __init__(self, options, state, counts):
        self.options = options
        self.components = components_of(options)
        self.concealed = options.get("hands", "open") == "concealed"
        self.any_piece = options.get("wilds", "parts") == "any"
        self.counts = counts
        self.status = "playing"
        self.revealed = False
        self.rewards = {"outcome": None, "score": None}
        self.load(state)

    def note(self, rule, happened=True):
        if happened:
            self.counts[rule] += 1

    # The position

    def load(self, state):
        self.turn = state["turn"]
        self.phase = state["phase"]
        self.pending = state["pending"]
        self.slab = Slab(self.components, state)
        self.players = [Player(self.components, seat, held) for seat, held in enumerate(state["players"])]
        self.active = self.players[state["active"]]
        self.decider = self.players[state["seat"]]
        self.pool = listed(state["pool"])
        self.leader = listed(state["leader"])
        self.stand_ins = listed(state["stand_ins"])
        self.supply = state["supply"]
        self.played_items = list(state["played_items"])
        self.this_turn = dict(state["this_turn"])

    def state(self):
        return {
            "turn": self.turn,
            "active": self.active.seat,
            "seat": self.decider.seat,
            "phase": self.phase,
            "pending": self.pending,
            **self.slab.state(),
            "pool": counted(self.pool),
            "leader": counted(self.leader),
            "supply": self.supply,
            "stand_ins": counted(self.stand_ins),
            "played_items": [card for card in self.components.items if card in self.played_items],
            "this_turn": dict(self.this_turn),
            "players": [player.state() for player in self.players],
        }

    def check_start(self):
        dealt = self.state()
        check_chance(self.components, dealt, self.options.get("items", 0))
        self.load(before_first_turn(self.components, self.options.get("players", 2), dealt))
        self.sharpen(3)
        if dealt != self.state():
            raise Disagreement("\n".join(differences("set-up", dealt, self.state())))
        self.note(f"set-up: {len(self.players)} players")

    def scores(self):
        return [player.score() for player in self.players]

    def outcome(self):
        return outcome_of(self.scores()) if self.status == "terminated" else [0] * len(self.players)

    def clockwise_from_active(self):
        return self.players[self.active.seat :] + self.players[: self.active.seat]

    # What may be done

    def legal_actions(self):
        if self.status != "playing":
            return []
        match self.phase:
            case "main":
                return self.turn_actions()
            case "take back" | "lift":
                return [f"take back {gap}" for gap in self.slab.chisels_of(self.active.seat)]
            case "place":
                return [f"crack {gap}" for gap in self.slab.open_gaps()]
            case "choose half":
                return ["award first half", "award second half"]
            case "pick":
                self.note("ruling 4: only one tile to pick", len(set(self.pool)) == 1)
                return [f"pick {piece}" for piece in self.pool]
            case "peek":
                return [f"peek at tile {tile}" for tile in self.slab.face_down - self.active.peeked]

    def turn_actions(self):
        player = self.active
        cracks = [f"crack {gap}" for gap in self.slab.open_gaps() if self.cost_of(gap) <= player.sharp]
        may_end = player.sharp <= self.this_turn["may_save"] or not cracks
        self.note("ruling 3: must go on chiselling", not may_end)
        return [
            *cracks,
            *self.purchases(),
            *self.sales(),
            *(f"complete {name}" for name in self.components.parts if self.can_complete(name)),
            *(f"play {card}" for card in player.items if self.can_play(card)),
            *(["end turn"] if may_end else []),
        ]

    def cost_of(self, gap):
        return 1 if self.this_turn["ignore_rocks"] else 1 + self.slab.rocks.get(gap, 0)

    def price(self):
        return max(0, self.this_turn["purchases"] + 1 - self.this_turn["discount"])

    def purchases(self):
        if self.price() > self.active.amber:
            return []
        if self.this_turn["purchases"] == 3:
            self.note("ruling 10: no fourth purchase, though affordable")
            return []
        return [
            "buy ignore rocks",
            "buy sharpening",
            *(f"buy tile {tile}" for tile in self.tiles_for_sale()),
            *(f"buy {piece}" for piece in self.leader),
        ]

    def tiles_for_sale(self):
        slab = self.slab
        if len(slab.tiles) <= 2:
            self.note("ruling 12: the last two tiles are not for sale", len(slab.tiles) == 2)
            return []
        removable = slab.removable_tiles()
        self.note("ruling 12: a tile that holds the slab together", len(removable) < len(slab.tiles))
        return [tile for tile in removable if tile in slab.face_down or slab.tiles[tile] != BONE_PILE]

    def sales(self):
        if not self.this_turn["sales_left"] or not self.active.loose:
            return []
        self.note("ruling 15: no amber for a sale", not self.supply)
        return [f"sell {piece}" for piece in self.active.loose] if self.supply else []

    def can_complete(self, skeleton):
        piles = self.active.loose.count(BONE_PILE)
        if not piles:
            return False
        missing = len(self.active.missing_parts(skeleton))
        has_a_real_part = missing < len(self.components.parts[skeleton])
        return missing <= piles and (has_a_real_part or self.any_piece)

    def can_play(self, card):
        match self.components.items[card]["effect"]:
            case "peek":
                possible = bool(self.slab.face_down - self.active.peeked)
            case "move_chisel":
                possible = bool(self.slab.chisels_of(self.active.seat))
            case _:
                possible = True
        self.note("item: a card with nothing to act on", not possible)
        return possible

    # One step

    def apply(self, action, after=None):
        before = self.scores()
        self.revealed = False
        self.perform(action)
        gains = [now - then for now, then in zip(self.scores(), before, strict=True)]
        self.note("reward: outcome", self.status == "terminated")
        self.note("reward: score", any(gains))
        self.rewards = {
            "outcome": self.outcome(),
            "score": [gain - (sum(gains) - gain) / (len(gains) - 1) for gain in gains],
        }
        return self.rewards[self.options.get("reward", "outcome")]

    def perform(self, action):
        match action.split(" "):
            case ["crack", gap]:
                self.crack(gap)
            case ["take", "back", gap]:
                self.take_back(gap)
            case ["award", which, "half"]:
                self.note(f"ruling 8: {which} half chosen")
                self.award(self.slab.halves()[["first", "second"].index(which)])
            case ["pick", *piece]:
                self.pick(" ".join(piece))
            case ["buy", "ignore", "rocks"]:
                self.pay("ignore rocks")
                self.ignore_rocks(2)
            case ["buy", "sharpening"]:
                self.pay("sharpening")
                self.note("ruling 2: bought sharpening takes chisels back", self.sharpen(2))
            case ["buy", "tile", tile]:
                self.buy_tile(int(tile))
            case ["buy", *piece]:
                self.buy_from_leader(" ".join(piece))
            case ["sell", *piece]:
                self.sell(" ".join(piece))
            case ["complete", *skeleton]:
                self.complete_with_piles(" ".join(skeleton))
            case ["play", *card]:
                self.play(" ".join(card))
            case ["peek", "at", "tile", tile]:
                self.peek(int(tile))
            case ["end", "turn"]:
                self.end_turn()

    def ask(self, phase, player, times=0):
        self.phase = phase
        self.decider = player
        self.pending = times

    def resume_turn(self):
        self.ask("main", self.active)

    def count_down(self):
        self.pending -= 1
        if not self.pending:
            self.resume_turn()

    # Chisels

    def sharpen(self, wanted):
        """Returns how many chisels must come back from the slab."""
        player = self.active
        moved = min(wanted, player.dull)
        player.dull -= moved
        player.sharp += moved
        from_slab = min(wanted - moved, len(self.slab.chisels_of(player.seat)))
        self.note("ruling 2: fewer sharpened", moved + from_slab < wanted)
        if from_slab:
            self.ask("take back", player, from_slab)
        return from_slab

    def take_back(self, gap):
        del self.slab.chisels[gap]
        if self.phase == "lift":
            self.ask("place", self.active)
            return
        self.note("ruling 2: chisel taken back")
        self.note("ruling 2: rocks count again", gap in self.slab.rocks)
        self.active.sharp += 1
        self.count_down()

    def ignore_rocks(self, chisels):
        self.note("ruling 11: adds up", self.this_turn["ignore_rocks"])
        self.this_turn["ignore_rocks"] += chisels

    def crack(self, gap):
        moved = self.phase == "place"
        if moved:
            self.resume_turn()
        else:
            self.spend_chisels(gap)
        self.slab.chisels[gap] = self.active.seat
        first, second = self.slab.halves()
        if second:
            self.note("item: a moved chisel splits the slab", moved)
            self.split(first, second)

    def spend_chisels(self, gap):
        cost = self.cost_of(gap)
        self.active.sharp -= cost
        self.active.dull += cost - 1
        self.note(f"crack: costs {cost}")
        self.note("ruling 1: a crack after a purchase", self.this_turn["purchases"])
        if self.this_turn["ignore_rocks"]:
            self.this_turn["ignore_rocks"] -= 1
            self.note("ruling 11: rocks ignored" if gap in self.slab.rocks else "ruling 11: used on no rocks")

    # Splits

    def split(self, first, second):
        if len(first) == len(second) == 1:
            self.note("ruling 9: last two tiles split")
            self.award(first | second, last_two=True)
        elif len(first) == len(second):
            self.ask("choose half", self.active)
        else:
            smaller, larger = sorted([first, second], key=len)
            self.note("ruling 5: uneven split")
            self.note("split: the inside is awarded", not any(map(self.slab.is_on_the_rim, smaller)))
            self.note("split: the outside is awarded", not any(map(self.slab.is_on_the_rim, larger)))
            self.award(smaller)

    def award(self, half, last_two=False):
        for gap, seat in list(self.slab.chisels.items()):
            owner = self.players[seat]
            sides_in_half = len(half & set(self.slab.gaps[gap]))
            if sides_in_half == 1 or last_two:
                self.note("ruling 6: chisel contributes")
                owner.claim += 1
                owner.dull += 1
            elif sides_in_half == 2:
                self.note("ruling 6: chisel returns sharp")
                self.note("ruling 3: chisel returns sharp out of turn", owner is not self.active)
                owner.sharp += 1
        for tile in half:
            self.turn_up(tile)
            piece, _ = self.slab.remove(tile)
            self.pool.append(piece)
        self.next_claimant()

    def turn_up(self, tile):
        if tile in self.slab.face_down:
            self.slab.face_down.remove(tile)
            self.revealed = True
            for player in self.players:
                player.peeked.discard(tile)

    def next_claimant(self):
        waiting = [player for player in self.clockwise_from_active() if player.claim]
        if waiting and self.pool:
            most = max(player.claim for player in waiting)
            best, *tied = [player for player in waiting if player.claim == most]
            self.note("split: tie for rank", tied)
            self.note("split: tie for rank without the active player", tied and best is not self.active)
            best.claim = 0
            self.ask("pick", best, math.ceil(len(self.pool) / 2))
            return
        self.note("split: a claimant gets nothing", waiting)
        self.note("split: leftovers go to the Field Leader", self.pool)
        for player in waiting:
            player.claim = 0
        self.leader += self.pool
        self.pool = []
        self.resume_turn()

    def pick(self, piece):
        self.note(
            "ruling 7: pick in own turn" if self.decider is self.active else "ruling 7: pick out of turn"
        )
        self.pool.remove(piece)
        self.receive(self.decider, piece, "a split")
        self.pending -= 1
        if not self.pending:
            self.next_claimant()

    # The Field Leader

    def pay(self, what):
        price = self.price()
        self.active.amber -= price
        self.supply += price
        self.note(f"purchase: {what}")
        self.note(f"ruling 10: purchase {self.this_turn['purchases'] + 1} of a turn")
        self.note("ruling 9: trade after the last split", not self.slab.tiles)
        self.note("item: discounted purchase", self.this_turn["discount"])
        self.this_turn["purchases"] += 1
        self.this_turn["discount"] = 0

    def buy_tile(self, tile):
        buyer = self.active
        unseen = tile in self.slab.face_down
        witnesses = [other for other in self.players if other is not buyer and tile in other.peeked]
        self.turn_up(tile)
        if self.slab.tiles[tile] == BONE_PILE:
            self.note("ruling 13: it proves to be a bone pile")
            return
        self.pay("a tile from the slab")
        piece, owners = self.slab.remove(tile)
        for seat in owners:
            self.note("ruling 12: chisel returns dull")
            self.players[seat].dull += 1
        self.note("ruling 13: face-down tile bought", unseen)
        self.note("ruling 21: shown at once", unseen and not self.components.is_concealable(piece))
        if unseen and self.components.is_concealable(piece) and not self.concealed:
            buyer.secret.append(piece)
            for witness in witnesses:
                self.note("ruling 21: a rival had peeked at the bought tile")
                witness.glimpses.append([buyer.seat, piece])
        self.receive(buyer, piece, "the slab")

    def buy_from_leader(self, piece):
        self.pay("a tile from the Field Leader")
        self.note("ruling 10: bone pile bought", piece == BONE_PILE)
        self.leader.remove(piece)
        self.receive(self.active, piece, "the Field Leader")

    def sell(self, piece):
        self.note(f"ruling 14: {piece if piece in (PLANT, BONE_PILE) else 'part'} sold")
        self.give_up(self.active, piece)
        self.leader.append(piece)
        self.this_turn["sales_left"] -= 1
        self.earn_amber(self.active)

    def earn_amber(self, player):
        self.note("ruling 15: no amber for a skeleton", not self.supply)
        if self.supply:
            self.supply -= 1
            player.amber += 1

    # Hands and skeletons

    def receive(self, player, piece, source):
        if self.components.is_whole_dinosaur(piece):
            self.note(f"ruling 16: Pterodactyl from {source}")
            player.skeletons.append(piece)
            if source != "the Field Leader":
                self.earn_amber(player)
            return
        player.loose.append(piece)
        skeleton = self.components.skeleton_of.get(piece)
        if skeleton and not player.missing_parts(skeleton):
            self.note(f"ruling 16: last part from {source}")
            self.note("ruling 16: completed out of turn", player is not self.active)
            self.assemble(player, skeleton)

    def give_up(self, player, piece):
        """Takes a piece out of a hand, in view of all."""
        seen = player.loose.count(piece) - player.secret.count(piece)
        player.loose.remove(piece)
        if self.concealed and piece != PLANT:
            self.note("ruling 22: a concealed tile is shown")
            self.revealed = True
        self.note("ruling 22: the seen copy goes first", seen and piece in player.secret)
        if not seen:
            self.note("ruling 21: a secret tile is shown")
            self.revealed = True
            player.secret.remove(piece)
            for other in self.players:
                if [player.seat, piece] in other.glimpses:
                    other.glimpses.remove([player.seat, piece])

    def assemble(self, player, skeleton):
        for part in self.components.parts[skeleton]:
            if part in player.loose:
                self.give_up(player, part)
            else:
                self.give_up(player, BONE_PILE)
                self.stand_ins.append(part)
        self.note(f"skeleton: {len(self.components.parts[skeleton])} parts")
        player.skeletons.append(skeleton)
        self.earn_amber(player)

    def complete_with_piles(self, skeleton):
        several = len(self.active.missing_parts(skeleton)) > 1
        self.note("ruling 17: several bone piles in a skeleton" if several else "ruling 17: one bone pile")
        self.note_piles_alone("ruling 17", self.active, skeleton)
        self.assemble(self.active, skeleton)

    def note_piles_alone(self, ruling, player, skeleton):
        parts = self.components.parts[skeleton]
        what = "a Pterodactyl" if len(parts) == 1 else "a larger skeleton"
        self.note(f"{ruling}: {what} of bone piles alone", player.missing_parts(skeleton) == parts)

    def use_as_plant(self, player):
        self.give_up(player, BONE_PILE)
        player.loose.append(PLANT)
        self.stand_ins.append(PLANT)

    # Item cards

    def play(self, card):
        item = self.components.items[card]
        player = self.active
        self.note(f"card: {card}")
        player.items.remove(card)
        self.played_items.append(card)
        self.revealed = True
        match item["effect"]:
            case "save":
                self.this_turn["may_save"] += item["amount"]
            case "discount":
                self.this_turn["discount"] += item["amount"]
            case "extra_sale":
                self.this_turn["sales_left"] += item["amount"]
            case "ignore_rocks":
                self.ignore_rocks(item["amount"])
            case "sharpen":
                self.sharpen(item["amount"])
            case "peek":
                self.ask("peek", player, min(item["amount"], len(self.slab.face_down - player.peeked)))
            case "move_chisel":
                self.ask("lift", player)

    def peek(self, tile):
        self.active.peeked.add(tile)
        self.revealed = True
        self.count_down()

    # The end of a turn, and of the game

    def end_turn(self):
        player = self.active
        saved = min(player.sharp, self.this_turn["may_save"])
        self.note("ruling 3: one chisel saved", saved == 1)
        self.note("item: several chisels saved", saved > 1)
        self.note("ruling 3: unusable chisels go dull", player.sharp > saved)
        self.note("ruling 11: lapses", self.this_turn["ignore_rocks"])
        player.dull += player.sharp - saved
        player.sharp = saved
        self.this_turn = dict(FIRST_TURN)
        self.turn += 1
        if not self.slab.tiles:
            self.finish()
        elif self.turn >= self.options.get("max_turns", 500):
            self.note("ruling 20: truncated")
            self.status = "truncated"
        else:
            self.active = self.clockwise_from_active()[1]
            self.resume_turn()
            self.sharpen(3)

    def finish(self):
        for player in self.clockwise_from_active():
            skeletons, plants = best_commitment(player, self.supply, self.any_piece)
            commitment = listed(skeletons)
            self.note("ruling 18: bone piles committed", commitment)
            self.note("ruling 18: several skeletons", len(commitment) > 1)
            self.note("ruling 18: the amber runs out", len(commitment) > self.supply)
            self.note(
                "ruling 18: real parts are spread", not self.any_piece and needs_spreading(player, commitment)
            )
            # Filling each in turn uses the same tiles as spreading the real parts over all of them.
            for skeleton in commitment:
                if self.any_piece:
                    self.note_piles_alone("ruling 18", player, skeleton)
                self.assemble(player, skeleton)
            for _ in range(plants):
                self.note("ruling 18: a bone pile is a plant")
                self.use_as_plant(player)
            self.note("ruling 18: a bone pile is left over", BONE_PILE in player.loose)
        self.status = "terminated"
        scores = self.scores()
        self.note("ruling 19: shared win" if scores.count(max(scores)) > 1 else "end: one winner")
