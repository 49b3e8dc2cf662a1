"""The two records that compiled code works on. A field marked "set" holds tiles, cards or spaces as bits."""

from math import comb

from ..compiled.header import MAX_ACTIONS, RULES_HEADER, STATE_HEADER
from ..compiled.primitives import record_type
from .terms import (
    DIE_FACES,
    MAX_ALTERNATIVES,
    MAX_CARDS,
    MAX_DICE,
    MAX_EMPLOYEES,
    MAX_ENCLOSURES,
    MAX_PARTS,
    MAX_PENS,
    MAX_PLAYERS,
    MAX_ROLLS,
    MAX_SPACES,
    MAX_TILES,
    NUM_ABILITIES,
    NUM_DECKS,
    NUM_DIETS,
    NUM_GROUPS,
    NUM_MEDALS,
    NUM_VERBS,
    TIMER_ICONS,
)

# Conditions belong to the cards of the building and development decks.
_CONDITIONS = (2, MAX_CARDS)
_PARTS = (*_CONDITIONS, MAX_ALTERNATIVES, MAX_PARTS)

RULES = record_type(
    [
        *RULES_HEADER,
        # Options
        ("errata", "i8"),
        ("harder_continuous", "i8"),
        ("harder_sixth_round", "i8"),
        ("max_rounds", "i8"),
        ("line_up", "i8", MAX_PLAYERS),
        ("num_teams", "i8"),  # With random employees: how many sets there are to draw from. Else 0.
        ("teams", "i8", comb(MAX_EMPLOYEES, MAX_EMPLOYEES // 2)),
        # The mission
        ("wanted", "i8", NUM_GROUPS),
        ("wanted_tiles", "i8"),
        ("wanted_medals", "i8", NUM_MEDALS),  # Tiles that the gates on the way to its level ask for.
        ("wanted_entertainment", "i8"),
        # The board
        ("hexagons", "i8", MAX_SPACES),
        ("num_spaces", "i8"),
        ("permanent_spaces", "i8"),  # Set
        ("first_building_space", "i8"),
        ("num_enclosures", "i8"),
        ("pens", "i8", MAX_ENCLOSURES),
        ("enclosures_with", "i8", MAX_PENS + 1),  # Set, by number of pens
        ("dig_site_tiles", "i8"),
        ("row_tiles", "i8"),
        ("building_spaces", "i8"),
        ("main_street_target", "i8"),
        ("danger_limit", "i8"),
        ("entertainment_limit", "i8"),
        ("medal_space", "i8", NUM_MEDALS),
        ("gate_tiles", "i8"),
        ("timer_ability", "i8", TIMER_ICONS),
        ("timer_target", "i8"),
        # Employees and dice
        ("num_employees", "i8"),
        ("dice", "i8", (MAX_EMPLOYEES, NUM_ABILITIES)),
        ("at_least", "f8", (MAX_DICE + 1, MAX_DICE * DIE_FACES + 2)),  # The chance, by dice and total.
        # Tiles
        ("num_tiles", "i8"),
        ("group_tiles", "i8", NUM_GROUPS),  # Set
        ("diet_tiles", "i8", NUM_DIETS),  # Set
        ("medal_tiles", "i8", NUM_MEDALS),  # Set
        ("group", "i8", MAX_TILES),
        ("medal", "i8", MAX_TILES),
        ("dig", "i8", MAX_TILES),
        ("research", "i8", MAX_TILES),
        ("defence", "i8", MAX_TILES),
        ("escape", "i8", MAX_TILES),
        # Cards, by deck. The test is the one that acquires a card or neutralises it.
        ("num_cards", "i8", NUM_DECKS),
        ("card_ability", "i8", (NUM_DECKS, MAX_CARDS)),
        ("card_target", "i8", (NUM_DECKS, MAX_CARDS)),
        ("conditional", "i8", _CONDITIONS[0]),  # Set
        ("num_alternatives", "i1", _CONDITIONS),
        ("num_parts", "i1", (*_CONDITIONS, MAX_ALTERNATIVES)),
        ("part_measure", "i1", _PARTS),
        ("part_minimum", "i1", _PARTS),
        ("part_tiles", "i4", _PARTS),  # Set
        # Buildings
        ("use_ability", "i8", MAX_CARDS),
        ("use_target", "i8", MAX_CARDS),
        ("step", "i8", MAX_CARDS),
        ("single_use", "i8"),  # Set
        # Developments
        ("bonus", "i8", (MAX_CARDS, NUM_ABILITIES)),
        ("extra_entertainment", "i8", MAX_CARDS),
        ("giving_bonus", "i8", NUM_ABILITIES),  # Set
        ("giving_die", "i8", NUM_ABILITIES),  # Set
        ("giving_reroll", "i8", NUM_ABILITIES),  # Set
        # Danger cards
        ("continuous_cards", "i8"),  # Set
        ("raised_danger", "i8", MAX_CARDS),
        ("lost_entertainment", "i8", MAX_CARDS),
        ("escaping", "i8", MAX_CARDS),  # Set of tiles
        ("emptying_bottom_row", "i8"),  # Set
        ("emptying_top_row", "i8"),  # Set
        ("forbidding_buildings", "i8"),  # Set
        ("closed_spaces", "i8", MAX_CARDS),  # Set of spaces
        ("penalty", "i8", (MAX_CARDS, NUM_ABILITIES)),
        ("danger_each_round", "i8", MAX_CARDS),
        # Actions
        ("first_action", "i8", NUM_VERBS),
        ("verb", "i1", MAX_ACTIONS),
        ("subject", "i1", MAX_ACTIONS),
        # The `components` observation
        ("num_component_values", "i8"),
        ("component_values", "i1", MAX_EMPLOYEES * NUM_ABILITIES + 1 + 4 * MAX_TILES + 11 * MAX_CARDS),
        # What never changes in the `rows` observation
        ("printed_values", "i1", 18 * MAX_TILES + 32 * MAX_SPACES + 58 * MAX_CARDS),
    ]
)

STATE = record_type(
    [
        *STATE_HEADER,
        ("phase", "i8"),
        ("round_number", "i8"),
        ("hammond", "i8"),
        ("actor", "i8"),
        ("danger", "i8"),
        ("entertainment", "i8"),
        # Sets of tiles
        ("bag", "i8"),
        ("dig_site", "i8"),
        ("bottom_row", "i8"),
        ("top_row", "i8"),
        ("park", "i8"),
        ("escaped", "i8"),
        ("swap", "i8"),
        ("chosen", "i8"),
        ("penned", "i4", MAX_ENCLOSURES),
        ("filled", "i8"),  # Set of enclosures
        # Sets of cards
        ("buildings", "i8"),
        ("removed", "i8"),
        ("developments", "i8", MAX_PLAYERS),
        ("asked", "i8"),
        ("continuous", "i8"),
        ("met", "i8", _CONDITIONS[0]),  # By deck, the cards whose condition holds. Derived.
        ("employee", "i1", MAX_PLAYERS),
        ("marker", "i1", MAX_PLAYERS),
        # Each deck from the top down. Its first `unseen` cards are hidden.
        ("deck", "i1", (NUM_DECKS, MAX_CARDS)),
        ("deck_size", "i1", NUM_DECKS),
        ("unseen", "i1", NUM_DECKS),
        # The rolls of the last step
        ("num_rolls", "i1"),
        ("roll_seat", "i1", MAX_ROLLS),
        ("roll_ability", "i1", MAX_ROLLS),
        ("roll_target", "i1", MAX_ROLLS),
        ("roll_modifier", "i2", MAX_ROLLS),
        ("roll_dice", "i1", (MAX_ROLLS, MAX_DICE)),
    ]
)
