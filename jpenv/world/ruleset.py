"""Jurassic World, as the rest of the library sees it."""

import inspect
import traceback
import warnings
from collections.abc import Callable, Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..compiled.jit import Record
from ..compiled.primitives import first_n, set_of
from ..core.encoders import Encoder, JoinedEncoder
from ..core.events import Event
from ..core.ruleset import Ruleset
from ..core.variation import Varied
from ..errors import OptionError
from ..files.schema import index_of, validate
from ..observations.history import history_encoder
from ..observations.text import TextEncoder
from .actions import action_kinds
from .checks import playable_components, shortcoming
from .components import WorldComponents, seated, variation
from .encoders.actions import actions_encoder
from .encoders.briefing import WorldBriefing
from .encoders.components import components_encoder, store_observations
from .encoders.features import FeaturesEncoder
from .encoders.flat import flat_encoder, state_encoder
from .encoders.rows import rows_encoder, store_printed_values
from .engine import ENGINE
from .explaining import event_causes, event_kinds, rules_text, tell
from .options import RANDOM, WorldOptions
from .registration import REGISTRATION
from .rules.mission import can_complete, missing_entertainment, missing_medals, missing_tiles
from .rules_record import build_rules
from .saving import export_state, import_state
from .terms import MIN_PLAYERS
from .text import describe


class WorldRuleset(Ruleset):
    registration = REGISTRATION
    cooperative = True
    dense_reward = "progress"
    second_dense_reward = "milestones"
    engine = ENGINE
    seats_know_the_same = True

    components: WorldComponents

    def __init__(self, options: Mapping[str, Any]) -> None:
        chosen = validate(WorldOptions, options, "options of world", OptionError)
        self.components, source = playable_components(chosen.components)
        self.names = self.components.names()
        self.players = chosen.players
        missions = [mission.name for mission in self.components.missions]
        mission = index_of("mission", chosen.mission or missions[0], missions, OptionError)
        self.data = build_rules(self.components, chosen, self.components.missions[mission])
        self.update_derived(self.data)
        self.action_kinds = action_kinds(self.names)
        self.event_kinds = event_kinds(self.names)
        self.event_causes = event_causes(self.names)
        self.options = {
            **dict(chosen),
            "mission": missions[mission],
            "employees": self._hire(chosen.employees),
            "components": source,
        }

    @property
    def heading(self) -> str:
        return f"{super().heading}, {self.options['mission']} mission"

    def _hire(self, employees: Any) -> Any:
        """Writes the line-up into the rules. Returns the option as plain data."""
        rules = self.rules
        names = self.names
        default = self.components.line_ups[self.players - MIN_PLAYERS].value
        try:
            line_up = seated(
                default if employees in (None, RANDOM) else employees, self.players, names.employees
            )
        except ValueError as fault:
            raise OptionError(f"employees: {fault}") from None
        rules.line_up[: self.players] = line_up
        if employees == RANDOM:
            candidates = combinations(range(len(names.employees)), self.players)
            teams = [set_of(team) for team in candidates if not shortcoming(rules, names, team)]
            rules.num_teams = len(teams)
            rules.teams[: len(teams)] = teams
        elif employees is not None:
            employees = [names.employees[each] for each in line_up]
            if fault_of_team := shortcoming(rules, names, line_up):
                warnings.warn(
                    f"{', '.join(employees)} cannot always win on their dice alone: {fault_of_team}",
                    stacklevel=_callers_level(),
                )
        return employees

    def variation(self) -> list[Varied]:
        if self.options["employees"] == RANDOM:
            raise OptionError(
                "employees: which teams can win depends on the set, so with a pool name the team"
            )
        return variation(self.components, self.rules)

    def update_derived(self, data: NDArray[np.uint8]) -> None:
        store_observations(data)
        store_printed_values(data)

    def encoders(self) -> dict[str, Callable[[], Encoder]]:
        return {
            "flat-v0": lambda: flat_encoder(self.rules),
            "actions-v0": lambda: actions_encoder(self.rules),
            "features-v0": lambda: FeaturesEncoder(self.rules),
            "components-v0": lambda: components_encoder(self.rules),
            "flat-v1": lambda: JoinedEncoder(
                "flat-v1", flat_encoder(self.rules), components_encoder(self.rules)
            ),
            "rows-v0": lambda: rows_encoder(self.rules),
            "history-v0": lambda: history_encoder(self.rules),
            "text-v0": lambda: TextEncoder(self),
            "text-v1": lambda: WorldBriefing(self),
        }

    def state_encoder(self) -> Encoder:
        return state_encoder(self.rules)

    def export_state(self, state: Record) -> dict[str, Any]:
        return export_state(self.players, self.names, state)

    def import_state(self, data: Any, state: Record) -> None:
        import_state(self.rules, self.names, data, state)

    def describe(self, state: Record, seat: int) -> str:
        return describe(self.rules, self.names, state, seat)

    def rules_text(self) -> str:
        return rules_text(self.components, self.rules)

    def tell(self, events: Sequence[Event]) -> list[str]:
        return list(tell(self.components, events))

    def artist(self) -> Any:
        from .drawing.artist import WorldArtist

        return WorldArtist

    def summary(self, state: Record) -> dict[str, float]:
        rules = self.rules
        return {
            "rounds": float(state.round_number),
            "danger": float(state.danger),
            "missing dinosaurs": float(missing_tiles(rules, state.park)),
            "missing medals": float(missing_medals(rules, state.park)),
            "missing entertainment": float(missing_entertainment(rules, state)),
            "escape in progress": float(state.escaped != 0),
            "continuous card": float(state.continuous != 0),
            "dead end": float(not can_complete(rules, state.park, state.filled, first_n(rules.num_tiles))),
        }


def _callers_level() -> int:
    """The `stacklevel` at which a warning names the first line outside this package."""
    modules = (
        frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_stack(inspect.currentframe())
    )
    return next((level for level, name in enumerate(modules) if name.partition(".")[0] != "jpenv"), 1)
