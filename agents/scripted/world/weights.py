"""The heuristic's weights. One unit is about one successful action. They were fitted on tuning deals."""

from typing import NamedTuple


class Weights(NamedTuple):
    # Sharing effort between tiles and entertainment
    step_work: float = 1.0
    tile_balance: float = 1.0
    fun: float = 0.7
    fun_balance: float = 1.0
    fun_per_player: float = 0.0
    # Digging and research
    dig: float = 1.0
    research: float = 1.0
    gate: float = 0.2
    medal: float = 0.1
    unlock: float = 0.1
    scarce: float = 0.1
    hard_dig: float = 0.8
    hard_research: float = 0.6
    hard_onward: float = 0.4
    escape: float = 0.1
    cycle: float = 0.7
    drop_dug: float = 1.4
    drop_researched: float = 2.2
    # Planning the enclosures
    double: float = 1.1
    triple: float = 1.3
    filler: float = 2.5
    big_first: float = 0.2
    unresearched: float = 0.2
    undug: float = 0.2
    not_on_site: float = 0.4
    blocked: float = 2.0
    dig_flow: float = 0.7
    research_flow: float = 1.0
    pen: float = 0.9
    pen_more: float = 0.3
    pen_regret: float = 1.5
    pen_gate: float = 0.2
    pen_escape: float = 0.05
    stocked: float = 0.3
    well_stocked: float = 0.1
    crowded: float = 0.5
    # Buildings
    soon: float = 0.85
    later: float = 0.4
    single_use: float = 0.6
    second: float = 0.4
    third: float = 0.2
    least_rate: float = 0.8
    step: float = 1.8
    step_rate: float = 1.5
    build: float = 0.7
    second_shopper: float = 0.8
    # Developments
    develop: float = 0.6
    convex: float = 0.5
    backup: float = 0.5
    any_tests: float = 0.5
    finance_tests: float = 1.0
    defence_tests: float = 0.7
    recage_tests: float = 2.0
    building_tests: float = 0.7
    extra_step: float = 0.7
    trade: float = 1.0
    pass_on: float = 0.5
    # Danger
    danger: float = 0.5
    danger_per_player: float = 0.6
    timer: float = 1.0
    recage: float = 1.0
    neutralise: float = 0.7
    neutralise_late: float = 2.0
    reopen: float = 3.0
    reopen_street: float = 0.5
    reopen_buildings: float = 1.0
    penalty: float = 0.5


W = Weights()
