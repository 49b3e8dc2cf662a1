"""Plays a result's games again from their moves, and writes them as an `.npz` file or a Minari dataset.

The arrays of an `.npz` file grow on disk, not in memory.
"""

import json
import os
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, closing
from functools import partial
from itertools import groupby, islice
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

import jpenv
from jpenv import FileError, Game, OptionError
from jpenv.core.states import STATUS, States, masks, movers
from jpenv.errors import needs_extra, unknown
from jpenv.files.writing import replacing

from ..workers.processes import ProcessWorker, WorkerLostError, pickled
from .planning.entrants import is_built_in, suite_seeds
from .planning.plans import FUNCTION, Deals, Plan, functions_of
from .statistics.findings import GameRecord
from .statistics.summary import Analysis

_GAMES_AT_ONCE = 32
FORMAT = 1
Arrays = dict[str, NDArray[Any]]
_EPISODES_AT_ONCE = 32


class Trajectory(NamedTuple):
    """One game."""

    game: Game
    record: GameRecord
    # Before each action, and at the end.
    states: States
    # Shape (actions, players).
    rewards: NDArray[np.float64]

    @property
    def seats(self) -> NDArray[np.int64]:
        """Who played each action."""
        return movers(self.states[:-1])

    @property
    def terminated(self) -> bool:
        """If not, the game was cut off by its limit or by a forfeit."""
        return bool(self.states[-1, STATUS]) and self.record.ending == "finished"

    def seen(self, steps: NDArray[np.int64], seats: NDArray[np.int64]) -> tuple[NDArray[Any], NDArray[Any]]:
        """These seats' observations and masks at these steps."""
        states = self.states[steps]
        return self.game.encoder().encode(self.game, states, seats), masks(self.game, states, seats)


def games_of(result: Analysis, observation: Any, reward: Any, allow_test_deals: bool) -> list[Game]:
    """The game of each setting, with the dataset's encoder and reward. Their shapes must agree."""
    plan = result.plan
    plan.require_whole_games("a dataset")
    if not allow_test_deals and (plan.kind == "suite" or plan.seed in {0, *suite_seeds()}):
        raise OptionError(
            f"with the seed {plan.seed}, these are the deals of default evaluations or of a suite, on which "
            "whatever learns from them would score too well. Play the games with another seed, such as "
            "--seed 1; or insist, with --allow-test-deals (allow_test_deals=True)"
        )
    given = {"observation": observation, "reward": reward}
    choices = {name: value for name, value in given.items() if value is not None}
    for name in given.keys() - choices.keys():
        stored = {getattr(setting, name) for setting in plan.settings}
        if FUNCTION in stored or len(stored) > 1:
            cause = "a function, which a result cannot hold" if FUNCTION in stored else "several"
            raise OptionError(f"{name}: these games had {cause}; give the dataset's as {name}=")
    games = [jpenv.game(setting.build(), **choices) for setting in plan.settings]
    encoder = games[0].encoder()
    if encoder.space.shape is None:
        raise OptionError(f"observation: a dataset holds one array of numbers, which {encoder.name} is not")
    if len({(game.encoder().space.shape, game.num_actions) for game in games}) > 1:
        raise OptionError("the result's games differ in the shape of their observations or actions")
    return games


def trajectories(result: Analysis, games: list[Game]) -> Iterator[Trajectory]:
    """In the order of the games' numbers, without those that were forfeited before their first move."""
    deal_keys = Deals(result.plan).deal_keys
    played = (record for record in result.records() if record.actions)
    for cell, of_cell in groupby(played, lambda record: record.cell):
        game = games[result.plan.cells[cell].setting]
        while records := list(islice(of_cell, _GAMES_AT_ONCE)):
            yield from _replayed(game, records, deal_keys[[record.deal for record in records]])


def _replayed(game: Game, records: list[GameRecord], keys: NDArray[np.int64]) -> Iterator[Trajectory]:
    batch = jpenv.batch(game, len(records), autoreset=False)
    batch.deal(keys)
    lengths = np.array([len(record.actions) for record in records])
    states = [batch.states.copy()]
    rewards = []
    for step in range(lengths.max()):
        rows = np.flatnonzero(lengths > step)
        rewards.append(batch.advance([records[row].actions[step] for row in rows], rows).reward)
        states.append(batch.states.copy())
    all_states = np.stack(states, axis=1)
    all_rewards = np.stack(rewards, axis=1)
    for row, (record, length) in enumerate(zip(records, lengths, strict=True)):
        yield Trajectory(game, record, all_states[row, : length + 1], all_rewards[row, :length])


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
    """The opponents that the env can name."""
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
