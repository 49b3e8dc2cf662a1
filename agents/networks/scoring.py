"""The built-in network, which scores every legal action from its row of the `actions` encoder.

A trunk reads a summary of the position: the encoder's context columns and the largest value of each other
column over the legal actions; perhaps the `flat` observation too. It gives each seat's value, and a hint. A
small scorer, shared by all actions, turns one action's columns and that hint into a logit.

The network plays in compiled code, whose result does not vary with the batch's size. It learns in
`modules.py`.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, NamedTuple, cast

import numpy as np
from gymnasium.spaces import Box
from numpy.typing import NDArray

import jpenv
from jpenv import Game, OptionError
from jpenv.compiled.engine import NO_ACTION, Engine, Writer, write_nothing
from jpenv.compiled.header import GENERATOR, Status, next_legal, uniform
from jpenv.compiled.jit import Array, Kernel, Record, compiled, inlined
from jpenv.compiled.primitives import first_n, record_at, record_type, scratch, where_between, wide
from jpenv.compiled.threads import run_rows
from jpenv.compiled.vectors import BLOCK, add_weighted, copy_floats, rectified_dot
from jpenv.core.encoders import CompiledEncoder, pack_actions
from jpenv.core.states import States, movers

from .base import LOWEST_LOGIT, NetworkOutput, TrainableNetwork, Weights
from .layers import MAX_WIDTH, aligned, dense_layer, output_unit, pack_layer, pack_outputs

# The encoders that it can read. A stored recipe that names none means the first.
ENCODERS = ("actions-v0", "actions-v1")
FLAT = "flat-v0"
# The layers that read the encoders' columns, which `scale` multiplies first.
INPUT_LAYERS = ("trunk_1", "scorer_1")
MAX_COLUMNS = 512
MAX_FLAT_COLUMNS = 4096

_ACTIVATIONS = record_type(
    [
        ("trunk_1", "f4", MAX_WIDTH),
        ("trunk_2", "f4", MAX_WIDTH),
        ("hint", "f4", BLOCK),
        ("scorer_1", "f4", BLOCK),
        ("scorer_2", "f4", BLOCK),
        ("summary", "i1", MAX_COLUMNS + MAX_FLAT_COLUMNS),
    ]
)
_MIN_ROWS_PER_THREAD = 8
_NO_SEEDS = np.zeros(0, np.int64)
_GAMES = 32
_STEPS = 150
# No input can exceed this, however rare its column is in random play.
_LARGEST_INPUT = 10
# Its many columns would drown the summary's few.
_FLAT_SCALE = 0.5
# Small first outputs make it start out playing nearly uniformly.
_GAINS = {"hint": 0.3, "logit": 0.01, "value": 0.1}


@dataclass(frozen=True)
class Shape:
    """The sizes that decide every layer."""

    action_columns: int
    context_columns: int
    # Of the trunk, a multiple of 64. The scorer is always 64 wide.
    width: int
    # How many values it gives, for the seats clockwise from the mover. A team has one.
    places: int
    flat_columns: int = 0
    encoder: str = ENCODERS[0]

    @classmethod
    def of(cls, game: Game, width: int, places: int, sees_flat: bool, encoder: str = ENCODERS[0]) -> Shape:
        """The shape that fits a game's encoders."""

        def size(name: str, context: bool) -> int:
            fields = game.encoder(name).fields
            return sum(math.prod(field.shape) for field in fields if field.context == context)

        flat_columns = size(FLAT, False) * sees_flat
        return cls(size(encoder, False), size(encoder, True), width, places, flat_columns, encoder)

    def fits(self, game: Game) -> bool:
        """Whether the game's encoders have these columns."""
        if self.encoder not in game.ruleset.encoders():
            return False
        return self == self.of(game, self.width, self.places, self.flat_columns > 0, self.encoder)

    @property
    def columns(self) -> int:
        """The length of a row of the `actions` encoder."""
        return self.action_columns + self.context_columns

    @property
    def summary_columns(self) -> int:
        """The number of the trunk's inputs."""
        return self.columns + self.flat_columns

    @property
    def layers(self) -> dict[str, tuple[int, int]]:
        """Each linear layer's outputs and inputs, in the order of the forward pass."""
        return {
            "trunk_1": (self.width, self.summary_columns),
            "trunk_2": (self.width, self.width),
            "hint": (BLOCK, self.width),
            "scorer_1": (BLOCK, self.action_columns),
            "scorer_2": (BLOCK, BLOCK),
            "logit": (1, BLOCK),
            "value": (self.places, self.width),
        }

    @property
    def tensors(self) -> dict[str, tuple[int, ...]]:
        """The shape of each weight, by its name in an agent's file."""
        shapes: dict[str, tuple[int, ...]] = {"scale": (self.summary_columns,)}
        for name, (outputs, inputs) in self.layers.items():
            shapes[f"{name}.weight"] = (outputs, inputs)
            shapes[f"{name}.bias"] = (outputs,)
        return shapes


@compiled
def forward(
    weights: Array,
    sizes: tuple[int, int, int],
    state: Record,
    rows: Array,
    summary: Array,
    probs: Array,
    values: Array,
) -> None:
    """`rows` is the flattened `actions` observation, with 64 spare bytes. `probs` must start as zeros.

    It reads only the legal rows. It fills the start of `summary`; any flat observation must be in the rest.
    """
    action_columns, columns, width = sizes
    net = scratch(_ACTIVATIONS)
    _summarise(state, rows, action_columns, columns, summary)
    for column in range(len(summary)):
        net.summary[column] = summary[column]
    at = 0
    for start in range(0, width, BLOCK):
        copy_floats(net.trunk_1, start, weights, at)
        at = _add_columns(net.trunk_1, start, weights, at + BLOCK, net.summary, 0, len(summary))
    at = dense_layer(net.trunk_2, width, weights, at, net.trunk_1, width)
    scorer_at = dense_layer(net.hint, BLOCK, weights, at, net.trunk_2, width)
    for unit in range(BLOCK):
        net.hint[unit] += weights[scorer_at + unit]
    action = next_legal(state, -1)
    highest = -math.inf
    while action >= 0:
        copy_floats(net.scorer_1, 0, net.hint, 0)
        at = _add_columns(net.scorer_1, 0, weights, scorer_at + BLOCK, rows, action * columns, action_columns)
        at = dense_layer(net.scorer_2, BLOCK, weights, at, net.scorer_1, BLOCK)
        probs[action] = rectified_dot(net.scorer_2, 0, weights, at + 1)
        highest = max(highest, probs[action])
        action = next_legal(state, action)
    softmax(state, probs, highest)
    at += 1 + BLOCK
    for place in range(len(values)):
        values[place] = output_unit(weights, at, net.trunk_2, width)
        at += 1 + width


@inlined
def _summarise(state: Record, rows: Array, action_columns: int, columns: int, summary: Array) -> None:
    action = next_legal(state, -1)
    for column in range(columns):
        summary[column] = rows[action * columns + column]
    while action >= 0:
        row = rows[action * columns :]
        for column in range(action_columns):
            summary[column] = max(summary[column], row[column])
        action = next_legal(state, action)


@inlined
def _add_columns(out: Array, start: int, weights: Array, at: int, rows: Array, first: int, size: int) -> int:
    """Most columns are zero, and cost nothing."""
    for done in range(0, size, BLOCK):
        wanted = first_n(size - done) if size - done < BLOCK else -1
        add_weighted(
            out, start, weights, at, rows, first + done, wanted & ~where_between(rows, first + done, 0, 0)
        )
        at += BLOCK * BLOCK
    return at


@compiled
def softmax(state: Record, logits: Array, highest: float) -> None:
    """In place, over the legal actions."""
    total = 0.0
    action = next_legal(state, -1)
    while action >= 0:
        logits[action] = math.exp(max(logits[action] - highest, LOWEST_LOGIT))
        total += logits[action]
        action = next_legal(state, action)
    for action in range(len(logits)):
        logits[action] /= total


class Inference(NamedTuple):
    """By position. The first of the `drawn` actions is the one to play, and the others are a sample."""

    probs: NDArray[np.float64]
    # For the seats clockwise from the mover.
    values: NDArray[np.float64]
    summaries: NDArray[np.int8]
    drawn: NDArray[np.int64]
    offsets: NDArray[np.float32]
    drawn_rows: NDArray[np.int8]


def infer(
    shape: Shape,
    packed: NDArray[np.float32],
    game: Game,
    states: States,
    seeds: NDArray[np.int64] = _NO_SEEDS,
    draws: int = 0,
    threads: int = 1,
    played: NDArray[np.int64] | int = NO_ACTION,
) -> Inference:
    """For the movers, from what they know. A game that is over gets zeros. `played` fixes the first draws."""
    rows = len(states)
    found = Inference(
        np.zeros((rows, game.num_actions)),
        np.zeros((rows, shape.places)),
        np.zeros((rows, shape.summary_columns), np.int8),
        np.zeros((rows, draws), np.int64),
        np.zeros((rows, draws), np.float32),
        np.zeros((rows, draws, shape.action_columns), np.int8),
    )
    found.drawn[:, :1] = np.reshape(played, (-1, 1))
    write_flat = writer(game, FLAT) if shape.flat_columns else write_nothing
    kernel = _infer_many(game.engine, _legal_writer(game, shape.encoder), write_flat).run
    inputs = (
        game.ruleset.data,
        states,
        seeds,
        packed,
        (shape.action_columns, shape.columns, shape.width),
    )

    def infer_rows(start: int, stop: int) -> None:
        flat = np.empty(game.num_actions * shape.columns + BLOCK, np.int8)
        kernel(*inputs, flat, flat[:-BLOCK].reshape(game.num_actions, -1), *found, start, stop)

    run_rows(infer_rows, (), rows, max(1, min(threads, rows // _MIN_ROWS_PER_THREAD)))
    return found


def writer(game: Game, encoder: str) -> Writer:
    return cast(CompiledEncoder, game.encoder(encoder)).write


def _legal_writer(game: Game, name: str) -> Writer:
    """The network reads only the rows of legal actions, so the others need no zeros."""
    encoder = cast(CompiledEncoder, game.encoder(name))
    return encoder.write_legal or encoder.write


@cache
def _infer_many(engine: Engine, write: Writer, write_flat: Writer) -> Kernel:
    rules_of = engine.rules_of
    state_type = engine.state_type

    def infer_many(
        data: Array,
        states: Array,
        seeds: Array,
        weights: Array,
        sizes: tuple[int, int, int],
        flat: Array,
        observation: Array,
        probs: Array,
        values: Array,
        summaries: Array,
        drawn: Array,
        offsets: Array,
        drawn_rows: Array,
        start: int,
        stop: int,
    ) -> None:
        for row in range(start, stop):
            state = record_at(states, row, state_type)
            rules = rules_of(data, state)
            if state.status == Status.PLAYING:
                write(rules, state, wide(state.seat), observation)
                write_flat(rules, state, wide(state.seat), summaries[row, sizes[1] :])
                forward(weights, sizes, state, flat, summaries[row], probs[row], values[row])
                if drawn.shape[1] > 0:
                    draw_sampled_softmax(state, probs[row], seeds[row], drawn[row], offsets[row])
                for slot in range(drawn.shape[1]):
                    for column in range(sizes[0]):
                        drawn_rows[row, slot, column] = observation[drawn[row, slot], column]

    return Kernel(infer_many)


@compiled
def draw_sampled_softmax(state: Record, probs: Array, seed: int, drawn: Array, offsets: Array) -> None:
    """Draws the action to play, then a systematic sample of the others, each by its probability.

    This is a sampled softmax. With `offsets` added to their logits, these few stand in for all legal actions:
    their softmax gives the played action its exact probability, and on average its exact gradient.
    """
    generator = scratch(GENERATOR)
    generator.rng = seed
    if drawn[0] == NO_ACTION:
        drawn[0] = _action_at(state, probs, uniform(generator), NO_ACTION)
    played = drawn[0]
    rest = 0.0
    shift = uniform(generator)
    others = len(drawn) - 1
    for action in range(len(probs)):
        rest += probs[action] * (action != played)
    for slot in range(1, len(drawn)):
        if rest == 0:
            drawn[slot] = played
            offsets[slot] = -math.inf
        else:
            drawn[slot] = _action_at(state, probs, rest * (slot - 1 + shift) / others, played)
            offsets[slot] = math.log(rest / others / probs[drawn[slot]])


@compiled
def _action_at(state: Record, probs: Array, point: float, skipped: int) -> int:
    found = -1
    action = next_legal(state, -1)
    while action >= 0 and point >= 0:
        if action != skipped:
            found = action
            point = point - probs[action]
        action = next_legal(state, action)
    return found


@dataclass(frozen=True, eq=False)
class ScoringNetwork(TrainableNetwork):
    """A built-in network that plays in compiled code, without torch."""

    shape: Shape
    weights: Weights
    name = "scoring"
    is_compiled = True

    @property
    def places(self) -> int:
        return self.shape.places

    def predict(self, game: Game, states: States, threads: int = 1) -> NetworkOutput:
        found = infer(self.shape, self.packed, game, states, threads=threads)
        return NetworkOutput(found.probs, found.values)

    def sample(self, game: Game, states: States, seeds: NDArray[np.int64]) -> NDArray[np.int64]:
        return infer(self.shape, self.packed, game, states, seeds, draws=1).drawn[:, 0].copy()

    def inputs_for(self, game: Game, states: States, actions: NDArray[np.int64]) -> dict[str, NDArray[Any]]:
        seats = movers(states)
        packed = pack_actions(game, game.encoder(self.shape.encoder), states, seats)
        summaries = [np.maximum.reduceat(packed.rows, packed.offsets[:-1])]
        if self.shape.flat_columns:
            summaries.append(game.encoder(FLAT).encode(game, states, seats))
        row_of_action = np.zeros((len(states), game.num_actions), np.int64)
        row_of_action[packed.parents, packed.ids] = np.arange(len(packed.ids))
        rows = packed.rows[np.take_along_axis(row_of_action, actions, axis=1), : self.shape.action_columns]
        return {"summaries": np.concatenate(summaries, axis=1), "rows": rows}

    def recipe_keys(self) -> dict[str, Any]:
        shape = self.shape
        observation = None if shape.encoder == ENCODERS[0] else shape.encoder
        sees_flat = shape.flat_columns > 0
        return {
            "network": "scoring",
            "width": shape.width,
            "sees_flat": sees_flat,
            "observation": observation,
        }

    def training_bytes(self, sampled_actions: int) -> tuple[float, float]:
        shape = self.shape
        inputs = shape.summary_columns + sampled_actions * (shape.action_columns + 4)
        return inputs, 3 * 4 * sampled_actions * shape.width

    def with_weights(self, weights: Mapping[str, NDArray[Any]]) -> ScoringNetwork:
        return ScoringNetwork(self.shape, dict(weights))

    def architecture(self) -> dict[str, Any]:
        return {"architecture": "scoring", **vars(self.shape)}

    @cached_property
    def packed(self) -> NDArray[np.float32]:
        """All weights in the order in which `forward` reads them."""
        parts = []
        for name in self.shape.layers:
            weight = self.weights[f"{name}.weight"]
            bias = self.weights[f"{name}.bias"]
            if name in INPUT_LAYERS:
                weight = weight * self.weights["scale"][: weight.shape[1]]
            parts.append(
                pack_outputs(weight, bias) if name in ("logit", "value") else pack_layer(weight, bias)
            )
        return aligned(np.concatenate(parts))


def new_network(games: Sequence[Game], shape: Shape, seed: int) -> ScoringNetwork:
    """Each column is divided by its root mean square where it is not zero, in random play of these games."""
    if max(shape.action_columns, shape.context_columns) > MAX_COLUMNS // 2 or (
        shape.flat_columns > MAX_FLAT_COLUMNS
    ):
        raise OptionError(
            f"network: the observations of {games[0].id} are too wide for 'scoring'; give 'mlp'"
        )
    rng = np.random.default_rng(seed)
    unscaled = random_network(shape, np.zeros(shape.summary_columns, np.float32), rng)
    envs = math.ceil(_GAMES / len(games))
    seen = np.concatenate([_summaries(unscaled, game, seed, envs) for game in games])
    bound = np.concatenate(
        [_bounds(games[0], shape.encoder)[0], _bounds(games[0], FLAT)[: shape.flat_columns]]
    )
    times_seen = np.count_nonzero(seen, axis=0)
    mean_square = (seen.astype(float) ** 2).sum(axis=0) / np.maximum(times_seen, 1)
    typical = np.where(times_seen > 0, np.sqrt(mean_square), bound)
    scale = 1 / np.maximum(typical, bound / _LARGEST_INPUT)
    scale[shape.columns :] *= _FLAT_SCALE
    return random_network(shape, scale.astype(np.float32), rng)


def random_network(shape: Shape, scale: NDArray[np.float32], rng: np.random.Generator) -> ScoringNetwork:
    """He initialisation, with biases of zero."""
    weights = {"scale": scale}
    for name, (outputs, inputs) in shape.layers.items():
        deviation = _GAINS.get(name, 1.0) * math.sqrt(2 / inputs)
        weights[f"{name}.weight"] = rng.normal(0, deviation, (outputs, inputs)).astype(np.float32)
        weights[f"{name}.bias"] = np.zeros(outputs, np.float32)
    return ScoringNetwork(shape, weights)


def _bounds(game: Game, encoder: str) -> NDArray[np.float64]:
    space = cast(Box, game.encoder(encoder).space)
    return np.maximum(-space.low.astype(float), space.high)


def _summaries(network: ScoringNetwork, game: Game, seed: int, envs: int) -> NDArray[np.int8]:
    batch = jpenv.batch(game, envs)
    batch.restart(seed)
    found = []
    for _ in range(_STEPS):
        found.append(infer(network.shape, network.packed, game, batch.states).summaries)
        batch.advance(batch.random_actions())
    return np.concatenate(found)
