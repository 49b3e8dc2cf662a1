"""The heuristic's weights, its notes on a position, and how much each aim matters now.

One unit of a weight is about one successful action. The weights were fitted on tuning deals.
"""

from typing import NamedTuple

from jpenv.compiled.jit import Record, compiled
from jpenv.compiled.primitives import count, has, lowest, record_type
from jpenv.world.api import (
    DIG_SITE,
    LABORATORY,
    MAIN_STREET,
    MAX_CARDS,
    MAX_PENS,
    MAX_PLAYERS,
    MAX_SPACES,
    MAX_TILES,
    NUM_ABILITIES,
    NUM_DIETS,
    buildings_forbidden,
    card_toll,
    escape_toll,
    missing_entertainment,
    next_card_danger,
    timer_chance,
)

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
        # the priorities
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
        # cards.py
        ("skill", "f8", (MAX_PLAYERS, NUM_ABILITIES)),
        ("tests", "f8", NUM_ABILITIES),
        ("development_worth", "f8", (MAX_PLAYERS, MAX_CARDS)),
        ("discard_cost", "f8", MAX_PLAYERS),  # Of making room for one more
        ("resale", "f8", MAX_CARDS),  # Its most worth to any seat, less the trade that brings it there
        # teamwork.py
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


class Weights(NamedTuple):
    # Sharing effort between tiles and entertainment
    step_work: float = 0.88
    tile_balance: float = 0.48
    fun: float = 0.9
    fun_balance: float = 1.2
    fun_per_player: float = 0.046
    # Digging and research
    dig: float = 0.85
    research: float = 0.79
    gate: float = 0.17
    medal: float = 0.11
    unlock: float = 0.21
    scarce: float = 0.12
    hard_dig: float = 1.0
    hard_research: float = 1.6
    hard_onward: float = 0.14
    escape: float = 0.086
    cycle: float = 0.93
    drop_dug: float = 2.0
    drop_researched: float = 3.4
    # Planning the enclosures
    double: float = 0.86
    triple: float = 1.6
    filler: float = 3.2
    big_first: float = 0.39
    unresearched: float = 0.14
    undug: float = 0.59
    not_on_site: float = 0.3
    blocked: float = 4.4
    dig_flow: float = 0.88
    research_flow: float = 1.7
    pen: float = 0.56
    pen_more: float = 0.32
    pen_regret: float = 1.0
    pen_gate: float = 0.14
    pen_escape: float = 0.055
    stocked: float = 0.23
    well_stocked: float = 0.082
    crowded: float = 0.32
    # Buildings
    soon: float = 0.79
    later: float = 0.32
    single_use: float = 0.58
    second: float = 0.82
    third: float = 0.51
    least_rate: float = 1.8
    step: float = 0.91
    step_rate: float = 2.1
    build: float = 0.84
    second_shopper: float = 0.94
    # Developments
    develop: float = 0.57
    convex: float = 0.57
    backup: float = 0.14
    any_tests: float = 0.23
    finance_tests: float = 1.7
    defence_tests: float = 0.86
    recage_tests: float = 0.69
    building_tests: float = 0.37
    extra_step: float = 0.48
    trade: float = 1.7
    pass_on: float = 0.65
    # Danger
    danger: float = 0.54
    danger_per_player: float = 0.8
    timer: float = 1.4
    recage: float = 1.3
    neutralise: float = 1.1
    neutralise_late: float = 2.0
    reopen: float = 4.8
    reopen_street: float = 0.72
    reopen_buildings: float = 0.59
    penalty: float = 1.3


W = Weights()


@compiled
def _tile_work(state: Record, survey: Record) -> int:
    """The steps that the plan's tiles still have to take."""
    return 3 * survey.to_dig + 2 * count(survey.kept & state.bottom_row) + count(survey.kept & state.top_row)


@compiled
def set_priorities(rules: Record, state: Record, survey: Record) -> None:
    tiles = _tile_work(state, survey)
    steps = missing_entertainment(rules, state)
    share = tiles / (tiles + W.step_work * steps) if tiles else 0.0
    survey.tile_urgency = 1 + W.tile_balance * share
    survey.fun_urgency = (W.fun + W.fun_balance * (1 - share)) * (1 + W.fun_per_player * (rules.players - 4))
    survey.danger_cost = W.danger + W.danger_per_player * rules.players
    survey.development_urgency = W.develop


@compiled
def recage_worth(rules: Record, survey: Record, tiles: int) -> float:
    return W.recage + survey.danger_cost * escape_toll(rules, tiles)


@compiled
def neutralise_worth(rules: Record, state: Record, survey: Record) -> float:
    card = lowest(state.continuous)
    steps = missing_entertainment(rules, state)
    rounds_of_work = (_tile_work(state, survey) + steps / 2) / rules.players
    worth = (
        W.neutralise + W.neutralise_late / (1 + rounds_of_work) + survey.danger_cost * card_toll(rules, state)
    )
    closed = rules.closed_spaces[card]
    unresearched = survey.to_dig + count(survey.kept & state.bottom_row)
    if (has(closed, DIG_SITE) and survey.to_dig) or (has(closed, LABORATORY) and unresearched):
        worth += W.reopen * survey.tile_urgency
    if steps and has(closed, MAIN_STREET):
        worth += W.reopen_street * survey.fun_urgency
    if steps and buildings_forbidden(rules, state):
        worth += W.reopen_buildings * survey.fun_urgency
    for ability in range(NUM_ABILITIES):
        worth += W.penalty * rules.penalty[card, ability]
    return worth


@compiled
def timer_worth(rules: Record, state: Record, survey: Record, seat: int) -> float:
    """Of the failed tests that this holder of the Hammond marker would spare the team."""
    at_stake = 1 + next_card_danger(rules, state)
    return W.timer * survey.danger_cost * at_stake * timer_chance(rules, state, seat)
