"""All that a new game is made of. docs/new-game.md walks through it, and examples/pig.py is a whole game.

The rules are functions marked `compiled`, over two records: the rules record, which holds the options, and
the state record. `make_engine` gathers them, a `BasicRuleset` adds the actions' names and the observation,
and `jpenv.register` tells the library. `check` then plays the game, and refuses it if it breaks a rule that
the library relies on.
"""

from ..compiled.engine import Engine
from ..compiled.header import (
    ALL_SEEING,
    MAX_ACTIONS,
    Status,
    allow,
    below,
    count_legal,
    is_legal,
    next_legal,
    random_legal,
    shuffle,
    uniform,
)
from ..compiled.jit import Array, Record, compiled
from ..compiled.primitives import copy_record, record_type, scratch, wide
from ..core.encoders import CompiledEncoder, Encoder, Field
from ..core.registration import SearchDefaults, SearchTuning
from ..core.ruleset import MAX_MOVES, MAX_SEATS, MAX_STATE_BYTES, RESERVED_OPTIONS, ActionKind
from ..drawing.artist import Artist, Guide
from ..drawing.scene import Box, Canvas
from ..files.components import ComponentSet, load_components
from ..files.schema import Schema
from .checking import check
from .ruleset import BasicRuleset, make_engine, rival_outcome, rules_record, state_record

__all__ = [
    "ALL_SEEING",
    "MAX_ACTIONS",
    "MAX_MOVES",
    "MAX_SEATS",
    "MAX_STATE_BYTES",
    "RESERVED_OPTIONS",
    "ActionKind",
    "Array",
    "Artist",
    "BasicRuleset",
    "Box",
    "Canvas",
    "CompiledEncoder",
    "ComponentSet",
    "Encoder",
    "Engine",
    "Field",
    "Guide",
    "Record",
    "Schema",
    "SearchDefaults",
    "SearchTuning",
    "Status",
    "allow",
    "below",
    "check",
    "compiled",
    "copy_record",
    "count_legal",
    "is_legal",
    "load_components",
    "make_engine",
    "next_legal",
    "random_legal",
    "record_type",
    "rival_outcome",
    "rules_record",
    "scratch",
    "shuffle",
    "state_record",
    "uniform",
    "wide",
]
