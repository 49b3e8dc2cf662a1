"""Which games exist: `register` adds one, plugins call it, and a pickle carries one to another process.

In a pickle, code that can be imported travels by name. Code in a script or a notebook travels by value.
"""

import importlib
import importlib.util
import io
import os
import pickle
import re
import sys
import warnings
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import fields
from functools import partial
from importlib.metadata import entry_points
from pathlib import Path
from types import FunctionType
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import cloudpickle

from ..compiled.engine import Engine
from ..compiled.jit import compiled
from ..errors import FileError, OptionError, unknown
from ..files.schema import canonical
from .registration import NoOptions, Reference, Registration, SearchTuning, resolve
from .ruleset import Ruleset, check_options, check_ruleset, check_ruleset_type

ENTRY_POINT_GROUP = "jpenv.games"
VARIABLE = "JPENV_GAMES"

# What has yet to run: a description for the warning if it fails, and the function.
_pending: list[tuple[str, Callable[[], object]]] = []
# By id, in the order in which they were registered.
GAMES: dict[str, Registration] = {}
# The agents of `jpenv_agents`. A game's own agents need other names.
GENERAL_AGENTS = (
    *("random-v0", "mcts-v0", "ppo-v0", "expert-v0", "net-v0", "master-v0"),
    *("zero-v0", "net-v1", "master-v1", "openspiel-ismcts-v0", "chat-v0"),
)

_listeners: list[Callable[[Registration], None]] = []


def discover() -> None:
    """Runs every plugin. One that fails is tried again, and reported, when the games are next looked up.

    A plugin may fail now only because it is the module that is importing jpenv.
    """
    plugins: list[tuple[str, Callable[[], object]]] = []
    for point in entry_points(group=ENTRY_POINT_GROUP):
        plugins.append((f"the entry point {point.name} = {point.value}", point.load))
    for path in os.environ.get(VARIABLE, "").split(os.pathsep):
        if path.strip():
            file = Path(path.strip()).expanduser().resolve()
            plugins.append((f"{VARIABLE}={path}", partial(_import_file, file)))
    for description, load in plugins:
        try:
            load()
        except Exception:
            defer(description, load)


def defer(description: str, load: Callable[[], object]) -> None:
    """Leaves `load`, which registers a game, until a game is looked for and not found."""
    _pending.append((description, load))


def run_pending() -> None:
    while _pending:
        description, load = _pending.pop(0)
        with reported(f"{description} gave no game"):
            load()


@contextmanager
def reported(consequence: str) -> Iterator[None]:
    """Turns one game's fault into a warning, so that it does not take the other games with it."""
    try:
        yield
    except Exception as fault:
        warnings.warn(f"{consequence}: {type(fault).__name__}: {fault}", stacklevel=3)


def _import_file(file: Path) -> None:
    """Imports it under its own name, so that `import` finds the same module."""
    if file.suffix != ".py" or "." in file.stem or not file.is_file():
        raise FileError(f"{file}: give a Python file that exists, with no dot in its name before .py")
    if str(file.parent) not in sys.path:
        sys.path.append(str(file.parent))
    found = importlib.util.find_spec(file.stem)
    if found is None or found.origin is None or Path(found.origin).resolve() != file:
        raise FileError(f"{file}: another module is called {file.stem!r} already; rename the file")
    importlib.import_module(file.stem)


def register(
    name: str,
    ruleset: Reference,
    *,
    version: int = 0,
    title: str | None = None,
    options: Reference | None = None,
    recipe: Mapping[str, Any] | str | os.PathLike[str] | None = None,
    agents: Mapping[str, Reference] | None = None,
    compiled_agents: Mapping[str, Reference] | None = None,
    search: SearchTuning | None = None,
    env_name: str | None = None,
) -> None:
    """Adds a game, which then has the envs, the batch, search, training, evaluation and the command line.

    `jpenv.kit` has all that a game is made of. Wherever a class or a function is asked for, its
    "module:name" will do, and is imported only when it is needed.

    Registering the same class under the same id again, as a notebook does when a cell is run again,
    replaces the first registration.

    Args:
        name: What `jpenv.game` takes: small letters, digits and underscores, starting with a letter.
        ruleset: The game's subclass of `jpenv.kit.BasicRuleset`.
        version: The game's id is `<name>-v<version>`. The bare name always means version 0.
        title: The game's name in pictures and reports. By default it is made from `name`.
        options: A subclass of `jpenv.kit.Schema`, whose fields are the game's options. Each needs a default,
            and becomes a flag of the command line, with the field's description as its help.
        recipe: The defaults for training, as a mapping or as the path of a YAML file. Any key may be missing.
        agents: The game's own agents by name, such as "heuristic". Each is a function of the view, or a
            class with `act(view)`.
        compiled_agents: More agents by name. Each is a compiled `choose(rules, state)` that returns a legal
            action, and gets a copy of the state with all that its seat cannot know drawn afresh.
        search: How `mcts` and `expert` search this game. By default `mcts` uses random rollouts.
        env_name: The id in Gymnasium's and PettingZoo's registries is `jpenv/<env_name>-v<version>`. By
            default it is `name` in CamelCase.

    Raises:
        OptionError: An argument is not valid, another game has the id, or the game is beyond the limits.
            A ruleset that is given by name is held to the limits when it is first built.
    """
    if not (isinstance(name, str) and re.fullmatch(r"[a-z][a-z0-9_]*", name)):
        raise OptionError(f"name: {name!r} is not valid; give small letters, digits and underscores")
    if type(version) is not int or version < 0:
        raise OptionError(f"{name}: version: {version!r} is not valid; give a whole number from 0 up")
    words = name.replace("_", " ").title()
    env_name = words.replace(" ", "") if env_name is None else env_name
    if not (isinstance(env_name, str) and re.fullmatch(r"\w+", env_name)):
        raise OptionError(f"{name}: env_name: {env_name!r} is not valid; give letters and digits")
    search = SearchTuning() if search is None else search
    if not isinstance(search, SearchTuning):
        raise OptionError(f"{name}: search: {search!r} is not valid; give a jpenv.kit.SearchTuning")
    if search.heuristic is None and search.expert_rolls_out:
        raise OptionError(f"{name}: search: expert_rolls_out needs a heuristic")
    entry = Registration(
        name=name,
        version=version,
        title=words if title is None else str(title),
        env_name=env_name,
        ruleset=_reference(f"{name}: ruleset", ruleset),
        options=NoOptions if options is None else _reference(f"{name}: options", options),
        recipe=_recipe(name, recipe),
        agents=_agents(f"{name}: agents", agents),
        compiled_agents=_agents(f"{name}: compiled_agents", compiled_agents),
        search=search,
    )
    if twice := entry.agents.keys() & entry.compiled_agents.keys():
        raise OptionError(f"{name}: {min(twice)} is in both agents and compiled_agents; keep one")
    add(entry)


def add(entry: Registration) -> None:
    """Enters a registration whose fields are valid."""
    for other in GAMES.values():
        if other.id == entry.id and not _is_same_class(other.ruleset, entry.ruleset):
            raise OptionError(f"{entry.id} is registered already; give another name or version")
        if other.id == entry.id and other.built_in:
            return
        if other.id != entry.id and other.env_id == entry.env_id:
            raise OptionError(f"{entry.id}: {entry.env_id} is the env of {other.id}; give another env_name")
    if not isinstance(entry.options, str):
        check_options(entry)
    if not isinstance(entry.ruleset, str):
        build_ruleset(entry, {})
    GAMES[entry.id] = entry
    for listener in _listeners:
        listener(entry)


def for_every_game(listener: Callable[[Registration], None]) -> None:
    """Calls `listener` for each registered game, and for each that is registered later."""
    _listeners.append(listener)
    for entry in list(GAMES.values()):
        listener(entry)


def registrations() -> list[Registration]:
    """Every registered game."""
    run_pending()
    return list(GAMES.values())


def names() -> list[str]:
    """Every registered game's name, as a user writes it: version 0 without its "-v0"."""
    return [entry.id.removesuffix("-v0") for entry in registrations()]


def registration(name: object) -> Registration:
    """The registration of a game, given by name or by id."""
    if not GAMES.keys() & {canonical(name), f"{canonical(name)}-v0"}:
        run_pending()
    return GAMES[versioned(name, GAMES, "game")]


def versioned(name: object, known: Collection[str], kind: str) -> str:
    """The full id of a game, encoder or agent. A bare name means version 0 for ever."""
    for candidate in (canonical(name), f"{canonical(name)}-v0"):
        if candidate in known:
            return candidate
    raise OptionError(unknown(kind, name, [each.removesuffix("-v0") for each in known]))


def ruleset_type(name: str) -> type[Ruleset]:
    """Imports a game's rules."""
    return _bound_ruleset_type(registration(name))


def build_ruleset(entry: Registration, options: Mapping[str, Any]) -> Ruleset:
    """A game's rules with these options, if they are within the library's limits."""
    check_options(entry)
    ruleset = _bound_ruleset_type(entry)(options)
    check_ruleset(ruleset)
    ruleset.rules.num_actions = len(ruleset.action_names)
    # Compiled code trusts these bytes.
    ruleset.data.flags.writeable = False
    return ruleset


def _bound_ruleset_type(entry: Registration) -> type[Ruleset]:
    """The class, which from here on knows its registration."""
    kind = resolve(entry.ruleset)
    if not (isinstance(kind, type) and issubclass(kind, Ruleset)):
        raise OptionError(f"{entry.id}: ruleset: {kind!r} is not a subclass of jpenv.kit.BasicRuleset")
    earlier = vars(kind).get("registration", entry)
    if earlier.id != entry.id and earlier in GAMES.values():
        raise OptionError(f"{entry.id}: {kind.__name__} is the ruleset of {earlier.id}; register a subclass")
    kind.registration = entry
    check_ruleset_type(kind)
    return kind


def _is_same_class(first: Reference, second: Reference) -> bool:
    """Code that is run again makes new classes, so their names are compared, and their modules or files."""
    first_module, first_name = place_of(first)
    second_module, second_name = place_of(second)
    return first_name == second_name and _file_of(first_module) == _file_of(second_module)


def place_of(reference: Reference) -> tuple[str, str]:
    """The module and the name."""
    if isinstance(reference, str):
        module, _, name = reference.partition(":")
        return module, name
    return getattr(reference, "__module__", ""), getattr(reference, "__qualname__", "")


def _file_of(module: str) -> str:
    """A file that runs as a script may also be imported, under another name."""
    file = getattr(sys.modules.get(module), "__file__", None)
    return module if file is None else os.path.realpath(file)


def _reference(place: str, value: Any) -> Reference:
    if callable(value) or (isinstance(value, str) and re.fullmatch(r"\w[\w.]*:\w[\w.]*", value)):
        return value
    raise OptionError(f"{place}: {value!r} is not valid; give a class or a function, or its 'module:name'")


def _recipe(name: str, recipe: Any) -> Mapping[str, Any] | Path | None:
    if recipe is None:
        return None
    if isinstance(recipe, Mapping):
        return dict(recipe)
    if isinstance(recipe, str | os.PathLike) and Path(recipe).expanduser().is_file():
        return Path(recipe).expanduser().resolve()
    raise OptionError(f"{name}: recipe: {recipe!r} is not valid; give a mapping, or a YAML file that exists")


def _agents(place: str, given: Any) -> dict[str, Reference]:
    """By versioned name."""
    if not isinstance(given, Mapping | None):
        raise OptionError(f"{place}: {given!r} is not valid; give a mapping from names to agents")
    agents = {}
    for name, reference in (given or {}).items():
        if not (isinstance(name, str) and re.fullmatch(r"[a-z][a-z0-9_-]*", name)):
            raise OptionError(f"{place}: {name!r} is not valid; give small letters, digits, '_' and '-'")
        agent_id = name if re.search(r"-v\d+$", name) else f"{name}-v0"
        if agent_id in GENERAL_AGENTS or agent_id in agents:
            raise OptionError(f"{place}: the name {name!r} is taken; give another")
        agents[agent_id] = _reference(f"{place}: {name}", reference)
    return agents


class PackedGame(NamedTuple):
    id: str
    pickled: bytes
    # The top-level module of its rules, and the folder that it was imported from, if any.
    module: str
    folder: str | None


# So that a game is sent on as it arrived, and is packed once however many positions are pickled.
_packed: WeakKeyDictionary[Registration, PackedGame] = WeakKeyDictionary()


def pack(entry: Registration) -> PackedGame:
    if entry not in _packed:
        stream = io.BytesIO()
        pickler = _Pickler(stream)
        # The list is pickled second, by when it is complete.
        pickler.dump((entry, pickler.functions))
        module = place_of(entry.ruleset)[0].partition(".")[0]
        _packed[entry] = PackedGame(entry.id, stream.getvalue(), module, _folder_of(module))
    return _packed[entry]


def unpack(packed: PackedGame) -> None:
    """Registers the game, unless this process has it."""
    if packed.id in GAMES:
        return
    if packed.folder is not None and importlib.util.find_spec(packed.module) is None:
        sys.path.append(packed.folder)
    entry, functions = pickle.loads(packed.pickled)
    for function in functions:
        # Numba looks a function's module up, and knows `compiled` functions by identity, which is lost.
        if function.__module__ not in sys.modules:
            function.__module__ = "__main__"
        compiled(function)
    # Importing its module may have registered it.
    if packed.id not in GAMES:
        add(entry)
        _packed[entry] = packed


class WithGames:
    """Unpickles as `value`, in a process that from then on can find all the games that this one has."""

    def __init__(self, value: Any) -> None:
        self.value = value

    def __reduce__(self) -> tuple[Any, ...]:
        games = []
        for entry in GAMES.values():
            # A game that cannot be packed must not stop work on another.
            with suppress(TypeError, pickle.PicklingError):
                games += [] if entry.built_in else [pack(entry)]
        return _with_games, (games, self.value)


def _with_games(games: list[PackedGame], value: Any) -> Any:
    for packed in games:
        defer(f"the registration of {packed.id} from another process", partial(unpack, packed))
    return value


class _Pickler(cloudpickle.CloudPickler):
    """Notes the functions that travel by value."""

    def __init__(self, stream: io.BytesIO) -> None:
        super().__init__(stream)
        self.functions: list[FunctionType] = []

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, Engine):
            # Without the kernels that it has compiled.
            return Engine, tuple(getattr(value, field.name) for field in fields(value))
        reduced = super().reducer_override(value)
        if isinstance(value, FunctionType) and reduced is not NotImplemented:
            self.functions.append(value)
        return reduced


def _folder_of(module: str) -> str | None:
    found = sys.modules.get(module)
    if module == "__main__" or found is None:
        return None
    place = next(iter(getattr(found, "__path__", ())), None) or getattr(found, "__file__", None)
    return None if place is None else str(Path(place).resolve().parent)
