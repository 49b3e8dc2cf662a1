"""What the property tests that both games share need to know about this one."""

import copy
from collections import Counter

import jpenv

OPTIONS = [
    {"players": 2},
    {"players": 3, "items": 2},
    {"players": 4, "hands": "concealed", "items": 1},
    {"players": 5, "components": "retail", "items": 2},
    {"players": 2, "components": "mini", "hands": "concealed"},
    {"players": 3, "components": "mini", "max_turns": 6},
    {"players": 2, "components": "mini", "wilds": "any"},
]


def check_conserved(saved):
    """Every tile, chisel, amber and card of `position.to_dict()` is in exactly one place."""
    components = jpenv.game("parts", **saved["options"]).components
    state = saved["state"]
    tiles = Counter(state["tiles"].values()) + Counter(state["pool"]) + Counter(state["leader"])
    in_hand = state["phase"] == "place"
    for seat, player in enumerate(state["players"]):
        tiles += Counter(player["loose"])
        for name, number in player["skeletons"].items():
            for piece in components.piece_names:
                tiles[piece] += number * (name in (piece, piece.rpartition(" ")[0]))
        placed = list(state["chisels"].values()).count(seat) + (in_hand and seat == state["active"])
        assert player["sharp"] + player["dull"] + placed == components.chisels.value
        assert min(player["sharp"], player["dull"], player["amber"]) >= 0
    tiles.subtract(state["stand_ins"])
    tiles["bone pile"] += sum(state["stand_ins"].values())
    assert [tiles[piece] for piece in components.piece_names] == list(components.piece_copies)
    assert state["supply"] + sum(player["amber"] for player in state["players"]) == components.amber.value
    cards = state["played_items"] + [card for player in state["players"] for card in player["items"]]
    assert len(cards) == len(set(cards)) == saved["options"]["items"] * len(state["players"])


def hidden_twin(saved, seat, rng):
    """Another generator, other unseen tiles on the slab and in a rival's hand, and other cards for rivals."""
    twin = copy.deepcopy(saved)
    game = jpenv.game("parts", **saved["options"])
    state = twin["state"]
    twin["rng"] = rng.bytes(8).hex()
    unseen = [str(tile) for tile in state["face_down"] if tile not in state["players"][seat]["peeked"]]
    state["tiles"].update(
        zip(unseen, rng.permutation([state["tiles"][tile] for tile in unseen]).tolist(), strict=True)
    )
    taken = state["played_items"] + state["players"][seat]["items"]
    cards = rng.permutation([card for card in game.components.item_names if card not in taken]).tolist()
    rivals = [player for other, player in enumerate(state["players"]) if other != seat]
    for player in rivals:
        player["items"] = [cards.pop() for _ in player["items"]]
    if unseen and not any(player["glimpses"] for player in state["players"]):
        for player in rivals:
            _swap_a_secret(player, state["tiles"], unseen[0], game.components.piece_names)
    return twin


def _swap_a_secret(player, tiles, tile, pieces):
    new = tiles[tile]
    kind = tiles[tile].rpartition(" ")[0]
    others = [piece for piece in pieces if piece.rpartition(" ")[0] == kind and piece != new]
    if player["secret"] and new[-1].isdigit() and not all(piece in player["loose"] for piece in others):
        old = tiles[tile] = next(iter(player["secret"]))
        for key in ("loose", "secret"):
            player[key] = dict(Counter(player[key]) - Counter([old]) + Counter([new]))
