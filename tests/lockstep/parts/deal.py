"""Whether set-up could have given a position."""

from collections import Counter

from ..harness import Disagreement
from .components import BONE_PILE

FIRST_TURN = {"purchases": 0, "sales_left": 1, "ignore_rocks": 0, "discount": 0, "may_save": 1}


def require(condition, what):
    if not condition:
        raise Disagreement(f"impossible deal: {what}")


def check_chance(components, state, cards_each):
    tiles = state["tiles"]
    face_down = state["face_down"]
    centre = str(components.centre)
    face_up = [piece for tile, piece in tiles.items() if int(tile) not in face_down]
    require(set(tiles) == {str(tile) for tile in range(len(components.sides))}, "a tile for each cell")
    require(Counter(tiles.values()) == +components.box, "the tiles of the box")
    require(tiles[centre] == BONE_PILE and int(centre) not in face_down, "a face-up bone pile in the centre")
    require(face_up.count(BONE_PILE) == 1, "the other bone piles face down")
    require(len(face_up) - 1 == components.face_up_fossils, "the number of face-up fossils")
    require(all(gap in components.gaps and n in (1, 2) for gap, n in state["rocks"].items()), "the rocks")
    hands = [player["items"] for player in state["players"]]
    cards = [card for hand in hands for card in hand]
    require(all(len(hand) == cards_each for hand in hands), "the number of cards")
    require(len(set(cards)) == len(cards), "no card twice")
    require(all(hand == [card for card in components.items if card in hand] for hand in hands), "the cards")


def before_first_turn(components, players, dealt):
    """The position after set-up, with only the results of chance taken from `dealt`."""
    bonuses = components.seat_bonuses[:players]
    return {
        **{key: dealt[key] for key in ("tiles", "face_down", "rocks")},
        **{key: {} for key in ("chisels", "pool", "leader", "stand_ins")},
        **dict.fromkeys(("turn", "active", "seat", "pending"), 0),
        "phase": "main",
        "supply": components.amber - sum(bonus["amber"] for bonus in bonuses),
        "played_items": [],
        "this_turn": dict(FIRST_TURN),
        "players": [
            {
                "sharp": bonus["sharp"],
                "dull": components.chisels - bonus["sharp"],
                "amber": bonus["amber"],
                **{key: {} for key in ("loose", "secret", "skeletons")},
                "items": player["items"],
                "peeked": [],
                "glimpses": [],
                "claim": 0,
            }
            for bonus, player in zip(bonuses, dealt["players"], strict=True)
        ],
    }
