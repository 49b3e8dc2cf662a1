"""Reads a YAML file (JSON is YAML too) into plain data."""

import os
from collections.abc import Hashable
from pathlib import Path
from typing import Any

import yaml


class _Loader(yaml.SafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        """YAML libraries let a repeated key win silently, which loses what the user wrote."""
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise yaml.MarkedYAMLError(
                        problem=f"the key {key.value!r} is repeated; keep one", problem_mark=key.start_mark
                    )
                seen.add(key.value)
        return super().construct_mapping(node, deep)


def read_mapping(path: str | os.PathLike[str], error: type[ValueError]) -> dict[str, Any]:
    """The file's top-level mapping. Any fault raises `error`, with the file and the place."""
    try:
        # Given bytes, PyYAML recognises UTF-8 and UTF-16 with their byte-order marks.
        data = yaml.load(Path(path).read_bytes(), _Loader)
    except OSError as fault:
        raise error(f"{path}: cannot be read: {fault.strerror}") from None
    except yaml.MarkedYAMLError as fault:
        place = f", line {fault.problem_mark.line + 1}" if fault.problem_mark else ""
        raise error(f"{path}{place}: not valid YAML: {fault.problem}") from None
    except yaml.reader.ReaderError as fault:
        raise error(f"{path}: not UTF-8 text at byte {fault.position}; save it as UTF-8") from None
    except RecursionError:
        raise error(f"{path}: nested too deeply") from None
    except ValueError as fault:
        raise error(f"{path}: not valid YAML: {fault}") from None
    if not isinstance(data, dict):
        raise error(f"{path}: expected `key: value` lines at the top level")
    return data
