"""The base of every schema, and errors that say where a value is wrong and what would be valid."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin

import numpy as np
from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator
from pydantic_core import PydanticCustomError

from ..errors import OptionError, unknown

SchemaType = TypeVar("SchemaType", bound=BaseModel)
_MOST_FAULTS = 8
_LONGEST_FAULT = 800


def canonical(word: object) -> str:
    """The form in which names are compared: letter case, spacing and how accents are stored do not matter."""
    return tidy(str(word)).casefold()


def tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def key_form(key: object) -> str:
    """`Max turns` and `max-turns` are the key `max_turns`."""
    return canonical(key).replace(" ", "_").replace("-", "_")


def repeated_key(key: object) -> str:
    return f"the key {key!r} is repeated; keep one"


def index_of(kind: str, name: object, names: Sequence[str], error: type[ValueError] = ValueError) -> int:
    """Where `name` stands in `names`, or an error that lists them."""
    if name in names:
        return names.index(name)
    for index, candidate in enumerate(names):
        if canonical(candidate) == canonical(name):
            return index
    raise error(unknown(kind, name, names))


def require_distinct(kind: str, names: Sequence[str]) -> None:
    seen = set()
    for name in names:
        if canonical(name) in seen:
            raise ValueError(f"the {kind} {name!r} is there twice; each needs a name of its own")
        seen.add(canonical(name))


def _choice(choices: Sequence[str], value: Any) -> Any:
    return choices[index_of("value", value, choices)]


def _number(text: str) -> float:
    """A float would round a long seed."""
    return int(text) if text.strip().isdecimal() else float(text)


def whole_number(low: int, high: int, step: int = 1) -> BeforeValidator:
    """For `Annotated[int, whole_number(1, 6)]`."""

    def check(value: Any) -> int:
        try:
            number = _number(value) if isinstance(value, str) else value
            if not isinstance(number, bool | np.bool_) and number % step == 0 and low <= number <= high:
                return int(number)
        except (TypeError, ValueError, OverflowError):
            pass
        kind = "a whole number" if step == 1 else f"a multiple of {step}"
        raise ValueError(f"{value!r} is not valid; give {kind} from {low} to {high}")

    return BeforeValidator(check)


def checked_number(option: str, value: Any, low: int, high: int) -> int:
    """A whole number that a caller gave for this option."""
    try:
        return whole_number(low, high).func(value)  # type: ignore[call-arg]
    except ValueError as fault:
        raise OptionError(f"{option}: {fault}") from None


def _name(value: Any) -> str:
    name = tidy(value) if isinstance(value, str) else ""
    if not (0 < len(name) <= 60 and name.isprintable()):
        quotes = ", in quotes" if isinstance(value, int | float) else ""
        raise ValueError(f"{value!r} is not valid; give a name of 1 to 60 printable characters{quotes}")
    return name


def _hexadecimal(value: Any) -> str:
    if not (isinstance(value, str) and re.fullmatch("[0-9a-f]{1,16}", canonical(value))):
        raise ValueError(f"{value!r} is not valid; give 1 to 16 hexadecimal digits, in quotes")
    return canonical(value)


Name = Annotated[str, BeforeValidator(_name)]
# 64 bits, which JavaScript would round if they were written as a number.
Hexadecimal = Annotated[str, BeforeValidator(_hexadecimal)]


def one_of(*choices: str) -> BeforeValidator:
    """For `Annotated[str, one_of("easy", "hard")]`. A plain `Literal` field of a Schema acts the same."""
    return BeforeValidator(lambda value: _choice(choices, value))


class Schema(BaseModel):
    """A pydantic model that is immutable and refuses unknown keys. A game declares its options as one."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, data: Any) -> Any:
        if not isinstance(data, Mapping):
            return data
        fields = cls.model_fields
        checked = {}
        for key, value in data.items():
            name = key if key in fields else key_form(key)
            if name not in fields:
                raise PydanticCustomError("key", "{text}", {"text": unknown("key", key, fields, most=40)})
            if name in checked:
                raise PydanticCustomError("key", "{text}", {"text": repeated_key(key)})
            checked[name] = _as_listed(fields[name].annotation, value)
        return checked


def _as_listed(annotation: Any, value: Any) -> Any:
    # In YAML, a list or mapping whose lines are all deleted reads as null.
    if value is None and get_origin(annotation) in (dict, list, tuple):
        return get_origin(annotation)()
    if isinstance(value, str) and get_origin(annotation) is Literal:
        return next((word for word in get_args(annotation) if canonical(word) == canonical(value)), value)
    return value.strip() if isinstance(value, str) and annotation in (bool, float, int) else value


def with_plain_keys(
    data: Mapping[Any, Any], origin: object = "", error: type[ValueError] = ValueError
) -> dict[str, Any]:
    """For code that reads a key before a schema does."""
    plain = {}
    for key, value in data.items():
        if key_form(key) in plain:
            raise error(f"{origin}: {repeated_key(key)}".removeprefix(": "))
        plain[key_form(key)] = value
    return plain


def _plain_options(value: Any) -> Any:
    return with_plain_keys(value) if isinstance(value, Mapping) else value


GameOptions = Annotated[dict[str, Any], BeforeValidator(_plain_options)]


def validate(schema: type[SchemaType], data: Any, origin: object, error: type[ValueError]) -> SchemaType:
    """Checks `data`. `origin` is the file or the call that it came from."""
    try:
        return schema.model_validate(data)
    except ValidationError as failure:
        found = failure.errors(include_url=False)
    # A list whose items failed is also reported as too short, which would mislead.
    found = [fault for fault in found if fault["type"] != "too_short"] or found
    faults = [_shortened(_describe(fault)) for fault in found[:_MOST_FAULTS]]
    if len(found) > _MOST_FAULTS:
        faults.append(f"and {len(found) - _MOST_FAULTS} more")
    raise error(f"{origin}: " + "\n  ".join(faults))


def _shortened(text: str) -> str:
    half = _LONGEST_FAULT // 2
    return text if len(text) <= _LONGEST_FAULT else f"{text[:half]} ... {text[-half:]}"


def place_of(steps: Sequence[Any]) -> str:
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in steps).lstrip(".")


def _describe(fault: Any) -> str:
    place = place_of(fault["loc"])
    if fault["type"] == "missing":
        text = "is missing"
    elif fault["type"] == "literal_error" and fault["loc"][-1:] == ("format",):
        known = fault["ctx"]["expected"]
        text = f"{fault['input']!r:.20} is not valid; this jpenv reads {known}, a later one may read more"
    elif fault["type"] == "literal_error" and isinstance(fault["input"], str):
        text = unknown("value", fault["input"][:60], re.findall(r"'([^']*)'", fault["ctx"]["expected"]))
    elif fault["type"] in ("key", "value_error"):
        text = fault["msg"].removeprefix("Value error, ")
    else:
        text = f"{fault['msg'][0].lower()}{fault['msg'][1:]}, not {repr(fault['input'])[:60]}"
    return f"{place}: {text}" if place else text
