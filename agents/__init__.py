"""Players for jpenv's games, with their training and evaluation."""

from typing import TYPE_CHECKING, Any

from jpenv.errors import needs_extra

from .evaluation.analysis.moves import GameAnalysis, analyse
from .evaluation.evaluating import evaluate, evaluate_suite
from .evaluation.planning.entrants import Team
from .evaluation.puzzles import puzzle_reward
from .evaluation.results import Result
from .players.base import Prediction
from .players.chat.agent import ChatAgent
from .players.chat.answers import read_move
from .players.loading import load
from .training.algorithm import Algorithm
from .training.entry import train
from .training.exporting import export
from .training.rollouts.buffer import Minibatch, RolloutBuffer
from .training.runs.config import TrainConfig
from .training.runs.plotting import plot
from .training.runs.recipes import algorithm_type
from .training.runs.run import Run
from .training.runs.sweeps import sweep

if TYPE_CHECKING:
    from .networks.for_sb3 import sb3_policy
    from .training.algorithms.ppo import PPO

__all__ = [
    "PPO",
    "Algorithm",
    "ChatAgent",
    "GameAnalysis",
    "Minibatch",
    "Prediction",
    "Result",
    "RolloutBuffer",
    "Run",
    "Team",
    "TrainConfig",
    "analyse",
    "evaluate",
    "evaluate_suite",
    "export",
    "load",
    "plot",
    "puzzle_reward",
    "read_move",
    "sb3_policy",
    "sweep",
    "train",
]


def __getattr__(name: str) -> Any:
    # Importing these loads torch.
    if name == "PPO":
        return algorithm_type("ppo")
    if name == "sb3_policy":
        with needs_extra("train", name):
            from .networks.for_sb3 import sb3_policy
        return sb3_policy
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
