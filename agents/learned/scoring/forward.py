"""The network's forward pass, compiled. Unlike torch's, its result does not vary with the batch's size."""

import math

from jpenv.compiled.header import next_legal
from jpenv.compiled.jit import Array, Record, compiled, inlined
from jpenv.compiled.primitives import record_type, scratch, where_between
from jpenv.compiled.sets import first_n
from jpenv.compiled.vectors import BLOCK, add_weighted, copy_floats, rectified_dot

from ..base import LOWEST_LOGIT
from ..layers import MAX_WIDTH, dense_layer, output_unit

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
