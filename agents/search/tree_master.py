"""`master` for a network with a policy: information-set MCTS whose values are chances to win."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from jpenv import Game, View

from ..learned.lookahead import Lookahead, by_seat, led_by, rotated
from ..learned.players import NetworkPlayer
from .network_evaluator import NetworkEvaluator
from .players import SearchPlayer, search_settings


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
        settings = search_settings(
            "master-v0", defaults, simulations, seconds, exploration, temperature, batch
        )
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
