"""Asks an agent directly, in a worker, to find what an evaluation would put up with in silence."""

import traceback
from typing import Any, NamedTuple

import numpy as np

import jpenv
from jpenv import Game, Views
from jpenv.core.players import Player

from ..evaluation.playing.tournament_players import LOADING_LIMIT
from ..workers import processes

_VIEWS = 4


class Habits(NamedTuple):
    """Sentences about the agent."""

    problems: list[str]
    advice: list[str]


def find_habits(name: str, game: Game, time_limit: float) -> Habits:
    """A worker's service, for an agent that has played without a fault."""
    habits = Habits([], [])
    processes.progress.start(LOADING_LIMIT)
    player = Player(name, game)
    batch = jpenv.batch(game, _VIEWS, history=True)
    batch.restart(0)
    views = batch.views(seed=0, encoder=player.observation, events=player.uses_events)
    rows = np.arange(_VIEWS)
    player.begin(rows, views)
    processes.progress.start(_VIEWS * time_limit)
    actions = player.decide(rows, views).tolist()
    if hasattr(player.agent, "act_batch") and player.stateless:
        processes.progress.start(_VIEWS * time_limit)
        _try_both_methods(player, views, actions, habits)
    elif hasattr(player.agent, "act_batch"):
        habits.advice.append("Its act_batch is never used, since it does not set stateless = True.")
    return habits


def _try_both_methods(player: Player, views: Views, together: list[int], habits: Habits) -> None:
    agent: Any = player.agent
    given = views.copy()
    agent.act_batch(given)
    try:
        alone = [player.game.check_action(agent.act(view)) for view in views.copy()]
    except BaseException as error:
        cause = traceback.format_exception_only(error)[-1].strip()
        habits.problems.append(f"Its act fails, although act_batch works: {cause}. `jpenv play` calls act.")
        return
    if not views.action_mask[np.arange(len(alone)), alone].all():
        habits.problems.append("Its act gives illegal actions, although act_batch does not.")
    elif alone != together:
        habits.advice.append("Its act and its act_batch choose different actions for the same views.")
    if not np.array_equal(given.seats, views.seats):
        habits.advice.append(
            "It overwrites views.seats, so the views that it reads later are another seat's."
        )
