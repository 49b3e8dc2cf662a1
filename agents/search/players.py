"""`mcts` and `expert`: one search, with two guides."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from jpenv import Game, OptionError, View, Views
from jpenv.core.states import States
from jpenv.files.schema import validate

from ..batched import BatchedPlayer, shares
from ..catalogue import imported
from ..learned.fitting import fitting_network
from .guides import JointGuide, NetworkGuide, ScriptedGuide
from .searching import Guide, Settings, search

_ADVISERS = {"parts-v0": ".scripted.parts.advice:advise", "world-v0": ".scripted.world.advice:advise"}
# By game: the simulations, the exploration and the temperature of the priors.
_MCTS_DEFAULTS = {"parts-v0": (100, 0.5, 1.0), "world-v0": (100, 0.5, 1.0)}
_EXPERT_DEFAULTS = {"parts-v0": (400, 0.25, 2.0), "world-v0": (100, 0.8, 1.0)}
# Within a round, the network's value sees too little of where the markers lie to compare placements.
_PLAYED_ON = ("world-v0",)


def _scripted(game: Game) -> ScriptedGuide:
    return ScriptedGuide(imported(_ADVISERS[game.id]))


class SearchPlayer(BatchedPlayer):
    def __init__(
        self, game: Game, name: str, guide: Guide, defaults: tuple[int, float, float], **given: Any
    ) -> None:
        super().__init__(game)
        usual = dict(zip(("simulations", "exploration", "temperature"), defaults, strict=True))
        if given["seconds"] is not None:
            del usual["simulations"]
        chosen = {key: usual.get(key) if value is None else value for key, value in given.items()}
        self.guide = guide
        self.settings = validate(Settings, chosen, name, OptionError)

    def decide(self, views: Views) -> NDArray[np.int64]:
        actions = views.action_mask.argmax(axis=1)
        for row in np.flatnonzero(views.action_mask.sum(axis=1) > 1):
            actions[row] = self._weights(views.game, views.states[row : row + 1]).argmax()
        return actions

    def preferences(self, view: View) -> dict[int, float]:
        return shares(self._weights(view.game, self.gather([view]).states))

    def _weights(self, game: Game, root: States) -> NDArray[np.float64]:
        return search(game, root, self.guide, self.settings)


class MCTS(SearchPlayer):
    """Guided by the game's `heuristic`. With both budgets, the first to run out counts."""

    def __init__(
        self,
        game: Game,
        simulations: int | None = None,
        seconds: float | None = None,
        exploration: float | None = None,
        temperature: float | None = None,
        batch: int = 4,
    ) -> None:
        super().__init__(
            game,
            "mcts-v0",
            _scripted(game),
            _MCTS_DEFAULTS[game.id],
            simulations=simulations,
            seconds=seconds,
            exploration=exploration,
            temperature=temperature,
            batch=batch,
        )


class Expert(SearchPlayer):
    """Guided by the shipped network, or that of the run folder `network`, on `batch` leaves at a time."""

    def __init__(
        self,
        game: Game,
        simulations: int | None = None,
        seconds: float | None = None,
        exploration: float | None = None,
        temperature: float | None = None,
        batch: int = 8,
        network: str | None = None,
        strict: bool = True,
    ) -> None:
        weights, description = fitting_network(game, network, strict, "expert-v0")
        self.trained_against = description.trained_against
        learned = NetworkGuide(weights, description)
        super().__init__(
            game,
            "expert-v0",
            JointGuide(_scripted(game), learned) if game.id in _PLAYED_ON else learned,
            _EXPERT_DEFAULTS[game.id],
            simulations=simulations,
            seconds=seconds,
            exploration=exploration,
            temperature=temperature,
            batch=batch,
        )
