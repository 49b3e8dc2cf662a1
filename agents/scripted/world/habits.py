"""Ways in which a scripted player can depart from the heuristic's plan."""

from enum import IntEnum
from typing import NamedTuple

from jpenv.compiled.jit import Record, compiled, inlined
from jpenv.compiled.sets import lowest, without_lowest
from jpenv.world.api import DIG_SITE, LABORATORY, MAIN_STREET, NOWHERE, free_spaces


class Favourite(IntEnum):
    """A kind of space."""

    NONE = 0
    DIG = 1
    RESEARCH = 2
    SHOP = 3
    BUILDING = 4


class Habits(NamedTuple):
    """The defaults are the heuristic's own."""

    # Multiples of how much the heuristic cares for each.
    tiles: float = 1.0
    entertainment: float = 1.0
    developments: float = 1.0
    # It takes such a space whenever it can expect more than `least_gain` there, whoever could do better.
    favourite: Favourite = Favourite.NONE
    least_gain: float = 0.3


USUAL_HABITS = Habits()


@inlined
def apply_habits(habits: Habits, survey: Record) -> None:
    """Changes the priorities that are set."""
    survey.tile_urgency *= habits.tiles
    survey.fun_urgency *= habits.entertainment
    survey.development_urgency *= habits.developments


@compiled
def favourite_space(rules: Record, state: Record, survey: Record, habits: Habits) -> int:
    """The free space of the favourite kind where the mover can expect most, or NOWHERE."""
    if habits.favourite == Favourite.NONE:
        return NOWHERE
    best = NOWHERE
    most = habits.least_gain
    spaces = free_spaces(rules, state) & ~survey.closed
    while spaces:
        space = lowest(spaces)
        appeal = _appeal(rules, state, survey, habits.favourite, space)
        if appeal > most:
            best = space
            most = appeal
        spaces = without_lowest(spaces)
    return best


@inlined
def _appeal(rules: Record, state: Record, survey: Record, favourite: Favourite, space: int) -> float:
    """What the mover can expect there, in successful actions, if the space is of the favourite kind."""
    if space >= rules.first_building_space:
        is_favourite = favourite == Favourite.BUILDING and survey.headroom > 0
        return survey.chance[state.seat, space] * is_favourite
    is_favourite = (
        (favourite == Favourite.DIG and space == DIG_SITE)
        or (favourite == Favourite.RESEARCH and space == LABORATORY)
        or (favourite == Favourite.SHOP and space == MAIN_STREET)
    )
    return survey.gain[state.seat, space] * is_favourite
