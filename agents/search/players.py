"""`mcts` and `expert`: one information-set MCTS, with different evaluators of its leaves."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from jpenv import Game, OptionError, View, Views
from jpenv.core.states import States
from jpenv.files.schema import validate

from ..batched import BatchedPlayer, shares
from ..catalogue import imported
from ..learned.fitting import fitting_network
from .evaluators import Evaluator, HeuristicEvaluator, MixedEvaluator
from .guides import NetworkGuide
from .mcts import SearchResult, Settings, search

_HEURISTICS = {"parts-v0": ".scripted.parts.advice:advise", "world-v0": ".scripted.world.advice:advise"}
# By game: the simulations, the exploration and the temperature of the priors.
_DEFAULTS = {
    "mcts-v0": {"parts-v0": (100, 0.5, 1.0), "world-v0": (100, 0.5, 1.0)},
    "expert-v0": {"parts-v0": (400, 0.25, 2.0), "world-v0": (100, 0.8, 1.0)},
}
# Within a round, the network's value sees too little of where the markers lie to compare placements.
_ROLLED_OUT = ("world-v0",)


class SearchPlayer(BatchedPlayer):
    """Plays the action that its search visits most."""

    def __init__(self, game: Game, evaluator: Evaluator, settings: Settings) -> None:
        super().__init__(game)
        self.evaluator = evaluator
        self.settings = settings

    def decide(self, views: Views) -> NDArray[np.int64]:
        actions = views.action_mask.argmax(axis=1)
        for row in np.flatnonzero(views.action_mask.sum(axis=1) > 1):
            actions[row] = self._search(views.game, views.states[row : row + 1]).weights.argmax()
        return actions

    def preferences(self, view: View) -> dict[int, float]:
        """Each action's share of the visits from this view, best first."""
        return shares(self._search(view.game, self.gather([view]).states).weights)

    def _search(self, game: Game, root: States) -> SearchResult:
        return search(game, root, self.evaluator, self.settings)

    def __setstate__(self, state: dict[str, Any]) -> None:
        # The first release's pickles call the evaluator `guide`.
        vars(self).update({"evaluator" if name == "guide" else name: each for name, each in state.items()})


class MCTS(SearchPlayer):
    """Information-set MCTS whose leaves the game's heuristic evaluates.

    An argument that is left as None takes the game's own default.

    Args:
        game: The game to play.
        simulations: The budget for a choice, in simulations.
        seconds: The budget for a choice, in seconds. With both budgets, the first to run out counts.
        exploration: The constant of the PUCT rule: how much the priors count against the values.
        temperature: The priors are raised to the power of `1 / temperature`, so a higher one flattens them.
        batch: How many simulations run before their leaves are evaluated together.
    """

    def __init__(
        self,
        game: Game,
        simulations: int | None = None,
        seconds: float | None = None,
        exploration: float | None = None,
        temperature: float | None = None,
        batch: int = 4,
    ) -> None:
        settings = _settings("mcts-v0", game, simulations, seconds, exploration, temperature, batch)
        super().__init__(game, _heuristic_evaluator(game), settings)


class Expert(SearchPlayer):
    """Information-set MCTS whose leaves a network evaluates.

    Args:
        game: The game to play.
        simulations: As for `MCTS`, like `seconds`, `exploration`, `temperature` and `batch`.
        network: A run folder to use in place of the shipped network.
        strict: Whether to refuse a network that was trained with other components or options.
    """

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
        evaluator: Evaluator = NetworkGuide(weights, description)
        if game.id in _ROLLED_OUT:
            evaluator = MixedEvaluator(_heuristic_evaluator(game), evaluator)
        settings = _settings("expert-v0", game, simulations, seconds, exploration, temperature, batch)
        super().__init__(game, evaluator, settings)


def _heuristic_evaluator(game: Game) -> HeuristicEvaluator:
    return HeuristicEvaluator(imported(_HEURISTICS[game.id]))


def _settings(
    player: str,
    game: Game,
    simulations: int | None,
    seconds: float | None,
    exploration: float | None,
    temperature: float | None,
    batch: int,
) -> Settings:
    """The settings that were given, with the game's defaults for the rest."""
    usual_simulations, usual_exploration, usual_temperature = _DEFAULTS[player][game.id]
    has_budget = simulations is not None or seconds is not None
    chosen = {
        "simulations": simulations if has_budget else usual_simulations,
        "seconds": seconds,
        "exploration": usual_exploration if exploration is None else exploration,
        "temperature": usual_temperature if temperature is None else temperature,
        "batch": batch,
    }
    return validate(Settings, chosen, player, OptionError)
