"""The game's fixed vocabulary, and the limits on a component set. Compiled code indexes by these numbers."""

from enum import IntEnum

ABILITIES = ("finance", "research", "defence", "construction", "showmanship", "expertise")
FINANCE, RESEARCH, DEFENCE, CONSTRUCTION, SHOWMANSHIP, EXPERTISE = range(6)
NUM_ABILITIES = len(ABILITIES)

# Groups 2 * diet and 2 * diet + 1 share that diet.
GROUPS = ("big predator", "small predator", "small herbivore", "big herbivore")
NUM_GROUPS = len(GROUPS)
DIETS = ("carnivore", "herbivore")
CARNIVORE, HERBIVORE = range(2)
NUM_DIETS = len(DIETS)
MEDALS = ("bronze", "silver", "gold")
BRONZE, SILVER, GOLD = range(3)
NUM_MEDALS = len(MEDALS)

DECKS = ("building", "development", "danger")
BUILDING_DECK, DEVELOPMENT_DECK, DANGER_DECK = range(3)
NUM_DECKS = len(DECKS)

# The spaces for markers are these, then the enclosures, then the buildings.
LOCATIONS = ("dig site", "laboratory", "main street", "trade zone")
FIXED_SPACES = (*LOCATIONS, "danger card")
DIG_SITE, LABORATORY, MAIN_STREET, TRADE_ZONE, DANGER_CARD, FIRST_ENCLOSURE = range(6)
NOWHERE = -1
NOBODY = -1

MIN_PLAYERS = 2
MAX_PLAYERS = 6
MAX_EMPLOYEES = 8
MAX_TILES = 24
MAX_CARDS = 24
MAX_ENCLOSURES = 16
MAX_PENS = 3
MAX_SPACES = FIRST_ENCLOSURE + MAX_ENCLOSURES + MAX_CARDS
MAX_DICE = 3
DIE_FACES = 6
MAX_ALTERNATIVES = 4
MAX_PARTS = 4
# An action's test and the timer's, each with a repeat.
MAX_ROLLS = 4
TIMER_ICONS = 6
GREY_ICON = 0
BRONZE_TILES_AT_SET_UP = 2


class Phase(IntEnum):
    PLACE = 0
    HAMMOND = 1
    ACT = 2
    REPLACE = 3
    PEN = 4
    DECK = 5
    CONSENT = 6
    DISCARD_BUILDING = 7
    DISCARD_DEVELOPMENT = 8
    OVER = 9


PHASES = tuple(phase.name.lower().replace("_", " ") for phase in Phase)
NUM_PHASES = len(PHASES)


class Verb(IntEnum):
    """What an action does. Its subject is the space, seat, tile or card that it names."""

    PLACE = 0
    HAMMOND = 1
    PASS = 2
    DIG = 3
    RESEARCH = 4
    SWAP_OUT = 5
    PEN = 6
    RECAGE = 7
    SHOP = 8
    TAKE = 9
    ASK = 10
    ACCEPT = 11
    REFUSE = 12
    USE_BUILDING = 13
    NEUTRALISE = 14
    DISCARD_BUILDING = 15
    DISCARD_DEVELOPMENT = 16


NUM_VERBS = len(Verb)


class Measure(IntEnum):
    """What a part of a condition sets a minimum for."""

    TILES = 0
    ENTERTAINMENT = 1
    BUILDINGS = 2
    DEVELOPMENTS = 3


class Kind(IntEnum):
    """The kinds of event. events.py says what each means."""

    HAMMOND = 0
    TEST = 1
    DIE = 2
    SUCCESS = 3
    FAILURE = 4
    DIG = 5
    RESEARCH = 6
    PEN = 7
    RECAGE = 8
    TO_BAG = 9
    FROM_BAG = 10
    DRAW = 11
    BUILD = 12
    DEVELOP = 13
    DISCARD = 14
    RETIRE = 15
    LOSE_ACTION = 16
    ENTERTAINMENT = 17
    HELD_BACK = 18
    DANGER = 19
    DANGER_CARD = 20
    SKIP = 21
    ESCAPE = 22
    NEUTRALISE = 23
    ROUND = 24
    WIN = 25
    LOSS = 26


class Cause(IntEnum):
    MOVE = 0
    TIMER = 1
    FAILED_TIMER = 2
    GREY_ICON = 3
    ESCAPED_DINOSAURS = 4
    HARDER_SIXTH_ROUND = 5
    FAILED_TEST = 6
    MEDAL = 7
    MISSION = 8
    DANGER = 9


# A danger card is a cause too. Its number counts on from here.
CARD_CAUSES = len(Cause)
