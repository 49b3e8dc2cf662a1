"""What a compiled player may use of the rules and the analysis of Jurassic Parts.

Players import nothing else of the game. Import these by name, so that a kernel's cache key covers them.
"""

from .engine import ENGINE
from .estimates.outlook import OUTLOOK, net_gain, survey
from .estimates.worth import (
    WORTH,
    aid_gain,
    appraise,
    completion_gain,
    half_gain,
    is_aid,
    leader_stake,
    sale_gain,
    sharpens,
)
from .knowledge import hidden_tiles
from .records import STATE
from .rules.chisels import price_of_crack
from .rules.hands import lead_over_mean, missing_parts, outcome, score
from .rules.splits import cut_off_by, next_seat
from .rules.trade import price_of_purchase
from .rules.turns import apply
from .terms import BONE_PILE, PLANT, Phase
