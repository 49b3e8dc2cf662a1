"""Changes single values in the content of a component file."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..errors import ComponentError, unknown
from .schema import canonical, index_of, key_form

# Keys, and the names or numbers of items in lists: "dinosaurs.Velociraptor.dig", or the same as a tuple.
ValuePath = str | Sequence[str | int]
_SOURCED = {"value", "source", "note"}


def set_value(content: dict[str, Any], path: ValuePath, value: Any, source: str, note: str = "") -> None:
    """Puts a value at a path of a dumped `ComponentSet`, and marks where it comes from."""
    steps = path.split(".") if isinstance(path, str) else path
    if not isinstance(steps, Sequence) or not steps:
        raise ComponentError(f"{path!r} is no path of a value; give keys with dots between them")
    parent: Any = None
    key: Any = None
    found: Any = content
    for step in steps:
        try:
            key = _key_in(found, step)
        except ValueError as fault:
            raise ComponentError(f"{'.'.join(map(str, steps))}: {fault}") from None
        parent = found
        found = parent[key]
        if _is_sourced(found):
            found.update(source=source, note=note)
            parent = found
            key = "value"
            found = found["value"]
    parent[key] = value


def _is_sourced(data: Any) -> bool:
    return isinstance(data, dict) and data.keys() == _SOURCED


def _key_in(data: Any, step: str | int) -> str | int:
    if isinstance(data, Mapping):
        if key_form(step) not in data:
            raise ValueError(unknown("key", step, data))
        return key_form(step)
    if not isinstance(data, list):
        raise ValueError(f"{data!r} is one value, and has no part {step!r}")
    if canonical(step).isdecimal() and int(step) < len(data):
        return int(step)
    names = [_name_of(item) for item in data]
    if not (names and all(names)):
        raise ValueError(f"{step!r} is not in this list; give a number below {len(data)}")
    return index_of("name", step, names)


def _name_of(item: Any) -> str:
    item = item["value"] if _is_sourced(item) else item
    name: Any = item.get("name", "") if isinstance(item, dict) else ""
    return str(name["value"] if _is_sourced(name) else name)
