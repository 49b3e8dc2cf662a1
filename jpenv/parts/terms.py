"""The game's fixed vocabulary, and the limits on a component set. Compiled code indexes by these numbers."""

from enum import IntEnum

MAX_SEATS = 5
MAX_TILES = 60
MAX_KINDS = 8
MAX_PIECES = 24
MAX_ITEMS = 16
MAX_PEEKS = 8
# Arrays by tile and by gap are read in blocks of 64.
TILE_SLOTS = 64
GAP_SLOTS = 192

# A piece is what a tile shows. The skeletons' parts follow these two.
BONE_PILE = 0
PLANT = 1
FIRST_PART = 2

NOBODY = -1

SHARPENED_EACH_TURN = 3
SHARPENED_BY_PURCHASE = 2
ROCK_FREE_BY_PURCHASE = 2
MAX_PURCHASES = 3
MAX_CRACK_COST = 3


class Phase(IntEnum):
    MAIN = 0
    TAKE_BACK = 1
    CHOOSE_HALF = 2
    PICK = 3
    PEEK = 4
    LIFT = 5
    PLACE = 6


class Effect(IntEnum):
    SAVE = 0
    DISCOUNT = 1
    SHARPEN = 2
    IGNORE_ROCKS = 3
    PEEK = 4
    EXTRA_SALE = 5
    MOVE_CHISEL = 6


PHASE_NAMES = tuple(phase.name.lower().replace("_", " ") for phase in Phase)
