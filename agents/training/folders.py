"""Makes run folders, and keeps two runs out of one."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from jpenv import FileError
from jpenv.files.writing import leftovers, locked

from .config import TrainConfig

_LOCK = ".lock"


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
