"""The columns of the `actions` observation. They are the same for every component set.

A value beyond its column's bounds is shown as that bound. Chances are in percent.
"""

from dataclasses import replace

import numpy as np

from ...compiled.jit import compiled
from ...compiled.primitives import record_type
from ...core.encoders import Field
from ..estimates.attempts import NUM_JOBS, Job
from ..terms import MAX_DICE, MAX_PENS, MAX_PLAYERS, NUM_DIETS, NUM_MEDALS, NUM_PHASES, TIMER_ICONS

PERCENT = 100
TENTHS = 10
PROGRESS_SCALE = 200
# Jobs up to this one have a space of their own.
SPACE_JOBS = int(Job.NEUTRALISE)


def _one(name: str, low: int, high: int, meaning: str) -> Field:
    return Field(name, (), low, high, meaning)


_JOBS = ", ".join(job.name.lower().replace("_", " ") for job in Job)
_OTHERS = MAX_PLAYERS - 1

_PER_ACTION = (
    Field(
        "job",
        (NUM_JOBS,),
        0,
        1,
        f"What the action does, or leads to: {_JOBS}. A marker, a swap and a first tile for an enclosure are "
        "described by the plainest way on from them: the easiest tiles that the mission needs.",
    ),
    _one("swaps", 0, 1, "A success sends a tile back into the bag."),
    _one("ready", 0, 1, "The job can be done as things stand. For a marker, a teammate may yet change that."),
    _one(
        "chance",
        0,
        PERCENT,
        "The chance in percent of passing the job's roll, from what the team knows; 100 if it has none. For "
        "a deck it is averaged over the possible top cards; for the Hammond marker it is the timer test's.",
    ),
    _one("dice", 0, MAX_DICE, "The employee's own dice in the ability that is tested, or that a card helps."),
    _one("edge", -PERCENT, PERCENT, "`chance` less the best of any other seat."),
    _one(
        "edge_to_come", -PERCENT, PERCENT, "For a marker: `chance` less the best of the seats yet to place."
    ),
    _one("colleagues", 0, 3, "For a marker: the markers already placed for the same job."),
    _one(
        "stock",
        -1,
        2,
        "For a marker: how many attempts there would find their tiles, if the markers placed so far succeed "
        "in turn and the timer's favourite starts.",
    ),
    _one("room", 0, 3, "For a marker, likewise: the free places in the row, or free steps of entertainment."),
    _one("idle_seats", 0, 3, "For the Hammond marker: seats that find no stock or no room in that order."),
    _one("progress", -20, 60, "What a success adds to the potential of the progress reward, times 200."),
    _one("expected_progress", -10, 30, "`progress` times `chance`, or 0 unless `ready`."),
    _one("needed", -1, MAX_PENS, "How many fewer tiles the mission lacks past this step after a success."),
    _one("unneeded", 0, MAX_PENS, "Tiles that move without lessening that lack."),
    _one("groups", -1, MAX_PENS, "Like `needed`, for the mission's groups alone."),
    _one("medals", -1, MAX_PENS, "Like `needed`, for the medals alone."),
    _one("next_gate", -1, 2, "Like `needed`, for the medal that stops entertainment now."),
    _one("unlocks", 0, 4, "The steps of the park's buildings whose condition these tiles would complete."),
    _one("onward_chance", 0, PERCENT, "The team's best chance of passing a tile's later tests at first try."),
    _one("escape", 0, 4, "The escape values of the tiles that move."),
    _one("alike", 0, 4, "Other tiles of the same diet past this step, but not in the park."),
    _one("unlike", 0, 4, "The same for the other diet."),
    _one("diet_lacking", 0, 6, "Tiles of that diet that the groups lack past this step after a success."),
    _one(
        "pens",
        0,
        MAX_PENS,
        "The pens being filled; else the most that these tiles and their like could fill.",
    ),
    _one("jams", 0, 1, "A success fills the top row with tiles that no empty enclosure takes."),
    _one("dead_end", 0, 1, "After a success the empty enclosures can no longer complete the mission."),
    _one("entertainment", 0, 5, "The steps that a success moves entertainment toward the mission's level."),
    _one("toll_stopped", 0, 5, "By how much less danger rises each round after a success."),
    _one("build_chance", 0, PERCENT, "On Main Street: the chance of building the top building."),
    _one(
        "new_yield",
        -30,
        30,
        "Entertainment per use, in tenths, that a building brings or takes away in its best user's hands, if "
        "park and laboratory meet its condition. For a deck: averaged, and times the chance of getting it.",
    ),
    _one(
        "boost",
        -60,
        60,
        "The change in a seat's chance against a target of 8 from a working development; for a trade, less "
        "the holder's loss. For a deck: averaged, and times the chance of getting it.",
    ),
    _one("boost_uses", 0, 12, "How many tests for tiles and buildings that development's ability still has."),
    _one("extra_steps", -1, 1, "The extra entertainment of a development that changes hands."),
)

_CONTEXT = (
    Field("phase", (NUM_PHASES - 1,), 0, 1, "The kind of decision that is due."),
    _one("players", 0, MAX_PLAYERS, "The number of seats."),
    _one("seats_to_come", 0, _OTHERS, "Seats still to place, or to act, after this one."),
    _one("seats_before", 0, _OTHERS, "While placing: seats that act first if the timer's favourite starts."),
    Field("markers", (SPACE_JOBS,), 0, 2, "Markers on the board for each job from dig to neutralise."),
    Field("options", (3,), 0, 1, "`errata`, `harder_continuous` and `harder_sixth_round`."),
    _one("rounds_left", 0, 30, "Rounds after this one before the cap."),
    _one("danger_left", 0, 20, "Steps of danger until the game is lost."),
    _one("toll", 0, 6, "By how much escapes and the continuous card raise danger this round."),
    _one("timer_chance", 0, PERCENT, "The best seat's chance on this round's timer test; 0 if it is grey."),
    _one("rounds_to_grey", 0, TIMER_ICONS - 1, "Rounds after this one until the timer is grey."),
    _one("card_danger", 0, 60, "The danger that the top danger card adds at once, on average, in tenths."),
    _one("loose_enclosures", 0, 4, "Enclosures with an escaped tile."),
    _one("continuous", 0, 1, "A continuous danger card is in play."),
    _one("tiles_stopped", 0, 1, "It closes the dig site or the laboratory."),
    _one("buildings_stopped", 0, 1, "It forbids buildings."),
    _one("to_dig", 0, 12, "The fewest tiles that the mission still needs dug up."),
    _one("to_research", 0, 12, "The same, researched."),
    _one("to_pen", 0, 12, "The same, penned."),
    Field("missing_diets", (NUM_DIETS,), 0, 6, "Carnivores and herbivores that the park's groups lack."),
    Field("missing_medals", (NUM_MEDALS,), 0, 2, "Tiles that the gates on the way still ask for."),
    _one("needed_on_site", 0, 6, "Tiles on the dig site that the mission needs."),
    Field("bottom_row", (NUM_DIETS,), 0, 3, "Carnivores and herbivores in the bottom row."),
    Field("top_row", (NUM_DIETS,), 0, 3, "Carnivores and herbivores in the top row."),
    Field("empty_enclosures", (MAX_PENS,), 0, 4, "Empty enclosures with one, two and three pens."),
    _one("in_dead_end", 0, 1, "The empty enclosures can no longer complete the mission."),
    _one("missing_entertainment", 0, 20, "Steps to the mission's level."),
    _one("headroom", 0, 10, "How many of them the medal gates allow now."),
    _one("free_building_spaces", 0, 5, "Building spaces that are free."),
    _one(
        "best_yield", 0, 40, "Entertainment per use, in tenths, of the best building whose condition holds."
    ),
    _one("total_yield", 0, 80, "The same for all buildings, counting the laboratory's tiles as in the park."),
    _one("team_developments", 0, 8, "Developments that the team holds."),
    _one("hand_room", 0, 2, "How many more developments the deciding seat may hold."),
    Field(
        "skills",
        (3,),
        0,
        PERCENT,
        "The deciding seat's chances against a target of 8 in finance, research and defence.",
    ),
)

_COLUMNS = (*_PER_ACTION, *(replace(field, context=True) for field in _CONTEXT))
# One row of the observation, with its columns by name.
ROW = record_type([(field.name, "i1", field.shape) for field in _COLUMNS])
FIELDS = tuple(replace(field, shape=field.shape or (1,)) for field in _COLUMNS)
LOW = np.concatenate([np.full(field.shape, field.low, np.int8) for field in FIELDS])
HIGH = np.concatenate([np.full(field.shape, field.high, np.int8) for field in FIELDS])


@compiled
def rounded(value: float) -> int:
    """To the nearest whole number that a column can hold."""
    return int(min(max(value, -127.0), 127.0) + 128.5) - 128
