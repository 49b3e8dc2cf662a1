"""Who takes part in an evaluation, and the benchmark suites, which bring deals and players of their own."""

import glob
import math
import os
import re
from collections.abc import Mapping, Sequence
from importlib import resources
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field

import jpenv
from jpenv import FileError, Game, InputError, OptionError
from jpenv.core.registry import versioned
from jpenv.files.components import with_components_beside
from jpenv.files.reading import read_mapping
from jpenv.files.schema import GameOptions, Name, Schema, validate, whole_number
from jpenv.seating.agents import is_name, name_of

from ...networks.storage import AGENT_FILE
from ...players.names import parse
from ...training.runs.checkpoints import require_finished
from ...user_code import digest, live_digest
from ...workers.bundles import files_of
from .plans import MOST_GAMES, Cell, Entrant, Plan, Setting, functions_of, one_among
from .puzzles import plan_puzzles

_QUICK_SHARE = 10
# Between the names of a team's agents.
_PLUS = " + "


class Team(tuple[Any, ...]):
    """For `evaluate`: an agent for each seat, in the order of the seats. They enter as one."""

    def __new__(cls, *agents: Any) -> "Team":
        """Takes each seat's agent.

        Args:
            *agents: Whatever `load` takes.
        """
        return super().__new__(cls, agents)


class Roster:
    """The agents that take part. The plan, and everything after it, knows them by their index.

    Attributes:
        entrants: What the result records of each agent.
        sources: What each agent is built from: a name, a class, a function or a live agent.
        functions: The options `observation` and `reward` of the game, where they are the user's own code.
    """

    def __init__(self, agents: Any, game: Game | None = None) -> None:
        self.entrants: list[Entrant] = []
        self.sources: list[Any] = []
        self.functions = {} if game is None else functions_of(game)
        self._game = game
        if isinstance(agents, Mapping):
            named = [(str(name), source) for name, source in agents.items()]
        elif isinstance(agents, Sequence) and not isinstance(agents, str | Team):
            named = list(map(_named, agents))
        else:
            named = [_named(agents)]
        if not named:
            raise OptionError("agents: give at least one")
        methods = [(name, _seeds(name, source)) for name, source in named]
        for name, seeds in methods:
            self._add(name, seeds[0], tested=True, in_team=isinstance(seeds, Team))
        for index, (_, seeds) in enumerate(methods):
            for number, source in enumerate(seeds[1:], 1):
                self._add(f"{self.entrants[index].name} [{number}]", source, tested=False, seed_of=index)

    def add_suite_player(self, source: str) -> int:
        """Returns the index of an opponent or partner that a suite brings along. Each is added once."""
        for index, entrant in enumerate(self.entrants):
            if not entrant.tested and entrant.seed_of is None and self.sources[index] == source:
                return index
        self._add(source, source, tested=False)
        return len(self.entrants) - 1

    def with_live_digests(self, plan: Plan) -> Plan:
        """The plan with a hash of each live agent too. That reads its weights, so it is only for resuming."""
        entrants = list(plan.entrants)
        for index, source in enumerate(self.sources):
            if not isinstance(source, str):
                objects = list(source.user_code.values()) if is_name(source) else [source]
                files = (entrants[index].files or "") + live_digest(objects)
                entrants[index] = entrants[index].model_copy(update={"files": files})
        return plan.model_copy(update={"entrants": tuple(entrants)})

    def _add(
        self, name: str, source: Any, tested: bool, seed_of: int | None = None, in_team: bool = False
    ) -> None:
        recorded = _recorded_name(source, self._game) if is_name(source) else None
        files = None if recorded is None else digest(files_of(recorded))
        self.entrants.append(
            Entrant(
                name=self._unique(name),
                source=recorded,
                files=files,
                tested=tested,
                seed_of=seed_of,
                in_team=in_team,
            )
        )
        # A Run that was trained with a user's module holds that code, and its folder does not.
        self.sources.append(source if recorded is None or getattr(source, "user_code", None) else recorded)

    def _unique(self, name: str) -> str:
        taken = {entrant.name for entrant in self.entrants}
        unique = name
        repeat = 1
        while unique in taken:
            repeat += 1
            unique = f"{name}#{repeat}"
        return unique


def is_built_in(source: Any) -> bool:
    """Whether the agent runs only this package's code, which needs no time limit and no rebuilding."""
    return isinstance(source, str) and not parse(source).runs_user_code


def _named(source: Any) -> tuple[str, Any]:
    """An agent's name in the report, which may be given as in "mine=runs/a", and its source."""
    if isinstance(source, Team):
        return _PLUS.join(map(name_of, source)), source
    if isinstance(source, list | tuple):
        return f"{name_of(source[0])} and {len(source) - 1} more" if source else "[]", source
    labelled = re.fullmatch(r"([^=?/\\:]+)=([^?/\\:]*)(.*)", source) if isinstance(source, str) else None
    # A file or folder may be called like that too, as a sweep's are.
    if labelled and not os.path.exists(f"{labelled[1]}={labelled[2]}"):
        return labelled[1].strip(), labelled[2] + labelled[3]
    return name_of(source), source


def _seeds(name: str, source: Any) -> Sequence[Any]:
    """The agents behind an entrant: a team's or a list's, those that a * matches, a sweep's seeds, or one."""
    if isinstance(source, str) and _PLUS in source and not os.path.exists(source.partition("?")[0]):
        return Team(*source.split(_PLUS))
    if isinstance(source, Team) and source:
        return source
    if isinstance(source, list | tuple):
        if not source:
            raise OptionError(f"agents: the list of seeds for {name} is empty")
        require_finished([each for each in source if is_name(each)])
        return list(source)
    if not is_name(source) or hasattr(source, "user_code"):
        return [source]
    text = os.path.expanduser(os.fspath(source).strip())
    path, mark, options = (text, "", "") if os.path.exists(text) else text.partition("?")
    if "*" in path and not os.path.exists(path):
        found = glob.glob("*".join(map(glob.escape, path.split("*"))))
        if not found:
            raise OptionError(f"{path}: no run folder or file matches that")
    elif os.path.isdir(path) and parse(source).kind == "saved" and not Path(path, AGENT_FILE).exists():
        found = glob.glob(os.path.join(glob.escape(path), "seed-*", ""))
    else:
        found = []
    require_finished(found)
    return [os.path.normpath(each) + mark + options for each in sorted(found)] or [source]


def _recorded_name(source: str | os.PathLike[str], game: Game | None) -> str:
    """A name that loads the same agent later, with a built-in's version spelled out."""
    spec = parse(source, game)
    text = os.path.expanduser(os.fspath(source).strip())
    if spec.kind == "built-in":
        _, mark, options = text.partition("?")
        return spec.target + mark + options
    if parse(text).kind != spec.kind:
        # A Path may spell a folder that has a built-in's name.
        return os.path.join(".", text)
    return text


class SuiteCell(Schema):
    options: GameOptions = Field(default_factory=dict)
    # The player in all other seats. Without one, the agent plays a whole team.
    others: Annotated[str, AfterValidator(str.strip)] | None = None
    games: Annotated[int, whole_number(1, MOST_GAMES)]
    # Games in the quick form: by default a tenth, and 0 leaves the cell out.
    quick: Annotated[int, whole_number(0, MOST_GAMES)] | None = None


class Suite(Schema):
    format: Literal[1]
    name: Name
    game: str
    seed: Annotated[int, whole_number(0, 2**63 - 1)] = 0
    options: GameOptions = Field(default_factory=dict)
    cells: Annotated[tuple[SuiteCell, ...], Field(min_length=1)]


def built_in_suites() -> dict[str, Path]:
    folder = Path(str(resources.files("jpenv_agents.configs") / "suites"))
    return {path.stem: path for path in sorted(folder.iterdir()) if path.suffix in (".yaml", ".jsonl")}


def suite_seeds() -> set[int]:
    """The seeds of the built-in suites of whole games."""
    return {
        read_mapping(path, FileError)["seed"] for path in built_in_suites().values() if path.suffix == ".yaml"
    }


def plan_suite(source: str | os.PathLike[str], roster: Roster, quick: bool) -> Plan:
    """Each cell has deals of its own, and the quick form plays the first of them."""
    path = _find(source)
    if path.suffix.lower() == ".jsonl":
        return plan_puzzles(path, roster.entrants, _QUICK_SHARE if quick else 1)
    data = read_mapping(path, FileError)
    suite = validate(Suite, data, path, FileError)
    if sum(entry.games for entry in suite.cells) > MOST_GAMES:
        raise FileError(f"{path}: cells: give at most {MOST_GAMES:,} games in all")
    tested = [index for index, entrant in enumerate(roster.entrants) if entrant.tested]
    first_deal = 0
    settings: list[Setting] = []
    cells = []
    for index, entry in enumerate(suite.cells):
        try:
            options = with_components_beside({**suite.options, **entry.options}, path)
            game = jpenv.game(suite.game, **options)
            if entry.others is None and not game.cooperative:
                raise OptionError(f"others is missing: {game.id} needs an opponent")
            games = _games(entry, quick)
            others = None
            if games and entry.others is not None:
                others = roster.add_suite_player(_beside(entry.others, path.parent))
        except InputError as fault:
            raise FileError(f"{path}: cells[{index}]: {fault}") from None
        if games:
            setting = Setting.of(game)
            if setting not in settings:
                settings.append(setting)
            for agent in tested:
                cell = Cell.of(
                    one_among(agent, agent if others is None else others, game.players),
                    games,
                    rotate=not game.cooperative,
                    label=_label(entry, game),
                    setting=settings.index(setting),
                    first_deal=first_deal,
                )
                cells.append(cell)
        # At least as many deals as rounding up can need.
        first_deal += entry.games + game.players
    if not cells:
        raise FileError(f"{path}: no cell has games in the quick form")
    return Plan(
        kind="suite",
        title=f"{suite.name} (quick)" if quick else suite.name,
        seed=suite.seed,
        entrants=tuple(roster.entrants),
        settings=tuple(settings),
        cells=tuple(cells),
    ).with_whole_teams()


def _find(source: str | os.PathLike[str]) -> Path:
    built_in = built_in_suites()
    try:
        return built_in[versioned(source, list(built_in), "suite")]
    except OptionError as fault:
        if Path(source).suffix or os.path.isfile(source):
            return Path(source).expanduser()
        raise OptionError(f"{fault}; or the path of a YAML file or of puzzles") from None


def _games(entry: SuiteCell, quick: bool) -> int:
    if entry.quick is not None and entry.quick > entry.games:
        raise OptionError(f"quick: {entry.quick} is more than the cell's {entry.games} games")
    if not quick:
        return entry.games
    return math.ceil(entry.games / _QUICK_SHARE) if entry.quick is None else entry.quick


def _beside(name: str, folder: Path) -> str:
    """Paths in a suite start from the suite's own folder."""
    try:
        if parse(name).kind in ("built-in", "module"):
            return name
    except OptionError:
        if not os.path.exists(folder / name.partition("?")[0]) and ".py:" not in name:
            raise
    return os.path.join(folder, os.path.expanduser(name))


def _label(entry: SuiteCell, game: Game) -> str:
    brief = Setting.of(game).brief_options
    words = [f"{name}={brief.get(name, value)}" for name, value in entry.options.items()]
    if entry.others is not None:
        words.append(f"{'with' if game.cooperative else 'against'} {entry.others}")
    return " ".join(words) or game.id
