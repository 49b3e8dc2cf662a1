"""The record of a game: its deal and its moves."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field, model_validator

from .compiled.header import Status
from .compiled.primitives import signed
from .core.component_pools import pool_name
from .core.games import Game
from .core.games import game as make_game
from .core.history import NotedAction, with_notes
from .core.position import Position
from .errors import FileError, IllegalActionError, InputError, OptionError, PositionError
from .files.reading import read_mapping
from .files.schema import (
    GameOptions,
    Hexadecimal,
    Schema,
    canonical,
    tidy,
    validate,
    whole_number,
    with_plain_keys,
)
from .files.writing import write_whole

FORMAT = 1


class _Deal(Schema):
    key: Hexadecimal
    episode: Annotated[int, whole_number(0, 2**53)]


class _Ending(Schema):
    status: Literal["playing", "terminated", "truncated"]
    scores: list[float]


class _SavedReplay(Schema):
    format: Literal[1]
    game: str
    options: GameOptions
    fingerprint: Hexadecimal
    names: list[str]
    note: str = ""
    deal: _Deal | None = None
    start: dict[str, Any] | None = None
    moves: list[str]
    move_notes: list[tuple[Annotated[int, whole_number(0, 2**31)], str]] = Field(default_factory=list)
    ending: _Ending

    @model_validator(mode="after")
    def _has_one_beginning(self) -> _SavedReplay:
        if (self.deal is None) == (self.start is None):
            raise ValueError("give either `deal` or `start`")
        for index, _ in self.move_notes:
            if index >= len(self.moves):
                raise ValueError(f"move_notes: there is no move {index}; they count from 0")
        return self


class Replay:
    """The record of a game. `Replay.of(position)` and `Replay.load(path)` are the usual ways to get one.

    Args:
        start: The first position, which may be a loaded, resampled or hand-built one.
        actions: The actions that were played from it, as ids or names. A `NotedAction` keeps its note.
        names: Who played each seat. By default they are "player_0", "player_1" and so on.
        note: Free text to keep with the record.

    Attributes:
        game: The `Game` that was played.
        actions: The ids of the actions, in order.
        names: Who played each seat.
        note: The free text.
    """

    def __init__(
        self,
        start: Position,
        actions: Iterable[int | str],
        names: Sequence[str] | None = None,
        note: str = "",
    ) -> None:
        self.game = start.game
        self.note = str(note)
        self.names = tuple(
            tidy(str(name)) for name in names or (f"player_{seat}" for seat in range(self.game.players))
        )
        if len(self.names) != self.game.players or isinstance(names, str):
            raise OptionError(f"names: got {names!r}; give one for each of the {self.game.players} seats")
        self._start = Position(self.game, start.states.copy())
        self._end = self._start.copy()
        for number, action in enumerate(actions, 1):
            try:
                self._end.apply(action)
            except IllegalActionError as fault:
                raise IllegalActionError(f"move {number}: {fault}") from None
        self.actions = tuple(action for _, action in self._end.moves)

    @classmethod
    def of(cls, position: Position, names: Sequence[str] | None = None, note: str = "") -> Replay:
        """The game that led to a position, from its deal.

        Args:
            position: A position that knows its deal and all its moves. For an env, pass
                `env.unwrapped.position`.
            names: Who played each seat. By default they are "player_0", "player_1" and so on.
            note: Free text to keep with the record.
        """
        if position.origin is not None:
            key, episode = position.origin
            actions = with_notes([action for _, action in position.moves], position.moves.notes)
            with suppress(IllegalActionError):
                replay = cls.from_deal(position.game, key, actions, names, note, episode=episode)
                if replay._end.to_dict() == position.to_dict():
                    return replay
        raise PositionError(
            "this position does not know its deal and all its moves: it was loaded, resampled or changed, "
            "or its batch keeps no history; record such a game with jpenv.Replay(first_position, actions)"
        )

    @classmethod
    def from_deal(
        cls,
        game: Game,
        key: int,
        actions: Iterable[int | str],
        names: Sequence[str] | None = None,
        note: str = "",
        *,
        episode: int = 0,
    ) -> Replay:
        """The game that starts from a deal's key, which is how tournaments deal.

        Args:
            game: The `Game` that was played.
            key: The deal's key, a whole number. A result's CSV lists it in hexadecimal.
            actions: The actions that were played, as ids or names.
            names: Who played each seat. By default they are "player_0", "player_1" and so on.
            note: Free text to keep with the record.
            episode: Which of the key's games it was, counted from 0.
        """
        start = game.deal(np.array([signed(int(key))], np.int64), episode)
        replay = cls(start, actions, names, note)
        replay._start.origin = start.origin
        replay._end.origin = start.origin
        return replay

    @property
    def start(self) -> Position:
        """A copy of the first position."""
        return self._start.copy()

    @property
    def end(self) -> Position:
        """A copy of the position after the last move."""
        return self._end.copy()

    @property
    def move_notes(self) -> dict[int, str]:
        """The notes that players attached to their moves, by the move's index in `actions`."""
        return dict(self._end.moves.notes)

    def noted_actions(self) -> list[int]:
        """`actions`, each with its note if it has one."""
        return with_notes(self.actions, self._end.moves.notes)

    def positions(self) -> Iterator[Position]:
        """Yields the start, and then the position after each move."""
        position = self.start
        yield position.copy()
        for action in self.actions:
            position.apply(action)
            yield position.copy()

    def to_dict(self) -> dict[str, Any]:
        """The record as JSON data."""
        game = self.game
        if self._start.origin is None:
            whole = self._start.to_dict()
            kept = ("status", "rng", "past_moves", "state")
            beginning: dict[str, Any] = {"start": {key: whole[key] for key in kept if key in whole}}
        else:
            key, episode = self._start.origin
            beginning = {"deal": {"key": f"{key % 2**64:016x}", "episode": episode}}
        return {
            "format": FORMAT,
            "game": game.id,
            "options": game.options,
            "fingerprint": game.fingerprint,
            "names": list(self.names),
            "note": self.note,
            **beginning,
            "moves": [game.action_name(action) for action in self.actions],
            **({"move_notes": list(map(list, self.move_notes.items()))} if self.move_notes else {}),
            "ending": _ending(self._end),
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any], origin: object = "replay") -> Replay:
        """Plays the whole record, and refuses it if these rules and components do not give the same game.

        Args:
            data: What `to_dict` returns.
            origin: What error messages call the data, such as its file's name.
        """
        data = with_plain_keys(data, origin, FileError) if isinstance(data, Mapping) else {}
        if "moves" not in data:
            raise FileError(f"{origin}: this is no replay: it lists no `moves`")
        if canonical(data.get("format")) not in (f"{FORMAT}", f"{FORMAT}.0"):
            raise FileError(
                f"{origin}: it has format {data.get('format')!r}, and this jpenv reads format {FORMAT}"
            )
        saved = validate(_SavedReplay, data, origin, FileError)
        try:
            replay = cls._played(saved)
        except IllegalActionError as fault:
            raise FileError(f"{origin}: it was edited, or recorded with other rules: {fault}") from None
        except InputError as fault:
            raise FileError(f"{origin}: {fault}") from None
        if _ending(replay._end) != saved.ending.model_dump():
            raise FileError(
                f"{origin}: it was edited, or recorded with other rules: its moves end in "
                f"{_ending(replay._end)}, not in the recorded {saved.ending.model_dump()}"
            )
        return replay

    @classmethod
    def _played(cls, saved: _SavedReplay) -> Replay:
        components = saved.options.get("components")
        if isinstance(components, str) and not (
            re.fullmatch(r"[\w -]+", components) or pool_name(components)
        ):
            raise FileError("components: a record names a built-in set or holds its own; it opens no file")
        game = make_game(saved.game, **saved.options)
        if game.fingerprint != saved.fingerprint:
            raise FileError(
                f"it was recorded with other components or options than {game!r} has here "
                f"(fingerprint {saved.fingerprint}, not {game.fingerprint})"
            )
        moves: list[int | str] = list(saved.moves)
        for index, note in saved.move_notes:
            moves[index] = NotedAction(game.action_id(saved.moves[index]), note)
        if saved.deal is not None:
            key = int(saved.deal.key, 16)
            return cls.from_deal(game, key, moves, saved.names, saved.note, episode=saved.deal.episode)
        whole = {
            **with_plain_keys(saved.start or {}, "start", FileError),
            "game": game.id,
            "options": saved.options,
        }
        start = Position.from_dict(whole)
        return cls(start, moves, saved.names, saved.note)

    def save(self, path: str | os.PathLike[str], seat: int | None = None, scale: float = 0.75) -> None:
        """Writes the record, a page with a slider, or an animation.

        Args:
            path: The file to write. Its ending chooses the form: .json for the record, .html for the page, or
                .gif for the animation.
            seat: A page or an animation shows only what this seat knew. By default it shows everything.
            scale: The size of an animation, from 0.1 to 4.
        """
        suffix = Path(path).suffix.lower()
        if suffix in (".html", ".gif"):
            # Imported late, so that only those who draw load Pillow.
            from .drawing import animation

            write_whole(
                path, animation.gif(self, seat, scale) if suffix == ".gif" else animation.page(self, seat)
            )
        elif suffix != ".json":
            raise OptionError(f"{path}: give a name that ends in .json, .html or .gif")
        elif seat is not None:
            raise OptionError(
                "seat: a .json record holds the whole game; for one seat's view, write .html or .gif"
            )
        else:
            write_whole(path, json.dumps(self.to_dict()) + "\n")

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Replay:
        """Reads a record, and checks it by playing it.

        Args:
            path: A .json file that `save` wrote, or the same data as YAML.
        """
        return cls.from_dict(read_mapping(path, FileError, "replay"), path)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Replay) and self.to_dict() == other.to_dict()

    def _repr_html_(self) -> str:
        from .drawing import animation

        return animation.frame(self)

    def __repr__(self) -> str:
        return f"<Replay of {self.game.id}: {len(self.actions)} moves by {', '.join(self.names)}>"


def _ending(position: Position) -> dict[str, Any]:
    return {"status": Status(position.record.status).name.lower(), "scores": position.scores().tolist()}
