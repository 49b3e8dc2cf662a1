"""Solves small endgames of two rivals exactly, by minimax."""

import numpy as np

from jpenv import Game, Position
from jpenv.core.states import REVEALED, SEAT, STATUS, States, masks, movers, redrawn

from ...networks.base import win_shares

_MOST_POSITIONS = 3000
_DEEPEST = 60
# So many resamples for each seat find anything that is hidden from it.
_RESAMPLES = 256


class _UnsolvableError(Exception):
    """The endgame is too large, or holds chance."""


def solved_chances(position: Position) -> list[float] | None:
    """The mover's share of the win after each legal action, with best play, or None if unknown."""
    game = position.game
    if game.cooperative or game.players != 2 or _hides_something(position):
        return None
    solver = _Solver(game)
    try:
        shares = [solver.share(solver.after(position.states, each), 0) for each in position.legal_actions()]
    except _UnsolvableError:
        return None
    return [1 - share for share in shares] if position.seat else shares


def _hides_something(position: Position) -> bool:
    game = position.game
    seeds = np.arange(2 * _RESAMPLES)
    guesses = redrawn(game, position.states.repeat(len(seeds), axis=0), seeds % 2, seeds)
    return bool(((guesses ^ position.states) & game.engine.position_mask).any())


class _Solver:
    def __init__(self, game: Game) -> None:
        self._game = game
        self._known: dict[bytes, float] = {}
        self._reward = np.empty(2)

    def after(self, state: States, action: int) -> States:
        following = state.copy()
        self._game.engine.step_one.run(self._game.ruleset.data, following, action, 0, self._reward)
        if following[0, REVEALED]:
            raise _UnsolvableError
        return following

    def share(self, state: States, depth: int) -> float:
        """Seat 0's share of the win."""
        game = self._game
        if state[0, STATUS]:
            return win_shares(game, game.results(state)[1]).item(0)
        key = (state & game.engine.position_mask).tobytes()
        if key not in self._known:
            if len(self._known) > _MOST_POSITIONS or depth > _DEEPEST:
                raise _UnsolvableError
            mover = state.item(SEAT)
            legal = masks(game, state, movers(state)).nonzero()[1]
            followers = [self.after(state, action) for action in legal.tolist()]
            scores = game.results(np.concatenate(followers))[0]
            best = 0.0
            # A winning move spares the others, so those that score the most come first.
            for index in np.argsort(scores[:, 1 - mover] - scores[:, mover], kind="stable"):
                best = max(best, abs(mover - self.share(followers[index], depth + 1)))
                if best == 1:
                    break
            self._known[key] = abs(mover - best)
        return self._known[key]
