"""A dataset as one `.npz` file, with a row for each decision. Its arrays grow on disk, not in memory."""

import json
import os
import shutil
import tempfile
import zipfile
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from jpenv import Game, OptionError
from jpenv.files.writing import replacing

from ..planning.plans import FUNCTION
from ..statistics.analysis import Analysis
from .trajectories import Trajectory, trajectories

FORMAT = 1
Arrays = dict[str, NDArray[Any]]


def write_npz(result: Analysis, games: list[Game], path: str | os.PathLike[str]) -> None:
    names = [each.name for each in result.plan.entrants if each.seed_of is None]
    players = max(game.players for game in games)
    with replacing(path) as file, ExitStack() as stack:
        # A zip takes one array at a time, so each waits in a file. The usual place for those may be memory.
        waiting: dict[str, IO[bytes]] = {}
        rows = 0
        for trajectory in trajectories(result, games):
            arrays = _arrays(trajectory, names, players)
            rows += len(trajectory.rewards)
            for name, array in arrays.items():
                if name not in waiting:
                    waiting[name] = stack.enter_context(tempfile.TemporaryFile(dir=Path(file.name).parent))
                waiting[name].write(array.tobytes())
        if not rows:
            raise OptionError("the result holds no moves")

        archive = stack.enter_context(zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1))
        for name, content in waiting.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as entry:
                header = np.lib.format.header_data_from_array_1_0(np.ascontiguousarray(arrays[name]))
                np.lib.format.write_array_header_1_0(entry, {**header, "shape": (rows, *header["shape"][1:])})
                content.seek(0)
                shutil.copyfileobj(content, entry)
        for name, value in {"agent_names": names, "metadata": _metadata(result, games)}.items():
            with archive.open(f"{name}.npy", "w") as entry:
                np.save(entry, np.array(value))


def _arrays(trajectory: Trajectory, names: list[str], players: int) -> Arrays:
    record = trajectory.record
    seats = trajectory.seats
    steps = np.arange(len(seats))
    observations, masks = trajectory.seen(steps, seats)
    is_last = steps == steps[-1]
    absent_seats = players - trajectory.game.players
    return {
        "observation": observations,
        "action_mask": masks,
        "action": np.array(record.actions, np.int64),
        "seat": seats.astype(np.int8),
        "agent": np.array([names.index(name) for name in record.agents], np.int16)[seats],
        "reward": np.pad(trajectory.rewards, ((0, 0), (0, absent_seats))).astype(np.float32),
        "terminated": is_last & trajectory.terminated,
        "truncated": is_last & (not trajectory.terminated),
        "game": np.full(len(steps), record.number),
        "cell": np.full(len(steps), record.cell, np.int32),
    }


def _metadata(result: Analysis, games: list[Game]) -> str:
    return json.dumps(
        {
            "format": FORMAT,
            "observation": games[0].encoder().name,
            "reward": FUNCTION if callable(games[0].reward) else games[0].reward,
            "versions": result.versions,
            "plan": result.plan.model_dump(mode="json"),
        }
    )
