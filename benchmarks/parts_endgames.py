"""How often each player finds a best move in two-player endgames of Jurassic Parts, by an exact solver.

The endgames come from games of `heuristic` against `ppo`, with every tile turned up. Only positions count
in which some move gives a worse result than the best: a loss for a draw or a win, or a draw for a win.
"""

from collections.abc import Iterator
from itertools import count, islice
from typing import Annotated, Any

import numba
import numpy as np
import typer
from scipy.stats import binomtest

import jpenv
import jpenv_agents
from jpenv import Position
from jpenv.compiled.header import Status, next_legal
from jpenv.compiled.jit import Array
from jpenv.compiled.primitives import copy_record, mix, record_at, record_type
from jpenv.parts.engine import ENGINE
from jpenv.parts.records import RULES, STATE
from jpenv.parts.rules.hands import outcome
from jpenv_agents.players.scripted.parts.heuristic import choose

LADDER = ["random", "greedy", "heuristic", "ppo", "mcts", "expert", "net", "master"]
_GAMES_AT_A_TIME = 50
_TOO_LARGE = 2
_DEEPEST = 400
_WORD = record_type([("bits", "i8")])
_WORDS = STATE.itemsize // 8
_play = ENGINE.play


@numba.njit
def _solve(data: Array, stack: Array, depth: int, known: Any, most_positions: int) -> int:
    """Seat 0's result from the state `stack[depth]`, by minimax: 1 for a win, 0 for a draw, -1 for a loss."""
    rules = record_at(data, 0, RULES)
    state = record_at(stack, depth, STATE)
    if state.status != Status.PLAYING:
        return int(np.sign(outcome(rules, state, 0)))
    # Nothing is hidden, so the generator never changes, and equal positions have equal bytes.
    key = 0
    for word in range(_WORDS):
        key = mix(key ^ record_at(stack, depth * _WORDS + word, _WORD).bits)
    if key in known:
        return known[key]
    if len(known) > most_positions or depth + 1 == _DEEPEST:
        return _TOO_LARGE
    sign = 1 if state.seat == 0 else -1
    best = -1
    following = record_at(stack, depth + 1, STATE)
    # A good move first spares most of the others.
    copy_record(following, state)
    first = choose(rules, following)
    action = first
    others = -1
    while action >= 0 and best < 1:
        copy_record(following, state)
        _play(rules, following, action)
        result = _solve(data, stack, depth + 1, known, most_positions)
        if result == _TOO_LARGE:
            return result
        best = max(best, sign * result)
        others = next_legal(state, others)
        others = next_legal(state, others) if others == first else others
        action = others
    known[key] = sign * best
    return sign * best


def best_actions(position: Position, most_positions: int) -> set[int] | None:
    """None if the endgame has too many positions."""
    known = numba.typed.Dict.empty(numba.int64, numba.int64)
    stack = np.empty((_DEEPEST, STATE.itemsize), np.uint8)
    results = {}
    for action in position.legal_actions():
        following = position.copy()
        following.apply(action)
        stack[0] = following.states[0]
        result = _solve(position.game.ruleset.data, stack, 0, known, most_positions)
        if result == _TOO_LARGE:
            return None
        results[action] = result if position.seat == 0 else -result
    return {action for action, result in results.items() if result == max(results.values())}


def turned_up(position: Position) -> Position:
    data = position.to_dict()
    data["state"]["face_down"] = []
    for player in data["state"]["players"]:
        player["secret"] = {}
    return Position.from_dict(data)


def endgames(tiles: int, lead: int) -> Iterator[Position]:
    """From each deal, the first choice with at most so many tiles on the slab, if the scores are close."""
    for seed in count():
        result = jpenv_agents.evaluate("parts", ["heuristic", "ppo"], games=_GAMES_AT_A_TIME, seed=seed)
        for record in {record.deal: record for record in result.records()}.values():
            for position in result.replay(record.number).positions():
                if 2 < int(position.record.slab).bit_count() <= tiles and len(position.legal_actions()) > 1:
                    if np.ptp(position.scores()) <= lead:
                        yield turned_up(position)
                    break


def main(
    agents: Annotated[list[str] | None, typer.Argument(show_default="the ladder")] = None,
    positions: int = 700,
    tiles: Annotated[int, typer.Option(help="The most tiles on the slab.")] = 4,
    lead: Annotated[int, typer.Option(help="The largest lead in points.")] = 4,
    size: Annotated[int, typer.Option(help="An endgame with more positions is left out.")] = 100_000,
) -> None:
    """Prints each player's share of best moves, with its 95% interval."""
    too_large = 0

    def solved() -> Iterator[tuple[Position, set[int]]]:
        nonlocal too_large
        for position in endgames(tiles, lead):
            best = best_actions(position, size)
            too_large += best is None
            if best is not None and len(best) < len(position.legal_actions()):
                yield position, best

    problems = []
    for problem in islice(solved(), positions):
        problems.append(problem)
        if len(problems) % 50 == 0:
            typer.echo(f"Found {len(problems)} of {positions} endgames.", err=True)
    print(f"{len(problems)} endgames; {too_large} more were too large to solve")
    for name in agents or LADDER:
        agent = jpenv_agents.load(name, jpenv.game("parts"))
        found = sum(agent.act(each.view(seed=seed)) in best for seed, (each, best) in enumerate(problems))
        low, high = binomtest(found, len(problems)).proportion_ci(method="wilson")
        print(f"| `{name}` | {found / len(problems):.1%} ({100 * low:.1f} to {100 * high:.1f}) |", flush=True)


if __name__ == "__main__":
    typer.run(main)
