"""The rules, gathered for the kernels that every game shares."""

from ..compiled.engine import Engine
from ..compiled.successors import ChanceHooks
from .knowledge import resample
from .records import RULES, STATE
from .reveals import rearrange
from .rules.hands import lead_over_mean, outcome, score
from .rules.turns import allow_legal, apply, set_up

ENGINE = Engine(
    rules_type=RULES,
    state_type=STATE,
    set_up=set_up,
    apply=apply,
    allow_legal=allow_legal,
    resample=resample,
    score=score,
    outcome=outcome,
    potential=lead_over_mean,
    chance=ChanceHooks(rearrange=rearrange),
)
