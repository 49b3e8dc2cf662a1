"""What the component files of all games share: marked sources, loading, and editing single values."""

import hashlib
import json
import os
from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Annotated, Any, Generic, Literal, TypeVar

from pydantic import AfterValidator, model_validator

from ..errors import ComponentError, unknown
from .reading import read_mapping
from .schema import Name, Schema, canonical, index_of, key_form, validate, with_plain_keys

Value = TypeVar("Value")
SetType = TypeVar("SetType", bound="ComponentSet")
# Keys, and the names or numbers of items in lists: "dinosaurs.Velociraptor.dig", or the same as a tuple.
ValuePath = str | Sequence[str | int]
_SOURCED = {"value", "source", "note"}


class Sourced(Schema, Generic[Value]):
    """A value and where it comes from. A bare value is the user's own."""

    value: Value
    source: Literal["rulebook", "published", "assumed", "user"] = "user"
    note: str = ""

    @model_validator(mode="before")
    @classmethod
    def _wrap_bare_value(cls, data: Any) -> Any:
        marked = isinstance(data, Mapping) and not {"value", "source"}.isdisjoint(map(key_form, data))
        return data if marked or isinstance(data, Sourced) else {"value": data}


class ComponentSet(Schema):
    """The base of a game's component file. A subclass adds the game's own values as fields.

    Attributes:
        format: The version of the file format.
        game: The name of the game that the set is for.
        name: The set's own name.
    """

    format: Literal[1]
    game: Annotated[str, AfterValidator(canonical)]
    name: Name

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the names and values. Sources and notes may be reworded without changing it."""
        return digest(_values(self.model_dump(mode="json")))

    @cached_property
    def shown_name(self) -> str:
        """The set's name in reports, which marks an edited copy of the built-in set of that name."""
        return self.name


def digest(data: Any) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:16]


def _values(data: Any) -> Any:
    if isinstance(data, list):
        return [_values(item) for item in data]
    if not isinstance(data, dict):
        return data
    if data.keys() == Sourced.model_fields.keys():
        return _values(data["value"])
    return {key: _values(value) for key, value in data.items()}


def built_in_sets(folder: Path) -> list[str]:
    return sorted(path.stem for path in folder.glob("*.yaml"))


def with_components_beside(options: Mapping[str, Any], file: str | os.PathLike[str]) -> dict[str, Any]:
    """The options that `file` gives, in which a component file's path may start from that file's folder."""
    if isinstance(name := options.get("components"), str):
        beside = os.path.join(os.path.dirname(os.path.expanduser(file)), name.strip())
        if os.path.isfile(beside):
            return {**options, "components": beside}
    return dict(options)


def load_components(schema: type[SetType], game: str, folder: Path, source: Any) -> tuple[SetType, Any]:
    """Loads a component set.

    Args:
        schema: The game's subclass of `ComponentSet`.
        game: The game's name.
        folder: Where the game's built-in sets are, as YAML files.
        source: The name of a set in `folder`, a path, or the content of a component file.

    Returns:
        The set, and the plain data that gives it again on any machine. Keep that as the option's value.
    """
    if isinstance(source, str) and canonical(source) in built_in_sets(folder):
        return _built_in(schema, folder / f"{canonical(source)}.yaml"), canonical(source)
    if isinstance(source, Mapping):
        data = source
        origin = "components"
    elif isinstance(source, str | os.PathLike) and (Path(source).suffix or os.path.exists(source)):
        data = read_mapping(source, ComponentError)
        origin = str(source)
    else:
        raise ComponentError(
            unknown("component set", source, built_in_sets(folder)) + ", or a YAML file's path"
        )
    if canonical(named := with_plain_keys(data, origin, ComponentError).get("game", game)) != game:
        raise ComponentError(f"{origin}: game: these components are for {named!r}, not {game!r}")
    components = validate(schema, data, origin, ComponentError)
    if canonical(components.name) in built_in_sets(folder):
        namesake = _built_in(schema, folder / f"{canonical(components.name)}.yaml")
        if components.fingerprint != namesake.fingerprint:
            vars(components)["shown_name"] = f"{components.name} (edited)"
    return components, components.model_dump(mode="json")


@cache
def _built_in(schema: Any, path: Path) -> Any:
    return validate(schema, read_mapping(path, ComponentError), path.name, ComponentError)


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
