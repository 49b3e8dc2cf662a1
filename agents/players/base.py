"""The base of the built-in players, which all decide for many views at once."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from jpenv import Game, OptionError, View, Views
from jpenv.compiled.engine import Chooser


class Prediction(NamedTuple):
    """A player's policy and values for `n` views.

    Attributes:
        policy: Shape `(n, num_actions)`. Each row is a probability distribution over the legal actions.
        value: Shape `(n, players)`, by seat number: the return that the player expects each seat to get from
            here on, in the units of the reward that it was trained on or searches with.
    """

    policy: NDArray[np.float64]
    value: NDArray[np.float64]


class BatchedPlayer(ABC):
    stateless = True
    uses_history = False
    is_built_in = True

    def __init__(self, game: Game) -> None:
        self.game = game

    @abstractmethod
    def decide(self, views: Views) -> NDArray[np.int64]:
        """The views' states are resampled, so nothing in them can be used to cheat."""

    def act(self, view: View) -> int:
        """The action's id, for the view of a seat that has a decision to make."""
        return int(self.act_batch([view])[0])

    def act_batch(self, views: Sequence[View]) -> NDArray[np.int64]:
        """An action for each of many views."""
        return self.decide(self.gather(views)) if len(views) else np.empty(0, np.int64)

    def gather(self, views: Sequence[View]) -> Views:
        """Refuses views of another game, and views without a decision."""
        if isinstance(views, View):
            raise OptionError("views: give a list of views, such as [view]")
        together = Views.gather(views)
        own, given = ((game.id, game.components.fingerprint) for game in (self.game, together.game))
        if given != own:
            raise OptionError(f"this player was loaded for {self.game}, and cannot play {together.game}")
        if not together.deciding:
            raise OptionError("this view has no legal action: the game is over, or another seat decides")
        return together


class PredictingPlayer(BatchedPlayer):
    """A player that has a policy and values: every learned and every searching one."""

    @abstractmethod
    def evaluate(self, views: Views) -> Prediction:
        """For views that are checked already."""

    def predict(self, views: Sequence[View]) -> Prediction:
        """The policy and every seat's value, for many positions at once.

        Args:
            views: Views of seats that have a decision to make, such as `batch.views()` or
                `[position.view()]`.
        """
        if not isinstance(views, View) and not len(views):
            return Prediction(np.zeros((0, self.game.num_actions)), np.zeros((0, self.game.players)))
        return self.evaluate(self.gather(views))

    def preferences(self, view: View) -> dict[int, float]:
        """The policy's probability for each action that has any, best first, for hints."""
        policy = self.predict([view]).policy[0]
        order = np.argsort(-policy, kind="stable").tolist()
        return {action: float(policy[action]) for action in order if policy[action] > 0}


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
