"""`mcts`, `expert` and `master`: one information-set MCTS, with different evaluators of its leaves."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from jpenv import Game, OptionError, View, Views
from jpenv.core.registration import SearchDefaults, resolve
from jpenv.core.states import States
from jpenv.files.schema import validate

from ...networks.lookahead import Lookahead, by_seat, led_by, rotated
from ..base import PredictingPlayer, Prediction
from ..learned import NetworkPlayer, shipped_player
from .evaluators import Evaluator, HeuristicEvaluator, MixedEvaluator, NetworkEvaluator, RolloutEvaluator
from .mcts import SearchResult, Settings, search


class SearchPlayer(PredictingPlayer):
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

    def evaluate(self, views: Views) -> Prediction:
        """The policy is each action's share of the root's visits."""
        found = [self._search(views.game, views.states[row : row + 1]) for row in range(len(views))]
        weights = np.array([each.weights for each in found])
        return Prediction(
            weights / weights.sum(axis=1, keepdims=True), np.array([each.value for each in found])
        )

    def _search(self, game: Game, root: States) -> SearchResult:
        return search(game, root, self.evaluator, self.settings)


class MCTS(SearchPlayer):
    """Information-set MCTS whose leaves the game's heuristic evaluates, or random rollouts if it has none.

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
        tuning = game.ruleset.registration.search
        settings = search_settings(
            "mcts-v0", tuning.mcts, simulations, seconds, exploration, temperature, batch
        )
        if tuning.heuristic is None:
            super().__init__(game, RolloutEvaluator(game), settings)
        else:
            super().__init__(game, HeuristicEvaluator(resolve(tuning.heuristic)), settings)


class Expert(SearchPlayer):
    """Information-set MCTS whose leaves a network evaluates.

    Args:
        game: The game to play.
        simulations: As for `MCTS`, like `seconds`, `exploration`, `temperature` and `batch`.
        network: A player whose network takes the shipped one's place. `load` makes it from any agent that
            has a network: a run folder, an ONNX file, or an agent with a module of your own.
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
        network: NetworkPlayer | None = None,
        strict: bool = True,
    ) -> None:
        player = network or shipped_player(game, "ppo-v0", strict=strict, shown_as="expert-v0")
        self.network_player = player
        self.trained_against = player.trained_against
        evaluator: Evaluator = NetworkEvaluator(player.predictor, player.reward)
        tuning = game.ruleset.registration.search
        if tuning.heuristic is not None and tuning.expert_rolls_out:
            evaluator = MixedEvaluator(HeuristicEvaluator(resolve(tuning.heuristic)), evaluator)
        settings = search_settings(
            "expert-v0", tuning.expert, simulations, seconds, exploration, temperature, batch
        )
        super().__init__(game, evaluator, settings)

    def evaluate(self, views: Views) -> Prediction:
        """The values, like the network's, leave out the return so far."""
        policy, whole_return = super().evaluate(views)
        learned = self.evaluator.network if isinstance(self.evaluator, MixedEvaluator) else self.evaluator
        assert isinstance(learned, NetworkEvaluator)
        return Prediction(policy, whole_return - learned.return_so_far(views.game, views.states))


def search_settings(
    player: str,
    defaults: SearchDefaults,
    simulations: int | None,
    seconds: float | None,
    exploration: float | None,
    temperature: float | None,
    batch: int,
) -> Settings:
    """The settings that were given, with the game's defaults for the rest."""
    has_budget = simulations is not None or seconds is not None
    chosen = {
        "simulations": simulations if has_budget else defaults.simulations,
        "seconds": seconds,
        "exploration": defaults.exploration if exploration is None else exploration,
        "temperature": defaults.temperature if temperature is None else temperature,
        "batch": batch,
    }
    return validate(Settings, chosen, player, OptionError)


class TreeMaster(SearchPlayer):
    """The search of `expert`, with defaults of its own.

    Args:
        game: The game to play.
        network: A player whose network has a policy and gives chances to win.
        simulations: As for `MCTS`, like `seconds`, `exploration`, `temperature` and `batch`.
    """

    def __init__(
        self,
        game: Game,
        network: NetworkPlayer,
        simulations: int | None = None,
        seconds: float | None = None,
        exploration: float | None = None,
        temperature: float | None = None,
        batch: int = 8,
    ) -> None:
        self.network_player = network
        self.trained_against = network.trained_against
        defaults = game.ruleset.registration.search.master
        settings = search_settings("master", defaults, simulations, seconds, exploration, temperature, batch)
        super().__init__(
            game, NetworkEvaluator(network.predictor), settings.model_copy(update={"backs_up_revisits": True})
        )

    def action_values(self, views: Sequence[View]) -> NDArray[np.float64]:
        """Each seat's chance to win after each action, with shape (n, num_actions, players).

        An illegal action has NaN. One that the search never tried is valued by a look one step ahead.

        Args:
            views: Views of seats that have a decision to make.
        """
        together = self.gather(views)
        values = Lookahead(self.network_player.predictor, together.game).action_values(together.states)
        estimates = values.copy()
        chosen = values[:, :, 0].argmax(axis=1)
        for row in np.flatnonzero(together.action_mask.sum(axis=1) > 1):
            found = self._search(together.game, together.states[row : row + 1])
            chosen[row] = found.weights.argmax()
            tried = found.visited
            if not len(tried):
                continue
            searched = rotated(found.action_values[tried], together.seats[[row]])[:, : values.shape[2]]
            # The others move as the tried ones do on average, which keeps all on one scale.
            estimates[row] += np.average(searched - values[row, tried], axis=0, weights=found.weights[tried])
            estimates[row, tried] = searched
        return by_seat(np.where(values < 0, values, led_by(chosen, estimates)), together)
