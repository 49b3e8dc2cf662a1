"""What a search of your own calls, and the built-in search, on the positions of random games."""

import random
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count, cycle, islice
from typing import Any

import jpenv

from .single_envs import CART_POLE, cart_pole_loop
from .timing import GAMES, Measure, Row, Table, timed_calls, timed_work

CALLS: dict[str, Callable[[jpenv.Position], Any]] = {
    "view": lambda position: position.view(seed=1),
    "resample": lambda position: position.resample(0, 1),
}
REPEATS = 20
SIMULATIONS = 1000
OPEN_SPIEL = "OpenSpiel's MCTS on Hex 11x11, in C++"


def random_play(name: str) -> Iterator[jpenv.Position]:
    """Yields a game's one position again after each move."""
    rng = random.Random(0)
    for seed in count():
        position = jpenv.game(name).start(seed)
        while not position.done:
            yield position
            position.apply(rng.choice(position.legal_actions()))


def after_each_move(name: str, call: Callable[[jpenv.Position], Any]) -> Measure:
    """Such a call also works out the events of that move."""
    return timed_calls(random_play(name).__next__, call)


def repeatedly(name: str, call: Callable[[jpenv.Position], Any]) -> Measure:
    def repeat(position: jpenv.Position) -> None:
        for _ in range(REPEATS):
            call(position)

    return timed_calls(random_play(name).__next__, repeat, REPEATS)


def searching(name: str) -> Measure:
    import jpenv_agents

    player: Any = jpenv_agents.load("mcts", jpenv.game(name), simulations=SIMULATIONS)
    choices = (each.resample(each.seat, 0) for each in random_play(name) if len(each.legal_actions()) > 1)
    roots = cycle(list(islice(choices, 0, 400, 40)))
    # A search ends once its choice is certain, so its visits are counted: the weights' whole parts.
    return timed_work(lambda: player._search(player.game, next(roots).states).weights.astype(int).sum())


def open_spiel_searching() -> Measure:
    import pyspiel

    game = pyspiel.load_game("hex")
    evaluator = pyspiel.RandomRolloutEvaluator(n_rollouts=1, seed=0)
    bot = pyspiel.MCTSBot(game, evaluator, 2.0, SIMULATIONS, 100, False, 0, False)
    return timed_work(lambda: bot.mcts_search(game.new_initial_state()).explore_count)


def views() -> Table:
    peers = {"CartPole's step": CART_POLE}
    rows = {
        f"{name.title()}, `{label}`, {when}": Row(partial(timing, name, call), peers)
        for name in GAMES
        for label, call in CALLS.items()
        for when, timing in (("once a move", after_each_move), (f"{REPEATS} times a move", repeatedly))
    }
    return Table("A position", "Calls", rows | {CART_POLE: Row(cart_pole_loop)}, length=0.25)


def search() -> Table:
    rows = {name.title(): Row(partial(searching, name), {"OpenSpiel": OPEN_SPIEL}) for name in GAMES}
    rows[OPEN_SPIEL] = Row(open_spiel_searching)
    return Table(f"`mcts`, up to {SIMULATIONS:,} simulations", "Simulations", rows)
