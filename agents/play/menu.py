"""The form for a new game.

The page chooses only by number among what is listed here, so it can never name a file or code to load.
"""

from typing import Annotated, Any, Literal, NamedTuple, get_args, get_origin

from pydantic import Field

import jpenv
from jpenv import Game, InputError, OptionError
from jpenv.core.registry import registrations
from jpenv.files.schema import Schema
from jpenv.seating.agents import name_of

from ..players.loading import first_fitting
from ..players.names import THIRD_PARTY, agent_ids
from .session import PlaySession, notice_for

Number = Annotated[int, Field(strict=True, ge=0)]
# Their descriptions tell what to type on the command line, which is of no use in a menu.
_TYPED_ELSEWHERE = ("components", "employees")


class SetUp(Schema):
    """Each number is a place in one of the menu's lists."""

    game: Number
    options: dict[str, Number]
    # None for the person.
    seats: Annotated[tuple[Number | None, ...], Field(max_length=64)] = ()


class _Entry(NamedTuple):
    game: Game
    choices: dict[str, list[Any]]
    agents: list[Any]


def menu(session: PlaySession, wanted: SetUp | None) -> dict[str, Any]:
    """The lists for the wanted game, or the present one. `possible` says which of their values can start."""
    entries = _entries(session)
    chosen = wanted.game if wanted else [entry.game.id for entry in entries].index(session.game.id)
    entry = _chosen(entries, chosen, "game")
    game = _game_of(entry, wanted) if wanted else session.game
    fields = game.ruleset.registration.options_type.model_fields
    options = [
        {
            "name": name,
            "about": "" if name in _TYPED_ELSEWHERE else fields[name].description or "",
            "values": [_label(value) for value in values],
            "possible": [_allows(game, name, value) for value in values],
            "chosen": values.index(game.options.get(name, fields[name].default)),
        }
        for name, values in entry.choices.items()
    ]
    return {
        "games": {"name": "game", "values": [each.game.ruleset.title for each in entries], "chosen": chosen},
        "options": options,
        "players": game.players,
        "agents": [name_of(source) for source in entry.agents],
        "possible": [first_fitting([source], game) is not None for source in entry.agents],
        "notice": notice_for(session.judge_for(game)),
    }


def set_up(session: PlaySession, wanted: SetUp) -> None:
    entry = _chosen(_entries(session), wanted.game, "game")
    game = _game_of(entry, wanted)
    if len(wanted.seats) != game.players or wanted.seats.count(None) > 1:
        raise OptionError(f"seats: give {game.players} players, of whom at most one is you")
    named = [_chosen(entry.agents, at, "seats") for at in wanted.seats if at is not None]
    others = [first_fitting([source], game) or source for source in named]
    session.set_up(game, others, wanted.seats.index(None) if None in wanted.seats else None)


def _game_of(entry: _Entry, wanted: SetUp) -> Game:
    options = {name: _chosen(entry.choices.get(name, []), at, name) for name, at in wanted.options.items()}
    return jpenv.game(entry.game.id, **{**entry.game.options, **options})


def _allows(game: Game, option: str, value: Any) -> bool:
    try:
        jpenv.game(game.id, **{**game.options, option: value})
    except InputError:
        return False
    return True


def _chosen(values: list[Any], place: int, what: str) -> Any:
    if place >= len(values):
        raise OptionError(f"{what}: the menu has no such choice")
    return values[place]


def _entries(session: PlaySession) -> list[_Entry]:
    entries = []
    for registered in registrations():
        is_first = registered.id == session.first_game.id
        try:
            game = session.first_game if is_first else jpenv.game(registered.id)
        except InputError:
            # Another package's game may need options.
            continue
        names = [name.removesuffix("-v0") for name in agent_ids(game) if name not in THIRD_PARTY]
        named = [source for source in session.first_others if source not in names]
        entries.append(_Entry(game, _choices(game), [*_distinct(named), *names]))
    return entries


def _choices(game: Game) -> dict[str, list[Any]]:
    listed = game.ruleset.artist().guide.choices(game.start(0).dealt_game)
    choices = {}
    for name, field in game.ruleset.registration.options_type.model_fields.items():
        literals = get_args(field.annotation) if get_origin(field.annotation) is Literal else ()
        if values := listed.get(name) or ([True, False] if field.annotation is bool else literals):
            choices[name] = _distinct([*values, game.options.get(name, field.default)])
    return choices


def _distinct(values: list[Any]) -> list[Any]:
    return [value for index, value in enumerate(values) if value not in values[:index]]


def _label(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, dict):
        return f"{value.get('name', 'components')} (from the command)"
    if isinstance(value, list | tuple):
        return ", ".join(map(str, value))
    return "the usual" if value is None else str(value)
