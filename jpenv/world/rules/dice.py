"""Ability tests, and the chance of passing them. `helps` is the set of developments that count."""

from ...compiled.events import emit
from ...compiled.header import below
from ...compiled.jit import Record, compiled, inlined
from ...compiled.primitives import clear, count, lowest, wide, without_lowest
from ...compiled.script import Script, happens
from ..terms import DEVELOPMENT_DECK, DIE_FACES, MAX_DICE, Kind

# The fields of the state that record the last step's rolls. No rule reads them.
ROLL_FIELDS = ("num_rolls", "roll_seat", "roll_ability", "roll_modifier", "roll_target", "roll_dice")


@inlined
def working_developments(state: Record, seat: int) -> int:
    return state.developments[seat] & state.met[DEVELOPMENT_DECK]


@inlined
def dice_for(rules: Record, state: Record, seat: int, ability: int, helps: int) -> int:
    return min(rules.dice[state.employee[seat], ability] + count(helps & rules.giving_die[ability]), MAX_DICE)


@inlined
def modifier_for(rules: Record, state: Record, ability: int, helps: int) -> int:
    modifier = -rules.penalty[lowest(state.continuous), ability] if state.continuous else 0
    rest = helps & rules.giving_bonus[ability]
    while rest:
        modifier += rules.bonus[lowest(rest), ability]
        rest = without_lowest(rest)
    return modifier


@inlined
def may_reroll(rules: Record, ability: int, helps: int) -> bool:
    return helps & rules.giving_reroll[ability] != 0


@compiled
def passes_with(
    rules: Record, state: Record, seat: int, ability: int, target: int, helps: int, script: Script
) -> bool:
    dice = dice_for(rules, state, seat, ability, helps)
    modifier = modifier_for(rules, state, ability, helps)
    forced_face = 0
    if script is not None:
        # A script decides only whether the test is passed. The best or the worst roll stands for all such.
        passed = happens(script, chance_with(rules, state, seat, ability, target, helps))
        forced_face = DIE_FACES if passed else 1
    state.revealed = 1
    for _ in range(2 if may_reroll(rules, ability, helps) else 1):
        roll = wide(state.num_rolls)
        total = modifier
        state.num_rolls = roll + 1
        state.roll_seat[roll] = seat
        state.roll_ability[roll] = ability
        state.roll_modifier[roll] = modifier
        state.roll_target[roll] = target
        emit(state, Kind.TEST, seat, ability, target)
        for die in range(dice):
            face = forced_face if forced_face else 1 + below(state, DIE_FACES)
            state.roll_dice[roll, die] = face
            total += face
            emit(state, Kind.DIE, seat, ability, face)
        if total >= target:
            emit(state, Kind.SUCCESS, seat, ability, total)
            return True
        emit(state, Kind.FAILURE, seat, ability, total)
    return False


@inlined
def actor_passes(rules: Record, state: Record, ability: int, target: int, script: Script) -> bool:
    return passes_with(
        rules, state, state.actor, ability, target, working_developments(state, state.actor), script
    )


@inlined
def forget_rolls(state: Record) -> None:
    state.num_rolls = 0
    clear(state.roll_seat)
    clear(state.roll_ability)
    clear(state.roll_modifier)
    clear(state.roll_target)
    clear(state.roll_dice)


@compiled
def chance_with(rules: Record, state: Record, seat: int, ability: int, target: int, helps: int) -> float:
    needed = min(max(target - modifier_for(rules, state, ability, helps), 0), MAX_DICE * DIE_FACES + 1)
    once = rules.at_least[dice_for(rules, state, seat, ability, helps), needed]
    return once * (2.0 - once) if may_reroll(rules, ability, helps) else once


@inlined
def chance(rules: Record, state: Record, seat: int, ability: int, target: int) -> float:
    return chance_with(rules, state, seat, ability, target, working_developments(state, seat))
