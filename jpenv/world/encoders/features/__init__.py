"""The `features` observation, for networks that value a position. It is the same for every seat.

Most of it is flags, so that a network can update its first layer from the few that an action changes.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ....compiled.jit import Array, Kernel, Record, compiled, inlined
from ....compiled.primitives import copy_values, record_at, wide
from ....core.encoders import CompiledEncoder
from ...engine import ENGINE
from ...records import STATE
from .danger import danger_fields
from .markers import marker_fields, put_markers
from .park import park_fields, put_park, same_park
from .team import put_team, same_team, team_fields
from .tracks import put_tracks, track_fields

_rules_of = ENGINE.rules_of


class FeaturesEncoder(CompiledEncoder):
    """The outcomes of one position have much in common, so a row copies what it can from the row before."""

    def __init__(self, rules: Record) -> None:
        fields = [*track_fields(rules), *park_fields(rules), *team_fields(rules)]
        fields += [*danger_fields(rules), *marker_fields(rules)]
        super().__init__("features-v0", _write, fields)

    def encode(self, game: Any, states: NDArray[np.uint8], seats: NDArray[np.int64]) -> NDArray[np.int8]:
        observations = np.empty((len(states), *self.shape), np.int8)
        _write_rows.run(game.ruleset.data, states, observations)
        return observations


@compiled
def _write(rules: Record, state: Record, seat: int, out: Array) -> None:
    at = put_tracks(rules, state, out, wide(0))
    at = put_park(rules, state, out, at)
    at = put_team(rules, state, out, at)
    put_markers(rules, state, out, at)


@inlined
def _copy_from_above(observations: Array, row: int, start: int, stop: int) -> None:
    copy_values(observations[row], start, observations[row - 1, start:stop])


def _write_features(data: Array, states: Array, observations: Array) -> None:
    team_at = 0
    markers_at = 0
    for row in range(len(states)):
        state = record_at(states, row, STATE)
        above = record_at(states, max(row - 1, 0), STATE)
        rules = _rules_of(data, state)
        same_set = row > 0 and state.component_set == above.component_set
        park_at = put_tracks(rules, state, observations[row], wide(0))
        if same_set and same_park(state, above):
            _copy_from_above(observations, row, park_at, team_at)
        else:
            team_at = put_park(rules, state, observations[row], park_at)
        if same_set and same_team(state, above):
            _copy_from_above(observations, row, team_at, markers_at)
        else:
            markers_at = put_team(rules, state, observations[row], team_at)
        put_markers(rules, state, observations[row], markers_at)


_write_rows = Kernel(_write_features)
