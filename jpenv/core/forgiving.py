"""An opponent whose faults cost it a move, and do not end the training."""

import traceback
import warnings
from collections.abc import Sequence
from typing import Any

from ..errors import add_note
from .agents import name_of

# An agent that fails this often is no longer the opponent that its name stands for.
_FEW_FAILURES = 10
_LARGEST_SHARE = 0.05


class Forgiving:
    """For an env or a recipe: where this agent fails, a random move stands in, and a warning says so.

    It fails if it raises an error, exits or answers with an illegal action. Once it has failed in more than
    10 decisions, which are more than 5% of all, its errors are raised after all.

    Args:
        agent: A name, a class, a function of the view or a live agent.

    Attributes:
        decisions: How many decisions it was asked for.
        failures: In how many of those it failed.
    """

    def __init__(self, agent: Any) -> None:
        self.agent = agent
        self.name = name_of(agent)
        self.decisions = 0
        self.failures = 0
        self._kinds_seen: set[str] = set()

    def count(self, decisions: int, errors: Sequence[Exception]) -> None:
        """Takes note of decisions and their errors. Each kind of error is warned of once."""
        self.decisions += decisions
        self.failures += len(errors)
        for error in errors:
            if type(error).__name__ not in self._kinds_seen:
                self._kinds_seen.add(type(error).__name__)
                trace = "".join(traceback.format_exception(error, limit=-3)).rstrip()
                warnings.warn(f"{self.name} failed, and a random move stands in:\n{trace}", stacklevel=1)
        if errors and self.failures > max(_FEW_FAILURES, _LARGEST_SHARE * self.decisions):
            note = f"{self.name} failed in {self.failures:,} of its {self.decisions:,} decisions: too many."
            add_note(errors[-1], note)
            raise errors[-1]
