"""The errors that bad input raises. None leaves anything changed."""

import difflib
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib.metadata import distributions

_EXTRAS_WITH_TORCH = ("train", "export")
# On Linux, PyPI's torch brings gigabytes of CUDA libraries.
_CPU_TORCH_INDEX = "https://download.pytorch.org/whl/cpu"


class InputError(ValueError):
    """The base of the errors below. The command line prints these without a traceback."""


class IllegalActionError(InputError):
    """An action that the rules do not allow now."""


class OptionError(InputError):
    """An unknown name, or a value that an option cannot take."""


class ComponentError(InputError):
    """A component file that cannot be read, or that describes no playable game."""


class PositionError(InputError):
    """A saved or hand-built position that the rules cannot continue from."""


class FileError(InputError):
    """A config, agent, replay or result that cannot be read, or a file that must not be overwritten."""


class AgentError(RuntimeError):
    """An env's opponent, or a user's code in training, tried to end the program, as with `sys.exit`."""


class ServiceError(AgentError):
    """A language model could not be asked. That is nobody's score, so an evaluation stops."""


class MissingExtraError(ImportError):
    """A feature whose packages are not installed."""


@contextmanager
def needs_extra(extra: str, feature: str) -> Iterator[None]:
    """Wraps the imports of a feature that one of the package's extras provides."""
    try:
        yield
    except ModuleNotFoundError as fault:
        raise MissingExtraError(
            f"{feature} needs {fault.name}, which is not installed; {how_to_install(extra)}"
        ) from None


def add_note(error: BaseException, note: str) -> None:
    """As `error.add_note` does from Python 3.11 on."""
    vars(error).setdefault("__notes__", []).append(note)


def how_to_install(extra: str) -> str:
    """The advice names the extra's packages. On an index, the name jpenv is not this project's."""
    required = "\n".join(line for each in distributions(name="jpenv") for line in each.requires or ())
    packages = dict.fromkeys(re.findall(rf'(?m)^(.+?); extra == "{extra}"$', required)) or [f".[{extra}]"]
    # Windows' command prompt knows only double quotes.
    advice = "run: pip install " + " ".join(f'"{each}"' for each in packages)
    if extra in _EXTRAS_WITH_TORCH and sys.platform == "linux":
        advice += f" --extra-index-url {_CPU_TORCH_INDEX} (to train on a GPU, leave out that option)"
    return advice


def unknown(kind: str, name: object, choices: Iterable[str], most: int = 20) -> str:
    """A message that names the unknown word, the nearest choice and the valid ones."""
    valid = list(choices)
    lowered = {choice.casefold(): choice for choice in valid}
    nearest = difflib.get_close_matches(str(name).casefold(), lowered, n=1)
    hint = f" (did you mean {lowered[nearest[0]]!r}?)" if nearest else ""
    return f"unknown {kind} {name!r}{hint}; valid: {listing(valid, most)}"


def listing(names: list[str], most: int) -> str:
    rest = f" and {len(names) - most} more" if len(names) > most else ""
    return (", ".join(names[:most]) or "none") + rest
