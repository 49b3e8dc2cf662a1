"""Text observations that survive the shared memory of Gymnasium's `AsyncVectorEnv`.

That env reads its shared memory once, when it is built, and counts on getting a live view. For a plain Text
space it gets strings, and so returns the same meaningless text after every step.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector.utils import read_from_shared_memory


class SharedText(spaces.Text):
    """A Text space for which Gymnasium gets a live view of shared memory."""


class _LiveTexts(Sequence[str]):
    """Decodes a text when it is asked for. A copy is a tuple, as the other vector envs give."""

    def __init__(self, space: SharedText, memory: Any, n: int = 1) -> None:
        self._characters = space.character_list
        self._codes = np.frombuffer(memory.get_obj(), np.int32).reshape(n, space.max_length)

    def __len__(self) -> int:
        return len(self._codes)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return tuple(self[row] for row in range(len(self))[index])
        codes = self._codes[index]
        # Gymnasium pads with the code after the last character's.
        return "".join([self._characters[code] for code in codes[codes < len(self._characters)].tolist()])

    def __reduce__(self) -> tuple[Any, ...]:
        return tuple, (list(self),)


read_from_shared_memory.register(SharedText, _LiveTexts)  # type: ignore[arg-type]


def with_shared_text(space: spaces.Space[Any]) -> spaces.Space[Any]:
    """An equal space, in which every Text is a SharedText."""
    if isinstance(space, spaces.Dict):
        return spaces.Dict([(key, with_shared_text(part)) for key, part in space.items()])
    if isinstance(space, spaces.Tuple):
        return spaces.Tuple(map(with_shared_text, space))
    if type(space) is not spaces.Text:
        return space
    # In sorted order, a character has the same code in every process.
    characters = "".join(sorted(space.character_set))
    return SharedText(space.max_length, min_length=space.min_length, charset=characters)
