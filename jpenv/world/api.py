"""What a compiled player may use of the rules and the analysis of Jurassic World.

Players import nothing else of the game. Import these by name, so that a kernel's cache key covers them.
"""

from .actions import action_of
from .engine import ENGINE
from .estimates.attempts import (
    ATTEMPT,
    TYPICAL_TARGET,
    Job,
    attempt_chance,
    building_yield,
    card_chance,
    easiest,
    helped_ability,
    needed_among,
    next_card_danger,
    plan_attempt,
    suppose_success,
    tiles_lacking,
)
from .estimates.forecast import timer_favourite
from .records import STATE
from .rules.cards import (
    buildings_forbidden,
    development_limit,
    entertainment_cap,
    held_by_others,
    held_developments,
    holder_of,
    holds,
    met_with,
    open_decks,
    step_for,
)
from .rules.danger import card_toll, escape_toll, timer_chance
from .rules.decks import possible_top_cards
from .rules.dice import chance, chance_with, working_developments
from .rules.dinosaurs import has_room, highest_defence, loose_tiles, row_to_fill, tiles_to_take
from .rules.mission import (
    missing_entertainment,
    missing_of_diet,
    missing_of_group,
    missing_of_medal,
    missing_tiles,
    potential,
)
from .rules.turns import clockwise, free_spaces, seats_after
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
