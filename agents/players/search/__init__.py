"""Information-set MCTS (Monte Carlo tree search), the same for every game.

Start at `mcts.py`, which runs the four phases of a simulation: select (`selection.py`), expand
(`expansion.py`), evaluate (`evaluators.py`) and back up (`backup.py`).
"""
