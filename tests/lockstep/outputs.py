"""Short digests of what a position shows."""

import hashlib

import numpy as np


def encoders_of(game):
    """The versioned names of the game's own encoders."""
    return sorted(game.ruleset.encoders())


def state_encoders_of(game):
    """Those that read the state alone, and so give the same for a loaded position."""
    return [name for name in encoders_of(game) if not game.encoder(name).uses_events]


def as_bytes(value):
    """Of an array, or of a list or dict of them."""
    if isinstance(value, dict):
        return b"".join(key.encode() + as_bytes(value[key]) for key in sorted(value))
    if isinstance(value, list):
        return b"".join(map(as_bytes, value))
    array = np.asarray(value)
    return f"{array.dtype}{array.shape}".encode() + array.tobytes()


def digest(value):
    return hashlib.sha256(as_bytes(value)).hexdigest()[:6]


def viewer_after(step, position):
    """The mover, who is shown the most, after even steps, and each seat by turns after odd ones."""
    return step // 2 % position.game.players if step % 2 else position.seat
