"""The part of the position format that all games share."""

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import Field

from ..compiled.header import Status
from ..compiled.primitives import signed
from ..errors import PositionError
from ..files.schema import GameOptions, Hexadecimal, Schema, validate
from .games import game as make_game
from .position import Position


class SavedPosition(Schema):
    format: Literal[1] = 1
    game: str
    options: GameOptions = Field(default_factory=dict)
    observation: str = "flat"
    reward: str = "outcome"
    status: Literal["playing", "terminated", "truncated"] = "playing"
    revealed: bool = False
    rng: Hexadecimal = "0"
    history: list[tuple[int, str]] = Field(default_factory=list)
    state: dict[str, Any]


def export_position(position: Position) -> dict[str, Any]:
    game = position.game
    record = position.record
    encoder = game.encoder().name
    names = game.ruleset.action_names
    return {
        "format": 1,
        "game": game.id,
        "options": game.options,
        # A user's own encoder is code, which JSON cannot carry.
        "observation": encoder if encoder in game.ruleset.encoders() else "flat-v0",
        "reward": game.reward,
        "status": Status(record.status).name.lower(),
        "revealed": position.revealed,
        "rng": f"{int(record.rng) % 2**64:016x}",
        "history": [[seat, names[action]] for seat, action in position.moves],
        "state": game.ruleset.export_state(record),
    }


def import_position(data: Mapping[str, Any]) -> Position:
    saved = validate(SavedPosition, data, "position", PositionError)
    try:
        game = make_game(
            saved.game, **{**saved.options, "observation": saved.observation, "reward": saved.reward}
        )
    except ValueError as fault:
        raise PositionError(f"position: {fault}") from None
    moves = []
    for number, (seat, name) in enumerate(saved.history):
        try:
            moves.append((game.check_seat(seat), game.action_id(name)))
        except ValueError as fault:
            raise PositionError(f"position: history[{number}]: {fault}") from None
    position = Position(game, game.new_states(1), moves)
    record = position.record
    record.rng = signed(int(saved.rng, 16))
    record.status = Status[saved.status.upper()]
    record.revealed = saved.revealed
    game.ruleset.import_state(saved.state, record)
    game.engine.refresh_one.run(game.ruleset.data, position.states)
    if not position.done and not position.legal_actions():
        raise PositionError("position: the game is not over, yet no action is legal")
    return position
