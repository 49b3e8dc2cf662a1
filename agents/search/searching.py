"""One search, from a resampled position to the visits of its actions."""

import math
import time
from collections.abc import Callable
from typing import Annotated, cast

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from jpenv import Game
from jpenv.core.encoders import CompiledEncoder
from jpenv.core.states import SEAT, States
from jpenv.files.schema import Schema, whole_number

from .growth import MOST_PER_WALK, grower
from .tree import EDGE, MAX_EDGES, NODE, NONE, back_up

# For a batch of positions: a prior for each action, and each seat's value.
Guide = Callable[[Game, States], tuple[NDArray[np.float64], NDArray[np.float64]]]

# A search stops early rather than hold more nodes, each of up to 5 KB.
_MOST_NODES = 200_000


class Settings(Schema):
    simulations: Annotated[int, whole_number(1, 10**9)] | None
    seconds: Annotated[float, Field(gt=0)] | None
    exploration: Annotated[float, Field(ge=0)]
    temperature: Annotated[float, Field(ge=0.1)]
    batch: Annotated[int, whole_number(1, 1024)]

    @model_validator(mode="after")
    def _has_budget(self) -> "Settings":
        if self.simulations is None and self.seconds is None:
            raise ValueError("give simulations or seconds")
        return self


def search(game: Game, root: States, guide: Guide, settings: Settings) -> NDArray[np.float64]:
    """A weight for each action: its visits, with ties broken by the prior."""
    budget = settings.simulations or 2**62
    flat = cast(CompiledEncoder, game.encoder("flat-v0"))
    grow = grower(game.engine, flat.write).run
    seen = np.zeros(-(-flat.shape[0] // 8) * 8, np.int8)
    room = min(budget * MOST_PER_WALK, _MOST_NODES) + 1
    states = np.empty((room, root.shape[1]), np.uint8)
    nodes = np.empty(room * NODE.itemsize, np.uint8)
    edges = np.empty(room * MAX_EDGES * EDGE.itemsize, np.uint8)
    top = nodes[: NODE.itemsize].view(NODE)
    states[0] = root[0]
    top[0] = 0
    top["parent"] = NONE
    top["mover"] = root[0, SEAT]
    back_up.run(states, nodes, edges, 0, *guide(game, states[:1]), settings.temperature)
    choices = edges[: top["edges"][0] * EDGE.itemsize].view(EDGE)
    visits = choices["visits"]
    size = 1
    done = 0
    grow(game.ruleset.data, states, nodes, edges, size, 0, settings.exploration, seen)
    # The clock starts only now, so that compiling does not use up the first search.
    deadline = time.perf_counter() + (settings.seconds or math.inf)
    while (
        len(choices) > 1
        and time.perf_counter() < deadline
        and not _is_settled(visits.tolist(), budget - done)
    ):
        walks = min(settings.batch, 1 + done // 4, budget - done, (room - size) // MOST_PER_WALK)
        if walks == 0:
            break
        first = size
        done = done + walks
        size = grow(game.ruleset.data, states, nodes, edges, size, walks, settings.exploration, seen)
        if size > first:
            back_up.run(states, nodes, edges, first, *guide(game, states[first:size]), settings.temperature)
    weights = np.zeros(game.num_actions)
    weights[choices["action"]] = visits + choices["prior"]
    return weights


def _is_settled(visits: list[int], left: int) -> bool:
    """Whether the simulations that are left could not change the choice."""
    second, most = sorted(visits)[-2:]
    return most - second > left
