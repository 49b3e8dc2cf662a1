"""Draws the built-in suites of puzzles, and checks them: other judges, shallow cues, and cost in calls.

python benchmarks/puzzles.py draw parts-puzzles-v0 suite.jsonl
python benchmarks/puzzles.py check parts-puzzles-v0
"""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import compress, pairwise
from pathlib import Path
from typing import Any

import numpy as np
import typer

import jpenv
import jpenv_agents
from jpenv.core.seeds import Stream, first_key
from jpenv_agents.evaluation.planning.entrants import built_in_suites
from jpenv_agents.evaluation.puzzles import PuzzleMaker, draw_puzzles
from jpenv_agents.evaluation.reports.sections import percent, span

COUNT = 384
SEED = 7051
# Each suite's game and judge, and the other judges that check it.
SUITES = {
    "parts-puzzles-v0": (
        jpenv.game("parts", players=2),
        "master-v1",
        ["master-v1?simulations=1600", "master-v0?simulations=1600"],
    ),
    "world-puzzles-v0": (jpenv.game("world", mission="medium"), "master-v0", ["master-v0?simulations=80"]),
}
LADDER = ["random", "greedy", "heuristic", "net", "master"]
# Each scores a move's line, given its place. The last three played no part in drawing the puzzles.
CUES: dict[str, Callable[[int, str], float]] = {
    "first line": lambda place, line: -place,
    "second line": lambda place, line: place == 1,
    "last line": lambda place, line: place,
    "longest line": lambda place, line: len(line),
    "shortest line": lambda place, line: -len(line),
    "highest odds": lambda place, line: max(map(int, re.findall(r"(\d+)%", line)), default=0),
    "first by the alphabet": lambda place, line: -int.from_bytes(line.encode()[:12].ljust(12), "big"),
    "largest number": lambda place, line: max(map(int, re.findall(r"\d+", line)), default=0),
    "longest name": lambda place, line: len(line.partition(" | ")[0]),
}
app = typer.Typer()


class Follower:
    """Plays by one cue, and breaks ties at random."""

    observation = "text-v1"
    stateless = True

    def __init__(self, cue: Callable[[int, str], float]) -> None:
        self.cue = cue

    def act(self, view: jpenv.View) -> int:
        lines = view.observation.splitlines()[-len(view.legal_actions) :]
        scores = [self.cue(place, line) for place, line in enumerate(lines)]
        best = [
            action for action, score in zip(view.legal_actions, scores, strict=True) if score == max(scores)
        ]
        return view.rng.choice(best)


def usually_best(suite: str) -> Iterator[int]:
    """For each puzzle, the place of the move whose name is most often best in the other puzzles."""
    rows = [json.loads(line) for line in built_in_suites()[suite].read_text().splitlines()]
    offered = Counter(move for row in rows for move in row["moves"])
    is_best = [np.equal(row["chances"], max(row["chances"])) for row in rows]
    best = Counter(
        move for row, marks in zip(rows, is_best, strict=True) for move in compress(row["moves"], marks)
    )
    for row, marks in zip(rows, is_best, strict=True):
        wins = np.array([best[move] for move in row["moves"]]) - marks
        tries = np.array([offered[move] for move in row["moves"]]) - 1
        # A name that no other puzzle offers counts as average.
        yield int(np.argmax((wins + best.total() / offered.total()) / (tries + 1)))


@app.command()
def draw(name: str, out: Path, workers: int = 2) -> None:
    """Evaluation deals, which `jpenv puzzles` never reaches. A suite needs no prompts."""
    game, judge, _ = SUITES[name]
    blocks = draw_puzzles(
        PuzzleMaker(game, judge, False), first_key(SEED, Stream.EVALUATION_DEALS), COUNT, workers
    )
    rows = (
        {key: row[key] for key in row if key not in ("prompt", "completion")}
        for rows in blocks
        for row in rows
    )
    out.write_text("".join(json.dumps(row, separators=(",", ":")) + "\n" for row in rows))


@app.command()
def check(name: str) -> None:
    """Prints the ladder with the judges and the cues, and what it takes to tell `greedy` from `heuristic`."""
    agents: dict[str, Any] = {each: each for each in (*LADDER, *SUITES[name][2])}
    # One process asks the puzzles in the file's order.
    places = usually_best(name)
    agents["usually best"] = lambda view: view.legal_actions[next(places)]
    result = jpenv_agents.evaluate_suite(name, agents | {cue: Follower(CUES[cue]) for cue in CUES})
    for each in result.agents:
        low, high = (100 * end for end in each.loss_interval or (0, 0))
        loss = f"{100 * (each.mean_loss or 0):.1f} ({low:.1f} to {high:.1f})"
        print(f"| `{each.name}` | {percent(each.win_rate)} ({span(each.interval)}) | {loss} |")
    for pair in result.comparisons:
        if (pair.first, pair.second) in pairwise(LADDER):
            print(f"{pair.first} - {pair.second}: {span(pair.interval)}")
    for suite in (name, name.replace("puzzles", "language")):
        print(f"{suite}: {calls_to_tell_apart(suite):,.0f} calls for each agent")


def calls_to_tell_apart(suite: str) -> float:
    """The choices at which a paired test at 5% finds the better agent four times in five."""
    result = jpenv_agents.evaluate_suite(suite, ["greedy", "heuristic"])
    by_deal: dict[int, list[float]] = {}
    for record in result.records():
        agent = result.cells[record.cell].agents[0]
        won = record.wins[record.agents.index(agent)]
        by_deal.setdefault(record.deal, []).append(won if agent == "heuristic" else -won)
    leads = np.array([np.mean(wins) for wins in by_deal.values()])
    deals = (1.96 + 0.84) ** 2 * leads.var(ddof=1) / leads.mean() ** 2
    return deals * np.mean([each.choices for each in result.timing[:2]]) / len(leads)


if __name__ == "__main__":
    app()
