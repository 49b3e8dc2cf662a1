"""A user's own agent, network or algorithm: its files, its version, and importing it.

A file is imported as Python would import a script. Nothing is sandboxed.
"""

import hashlib
import importlib
import importlib.machinery
import importlib.util
import inspect
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache, partial, reduce
from itertools import product
from modulefinder import ModuleFinder
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle
import numpy as np

from jpenv import FileError, OptionError
from jpenv.errors import unknown

WEIGHT_SUFFIXES = (
    *(".safetensors", ".onnx", ".pt", ".pth", ".ckpt", ".npy", ".npz", ".pkl", ".pickle", ".joblib"),
    *(".zip", ".h5", ".keras", ".tflite", ".gguf", ".msgpack"),
)
# By name: the file of each module that a user's code has beside it, and its hash when that code was loaded.
_claimed: dict[str, tuple[Path, str | None]] = {}


def modules_of(target: str) -> dict[str, Path]:
    """By name: a file or a module, with what it imports from its own folder, or a module's working folder."""
    is_file = target.endswith(".py")
    folder = os.path.dirname(os.path.abspath(target)) if is_file else os.getcwd()
    finder = _Finder([folder], excludes=["jpenv", "jpenv_agents"])
    # It is installed, or loading it will name the fault.
    with suppress(ImportError, OSError, SyntaxError, ValueError):
        if is_file:
            finder.run_script(os.path.abspath(target))
        else:
            finder.import_hook(target)
    found = {name: getattr(each, "__file__", None) for name, each in finder.modules.items()}
    return {name: Path(file) for name, file in found.items() if file} | (
        {"__main__": Path(os.path.abspath(target))} if is_file else {}
    )


class _Finder(ModuleFinder):
    """The standard finder misses `importlib`, added folders, and a package without `__init__.py`."""

    path: list[str]

    def scan_code(self, code: CodeType, module: Any) -> None:
        if {"sys", "path"} <= set(code.co_names):
            named = (os.path.join(self.path[0], each.lstrip("/\\")) for each in _strings(code))
            self.path += filter(os.path.isdir, named)
        super().scan_code(code, module)
        if "import_module" in code.co_names:
            for name in filter(str.isidentifier, _strings(code)):
                with suppress(ImportError):
                    self.import_hook(name)

    def import_module(self, part: str, name: str, parent: Any) -> Any:
        folders = getattr(parent, "__path__", None) if parent else self.path
        spec = importlib.machinery.PathFinder.find_spec(part, folders) if folders else None
        if spec is None or spec.origin is not None:
            return super().import_module(part, name, parent)
        package: Any = self.add_module(name)
        package.__path__ = [os.path.join(folder, part) for folder in folders or ()]
        return package


def weights_named_in(file: Path) -> list[Path]:
    """The files of weights whose names stand in a source file."""
    try:
        texts = set(_strings(compile(file.read_bytes(), file, "exec", dont_inherit=True)))
    except (OSError, SyntaxError, ValueError):
        return []
    names = [each for each in texts if each.lower().endswith(WEIGHT_SUFFIXES)]
    folder = os.path.dirname(os.path.abspath(file))
    starts = (folder, os.path.dirname(folder), os.getcwd()) if names else ()
    folders = filter(os.path.isdir, {os.path.join(*each) for each in product(starts, {"", *texts})})
    paths = (os.path.join(each, os.path.expanduser(name)) for each, name in product(folders, names))
    return sorted({Path(os.path.abspath(path)) for path in paths if os.path.isfile(path)})


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str) and len(value) < 256:
        yield value
    elif isinstance(value, CodeType | tuple):
        for each in value.co_consts if isinstance(value, CodeType) else value:
            yield from _strings(each)


def digest(files: Iterable[Path]) -> str | None:
    """A hash of these files' contents, wherever they lie. None if there are none."""
    hashes = sorted(_hash(file) for file in files if file.is_file())
    return hashlib.sha256(b"".join(hashes)).hexdigest()[:16] if hashes else None


def _hash(file: Path) -> bytes:
    facts = file.stat()
    # A small file is read again, since two quick edits can get the same time.
    read = _read_hash.__wrapped__ if facts.st_size < 2**20 else _read_hash
    return read(file.absolute(), (facts.st_ino, facts.st_size, facts.st_ctime_ns))


@lru_cache(maxsize=256)
def _read_hash(file: Path, stamp: object) -> bytes:
    return hashlib.sha256(file.read_bytes()).digest()


def live_digest(objects: Sequence[Any]) -> str:
    """A hash of live objects' own code, of the files beside it, and of their networks' weights."""
    functions = [function for each in objects for function in _functions(each)]
    defining = {function.__code__.co_filename for function in functions}
    sources = {each for file in defining if os.path.isfile(file) for each in modules_of(file).values()}
    files = sources.union(*map(weights_named_in, sources))
    # The user edits the running script to resume.
    files.discard(Path(os.path.abspath(getattr(sys.modules["__main__"], "__file__", None) or "")))
    found = hashlib.sha256(repr([digest(files), *(_facts(each.__code__) for each in functions)]).encode())
    for holder in (holder for each in objects for holder in (each, *getattr(each, "__dict__", {}).values())):
        for values in _weights(holder):
            found.update(values.tobytes())
    return found.hexdigest()[:16]


def is_library_file(path: str) -> bool:
    """Whether it is part of Python, of an installed package or of this library."""
    own = (
        Path(os.__file__).parent,
        Path(__file__).parent,
        Path(inspect.getfile(sys.modules["jpenv"])).parent,
    )
    return "-packages" in path or any(map(Path(path).is_relative_to, own))


def _functions(value: Any) -> list[FunctionType]:
    """The function itself, or the methods of its class, as far as they are the user's."""
    value = getattr(value, "__func__", value)
    kind = value if isinstance(value, type) else type(value)
    methods = [each for base in kind.__mro__ for each in vars(base).values()]
    functions = [inspect.unwrap(each) for each in (value, *methods) if inspect.isfunction(each)]
    return [
        each for each in functions if inspect.isfunction(each) and not is_library_file(inspect.getfile(each))
    ]


def _facts(value: Any) -> Any:
    """Without line numbers, and the same in every process."""
    if isinstance(value, CodeType):
        return value.co_code, value.co_names, [_facts(each) for each in value.co_consts]
    return sorted(map(repr, value)) if isinstance(value, frozenset) else value


def _weights(holder: Any) -> Iterator[np.ndarray]:
    torch = sys.modules.get("torch")
    if torch is not None and isinstance(holder, torch.nn.Module):
        tensors = [each for each in holder.parameters() if not torch.nn.parameter.is_lazy(each)]
        yield from (each.detach().cpu().to_dense().float().numpy() for each in tensors)
    elif type(holder).__module__.startswith("jpenv_agents."):
        weights = getattr(getattr(holder, "network", holder), "weights", None)
        yield from weights.values() if isinstance(weights, Mapping) else ()


def find(name: str, kind: str) -> Any:
    """What "file.py:Name" or "module:Name" stands for. `kind` says what it is wanted as, for errors."""
    target, _, attribute = name.strip().rpartition(":")
    if not (target and all(word.isidentifier() for word in attribute.split("."))):
        raise OptionError(f"{kind}: {name!r} is not valid; give 'file.py:Class' or 'module:Class'")
    module = _import(os.path.expanduser(target))
    try:
        return reduce(getattr, attribute.split("."), module)
    except AttributeError:
        own = [
            key for key, each in vars(module).items() if getattr(each, "__module__", "") == module.__name__
        ]
        raise OptionError(f"{target}: {unknown('name', attribute, own)}") from None


def require_class(name: str, kind: str) -> None:
    """Refuses a source file's name that lacks the class."""
    if name.rstrip(":").endswith(".py"):
        raise OptionError(f"{kind}: name the class in {name} too, as in 'file.py:Class'")


def _import(target: str) -> ModuleType:
    is_file = target.endswith(".py")
    if is_file and not os.path.isfile(target):
        raise FileError(f"{target}: cannot be read: there is no such file")
    modules = modules_of(target)
    _claim(target, {name: file for name, file in modules.items() if name != "__main__"})
    folder = os.path.dirname(os.path.abspath(target)) if is_file else os.getcwd()
    if modules:
        sys.path[:] = [folder, *(each for each in sys.path if each != folder)]
        importlib.invalidate_caches()
    run: Callable[[str], ModuleType] = (
        partial(_run_file, digest(modules.values())) if is_file else importlib.import_module
    )
    try:
        return run(target)
    except ModuleNotFoundError as fault:
        if is_file or not f"{target}.".startswith(f"{fault.name}."):
            raise
        raise OptionError(f"there is no module {target!r}; for a file, write 'path/file.py:Class'") from None
    except SystemExit as fault:
        raise FileError(
            f"{target} cannot be loaded: it called sys.exit({fault.code!r}) as it was imported. Put what it "
            'does as a script, such as parsing arguments, under `if __name__ == "__main__":`'
        ) from None


def _claim(target: str, modules: dict[str, Path]) -> None:
    """Python has one module of each name, and another file's must never stand in. An edit drops it."""
    for name, file in modules.items():
        taken = getattr(sys.modules.get(name), "__file__", None) or _claimed.get(name, [file])[0]
        if os.path.exists(taken) and not file.samefile(taken):
            raise OptionError(
                f"{target} needs the module {name!r} from {file}, but this process has that name for "
                f"{taken}; rename one of the two"
            )
    present = {name: (file, digest([file])) for name, file in modules.items()}
    if any(_claimed.get(name, each) != each for name, each in present.items()):
        for name, file in modules.items():
            sys.modules.pop(name, None)
            # Python's own check misses an edit of the same size within a second.
            Path(importlib.util.cache_from_source(file)).unlink(missing_ok=True)
    _claimed.update(present)


def _run_file(version: str | None, path: str) -> ModuleType:
    """Each version of a file runs once, under a name of its own, since many are called agent.py."""
    file = os.path.abspath(path)
    name = f"_jpenv_user_{version}_{abs(hash(file)):x}"
    if name not in sys.modules:
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = file
        try:
            exec(compile(Path(file).read_bytes(), file, "exec", dont_inherit=True), vars(module))
        except BaseException:
            del sys.modules[name]
            raise
        # No other process could import it by that name.
        cloudpickle.register_pickle_by_value(module)
    return sys.modules[name]
