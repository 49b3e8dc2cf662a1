"""OpenSpiel's information-set MCTS bot, unchanged, with random rollouts: a baseline from outside."""

from typing import Annotated, Any

import numpy as np
from pydantic import Field

from jpenv import Game, OptionError, View
from jpenv.errors import needs_extra
from jpenv.files.schema import Schema, validate, whole_number

with needs_extra("openspiel", "the agent openspiel-ismcts"):
    from open_spiel.python.algorithms import ismcts, mcts

    from jpenv.adapters.spiel import SpielGame


class _Options(Schema):
    # The bot's first simulation tries no action.
    simulations: Annotated[int, whole_number(2, 10**7)]
    exploration: Annotated[float, Field(ge=0)]


class OpenSpielISMCTS:
    stateless = True
    uses_history = False

    def __init__(self, game: Game, simulations: int = 100, exploration: float = 2.0) -> None:
        given = {"simulations": simulations, "exploration": exploration}
        self.options = validate(_Options, given, "openspiel-ismcts", OptionError)

    def act(self, view: View) -> int:
        if len(view.legal_actions) == 1:
            return view.legal_actions[0]
        game = SpielGame(view.game)
        random = np.random.RandomState(view.rng.integers(2**32))
        bot = ismcts.ISMCTSBot(
            game,
            mcts.RandomRolloutEvaluator(1, random),
            self.options.exploration,
            self.options.simulations,
            random_state=random,
        )

        # The bot's own sampler takes no seed.
        def resample(state: Any, seat: int) -> Any:
            return state.resample_from_infostate(seat, random.random_sample)

        bot.set_resampler(resample)
        return int(bot.step(game.state_of(view.resample())))
