"""The agent that wraps a compiled `choose(rules, state)`."""

import numpy as np
from numpy.typing import NDArray

from jpenv import Game, Views
from jpenv.compiled.engine import Chooser

from ..batched import BatchedPlayer


class CompiledPlayer(BatchedPlayer):
    """`choose` draws on the generator of the state that it is given."""

    def __init__(self, game: Game, choose: Chooser) -> None:
        super().__init__(game)
        self.choose = choose

    def chooser_for(self, game: Game) -> Chooser | None:
        """What an env of this game may run in place of `decide`."""
        return self.choose if type(self) is CompiledPlayer and game == self.game else None

    def decide(self, views: Views) -> NDArray[np.int64]:
        actions = np.empty(len(views), np.int64)
        self.game.engine.choose_many(self.choose).run(views.game.ruleset.data, views.states, actions)
        return actions
