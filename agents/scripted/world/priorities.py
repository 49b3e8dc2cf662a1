"""How much tiles, entertainment and safety matter now."""

from jpenv.compiled.jit import Record, compiled
from jpenv.compiled.sets import count, has, lowest
from jpenv.world.api import (
    DIG_SITE,
    LABORATORY,
    MAIN_STREET,
    NUM_ABILITIES,
    buildings_forbidden,
    card_toll,
    escape_toll,
    missing_entertainment,
    next_card_danger,
    timer_chance,
)

from .weights import W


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
