"""Players for jpenv's games, with their training and evaluation."""

from .evaluation.analysis.moves import GameAnalysis, analyse
from .evaluation.evaluating import evaluate, evaluate_suite
from .evaluation.results import Result
from .players.base import Prediction
from .players.chat.agent import ChatAgent
from .players.loading import load
from .training.algorithm import Algorithm
from .training.entry import train
from .training.exporting import export
from .training.rollouts.buffer import Minibatch, RolloutBuffer
from .training.runs.config import TrainConfig
from .training.runs.plotting import plot
from .training.runs.run import Run
from .training.runs.sweeps import sweep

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
