"""Jurassic Parts, as the rest of the library sees it."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar

from ..compiled.jit import Record
from ..core.encoders import Encoder, JoinedEncoder
from ..core.events import Event
from ..core.ruleset import Ruleset
from ..core.variation import Varied
from ..observations.history import history_encoder
from ..observations.text import TextEncoder
from .components import Components, action_kinds, variation
from .encoders.actions import actions_encoder, detailed_actions_encoder
from .encoders.briefing import PartsBriefing
from .encoders.components import components_encoder
from .encoders.flat import flat_encoder, state_encoder
from .encoders.planes import PlanesEncoder
from .encoders.rows import PartsRows
from .engine import ENGINE
from .explaining import CAUSES, event_kinds, rules_text, tell
from .knowledge import resample_unseen
from .options import read_options
from .outline import SlabSymmetry, slab_symmetries
from .registration import REGISTRATION
from .rules_record import rules_data
from .saving import export_state, import_state
from .text import describe


class PartsRuleset(Ruleset):
    registration = REGISTRATION
    cooperative = False
    dense_reward = "score"
    engine = ENGINE
    event_causes = CAUSES
    resample_unseen = resample_unseen
    added_options: ClassVar[Mapping[str, Any]] = {"wilds": "parts"}
    components: Components

    def __init__(self, options: Mapping[str, Any]) -> None:
        chosen, self.components = read_options(options)
        at_default = {name for name, value in self.added_options.items() if getattr(chosen, name) == value}
        self.options = chosen.model_dump(exclude=at_default)
        self.action_kinds = action_kinds(self.components)
        self.event_kinds = event_kinds(self.components)
        self.data = rules_data(self.components, chosen, self.action_kinds)

    @cached_property
    def symmetries(self) -> list[SlabSymmetry]:
        return slab_symmetries(self.rules, self.components.outline)

    def variation(self) -> list[Varied]:
        return variation(self.components)

    def encoders(self) -> dict[str, Callable[[], Encoder]]:
        return {
            "flat-v0": lambda: flat_encoder(self.rules),
            "actions-v0": lambda: actions_encoder(self.rules),
            "planes-v0": lambda: PlanesEncoder(self.rules, self.components.outline),
            "components-v0": lambda: components_encoder(self.rules),
            "flat-v1": lambda: JoinedEncoder(
                "flat-v1", flat_encoder(self.rules), components_encoder(self.rules)
            ),
            "actions-v1": lambda: detailed_actions_encoder(self.rules),
            "rows-v0": lambda: PartsRows(self.rules),
            "history-v0": lambda: history_encoder(self.rules),
            "text-v0": lambda: TextEncoder(self),
            "text-v1": lambda: PartsBriefing(self),
        }

    def state_encoder(self) -> Encoder:
        return state_encoder(self.rules)

    def export_state(self, state: Record) -> dict[str, Any]:
        return export_state(self.components, self.options["players"], state)

    def import_state(self, data: Any, state: Record) -> None:
        import_state(self.components, self.rules, data, state)

    def describe(self, state: Record, seat: int) -> str:
        return describe(self.components, self.rules, state, seat)

    def rules_text(self) -> str:
        return rules_text(self.components, self.rules)

    def tell(self, events: Sequence[Event]) -> list[str]:
        return list(tell(events))

    def artist(self) -> Any:
        from .drawing.artist import PartsArtist

        return PartsArtist

    def summary(self, state: Record) -> dict[str, float]:
        return {"turns": float(state.turn)}
