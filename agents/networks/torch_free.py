"""Plays the modules `slab` and `park` without torch. Each function mirrors a `forward`.

`slab` gives symmetric moves equal logits, so rounding picks between them. Here every sum has a fixed order,
which makes that choice the same on any machine and in any batch.
"""

from collections.abc import Callable
from itertools import count, takewhile
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jpenv import Game
from jpenv.compiled.jit import Array, Kernel
from jpenv.compiled.primitives import scratch, wide
from jpenv.compiled.vectors import BLOCK, add_rows
from jpenv.core.states import States, masks, movers

from .base import Network, NetworkOutput, TrainableNetwork, Weights
from .inputs import ACTION_MASK, checked_output
from .layers import Floats, aligned
from .value import WORK

_SIDES = 6
_SLOTS = _SIDES + 2
# So many positions stay in the processor's cache.
_POSITIONS_AT_ONCE = 32
_LOG1P = np.log1p(np.arange(128)).astype(np.float32)


class TorchFreeNetwork(Network):
    """`restore` builds the same network in torch."""

    def __init__(
        self, module: str, weights: Weights, places: int, restore: Callable[[], TrainableNetwork]
    ) -> None:
        self.name = module
        self.weights = weights
        self._places = places
        self._restore = restore
        self._matrices: dict[str, tuple[Floats, Floats]] = {}

    @property
    def places(self) -> int:
        return self._places

    def in_torch(self) -> Network:
        return self._restore()

    def predict(self, game: Game, states: States, threads: int = 1) -> NetworkOutput:
        forward = {"slab": _slab, "park": _park}[self.name]
        logits = np.empty((len(states), game.num_actions))
        values = np.empty((len(states), self.places))
        for start in range(0, len(states), _POSITIONS_AT_ONCE):
            rows = slice(start, start + _POSITIONS_AT_ONCE)
            logits[rows], all_values = forward(self, game, states[rows])
            values[rows] = all_values[:, : self.places]
        return checked_output(self.name, logits, values, {ACTION_MASK: masks(game, states, movers(states))})

    def __call__(self, layer: str, inputs: Floats, sides: tuple[int, int] | None = None) -> Floats:
        """A linear layer; or with its inputs and outputs on each side, a `TileLinear`."""
        if layer not in self._matrices:
            weight = self.weights[f"{layer}.weight"]
            bias = self.weights.get(f"{layer}.bias", np.zeros_like(weight[:, 0]))
            weight, bias = (weight, bias) if sides is None else _untied(weight, bias, *sides)
            padded = np.pad(weight.T, ((0, 0), (0, -len(weight) % BLOCK)))
            self._matrices[layer] = aligned(padded.ravel()), bias
        matrix, bias = self._matrices[layer]
        rows = np.ascontiguousarray(inputs, np.float32).reshape(-1, inputs.shape[-1])
        product = np.zeros((len(rows), len(matrix) // rows.shape[1]), np.float32)
        _multiply.run(rows, matrix, product)
        return (product[:, : len(bias)] + bias).reshape(*inputs.shape[:-1], len(bias))


def _add_product(inputs: Array, matrix: Array, product: Array) -> None:
    work = scratch(WORK)
    width = product.shape[1]
    for row in range(len(inputs)):
        size = 0
        for column in range(inputs.shape[1]):
            work.changed[size] = column
            work.changes[size] = inputs[row, column]
            size += wide(inputs[row, column] != 0)
        for start in range(0, width, BLOCK):
            add_rows(product[row], start, matrix, start, width, work.changed, work.changes, size)


_multiply = Kernel(_add_product)


def _untied(weight: Floats, bias: Floats, inputs: int, outputs: int) -> tuple[Floats, Floats]:
    sides, centre = np.split(weight, [_SIDES * inputs], axis=1)
    turned = np.stack([np.hstack([np.roll(sides, side * inputs, axis=1), centre]) for side in range(_SIDES)])
    weight = np.vstack([*turned[:, :outputs], turned[:, outputs:].mean(axis=0)])
    return weight, np.concatenate([np.tile(bias[:outputs], _SIDES), bias[outputs:]])


def _relu(units: Floats) -> Floats:
    return np.maximum(units, 0)


def _slab(net: TorchFreeNetwork, game: Game, states: States) -> tuple[NDArray[Any], Floats]:
    encoder: Any = game.encoder("rows-v0")
    tiles, pieces, table = encoder.split(encoder.encode(game, states, movers(states))).values()
    context = _relu(net("context", _LOG1P[table[:, 0]]))
    pieces = _relu(net("piece_in", 2 * _LOG1P[pieces]) + net("piece_context", context)[:, None])
    kin = np.einsum("ij,njk->nik", encoder.same_skeleton, pieces, dtype=float)
    pieces = _relu(net("piece_mix", np.dstack([pieces, kin / 2])))

    position, tile = tiles[:, :, 0].nonzero()
    row_of = np.full((len(states), tiles.shape[1] + 1), -1)
    row_of[position, tile] = np.arange(len(tile))
    beyond = row_of[position[:, None], encoder.neighbours[tile]]
    partners = np.arange(len(tile) * _SLOTS).reshape(-1, _SLOTS)
    np.copyto(partners[:, :_SIDES], beyond * _SLOTS + (np.arange(_SIDES) + 3) % _SIDES, where=beyond >= 0)

    first, facts = np.split(tiles[position, tile], [encoder.tables["tiles"].slices["sides"].start], axis=1)
    known = np.hstack([_relu(net("unknown_piece", context))[:, None], pieces])
    channels = net.weights["send.0.weight"].shape[1] // _SLOTS
    inputs = np.hstack([facts, first[:, 2:], known[position, first[:, 1]]])
    units = net("tile_in", inputs, (facts.shape[1] // _SIDES, channels))
    for block in takewhile(lambda block: f"send.{block}.weight" in net.weights, count()):
        sent = _relu(net(f"send.{block}", units, (channels, channels)))
        sent = sent.reshape(-1, channels).take(partners, axis=0).reshape(units.shape)
        units += net(f"receive.{block}", sent, (channels, channels))
    units = _relu(units)

    summary = np.pad(_relu(net("summary", units, (channels, 0))), ((0, 1), (0, 0)))[row_of]
    pooled = [summary.sum(axis=1) / 8, summary.max(axis=1), pieces.sum(axis=1) / 4]
    trunk = _relu(net("trunk", np.hstack([context, *pooled])))
    units = _relu(
        net("tile_scorer", np.hstack([units, net("tile_hint", trunk)[position]]), (channels, channels))
    )
    on_tiles = np.zeros((len(states), *encoder.tables["tiles"].actions.shape))
    on_tiles[position, tile] = net("tile_logits", units, (channels, 2))
    on_pieces = net("piece_logits", _relu(net("piece_scorer", pieces) + net("piece_hint", trunk)[:, None]))
    logits = _logits(game, [on_tiles, on_pieces, net("table_logits", trunk)])
    return logits, net("value.2", _relu(net("value.0", trunk)))


def _park(net: TorchFreeNetwork, game: Game, states: States) -> tuple[NDArray[Any], Floats]:
    encoder: Any = game.encoder("rows-v0")
    tables = encoder.split(encoder.encode(game, states, movers(states)) * net.weights["scale"])
    table = tables.pop("table")[:, 0]
    units = {
        name: _relu(net(f"embeddings.{name}", rows) + net.weights[f"embeddings.{name}.row_bias"])
        for name, rows in tables.items()
    }
    sums = [each.sum(axis=1) / 2 for each in units.values()]
    trunk = np.hstack([table, tables["seats"].reshape(len(states), -1), *sums])
    trunk = _relu(net("trunk.2", _relu(net("trunk.0", trunk))))
    scores = [net("table_logits", trunk)]
    for name in [name for name in units if encoder.tables[name].actions.size]:
        hidden = _relu(
            net(f"scorers.{name}.first", units[name]) + net(f"scorers.{name}.hint", trunk)[:, None]
        )
        scores.append(net(f"scorers.{name}.logits", _relu(net(f"scorers.{name}.second", hidden))))
    return _logits(game, scores), net("value", trunk)


def _logits(game: Game, scores: list[NDArray[Any]]) -> NDArray[Any]:
    """Adds the scores of the tables' rows to their actions."""
    encoder: Any = game.encoder("rows-v0")
    size = len(scores[0])
    # A place without an action adds to one spare logit.
    width = game.num_actions + 1
    places = encoder.actions % width + width * np.arange(size)[:, None]
    weights = np.hstack([each.reshape(size, -1) for each in scores])
    sums = np.bincount(places.ravel(), weights.ravel(), size * width)
    return sums.reshape(size, width)[:, :-1]
