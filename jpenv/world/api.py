"""What a compiled player may use of the rules and the analysis of Jurassic World.

Players import nothing else of the game. Import these by name, so that a kernel's cache key covers them.
"""

from .actions import action_of
from .analysis.attempts import ATTEMPT, Job, attempt_chance, plan_attempt, suppose_success
from .analysis.decks import TYPICAL_TARGET, building_yield, card_chance, helped_ability, next_card_danger
from .analysis.needs import easiest, needed_among, tiles_lacking
from .analysis.order import timer_favourite
from .engine import ENGINE
from .knowledge import possible_top_cards
from .records import STATE
from .rules.buildings import buildings_forbidden, entertainment_cap, step_for
from .rules.conditions import held_developments, holds, met_with
from .rules.danger import card_toll, escape_toll, timer_chance
from .rules.developments import development_limit, held_by_others, holder_of
from .rules.dice import chance, chance_with, working_developments
from .rules.enclosures import highest_defence, loose_tiles
from .rules.laboratory import has_room, row_to_fill, tiles_to_take
from .rules.main_street import open_decks
from .rules.markers import clockwise, free_spaces, seats_after
from .rules.mission import (
    missing_entertainment,
    missing_of_diet,
    missing_of_group,
    missing_of_medal,
    missing_tiles,
)
from .rules.scoring import potential
from .terms import (
    BUILDING_DECK,
    CARNIVORE,
    DANGER_CARD,
    DANGER_DECK,
    DEFENCE,
    DEVELOPMENT_DECK,
    DIG_SITE,
    FINANCE,
    FIRST_ENCLOSURE,
    HERBIVORE,
    LABORATORY,
    MAIN_STREET,
    MAX_CARDS,
    MAX_PENS,
    MAX_PLAYERS,
    MAX_SPACES,
    MAX_TILES,
    NOWHERE,
    NUM_ABILITIES,
    NUM_DIETS,
    NUM_GROUPS,
    NUM_MEDALS,
    RESEARCH,
    TRADE_ZONE,
    Phase,
    Verb,
)

__all__ = [
    "ATTEMPT",
    "BUILDING_DECK",
    "CARNIVORE",
    "DANGER_CARD",
    "DANGER_DECK",
    "DEFENCE",
    "DEVELOPMENT_DECK",
    "DIG_SITE",
    "ENGINE",
    "FINANCE",
    "FIRST_ENCLOSURE",
    "HERBIVORE",
    "LABORATORY",
    "MAIN_STREET",
    "MAX_CARDS",
    "MAX_PENS",
    "MAX_PLAYERS",
    "MAX_SPACES",
    "MAX_TILES",
    "NOWHERE",
    "NUM_ABILITIES",
    "NUM_DIETS",
    "NUM_GROUPS",
    "NUM_MEDALS",
    "RESEARCH",
    "STATE",
    "TRADE_ZONE",
    "TYPICAL_TARGET",
    "Job",
    "Phase",
    "Verb",
    "action_of",
    "attempt_chance",
    "building_yield",
    "buildings_forbidden",
    "card_chance",
    "card_toll",
    "chance",
    "chance_with",
    "clockwise",
    "development_limit",
    "easiest",
    "entertainment_cap",
    "escape_toll",
    "free_spaces",
    "has_room",
    "held_by_others",
    "held_developments",
    "helped_ability",
    "highest_defence",
    "holder_of",
    "holds",
    "loose_tiles",
    "met_with",
    "missing_entertainment",
    "missing_of_diet",
    "missing_of_group",
    "missing_of_medal",
    "missing_tiles",
    "needed_among",
    "next_card_danger",
    "open_decks",
    "plan_attempt",
    "possible_top_cards",
    "potential",
    "row_to_fill",
    "seats_after",
    "step_for",
    "suppose_success",
    "tiles_lacking",
    "tiles_to_take",
    "timer_chance",
    "timer_favourite",
    "working_developments",
]
