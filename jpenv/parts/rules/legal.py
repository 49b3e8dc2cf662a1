"""Which actions are legal."""

from ...compiled.header import allow, allow_set
from ...compiled.jit import Record, compiled
from ..terms import Phase
from .chisels import allow_cracks, allow_taking_back
from .hands import allow_completions
from .items import allow_items, unpeeked
from .splits import allow_picks
from .trade import allow_purchases, allow_sales


@compiled
def allow_legal(rules: Record, state: Record) -> None:
    if state.phase == Phase.MAIN or state.phase == Phase.PLACE:
        can_crack = allow_cracks(rules, state)
        if state.phase == Phase.PLACE:
            return
        # Ruling 3: sharp chisels must be used while a gap is affordable.
        if state.sharp[state.active] <= state.may_save or not can_crack:
            allow(state, rules.end_turn)
        # Ruling 1: these may come in any order.
        allow_purchases(rules, state)
        allow_sales(rules, state)
        allow_completions(rules, state)
        allow_items(rules, state)
    elif state.phase == Phase.PICK:
        allow_picks(rules, state)
    elif state.phase == Phase.CHOOSE_HALF:
        allow(state, rules.award_first_half)
        allow(state, rules.award_second_half)
    elif state.phase == Phase.PEEK:
        allow_set(state, rules.peek, unpeeked(state, state.active))
    else:
        allow_taking_back(rules, state)
