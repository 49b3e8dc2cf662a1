"""Players for jpenv's games, with their training and evaluation."""

from .analysis.moves import GameAnalysis, analyse
from .chat.agent import ChatAgent
from .evaluation.evaluating import evaluate, evaluate_suite
from .evaluation.results import Result
from .exporting import export
from .loading import load
from .prediction import Prediction
from .training.algorithm import Algorithm
from .training.buffer import Minibatch, RolloutBuffer
from .training.config import TrainConfig
from .training.entry import train
from .training.plotting import plot
from .training.run import Run
from .training.sweeps import sweep

__all__ = [
    "Algorithm",
    "ChatAgent",
    "GameAnalysis",
    "Minibatch",
    "Prediction",
    "Result",
    "RolloutBuffer",
    "Run",
    "TrainConfig",
    "analyse",
    "evaluate",
    "evaluate_suite",
    "export",
    "load",
    "plot",
    "sweep",
    "train",
]
