"""The agent that wraps a compiled `choose(rules, state)`."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from jpenv import Game, View, Views
from jpenv.compiled.engine import Chooser


class CompiledPlayer:
    """`choose` gets the view's resampled state, so it cannot cheat, and draws on that state's generator."""

    stateless = True
    uses_history = False

    def __init__(self, game: Game, choose: Chooser) -> None:
        self.game, self.choose = game, choose

    def act(self, view: View) -> int:
        return int(self.act_batch([view])[0])

    def act_batch(self, views: Sequence[View]) -> NDArray[np.int64]:
        actions = np.empty(len(views), np.int64)
        if len(views):
            together = Views.gather(views)
            if together.game.id != self.game.id:
                raise ValueError(f"this player was loaded for {self.game.id}, not for {together.game.id}")
            self.game.engine.choose_many(self.choose).run(
                together.game.ruleset.data, together.states, actions
            )
        return actions
