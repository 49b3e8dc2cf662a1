"""The model's own idea of what a seat knows, and of the positions that it cannot tell apart."""

import json
from collections import Counter
from itertools import permutations

from .components import BONE_PILE, PLANT, components_of
from .player import counted, listed


def clone(state):
    return json.loads(json.dumps(state))


def frozen(state):
    return json.dumps(state, sort_keys=True)


class Knowledge:
    """Splits a state into what `seat` knows, and the hidden places with what lies in them.

    A place is ("slab", tile) or ("hand", seat).
    """

    def __init__(self, options, state, seat):
        self.components = components_of(options)
        self.concealed = options.get("hands") == "concealed"
        self.seat = seat
        self.known = clone(state)
        self.places = []
        self.pieces = []
        viewer = state["players"][seat]
        for tile in state["face_down"]:
            if tile not in viewer["peeked"]:
                self._hide("slab", str(tile), [state["tiles"][str(tile)]])
                self.known["tiles"][str(tile)] = "?"
        for other, player in enumerate(self.known["players"]):
            if other != seat:
                self._hide_hand(other, player, [piece for who, piece in viewer["glimpses"] if who == other])
        shown_cards = state["played_items"] + viewer["items"]
        self.cards = [card for card in self.components.items if card not in shown_cards]
        self.piles_face_down = self._piles_on_slab(self.pieces)

    def _hide(self, where, which, pieces):
        self.places += [(where, which)] * len(pieces)
        self.pieces += pieces

    def _hide_hand(self, other, player, glimpsed):
        if self.concealed:
            unseen = [piece for piece in listed(player["loose"]) if piece != PLANT]
        else:
            unseen = list((Counter(player["secret"]) - Counter(glimpsed)).elements())
        self._hide("hand", other, unseen)
        player["loose"] = dict(Counter(player["loose"]) - Counter(unseen))
        player["secret"] = counted(glimpsed)
        player["items"] = len(player["items"])
        player["glimpses"] = []

    def _piles_on_slab(self, pieces):
        return sum(w == "slab" and p == BONE_PILE for (w, _), p in zip(self.places, pieces, strict=True))

    def visible(self):
        return frozen([self.known, self.places])

    def summary(self):
        """What is visible, and what follows from counting tiles."""
        return self.visible(), sorted(self.pieces), self.piles_face_down

    def is_possible(self, pieces):
        """Whether the hidden places could hold these pieces, in order."""
        if self._piles_on_slab(pieces) != self.piles_face_down:
            return False
        hands = [set(player["loose"]) for player in self.known["players"]]
        for (where, which), piece in zip(self.places, pieces, strict=True):
            if where == "hand":
                if not self.components.is_concealable(piece) or (piece == BONE_PILE and not self.concealed):
                    return False
                hands[which].add(piece)
        return not any(set(parts) <= hand for hand in hands for parts in self.components.parts.values())

    def arrangement(self, pieces):
        """Forgets the order within a hand."""
        return tuple(sorted(zip(self.places, pieces, strict=True)))

    def arrangements(self):
        """How many orders of the physical tiles give each possible arrangement."""
        return Counter(self.arrangement(p) for p in permutations(self.pieces) if self.is_possible(p))

    def lookalike(self, rng):
        """Another state that this seat cannot tell from the true one."""
        pieces = list(self.pieces)
        for _ in range(3 * len(pieces)):
            swapped = list(pieces)
            a = rng.randrange(len(pieces))
            b = rng.randrange(len(pieces))
            swapped[a] = pieces[b]
            swapped[b] = pieces[a]
            if self.is_possible(swapped):
                pieces = swapped
        state = clone(self.known)
        deck = rng.sample(self.cards, len(self.cards))
        for (where, which), piece in zip(self.places, pieces, strict=True):
            if where == "slab":
                state["tiles"][which] = piece
                continue
            for key in ["loose"] if self.concealed else ["loose", "secret"]:
                state["players"][which][key] = counted([*listed(state["players"][which][key]), piece])
        for other, player in enumerate(state["players"]):
            if other != self.seat:
                hand = [deck.pop() for _ in range(player["items"])]
                player["items"] = [card for card in self.components.items if card in hand]
        return state
