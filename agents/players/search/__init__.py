"""Information-set MCTS (Monte Carlo tree search), the same for every game.

Start at `mcts.py`. `simulation.py` selects, expands and backs up, and `evaluators.py` values the leaves.
"""
