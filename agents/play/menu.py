"""What the page may choose for a new game.

It chooses only by number among what is listed here, so it can never name a file or code to load.
"""

from typing import Annotated, Any, Literal, NamedTuple, get_args, get_origin

from pydantic import Field

import jpenv
from jpenv import Game, InputError, OptionError
from jpenv.core.agents import name_of
from jpenv.core.registry import registrations
from jpenv.files.schema import Schema

from ..catalogue import OUTSIDE, agent_ids
from .session import PlaySession

Number = Annotated[int, Field(strict=True, ge=0)]
# Their descriptions tell what to type on the command line, which is of no use in a menu.
_TYPED_ELSEWHERE = ("components", "employees")


class SetUp(Schema):
    """Each number is a place in one of the menu's lists."""

    game: Number
    options: dict[str, Number]
    # None for the person.
    seats: Annotated[list[Number | None], Field(max_length=64)]


class _Entry(NamedTuple):
    game: Game
    choices: dict[str, list[Any]]
    agents: list[Any]


def menu(session: PlaySession) -> dict[str, Any]:
    """The lists as text, with the present game's choices."""
    entries = _entries(session)
    games = []
    for entry in entries:
        game = session.game if session.game.id == entry.game.id else entry.game
        fields = game.ruleset.registration.options_type.model_fields
        options = [
            {
                "name": name,
                "about": "" if name in _TYPED_ELSEWHERE else fields[name].description or "",
                "values": [_label(value) for value in values],
                "chosen": values.index(game.options[name]) if game.options.get(name, ...) in values else 0,
            }
            for name, values in entry.choices.items()
        ]
        agents = [name_of(source) for source in entry.agents]
        games.append(
            {"title": game.ruleset.title, "players": game.players, "options": options, "agents": agents}
        )
    return {"games": games, "chosen": [entry.game.id for entry in entries].index(session.game.id)}


def set_up(session: PlaySession, wanted: SetUp) -> None:
    entry = _chosen(_entries(session), wanted.game, "game")
    options = {name: _chosen(entry.choices.get(name, []), at, name) for name, at in wanted.options.items()}
    game = jpenv.game(entry.game.id, **{**entry.game.options, **options})
    if len(wanted.seats) != game.players or wanted.seats.count(None) > 1:
        raise OptionError(f"seats: give {game.players} players, of whom at most one is you")
    others = [_chosen(entry.agents, at, "seats") for at in wanted.seats if at is not None]
    session.set_up(game, others, wanted.seats.index(None) if None in wanted.seats else None)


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
        names = [name.removesuffix("-v0") for name in agent_ids(game) if name not in OUTSIDE]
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
