"""What an adviser would play in the person's place."""

from operator import itemgetter
from typing import NamedTuple

import numpy as np

from jpenv import Position

from ..analysis.judges import knows_chances
from .seats import SeatedAgent, legal_action

_MOST_HINTS = 5
# Anything less would read as 0%.
_LEAST_SHARE = 0.005
_LEAST_CHANCE = 0.0005


class Hint(NamedTuple):
    """A move, perhaps with the chance to win after it, or else with its share of the adviser's policy."""

    action: str
    share: float | None = None
    chance: float | None = None

    @property
    def figure(self) -> str:
        if self.chance is not None:
            return f"{as_percent(self.chance)} to win"
        return "" if self.share is None else f"{self.share:.0%}"


def hints_of(adviser: SeatedAgent, position: Position, key: int) -> list[Hint]:
    """The best first."""
    name = position.game.action_name
    view = adviser.view(position, key)
    if knows_chances(adviser.agent):
        chances = adviser.agent.action_values([view])[0, :, adviser.seat]
        best, *others = sorted(position.legal_actions(), key=lambda action: -chances[action])[:_MOST_HINTS]
        hopeful = [action for action in others if chances[action] >= _LEAST_CHANCE]
        return [Hint(name(action), chance=float(chances[action])) for action in (best, *hopeful)]
    if hasattr(adviser.agent, "preferences"):
        preferences = adviser.ask("preferences", view).items()
        shares = [(legal_action(position, action), float(share)) for action, share in preferences]
        ranked = sorted(shares, key=itemgetter(1), reverse=True)
        if hints := [Hint(name(action), share) for action, share in ranked if _LEAST_SHARE < share < np.inf]:
            return hints[:_MOST_HINTS]
    return [Hint(name(int(adviser.choose(position, key))))]


def as_percent(chance: float) -> str:
    """An estimate never reads as certain."""
    if chance < _LEAST_CHANCE:
        return "under 0.1%"
    return "over 99.9%" if chance > 1 - _LEAST_CHANCE else f"{chance:.1%}"
