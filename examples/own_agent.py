"""An agent of one's own, for either game.

python examples/own_agent.py
jpenv evaluate parts examples/own_agent.py:LookAhead random
"""

import numpy as np
import typer

import jpenv
import jpenv_agents


class LookAhead:
    """Tries each move in a few guesses at what is hidden, and plays the one that leaves it furthest ahead."""

    stateless = True

    def __init__(self, game: jpenv.Game, guesses: int = 2) -> None:
        self.game = game
        self.guesses = guesses

    def act(self, view: jpenv.View) -> int:
        guesses = [view.resample() for _ in range(self.guesses)]
        # Shuffled, so that ties fall at random.
        actions = view.rng.permutation(view.legal_actions).tolist()
        return max(actions, key=lambda action: sum(self.lead(guess, action, view.seat) for guess in guesses))

    def lead(self, guess: jpenv.Position, action: int, seat: int) -> float:
        position = guess.copy()
        position.apply(action)
        scores = position.scores()
        return scores[seat] if self.game.cooperative else scores[seat] - np.delete(scores, seat).max()


def main(game: str = "parts", games: int = 20) -> None:
    print(jpenv_agents.evaluate(jpenv.game(game), [LookAhead, "random"], games=games, seed=0))


if __name__ == "__main__":
    typer.run(main)
