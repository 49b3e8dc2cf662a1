"""A new game in one file: Pig, the traditional dice game.

On your turn you roll a die as often as you dare, and add up the rolls. Hold, and the sum joins your score.
Roll a 1, and the sum is lost. The first to reach the target wins.

    python examples/pig.py
    JPENV_GAMES=examples/pig.py jpenv evaluate pig mcts heuristic --target 50
"""

from pydantic import Field

import jpenv
from jpenv import kit
from jpenv.kit import Array, Record

ROLL = 0
HOLD = 1
MAX_PLAYERS = 4
# An observation holds values up to 127, and a last roll can pass the target by 5.
MAX_TARGET = 120


class Options(kit.Schema):
    players: int = Field(2, ge=2, le=MAX_PLAYERS, description="Seats at the table.")
    target: int = Field(100, ge=2, le=MAX_TARGET, description="The score that wins.")


# The rules record gets `players` and `target` from the options of those names.
RULES = kit.rules_record([("target", "i8")])
STATE = kit.state_record([("scores", "i8", MAX_PLAYERS), ("turn_total", "i8")])


@kit.compiled
def allow_legal(rules: Record, state: Record) -> None:
    kit.allow(state, ROLL)
    if state.turn_total > 0:
        kit.allow(state, HOLD)


@kit.compiled
def apply(rules: Record, state: Record, action: int) -> None:
    if action == HOLD:
        end_turn(rules, state, state.turn_total)
        return
    die = 1 + kit.below(state, 6)
    state.revealed = 1
    if die == 1:
        end_turn(rules, state, 0)
        return
    state.turn_total += die
    if state.scores[state.seat] + state.turn_total >= rules.target:
        end_turn(rules, state, state.turn_total)
        state.status = kit.Status.TERMINATED


@kit.compiled
def end_turn(rules: Record, state: Record, points: int) -> None:
    state.scores[state.seat] += points
    state.turn_total = 0
    state.seat = (state.seat + 1) % rules.players


@kit.compiled
def score(rules: Record, state: Record, seat: int) -> float:
    return float(state.scores[seat])


@kit.compiled
def outcome(rules: Record, state: Record, seat: int) -> float:
    has_won = state.scores[seat] >= rules.target
    return kit.rival_outcome(has_won, rules.players)


@kit.compiled
def write_flat(rules: Record, state: Record, seat: int, out: Array) -> None:
    out[0] = seat == state.seat
    out[1] = state.turn_total
    for place in range(rules.players):
        out[2 + place] = state.scores[(seat + place) % rules.players]


class Pig(kit.BasicRuleset):
    engine = kit.make_engine(RULES, STATE, allow_legal=allow_legal, apply=apply, outcome=outcome, score=score)
    action_kinds = (
        kit.ActionKind("roll", "Roll the die.", ("roll",)),
        kit.ActionKind("hold", "Add this turn's total to your score.", ("hold",)),
    )

    def flat_encoder(self) -> kit.CompiledEncoder:
        most = self.options["target"] + 5
        fields = [
            kit.Field("my_turn", (1,), 0, 1, "Whether the viewer decides."),
            kit.Field("turn_total", (1,), 0, most, "The points at stake in this turn."),
            kit.Field("scores", (self.players,), 0, most, "The scores, starting with the viewer's."),
        ]
        return kit.CompiledEncoder("flat-v0", write_flat, fields)


def hold_at_20(view: jpenv.View) -> int:
    """The well-known rule of thumb."""
    turn_total = view.observation[1]
    return HOLD if turn_total >= 20 else ROLL


jpenv.register("pig", Pig, options=Options, agents={"heuristic": hold_at_20}, recipe={"minutes": 1})

if __name__ == "__main__":
    import jpenv_agents

    game = jpenv.game("pig", target=30)
    kit.check(game)
    result = jpenv_agents.evaluate(game, ["mcts", "random"], games=200, workers=2)
    print(f"mcts wins {result.agents[0].win_rate:.0%} of its games against random")
