"""Reads a YAML or JSON file into plain data, within limits that no real file comes near."""

import json
import os
import re
from collections.abc import Iterator
from itertools import count
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.constructor import SafeConstructor
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from .schema import canonical, place_of, repeated_key

MOST_YAML_BYTES = 2**18
MOST_JSON_BYTES = 2**24
MOST_DEPTH = 40
MOST_VALUES = 1_000_000
# With each alias counted as all that it stands for.
MOST_YAML_VALUES = 100_000

_TOO_DEEP = f"it is nested more than {MOST_DEPTH} deep"


class _Pairs(list[tuple[str, Any]]):
    """A JSON object, in which the parser would let a repeated key win silently."""


class _Constructor(SafeConstructor):
    """Leaves a date as text, and counts the values first, since merged aliases can double with each line."""

    def construct_document(self, node: Any) -> Any:
        nodes = [node]
        for each in nodes:
            if isinstance(each.value, list):
                nodes += [item[1] if isinstance(item, tuple) else item for item in each.value]
            if len(nodes) > MOST_YAML_VALUES:
                raise ValueError(f"it has more than {MOST_YAML_VALUES:,} values")
        return super().construct_document(node)


_Constructor.add_constructor("tag:yaml.org,2002:timestamp", SafeConstructor.construct_yaml_str)


def read_mapping(
    path: str | os.PathLike[str], error: type[ValueError], kind: str = "jpenv file"
) -> dict[str, Any]:
    """The file's top-level mapping. Any fault raises `error`, with the file and the place."""
    try:
        with open(os.path.expanduser(path), "rb") as file:
            content = file.read(MOST_JSON_BYTES + 1)
        if len(content) > MOST_JSON_BYTES:
            raise ValueError(f"it is larger than the limit of {MOST_JSON_BYTES // 2**20} MB")
        text = content.decode(json.detect_encoding(content))
        if not text.strip():
            raise ValueError("it is empty")
        if os.fspath(path).lower().endswith(".json") or re.match(r'\s*\{\s*"', text):
            data = _checked(json.loads(text, object_pairs_hook=_Pairs), (), count())
        else:
            data = _from_yaml(text)
        if not isinstance(data, dict):
            raise ValueError(f"this is no {kind}: expected keys and their values at the top level")
    except OSError as fault:
        raise error(f"{path}: cannot be read: {fault.strerror}") from None
    except UnicodeDecodeError as fault:
        line = fault.object[: fault.start].count(b"\n") + 1
        raise error(
            f"{path}: line {line} is not UTF-8 text; give a {kind} in YAML or JSON, saved as UTF-8"
        ) from None
    except json.JSONDecodeError as fault:
        raise error(
            f"{path}, line {fault.lineno}, column {fault.colno}: not valid JSON: {fault.msg}"
        ) from None
    except MarkedYAMLError as fault:
        place = f", line {fault.problem_mark.line + 1}" if fault.problem_mark else ""
        hint = "; indent with spaces" if "'\\t'" in str(fault.problem) else ""
        raise error(f"{path}{place}: not valid YAML: {str(fault.problem)[:200]}{hint}") from None
    except RecursionError:
        raise error(f"{path}: {_TOO_DEEP}") from None
    # The others come from an explicit tag on a value that does not suit it.
    except (YAMLError, ValueError, LookupError, AttributeError, TypeError, AssertionError) as fault:
        raise error(f"{path}: {' '.join(str(fault).split())}") from None
    return data


def parse_value(text: str) -> Any:
    """One value in YAML, as a command line gives it. Raises ValueError."""
    try:
        return _from_yaml(text)
    except YAMLError as fault:
        raise ValueError(getattr(fault, "problem", None) or fault) from None


def _from_yaml(text: str) -> Any:
    if len(text) > MOST_YAML_BYTES:
        raise ValueError(f"it is larger than the limit of {MOST_YAML_BYTES // 2**10} KB for YAML")
    # Text from a web page has no-break spaces, and the parser refuses tabs between words.
    text = re.sub(r"\xa0|(?<=\S) *\t[ \t]*|^[ \t]+(?=\r?$)", " ", text, flags=re.MULTILINE)
    yaml = YAML(typ="safe", pure=True)
    yaml.Constructor = _Constructor
    return _checked(yaml.load(text), (), count())


def _checked(data: Any, place: tuple[Any, ...], values: Iterator[int]) -> Any:
    """A copy with each JSON object as a dict. YAML's aliases can nest deeper than its text does."""
    if next(values) > MOST_VALUES:
        raise ValueError(f"it has more than {MOST_VALUES:,} values")
    if not isinstance(data, list | dict):
        return data
    if len(place) >= MOST_DEPTH:
        raise ValueError(_TOO_DEEP)
    if type(data) is list:
        return [_checked(item, (*place, index), values) for index, item in enumerate(data)]
    checked = {}
    seen = set()
    for key, value in data.items() if isinstance(data, dict) else data:
        if canonical(key) in seen:
            raise ValueError(f"{place_of(place)}: {repeated_key(key)}".removeprefix(": "))
        seen.add(canonical(key))
        checked[key] = _checked(value, (*place, key), values)
    return checked
