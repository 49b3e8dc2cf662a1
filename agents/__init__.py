"""Players for jpenv's games, with their training and evaluation."""

from jpenv.moved import redirect as _redirect

from .evaluation.evaluating import evaluate, evaluate_suite
from .evaluation.results import Result
from .loading import load
from .moved import MOVES as _MOVES
from .training.entry import train

__all__ = ["Result", "evaluate", "evaluate_suite", "load", "train"]

_redirect(_MOVES)
