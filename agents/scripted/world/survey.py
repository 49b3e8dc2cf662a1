"""The heuristic's notes on a position. Each subject fills its own part."""

from jpenv.compiled.primitives import record_type
from jpenv.world.api import MAX_CARDS, MAX_PENS, MAX_PLAYERS, MAX_SPACES, MAX_TILES, NUM_ABILITIES, NUM_DIETS

# The cost of what cannot be done.
NEVER = 1000.0
_BATCHES = (NUM_DIETS, MAX_PENS + 1)

SURVEY = record_type(
    [
        # batches.py. A batch is the tiles of one diet for one enclosure.
        ("kept", "i8"),  # Set: the tiles of the park and the laboratory that the plan uses
        ("wanted", "i8"),  # Set: the tiles on the dig site that it could use
        ("to_dig", "i8"),
        ("owed", "i8", NUM_DIETS),  # Tiles that it has yet to pen
        ("supply", "i8", NUM_DIETS),  # Tiles outside the park
        ("fillers", "i8", NUM_DIETS),  # Tiles that it needs only to fill up enclosures
        ("regret", "f8", _BATCHES),  # How much dearer the plan gets if it must have such a batch
        ("delay", "f8"),  # The cost of getting to the next batch
        # priorities.py
        ("tile_urgency", "f8"),
        ("fun_urgency", "f8"),
        ("danger_cost", "f8"),
        ("development_urgency", "f8"),
        # tiles.py
        ("worth", "f8", MAX_TILES),  # Of digging or researching it into a free place
        ("swap_worth", "f8", MAX_TILES),
        ("dropped", "i8", MAX_TILES),  # Set
        ("batch_tiles", "i8", (MAX_PLAYERS, *_BATCHES)),  # Set
        ("batch_chance", "f8", (MAX_PLAYERS, *_BATCHES)),
        ("batch_gain", "f8", (MAX_PLAYERS, *_BATCHES)),
        # buildings.py
        ("rates", "f8", 3),  # Of the park's best three buildings
        ("best_building", "i8"),
        ("step_worth", "f8"),
        ("building_worth", "f8", MAX_CARDS),
        # developments.py
        ("skill", "f8", (MAX_PLAYERS, NUM_ABILITIES)),
        ("tests", "f8", NUM_ABILITIES),
        ("development_worth", "f8", (MAX_PLAYERS, MAX_CARDS)),
        ("discard_cost", "f8", MAX_PLAYERS),  # Of making room for one more
        ("resale", "f8", MAX_CARDS),  # Its most worth to any seat, less the trade that brings it there
        # spaces.py
        ("chance", "f8", (MAX_PLAYERS, MAX_SPACES)),
        ("gain", "f8", (MAX_PLAYERS, MAX_SPACES)),
        ("swap_gain", "f8", (MAX_PLAYERS, 2)),
        ("steps", "i2", (MAX_PLAYERS, MAX_CARDS)),
        ("research_diet", "i8"),
        ("next_usable", "i8"),  # Set of buildings
        ("headroom", "f8"),
        ("next_headroom", "f8"),
        ("closed", "i8"),  # Set of spaces
        # teamwork.py
        ("space", "i8", MAX_PLAYERS),
        ("first", "i8"),
    ]
)
