"""The two records that the rules work on: what is fixed for a game, and what changes."""

from ..compiled.header import RULES_HEADER, STATE_HEADER
from ..compiled.primitives import record_type
from .terms import GAP_SLOTS, MAX_ITEMS, MAX_KINDS, MAX_PEEKS, MAX_PIECES, MAX_SEATS, MAX_TILES, TILE_SLOTS

# The first id of each kind of action, in the order of the ids.
ACTION_STARTS = (
    "crack",
    "take_back",
    "buy_tile",
    "peek",
    "pick",
    "buy_piece",
    "sell",
    "complete",
    "play",
    "buy_ignore_rocks",
    "buy_sharpening",
    "award_first_half",
    "award_second_half",
    "end_turn",
)

RULES = record_type(
    [
        *RULES_HEADER,
        *[(name, "i8") for name in ACTION_STARTS],
        # Options.
        ("items_each", "i8"),
        ("concealed", "i8"),
        ("max_turns", "i8"),
        ("any_wild", "i8"),  # A bone pile may stand for any piece.
        ("most_plants", "i8"),  # In one hand, with the bone piles that may stand for plants.
        # How many of each thing the component set has.
        ("seats", "i8"),
        ("tiles", "i8"),
        ("gaps", "i8"),
        ("kinds", "i8"),
        ("pieces", "i8"),
        ("items", "i8"),
        ("chisels", "i8"),
        ("amber", "i8"),
        ("face_up_fossils", "i8"),
        ("rock_chance", "f8"),
        ("bonus_sharp", "i8", MAX_SEATS),
        ("bonus_amber", "i8", MAX_SEATS),
        ("copies", "i8", MAX_PIECES),
        ("kind_of", "i8", MAX_PIECES),
        ("first_part", "i8", MAX_KINDS),
        ("parts", "i8", MAX_KINDS),
        ("points", "i8", MAX_KINDS),
        ("plant_points", "i8", MAX_TILES + 1),
        ("item_effect", "i8", MAX_ITEMS),
        ("item_amount", "i8", MAX_ITEMS),
        # The slab's outline.
        ("centre", "i8"),
        ("neighbours", "i8", MAX_TILES),
        ("gap_tiles", "i8", (GAP_SLOTS, 2)),
        ("gap_between", "u1", (MAX_TILES, MAX_TILES)),
        # The points where gaps meet, and the two at the ends of each gap. A whole edge of the slab is one.
        ("corners", "i8"),
        ("gap_corners", "i8", (GAP_SLOTS, 2)),
        # The slab on a grid: each tile's row and column, and which way each gap lies from its lower tile.
        ("tile_cells", "u1", (MAX_TILES, 2)),
        ("gap_direction", "u1", GAP_SLOTS),
    ]
)

STATE = record_type(
    [
        *STATE_HEADER,
        ("turn", "i4"),
        ("active", "i1"),
        ("phase", "i1"),
        ("pending", "i1"),  # Decisions left for `seat` in this phase.
        ("supply", "i1"),
        # This turn.
        ("purchases", "i1"),
        ("sales_left", "i1"),
        ("ignore_rocks", "i1"),
        ("discount", "i1"),
        ("may_save", "i1"),
        # By seat.
        ("sharp", "i1", MAX_SEATS),
        ("dull", "i1", MAX_SEATS),
        ("amber", "i1", MAX_SEATS),
        ("claim", "i1", MAX_SEATS),  # Chisels in the current split, until the seat's picks begin.
        ("held", "i1", MAX_SEATS),  # Loose parts and bone piles.
        ("glimpses", "i1", MAX_SEATS),
        ("skeleton_points", "i2", MAX_SEATS),
        ("items", "i8", MAX_SEATS),
        ("peeked", "i8", MAX_SEATS),
        ("played_items", "i8"),
        # Sets of tiles.
        ("slab", "i8"),
        ("face_down", "i8"),
        ("first_half", "i8"),  # While the active player chooses a half.
        ("links", "i8", MAX_TILES),  # Each tile's neighbours across open gaps.
        ("piece", "i1", TILE_SLOTS),
        # By gap.
        ("crack_cost", "i1", GAP_SLOTS),  # 0 unless the gap is open.
        ("rocks", "i1", GAP_SLOTS),
        ("chisel", "i1", GAP_SLOTS),  # Its owner, or NOBODY.
        # Counts by piece.
        ("loose", "i1", (MAX_SEATS, MAX_PIECES)),
        ("secret", "i1", (MAX_SEATS, MAX_PIECES)),  # Those of `loose` that were bought face down.
        ("pool", "i1", MAX_PIECES),
        ("leader", "i1", MAX_PIECES),
        ("stand_ins", "i1", MAX_PIECES),
        ("skeletons", "i1", (MAX_SEATS, MAX_KINDS)),
        # Others' secret tiles that a seat had peeked at: its first `glimpses` entries, sorted.
        ("glimpsed_holder", "i1", (MAX_SEATS, MAX_PEEKS)),
        ("glimpsed_piece", "i1", (MAX_SEATS, MAX_PEEKS)),
    ]
)
