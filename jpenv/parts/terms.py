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


class Kind(IntEnum):
    """The kinds of event. events.py says what each means."""

    TURN = 0
    SHARPEN = 1
    DULL = 2
    EQUAL_HALVES = 3
    SPLIT = 4
    STAKE = 5
    BREAK_OFF = 6
    RETURN_SHARP = 7
    RETURN_DULL = 8
    CLAIM = 9
    LEFTOVER = 10
    PICK = 11
    BUY = 12
    DIG_OUT = 13
    TURN_UP = 14
    SELL = 15
    PEEK = 16
    PAY = 17
    EARN = 18
    STAND_IN = 19
    COMPLETE = 20


class Cause(IntEnum):
    MOVE = 0
    NEW_TURN = 1
    END_OF_TURN = 2
    END_OF_GAME = 3
    ROCKS = 4
    SPLIT = 5
    MOST_CHISELS = 6
    TIE_BREAK = 7
    SKELETON = 8
    SALE = 9


PHASE_NAMES = tuple(phase.name.lower().replace("_", " ") for phase in Phase)
