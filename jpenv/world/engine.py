"""The rules, gathered for the kernels that every game shares."""

from ..compiled.engine import Engine
from ..compiled.successors import ChanceHooks
from .records import RULES, STATE
from .rules.decks import resample
from .rules.dice import ROLL_FIELDS
from .rules.mission import milestones, outcome, potential, score
from .rules.turns import act, allow_legal, apply, end_round, set_up

ENGINE = Engine(
    rules_type=RULES,
    state_type=STATE,
    set_up=set_up,
    apply=apply,
    allow_legal=allow_legal,
    resample=resample,
    score=score,
    outcome=outcome,
    potential=potential,
    chance=ChanceHooks(act=act, settle=end_round, past_fields=ROLL_FIELDS),
    second_potential=milestones,
)
