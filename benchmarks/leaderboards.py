"""Makes the leaderboards: trains the learned baselines, plays every suite, and prints the tables.

All that is finished stays in the folder, so a run that was stopped goes on where it was.
"""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import typer

import jpenv_agents
from jpenv_agents import Result
from jpenv_agents.training.runs.checkpoints import load_run

SEEDS = (0, 1, 2)
FAST = ("random", "greedy", "heuristic", "ppo", "zero", "net")
EVERY_PLAYER = (*FAST, "mcts", "expert", "master")
HELD_OUT_PARTNERS = ("ppo", "scientist", "collector", "maverick")

# A further column: its title, and which cells' labels it accepts.
Part = tuple[str, Callable[[str], bool]]


class Baseline(NamedTuple):
    """A recipe that is trained once for each of SEEDS."""

    name: str
    recipe: str
    changes: dict[str, Any]


class Board(NamedTuple):
    players: tuple[str, ...]
    baselines: tuple[Baseline, ...] = ()
    parts: tuple[Part, ...] = ()


def _unseen(game: str, players: tuple[str, ...], *more_parts: Part) -> Board:
    recipe = f"{game}-generalisation"
    standard = Baseline("trained on the standard set", recipe, {})
    drawn = Baseline("trained on drawn sets", recipe, {"options": {"components": "random"}})
    spreads = (("Spread 0.5", _lacks("spread=1")), ("Spread 1", _has("spread=1")))
    return Board(players, (standard, drawn), (*spreads, *more_parts))


def _has(*words: str) -> Callable[[str], bool]:
    return lambda label: any(word in label for word in words)


def _lacks(*words: str) -> Callable[[str], bool]:
    return lambda label: not any(word in label for word in words)


BOARDS = {
    "parts-ladder-v1": Board((*EVERY_PLAYER, "master-v1")),
    "world-missions-v1": Board(EVERY_PLAYER),
    "parts-ladder-v0": Board(FAST),
    "world-missions-v0": Board(FAST),
    "parts-unseen-v0": _unseen("parts", EVERY_PLAYER, ("Against `net`", _has("net-v0"))),
    "world-unseen-v0": _unseen("world", (*FAST, "master?simulations=2")),
    "world-partners-v0": Board(
        (*FAST, "master?simulations=2"),
        (
            Baseline("trained on by self-play", "world-teamwork", {"self_play": 1}),
            Baseline("trained on with a population", "world-teamwork", {}),
        ),
        (("Training partners", _lacks(*HELD_OUT_PARTNERS)), ("Held out", _has(*HELD_OUT_PARTNERS))),
    ),
}


def trained(baseline: Baseline, folder: Path) -> list[Path]:
    """The run folder of each seed."""
    runs = [folder / f"seed-{seed}" for seed in SEEDS]
    for seed, run in zip(SEEDS, runs, strict=True):
        if not run.exists():
            jpenv_agents.train(baseline.recipe, seed=seed, out=run, threads=1, **baseline.changes)
        elif load_run(run).progress < 1:
            jpenv_agents.train(resume=run)
    return runs


def played(suite: str, entrant: str | Baseline, folder: Path, workers: int) -> Result:
    name = entrant if isinstance(entrant, str) else entrant.name
    stem = folder / re.sub(r"\W", "-", name)
    path, journal = stem.with_suffix(".json"), stem.with_suffix(".journal")
    if not path.exists():
        agent = entrant if isinstance(entrant, str) else trained(entrant, stem)
        # Luck is most of a result in Jurassic World, and little of one in Jurassic Parts.
        luck = "net" if suite.startswith("world") else None
        running: dict[str, Any] = {"workers": workers, "journal": journal, "resume": True, "progress": True}
        jpenv_agents.evaluate_suite(suite, {name: agent}, luck=luck, **running).save(path)
        journal.unlink()
    return Result.load(path)


def _shown(rate: Any) -> str:
    low, high = rate.interval
    return f"{rate.win_rate:.1%} ({100 * low:.1f} to {100 * high:.1f})"


def table(board: Board, results: list[Result]) -> list[list[str]]:
    """The heading, and a row for each entrant, best first. Where luck is measured, the parts leave it out."""
    has_luck = results[0].plan.luck is not None
    rows = [["Player", "Score", *["Without luck"] * has_luck, *(title for title, _ in board.parts)]]
    for result in sorted(
        results, key=lambda each: -((each.agents[0].adjusted or each.agents[0]).win_rate or 0)
    ):
        whole = result.agents[0]
        row = [whole.name if whole.seeds > 1 else f"`{whole.name}`", _shown(whole)]
        row += [_shown(whole.adjusted)] if has_luck else []
        for _, accepts in board.parts:
            part = result.score_on(index for index, cell in enumerate(result.cells) if accepts(cell.label))
            row.append(_shown(part.adjusted or part))
        rows.append(row)
    return rows


def main(
    suites: Annotated[list[str] | None, typer.Argument(show_default="all")] = None,
    out: Path = Path("runs/leaderboards"),
    workers: int = 1,
) -> None:
    """Prints a Markdown table for each suite."""
    if unknown := set(suites or ()) - set(BOARDS):
        raise typer.BadParameter(
            f"no leaderboard for {', '.join(sorted(unknown))}; valid: {', '.join(BOARDS)}"
        )
    for suite in suites or BOARDS:
        board = BOARDS[suite]
        entrants: list[str | Baseline] = [*board.players, *board.baselines]
        results = [played(suite, entrant, out / suite, workers) for entrant in entrants]
        heading, *rows = table(board, results)
        print(f"\n{suite}, {results[0].games:,} games each\n")
        for row in (heading, ["---"] * len(heading), *rows):
            print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    typer.run(main)
