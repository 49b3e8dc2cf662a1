"""The `history` encoder, which gives the moves that every state remembers."""

import numpy as np

from ..compiled.header import MAX_ACTIONS, REMEMBERED_MOVES
from ..compiled.jit import Array, Record, compiled
from ..compiled.primitives import wide
from ..core.encoders import CompiledEncoder, Field


@compiled
def _write_history(rules: Record, state: Record, viewer: int, out: Array) -> None:
    for row in range(REMEMBERED_MOVES):
        move = wide(state.past_moves[row]) - 1
        played = move >= 0
        place = move // MAX_ACTIONS - viewer
        out[row, 0] = played
        out[row, 1] = (place + rules.players * (place < 0)) * played
        out[row, 2] = move % MAX_ACTIONS * played


def history_encoder(rules: Record) -> CompiledEncoder:
    """A row for each of the last moves, with the newest last. Every action is public."""
    fields = (
        Field("played", (1,), 0, 1, "The row holds a move. Those before the game's first are all zeros."),
        Field("seat", (1,), 0, int(rules.players) - 1, "Who moved, counted clockwise from the viewer."),
        Field("action", (1,), 0, int(rules.num_actions) - 1, "The action's id."),
    )
    return CompiledEncoder("history-v0", _write_history, fields, (REMEMBERED_MOVES,), np.int16)
