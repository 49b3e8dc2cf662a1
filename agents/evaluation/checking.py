"""Plays a few games with an agent, and explains what is wrong with it."""

import re
import traceback
from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import numpy as np

import jpenv
from jpenv import Game, InputError, MissingExtraError, OptionError, Views
from jpenv.core.games import make_game
from jpenv.core.registry import names
from jpenv.seating.players import Player

from ..players.names import parse
from ..user_code import is_library_file
from ..workers import processes
from ..workers.processes import ProcessWorker, pickled
from .evaluating import plan_games, play_plan
from .playing.tournament_players import LOADING_LIMIT
from .reports.sections import duration
from .results import Result

_VIEWS = 4
_REMEDIES = {
    "error": "Each such error forfeits a game. An agent is called as act(view), and returns an action id.",
    "illegal action": "act must return one of view.legal_actions. Mask a network with view.action_mask.",
    "time-out": "It hangs, or is slower than --time-limit allows.",
    "crash": "It ends its own process, as os._exit, a crash in a C library or a lack of memory does.",
}
_FRAME = re.compile(r'^  File "([^"<]+)", line (\d+)(.*)\n(?:    (.*)\n)?', re.MULTILINE)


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


@dataclass
class Verdict:
    """`problems` keep the agent from playing properly somewhere. `advice` is about what does not."""

    heading: list[str]
    problems: list[str] = field(default_factory=list)
    advice: list[str] = field(default_factory=list)

    @property
    def is_sound(self) -> bool:
        return not self.problems

    @property
    def lines(self) -> list[str]:
        findings = [
            *(f"Problem: {each}" for each in self.problems),
            *(f"Note: {each}" for each in self.advice),
        ]
        ending = ["The agent works."] if self.is_sound else []
        return "\n".join([*self.heading, *findings, *ending]).splitlines()


def check_agent(
    name: str, game_name: str | None, options: Mapping[str, Any], games: int, time_limit: float
) -> Verdict:
    """Without a game, it plays the first one that it does not refuse."""
    parse(name)
    refusals = []
    for game in _candidates(game_name, options):
        try:
            verdict = _play(name, game, games, time_limit)
        except _NotLoadedError as refusal:
            refusals.append(str(refusal))
            continue
        if verdict.problems and game_name is None and len(names()) > 1:
            verdict.advice.append(f"If it is meant for another game, name that: jpenv check GAME {name}")
        return verdict
    return Verdict([f"{name} cannot be loaded."], list(dict.fromkeys(refusals)))


class _NotLoadedError(Exception):
    """The agent cannot be loaded for a game."""


def _candidates(game_name: str | None, options: Mapping[str, Any]) -> list[Game]:
    """The games that take these options."""
    games = []
    refusals = []
    for each in names() if game_name is None else [game_name]:
        try:
            games.append(make_game(each, options))
        except OptionError as refusal:
            refusals.append(refusal)
    if not games:
        raise refusals[0]
    return games


def _play(name: str, game: Game, games: int, time_limit: float) -> Verdict:
    agents = [name] if game.cooperative else [name, "random"]
    plan, roster = plan_games(game, agents, games, 0, False, None)
    evaluate = partial(play_plan, plan, roster, {"time_limit": time_limit})
    try:
        result = evaluate()
    except Exception as error:
        raise _NotLoadedError(_explained(error)) from error
    company = "in every seat" if game.cooperative else "against random"
    verdict = Verdict([f"{name} played {result.games} games of {plan.title}, {company}."])
    verdict.problems += _faults(result)
    if not verdict.is_sound:
        return verdict
    verdict.heading.append(f"It took {duration(result.timing[0].seconds_per_decision)} for a decision.")
    habits = _habits(name, game, time_limit)
    verdict.problems += habits.problems
    verdict.advice += habits.advice
    if [each.actions for each in evaluate().records()] != [each.actions for each in result.records()]:
        verdict.advice.append(
            "The same deals gave other games the second time. Draw random choices from view.rng, and search "
            "for a number of steps, not of seconds, if its games should repeat."
        )
    return verdict


def _faults(result: Result) -> Iterator[str]:
    for each in result.forfeits:
        trace = f"\n{each.trace.rstrip()}" if each.trace else ""
        count = f"it forfeited {each.count} of {result.games} games ({each.kind})"
        yield f"{count}: {each.cause}{trace}\n  {_REMEDIES[each.kind]}"
    if not result.forfeits:
        yield from result.notes


def _habits(name: str, game: Game, time_limit: float) -> Habits:
    with closing(ProcessWorker(pickled(partial(find_habits, name, game)))) as worker:
        try:
            return worker.call(time_limit)
        except Exception as error:
            return Habits([f"asked about a few views: {_explained(error)}"], [])


def _explained(error: Exception) -> str:
    """With the lines of the user's own code that led to it in a worker."""
    if isinstance(error, InputError | MissingExtraError):
        return str(error)
    frames = [each for each in _FRAME.findall(str(error.__cause__)) if not is_library_file(each[0])]
    places = [f"  {file}, line {line}{function}: {code}" for file, line, function, code in frames[-5:]]
    cause = next(each for each in traceback.format_exception_only(error) if not each.startswith(" "))
    if isinstance(error, ModuleNotFoundError):
        places.append("  Install that package, or put the module beside the agent's file.")
    return "\n".join([cause.strip(), *places])
