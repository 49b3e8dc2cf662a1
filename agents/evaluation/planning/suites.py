"""Benchmark suites: fixed deals and pinned players, described in a file."""

import math
import os
from importlib import resources
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

import jpenv
from jpenv import FileError, Game, InputError, OptionError
from jpenv.core.registry import versioned
from jpenv.files.components import with_components_beside
from jpenv.files.reading import read_mapping
from jpenv.files.schema import GameOptions, Name, Schema, validate, whole_number

from ...players.names import parse
from .entrants import Roster
from .plans import MOST_GAMES, Cell, Plan, Setting, one_among

_QUICK_SHARE = 10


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
    return {path.stem: path for path in sorted(folder.glob("*.yaml"))}


def suite_seeds() -> set[int]:
    """The seeds of the built-in suites."""
    return {read_mapping(path, FileError)["seed"] for path in built_in_suites().values()}


def plan_suite(source: str | os.PathLike[str], roster: Roster, quick: bool) -> Plan:
    """Each cell has deals of its own, and the quick form plays the first of them."""
    path = _find(source)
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
    )


def _find(source: str | os.PathLike[str]) -> Path:
    built_in = built_in_suites()
    try:
        return built_in[versioned(source, list(built_in), "suite")]
    except OptionError as fault:
        if Path(source).suffix or os.path.isfile(source):
            return Path(source).expanduser()
        raise OptionError(f"{fault}; or a YAML file's path") from None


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
