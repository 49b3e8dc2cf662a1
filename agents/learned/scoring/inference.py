"""Runs the scoring network on many positions, and draws actions for the sampled softmax."""

import math
from functools import cache
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from jpenv import Game
from jpenv.compiled.chance import GENERATOR, uniform
from jpenv.compiled.engine import NO_ACTION, Engine, Writer, write_nothing
from jpenv.compiled.header import Status, next_legal
from jpenv.compiled.jit import Array, Kernel, Record, compiled
from jpenv.compiled.primitives import record_at, scratch, wide
from jpenv.compiled.vectors import BLOCK
from jpenv.core.encoders import CompiledEncoder
from jpenv.core.states import States
from jpenv.core.threads import run_rows

from .architecture import FLAT, Shape
from .forward import forward

_MIN_ROWS_PER_THREAD = 8
_NO_SEEDS = np.zeros(0, np.int64)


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
