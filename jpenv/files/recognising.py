"""Says what a file is, when it is not what was asked for. A healthy file must not be called damaged."""

import os
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from ..errors import InputError

TORCH_OR_PICKLE = "a torch or pickle file"
OTHER_ZIP = "a zip archive"
SB3_ZIP = "a Stable-Baselines3 zip"
SAFETENSORS = "a safetensors file"
TEXT = "a text file"
EMPTY = "an empty file"
LFS_POINTER = "a Git LFS pointer, which `git lfs pull` replaces with the real file"
_BY_START = {
    b"version https://git-lfs": LFS_POINTER,
    b"\x93NUMPY": "a NumPy file",
    b"\x89HDF": "an HDF5 file",
    b"GGUF": "a GGUF file",
    b"\x1f\x8b\x08": "a gzip archive",
    b"\x89PNG": "a picture",
    b"GIF8": "a picture",
    b"<!doctype html": "a web page",
    b"<!DOCTYPE html": "a web page",
    b"number,cell,deal,": "a result's CSV table",
    **{bytes([0x80, protocol]): TORCH_OR_PICKLE for protocol in range(2, 6)},
}
# Each of this library's own files, by keys that it has and the later ones lack.
_BY_KEYS = {
    "a result": {"plan", "chunks"},
    "a replay": {"game", "moves"},
    "a position": {"game", "state"},
    "a suite": {"game", "name", "cells"},
    "a component file": {"format", "game", "name"},
}
_RECIPE_KEYS = {"steps", "minutes", "rollout", "opponents", "variants"}


def format_of(path: str | os.PathLike[str]) -> str | None:
    """By its content, whatever its name. None if that is not known, or if it cannot be read twice."""
    path = os.path.expanduser(path)
    try:
        if not os.path.isfile(path):
            return None
        with open(path, "rb") as file:
            head = file.read(512)
    except OSError:
        return None
    if not head:
        return EMPTY
    # It starts with the length of its JSON header, which could look like anything.
    if head[4:9] == b"\0\0\0\0{":
        return SAFETENSORS
    if head.startswith(b"PK\x03\x04"):
        return _zip_format(path)
    known = next((name for start, name in _BY_START.items() if head.startswith(start)), None)
    is_text = all(byte >= 32 or byte in b"\t\n\r" for byte in head)
    return known or (TEXT if is_text else None)


@contextmanager
def expecting(kind: str, data: Any) -> Iterator[None]:
    """Adds to an error that the data look like another of this library's files, if they do."""
    try:
        yield
    except InputError as fault:
        found = _kind_of(set(data)) if isinstance(data, Mapping) else None
        if found in (None, kind):
            raise
        raise type(fault)(f"{fault}. The file looks like {found}, and {kind} is needed here") from None


def _kind_of(keys: set[Any]) -> str | None:
    found = next((kind for kind, needed in _BY_KEYS.items() if needed <= keys), None)
    return found or ("a training recipe" if "game" in keys and keys & _RECIPE_KEYS else None)


def _zip_format(path: str) -> str | None:
    try:
        with zipfile.ZipFile(path) as archive:
            names = archive.namelist()
    except (OSError, ValueError, NotImplementedError, zipfile.BadZipFile):
        return None
    if "data" in names:
        return SB3_ZIP
    if any(name.endswith("data.pkl") for name in names):
        return TORCH_OR_PICKLE
    return "a NumPy file" if names and all(name.endswith(".npy") for name in names) else OTHER_ZIP
