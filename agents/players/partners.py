"""`partner`: teammates for Jurassic World that each have habits of their own."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from jpenv import Game, OptionError, Views
from jpenv.compiled.engine import Engine
from jpenv.compiled.jit import Array, Kernel
from jpenv.compiled.primitives import copy_record, record_at, scratch
from jpenv.errors import unknown
from jpenv.files.schema import canonical

from .base import BatchedPlayer
from .learned import shipped_player
from .scripted.world.heuristic import Favourite, Habits, choose_with

# docs/players.md describes each. Their play never changes.
SCRIPTED = {
    "digger": Habits(tiles=3.0, favourite=Favourite.DIG),
    "scientist": Habits(tiles=2.0, developments=0.2, favourite=Favourite.RESEARCH),
    "showman": Habits(entertainment=2.0, favourite=Favourite.BUILDING, least_gain=0.55),
    "collector": Habits(developments=3.0, favourite=Favourite.SHOP, least_gain=0.45),
}
TRAINED = ("apprentice", "maverick")


class ScriptedPartner(BatchedPlayer):
    """The heuristic, with other habits."""

    def __init__(self, game: Game, habits: Habits) -> None:
        super().__init__(game)
        self.habits = habits

    def decide(self, views: Views) -> NDArray[np.int64]:
        actions = np.empty(len(views), np.int64)
        _choose_many(self.game.engine).run(views.game.ruleset.data, views.states, self.habits, actions)
        return actions


class Partner(BatchedPlayer):
    """One of the partners.

    Args:
        game: The game to play.
        name: Which one.
        strict: Whether a trained partner refuses components and options that it was not trained with.
    """

    def __init__(self, game: Game, name: str = "digger", strict: bool = True) -> None:
        super().__init__(game)
        key = canonical(str(name))
        self.player: BatchedPlayer
        if key in SCRIPTED:
            self.player = ScriptedPartner(game, SCRIPTED[key])
        elif key in TRAINED:
            self.player = shipped_player(game, f"{key}-v0", strict=strict, shown_as=f"partner-v0?name={key}")
        else:
            raise OptionError(f"partner-v0: {unknown('name', name, [*SCRIPTED, *TRAINED])}")

    def decide(self, views: Views) -> NDArray[np.int64]:
        return self.player.decide(views)


@cache
def _choose_many(engine: Engine) -> Kernel:
    """As `Engine.choose_many`, but the habits are an argument, so that all partners share one kernel."""
    rules_of = engine.rules_of
    state_type = engine.state_type

    def choose_by_habits(data: Array, states: Array, habits: Habits, actions: Array) -> None:
        for row in range(len(states)):
            state = scratch(state_type)
            copy_record(state, record_at(states, row, state_type))
            actions[row] = choose_with(rules_of(data, state), state, habits)

    return Kernel(choose_by_habits)
