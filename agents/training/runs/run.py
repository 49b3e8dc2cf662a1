"""A training run: its recipe, its network, its counters and its folder."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import Any

from jpenv import FileError, Game
from jpenv.files.schema import Schema
from jpenv.files.writing import leftovers, locked
from jpenv.seating.agents import name_of
from jpenv.seating.players import Player

from ...networks.base import TrainableNetwork, Weights
from ...networks.storage import AGENT_FILE, Counter, Description, read_description, write_tensors
from ...user_code import digest
from ...workers.bundles import files_of
from .config import TrainConfig

# The opponent pool holds this many of the latest snapshots.
POOL_SIZE = 4
_LOCK = ".lock"


class CurvePoint(Schema):
    """The win rates against the recipe's `eval_opponents`, at one moment of a run."""

    steps: Counter
    seconds: float
    games: Counter
    win_rates: dict[str, float]

    @property
    def score(self) -> float:
        """The mean of the win rates."""
        return sum(self.win_rates.values()) / max(len(self.win_rates), 1)


@dataclass
class Run:
    """What `train` returns. `load`, `evaluate`, `export` and `plot` take it in place of its folder.

    While it trains, they get its present weights.

    Attributes:
        folder: The run folder.
        config: The recipe, with every value filled in.
        curve: The learning curve. Each point has `steps`, `seconds`, `games` and `win_rates` by opponent.
        steps: The decisions that the learner has made.
        updates: The calls of the algorithm's `update`.
        games: The training games that have ended.
        seconds: The time spent training, without the curve's games.
    """

    folder: Path
    config: TrainConfig = field(repr=False)
    network: TrainableNetwork = field(repr=False)
    pool: list[TrainableNetwork] = field(default_factory=list, repr=False)
    optimiser: Weights = field(default_factory=dict, repr=False)
    curve: list[CurvePoint] = field(default_factory=list, repr=False)
    steps: int = 0
    updates: int = 0
    games: int = 0
    seconds: float = 0.0
    algorithm_state: Weights = field(default_factory=dict, repr=False)
    # The learning curve's opponents, which stay as they were first loaded.
    curve_players: dict[Game, dict[str, Player]] = field(default_factory=dict, repr=False, compare=False)
    # By name, a hash of each one's files.
    agent_digests: dict[str, str] = field(default_factory=dict, repr=False)
    # While it trains: makes a network of the present weights.
    snapshot: Callable[[], TrainableNetwork] | None = field(default=None, repr=False, compare=False)

    @property
    def progress(self) -> float:
        """The share of the budget that is used."""
        return self.config.progress(self.steps, self.seconds)

    @property
    def user_code(self) -> dict[str, Any]:
        """The arguments that `load` needs beside the folder."""
        spec = getattr(self.network, "spec", None)
        if spec is None:
            return {}
        arguments = {"network": spec.source, "network_kwargs": spec.kwargs, "observation": spec.observation}
        return {name: arguments[name] for name in spec.code}

    def seat_curve_opponents(self) -> None:
        """Loads them. Where one's files have changed, its points so far become a curve of their own."""
        sources = self.config.eval_opponents
        for game in self.config.games():
            self.curve_players[game] = {
                name_of(each).removesuffix("?strict=false"): Player(each, game) for each in sources
            }
        hashes = {name: digest(files_of(name)) for name in sources if isinstance(name, str)}
        # Version 0.1.0 stored other hashes, without this mark.
        digests = {name: f"files {found}" for name, found in hashes.items() if found}
        for name, earlier in self.agent_digests.items():
            if earlier.startswith("files ") and digests.get(name, earlier) != earlier:
                for point in self.curve:
                    if name in point.win_rates:
                        point.win_rates[f"{name} (version {earlier[-6:]})"] = point.win_rates.pop(name)
        self.agent_digests = digests

    def describe(self) -> Description:
        """What the agent's file says about it."""
        config = self.config
        games = config.games()
        named = [option for game in games for option in game.options if option != "components"]
        options: dict[str, list[Any]] = {option: [] for option in named}
        for option, values in options.items():
            for game in games:
                value = game.ruleset.all_options[option]
                if value not in values:
                    values.append(value)
        has_met = {
            "itself": config.self_play > 0 and config.past_versions < 1,
            "its past versions": config.self_play > 0 and config.past_versions > 0,
            **dict.fromkeys(map(name_of, config.opponents), config.self_play < 1),
            f"{name_of(config.teacher)} (as its teacher)": config.teacher is not None,
            f"all that {name_of(config.start_from)} met": config.start_from is not None,
        }
        facts = {
            "format": 1,
            "game": config.game,
            "components": (games[0].components.shown_name, games[0].components.fingerprint),
            "options": options,
            "dense_reward": games[0].dense,
            "dense_weight": config.dense_weight,
            "outcome_weight": config.outcome_weight,
            "values_are_logits": config.values_are_logits,
            "trained_against": [name for name, met in has_met.items() if met and self.steps],
            "seed": config.seed,
            "steps": self.steps,
            "seconds": round(self.seconds, 2),
        }
        return read_description({**facts, **self.network.architecture()}, self.folder)

    def write_agent(self, name: str = AGENT_FILE, network: TrainableNetwork | None = None) -> None:
        """Writes its network, or this later one, as an agent's file in its folder."""
        network = network or self.network
        description = replace(self, network=network).describe().model_dump(mode="json")
        write_tensors(self.folder / name, network.weights, description)

    def __fspath__(self) -> str:
        # Whatever takes a run as an agent reads its folder, which must not lag behind.
        if self.snapshot is not None:
            self.write_agent(network=self.snapshot())
        return str(self.folder)

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "snapshot": None, "curve_players": {}}

    def __str__(self) -> str:
        return str(self.folder)


# Gets the run and an update's figures, and returns False to stop.
Callback = Callable[[Run, dict[str, float]], bool | None]


def new_folder(config: TrainConfig) -> Path:
    """Makes `out`, or else the first free runs/<game>-N."""
    if config.out is not None:
        folder = require_vacant(Path(os.path.expanduser(config.out)))
        folder.mkdir(parents=True, exist_ok=True)
        return folder
    Path("runs").mkdir(exist_ok=True)
    for number in count(1):
        with suppress(FileExistsError):
            folder = Path("runs", f"{config.game.rpartition('-')[0]}-{number}")
            folder.mkdir()
            break
    return folder


def require_vacant(folder: Path) -> Path:
    """Refuses a folder that has anything in it."""
    if folder.exists() and (
        not folder.is_dir() or set(folder.iterdir()) - {*leftovers(folder), folder / _LOCK}
    ):
        raise FileError(
            f"{folder} is there already; continue it with --resume {folder}, or choose another --out"
        )
    return folder


@contextmanager
def folder_lock(folder: Path) -> Iterator[None]:
    """No other run can use the folder meanwhile."""
    with locked(folder / _LOCK, f"{folder}: another run is writing to it now"):
        for file in leftovers(folder):
            file.unlink()
        yield
