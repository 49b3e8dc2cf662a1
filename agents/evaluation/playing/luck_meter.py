"""Adds each game's luck to the chunks of an evaluation."""

import dataclasses
from typing import Any

from ...analysis.luck import total_luck
from ...analysis.values import WinChances
from ..planning.plans import Deals, Plan
from .chunks import Chunk


class LuckMeter:
    """A value function that does not fit one of the plan's games is refused at once.

    Args:
        plan: The plan that the chunks belong to.
        source: The value function, as `evaluate` takes it for `luck`.
    """

    def __init__(self, plan: Plan, source: Any) -> None:
        self._plan = plan
        self._deals = Deals(plan)
        self._values = [WinChances(source, setting.build()) for setting in plan.settings]
        for values in self._values:
            values.try_out()
        self.name = self._values[0].name

    def measured(self, chunk: Chunk) -> Chunk:
        cell = self._plan.cells[chunk.cell]
        keys = self._deals.deal_keys[cell.deal_of(chunk.numbers)]
        luck = total_luck(self._values[cell.setting], keys, chunk.actions())
        # More digits would only fill the file.
        return dataclasses.replace(chunk, luck=luck.round(6))
