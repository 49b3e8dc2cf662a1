"""One agent's games as a Minari dataset, with the episodes that `jpenv.gym_env` would have given it."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

import jpenv
from jpenv import FileError, Game, OptionError
from jpenv.errors import needs_extra, unknown

from ...workers.processes import ProcessWorker, WorkerLostError, pickled
from ..planning.entrants import is_built_in
from ..planning.plans import Plan, functions_of
from ..statistics.summary import Analysis
from .npz import Trajectory, trajectories

_EPISODES_AT_ONCE = 32


def write_minari(result: Analysis, games: list[Game], dataset_id: str, agent: str | None) -> None:
    with needs_extra("minari", "a Minari dataset"):
        from minari.dataset.minari_dataset import parse_dataset_id
        from minari.namespace import create_namespace, list_local_namespaces
        from minari.storage import get_dataset_path
    plan = result.plan
    names = [plan.entrants[index].name for index in plan.tested]
    name = names[0] if agent is None else agent
    if name not in names:
        raise OptionError(f"agent: {unknown('agent', name, names)}")
    if len(games) > 1:
        raise OptionError("a Minari dataset is of one env, and this result has several; write it as .npz")
    if functions := functions_of(games[0]):
        raise OptionError(f"{min(functions)}: a Minari dataset cannot store a function; write it as .npz")
    try:
        namespace, _, _ = parse_dataset_id(dataset_id)
    except (ValueError, TypeError):
        raise OptionError(f"{dataset_id!r} is no Minari id; give one such as 'jpenv/mine-v0'") from None
    folder = get_dataset_path(dataset_id)
    if folder.exists():
        raise FileError(f"{folder} exists already; choose another id, or delete that dataset")

    # Minari passes over hidden folders. HDF5 crashes on a full disk, so it gets a process of its own.
    with (
        tempfile.TemporaryDirectory(".partial", ".", get_dataset_path()) as root,
        closing(ProcessWorker(pickled(partial(_write, result, games, dataset_id, name)))) as worker,
    ):
        try:
            worker.call(os.path.abspath(root))
        except (OSError, RuntimeError) as fault:
            hint = "; the disk may be full" if isinstance(fault, WorkerLostError) else ""
            raise FileError(f"{folder} cannot be written: {' '.join(str(fault).split())}{hint}") from None
        if namespace and namespace not in list_local_namespaces():
            create_namespace(namespace)
        Path(root, dataset_id).rename(folder)


def _write(result: Analysis, games: list[Game], dataset_id: str, name: str, root: str) -> None:
    """Writes the dataset below `root`, in a worker."""
    import minari
    from minari.data_collector import EpisodeBuffer

    os.environ["MINARI_DATASETS_PATH"] = root
    # Minari asks for an author's address and the like, and HDF5 prints pages of tracebacks.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    plan = result.plan
    names = [plan.entrants[index].name for index in plan.tested]
    episodes = (
        EpisodeBuffer(**each) for game in trajectories(result, games) for each in _episodes(game, name)
    )
    env = jpenv.gym_env(games[0], opponents=_opponents(plan, names.index(name)))
    description = f"{plan.title}. The moves of {name}, in games of {', '.join(names)}."
    dataset = minari.create_dataset_from_buffers(
        dataset_id, [], env, algorithm_name=name, description=description, jpeg_encoding=False
    )
    while some := list(islice(episodes, _EPISODES_AT_ONCE)):
        dataset.update_dataset_from_buffer(some)


def _opponents(plan: Plan, entrant: int) -> Any:
    """Those that the env can name."""
    others = {other for cell in plan.cells if entrant in cell.seats for other in cell.seats} - {entrant}
    sources = [plan.entrants[other].source for other in sorted(others)]
    return jpenv.OpponentPool(sources) if sources and all(map(is_built_in, sources)) else None


def _episodes(trajectory: Trajectory, name: str) -> Iterator[dict[str, Any]]:
    """One for each of the agent's seats, or just one if it played a whole team."""
    own_seats = [seat for seat, each in enumerate(trajectory.record.agents) if each == name]
    is_whole_team = trajectory.game.cooperative and len(own_seats) == trajectory.game.players
    for seats in [own_seats] if is_whole_team else [[seat] for seat in own_seats]:
        steps = np.flatnonzero(np.isin(trajectory.seats, seats))
        if not len(steps):
            continue
        viewers = trajectory.seats[[*steps, steps[-1]]]
        observations, masks = trajectory.seen(np.append(steps, len(trajectory.rewards)), viewers)
        is_last = steps == steps[-1]
        # A step of the env lasts until the agent's next decision, and the first also has what came before.
        rewards = np.add.reduceat(trajectory.rewards[:, seats[0]], [0, *steps[1:]])
        yield {
            "observations": observations.astype(np.float32),
            "actions": np.array(trajectory.record.actions)[steps],
            "rewards": rewards,
            "terminations": is_last & trajectory.terminated,
            "truncations": is_last & (not trajectory.terminated),
            "infos": {"action_mask": masks, "seat": viewers},
        }
