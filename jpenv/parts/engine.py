"""Hands the rules to the shared kernels."""

from ..compiled.engine import Engine
from .records import RULES, STATE
from .resampling import resample
from .rules.scoring import lead_over_mean, outcome, score
from .rules.set_up import set_up
from .rules.turns import allow_legal, apply

ENGINE = Engine(RULES, STATE, set_up, apply, allow_legal, resample, score, outcome, lead_over_mean)
