"""The heuristic's weights. One unit is about one successful action. They were fitted on tuning deals."""

from typing import NamedTuple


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
