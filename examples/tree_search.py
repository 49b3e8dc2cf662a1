"""A tree search for either game that runs many simulations, for many games, in one batch.

Each simulation plays in its own guess at what is hidden. A node stands for the moves that lead to it.

    python examples/tree_search.py --waves 8 --games 20
"""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import typer

import jpenv
import jpenv_agents


class Node:
    def __init__(self) -> None:
        # `total` adds up the outcomes of the seat whose move led here.
        self.visits = 0
        self.total = 0.0
        self.children: dict[int, Node] = defaultdict(Node)

    def choose(self, legal: list[int], rng: np.random.Generator) -> int:
        if untried := [action for action in legal if action not in self.children]:
            return untried[rng.integers(len(untried))]
        spread = 2 * math.log(sum(self.children[action].visits for action in legal))
        return max(legal, key=lambda action: self.children[action].bound(spread))

    def bound(self, spread: float) -> float:
        return self.total / self.visits + math.sqrt(spread / self.visits)


class TreeSearch:
    stateless = True
    uses_history = False

    def __init__(self, waves: int = 8, width: int = 16) -> None:
        self.waves = waves
        self.width = width

    def act(self, view: jpenv.View) -> int:
        return self.act_batch([view])[0]

    def act_batch(self, views: Sequence[jpenv.View]) -> list[int]:
        searches = [(view, Node()) for view in views]
        for _ in range(self.waves):
            simulate(searches * self.width)
        # An extra visit of value -1 keeps one lucky simulation from deciding.
        return [
            max(root.children.items(), key=lambda item: (item[1].total - 1) / (item[1].visits + 1))[0]
            for _, root in searches
        ]


def simulate(searches: list[tuple[jpenv.View, Node]]) -> None:
    """One simulation for each entry: down its tree to a new node, then at random to the end of the game."""
    seeds = [int(view.rng.integers(2**63)) for view, _ in searches]
    batch = jpenv.batch_from([view.resample() for view, _ in searches], seed=seeds, copy=False)
    step = batch.current()
    nodes = [root for _, root in searches]
    visited: list[tuple[int, int, Node]] = []
    rows = list(range(len(searches)))
    while rows:
        actions = []
        known = []
        for row in rows:
            legal = np.flatnonzero(step.action_mask[row]).tolist()
            actions.append(nodes[row].choose(legal, searches[row][0].rng))
            nodes[row] = nodes[row].children[actions[-1]]
            # Counted now, which steers the others of this wave elsewhere.
            nodes[row].visits += 1
            visited.append((row, int(step.seat[row]), nodes[row]))
            if nodes[row].visits > 1:
                known.append(row)
        step = batch.step(actions, rows=rows)
        done = batch.done
        rows = [row for row in known if not done[row]]
    while not batch.done.all():
        batch.advance(batch.random_actions())
    outcomes = batch.outcomes()
    for row, seat, node in visited:
        node.total += outcomes[row, seat]


def main(waves: int = 8, games: int = 20) -> None:
    game = jpenv.game("parts", components="mini")
    print(jpenv_agents.evaluate(game, [TreeSearch(waves), "random"], games=games, seed=0))


if __name__ == "__main__":
    typer.run(main)
