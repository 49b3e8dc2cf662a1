"""Reads a YAML or JSON file into plain data, within limits that no real file comes near."""

import codecs
import json
import os
import re
from collections.abc import Hashable, Iterable
from typing import Any

import yaml

from .recognising import EMPTY, TEXT, format_of
from .schema import canonical, place_of, repeated_key

MOST_YAML_BYTES = 2**18
MOST_JSON_BYTES = 2**24
MOST_DEPTH = 40
# With each alias counted as all that it stands for.
MOST_YAML_VALUES = 100_000
MOST_JSON_VALUES = 1_000_000

_TOO_DEEP = f"it is nested more than {MOST_DEPTH} deep"
_MARKS = ((codecs.BOM_UTF8, "utf-8-sig"), (codecs.BOM_UTF16_LE, "utf-16"), (codecs.BOM_UTF16_BE, "utf-16"))
# YAML 1.1 would read 010 as 8, 1:30 as 90, `no` as false and 3e-4 as text.
_SCALARS = {
    "null": r"~|null|Null|NULL|",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"[-+]?[0-9][0-9_]{0,40}",
    "float": r"[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?",
    "merge": r"<<",
}


class _Loader(yaml.SafeLoader):
    yaml_implicit_resolvers: dict[Any, Any] = {}  # noqa: RUF012

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._depth = 0
        self._values = 0
        self._sizes: dict[int, int] = {}

    def compose_node(self, parent: yaml.Node | None, index: Any) -> Any:
        mark = self.peek_event().start_mark
        is_alias = self.check_event(yaml.AliasEvent)
        before = self._values
        self._depth += 1
        if self._depth > MOST_DEPTH:
            raise _fault(_TOO_DEEP, mark)
        node = super().compose_node(parent, index)
        self._depth -= 1
        # An alias to a node that is still open contains itself.
        self._values += self._sizes.get(id(node), MOST_YAML_VALUES) if is_alias else 1
        self._sizes.setdefault(id(node), self._values - before)
        if self._values > MOST_YAML_VALUES:
            raise _fault(f"with its aliases it has more than {MOST_YAML_VALUES:,} values", mark)
        if isinstance(node, yaml.MappingNode) and not is_alias:
            keys = [key for key, _ in node.value if isinstance(key, yaml.ScalarNode)]
            if (repeated := _first_repeated(key.value for key in keys)) is not None:
                raise _fault(repeated_key(keys[repeated].value), keys[repeated].start_mark)
        return node


for _tag, _pattern in _SCALARS.items():
    _Loader.add_implicit_resolver(f"tag:yaml.org,2002:{_tag}", re.compile(f"(?:{_pattern})$"), None)
_Loader.add_constructor("tag:yaml.org,2002:int", lambda _, node: int(node.value.replace("_", "")))


def _fault(problem: str, mark: yaml.Mark) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=problem, problem_mark=mark)


def _first_repeated(keys: Iterable[Hashable]) -> int | None:
    """Parsers let a repeated key win silently, which loses what the user wrote."""
    seen = set()
    for index, key in enumerate(map(canonical, keys)):
        if key in seen:
            return index
        seen.add(key)
    return None


class _Pairs(list[tuple[str, Any]]):
    """A JSON object, before its keys are checked."""


def _checked(data: Any, place: tuple[Any, ...]) -> Any:
    """With each JSON object as a dict. YAML's aliases can nest deeper than its text does."""
    if not isinstance(data, list | dict):
        return data
    if len(place) >= MOST_DEPTH:
        raise ValueError(_TOO_DEEP)
    if isinstance(data, _Pairs):
        if (repeated := _first_repeated(key for key, _ in data)) is not None:
            raise ValueError(f"{place_of(place)}: {repeated_key(data[repeated][0])}".removeprefix(": "))
        data = dict(data)
    if isinstance(data, dict):
        return {key: _checked(value, (*place, key)) for key, value in data.items()}
    return [_checked(item, (*place, index)) for index, item in enumerate(data)]


def read_mapping(
    path: str | os.PathLike[str], error: type[ValueError], kind: str = "jpenv file"
) -> dict[str, Any]:
    """The file's top-level mapping. Any fault raises `error`, with the file and the place."""
    found = format_of(path)
    if found not in (None, TEXT, EMPTY):
        raise error(f"{path}: this is no {kind} in YAML or JSON, but {found}")
    is_json = os.fspath(path).lower().endswith(".json")
    try:
        data = _parse(_text(path), is_json)
        if not isinstance(data, dict):
            raise ValueError(f"this is no {kind}: expected keys and their values at the top level")
    except OSError as fault:
        raise error(f"{path}: cannot be read: {fault.strerror}") from None
    except UnicodeDecodeError as fault:
        line = fault.object[: fault.start].count(b"\n") + 1
        form = "JSON" if is_json else "YAML"
        raise error(f"{path}: not valid {form}: line {line} is not UTF-8 text; save it as UTF-8") from None
    except json.JSONDecodeError as fault:
        raise error(
            f"{path}, line {fault.lineno}, column {fault.colno}: not valid JSON: {fault.msg}"
        ) from None
    except yaml.MarkedYAMLError as fault:
        place = f", line {fault.problem_mark.line + 1}" if fault.problem_mark else ""
        hint = "; indent with spaces" if "'\\t'" in str(fault.problem) else ""
        raise error(f"{path}{place}: not valid YAML: {fault.problem}{hint}") from None
    except yaml.reader.ReaderError as fault:
        raise error(f"{path}: not text at character {fault.position}; save it as UTF-8") from None
    except RecursionError:
        raise error(f"{path}: {_TOO_DEEP}") from None
    # The others come from an explicit tag on a value that does not suit it.
    except (ValueError, LookupError, AttributeError, TypeError) as fault:
        raise error(f"{path}: {fault}") from None
    return data


def parse_value(text: str) -> Any:
    """One value in YAML, as a command line gives it. Raises ValueError."""
    try:
        return _checked(yaml.load(text, _Loader), ())
    except yaml.YAMLError as fault:
        raise ValueError(getattr(fault, "problem", None) or fault) from None


def _text(path: str | os.PathLike[str]) -> str:
    with open(os.path.expanduser(path), "rb") as file:
        content = file.read(MOST_JSON_BYTES + 1)
    if len(content) > MOST_JSON_BYTES:
        raise ValueError(f"it is larger than the limit of {MOST_JSON_BYTES // 2**20} MB")
    return content.decode(next((codec for mark, codec in _MARKS if content.startswith(mark)), "utf-8"))


def _parse(text: str, is_json: bool) -> Any:
    if not text.strip():
        raise ValueError("it is empty")
    if is_json or re.match(r'\s*\{\s*"', text):
        # Counting separators is far quicker than parsing.
        if text.count(",") + text.count("[") + text.count("{") > MOST_JSON_VALUES:
            raise ValueError(f"it has more than {MOST_JSON_VALUES:,} values")
        return _checked(json.loads(text, object_pairs_hook=_Pairs), ())
    if len(text) > MOST_YAML_BYTES:
        raise ValueError(f"it is larger than the limit of {MOST_YAML_BYTES // 2**10} KB for YAML")
    # Text copied from a web page has these.
    text = text.replace("\N{NO-BREAK SPACE}", " ")
    # YAML allows tabs between words, but PyYAML does not. Indenting with them stays an error.
    text = re.sub(r"(?<=\S) *\t[ \t]*|^[ \t]+(?=\r?$)", " ", text, flags=re.MULTILINE)
    return _checked(yaml.load(text, _Loader), ())
