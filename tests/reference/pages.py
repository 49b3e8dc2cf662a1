"""A game's reference page, from its own tables of actions and fields."""

from itertools import accumulate
from pathlib import Path

import numpy as np

import jpenv
from jpenv.core.encoders import JoinedEncoder
from jpenv.core.events import MOVE, OUTCOME
from jpenv.core.ruleset import dense_rewards

DOCS = Path(__file__).parents[2] / "docs"
INTRODUCTIONS = {
    "flat-v0": "All that the seat knows, as one vector. It is the default.",
    "actions-v0": "A row of features for each action id. The rows of actions that are not legal are zeros.",
    "actions-v1": "`actions-v0` with more columns. Above all it has the cuts "
    "that buying a tile would open. It takes about three times as long. Only the added fields are listed.",
    "planes-v0": "`flat` rearranged as rows, columns and channels: "
    "see [planes](observations.md#use-convolutions-or-a-graph).",
    "features-v0": "The position as a value network wants it, alike for every seat: see "
    "[features](observations.md).",
    "components-v0": "The values that differ between [drawn component sets](library.md#vary-the-components).",
    "flat-v1": "`flat-v0`, and then `components-v0`.",
    "rows-v0": "The bare facts, as [tables of like things](observations.md#read-rows-of-like-things).",
    "history-v0": "A row for each of [the last moves](observations.md#remember-the-moves).",
    "text-v0": "A string: the position as the seat knows it, then the legal moves: see "
    "[text](observations.md).",
    "text-v1": "A string: all that the seat knows, what happened since it last moved, and each legal "
    "move with its price or odds: see [language models](language-models.md#what-the-model-reads).",
}


def path_of(game_id):
    return DOCS / f"{jpenv.game(game_id).name}-reference.md"


def page(game_id):
    game = jpenv.game(game_id)
    sections = [*_overview(game), *_actions(game), *_events(game), *_observations(game), *_state(game)]
    return "\n\n".join(sections) + "\n"


def _overview(game):
    defaults = ", ".join(f"`{key}={value!r}`" for key, value in game.ruleset.all_options.items())
    yield f"# {game.ruleset.title}: reference"
    yield (
        "Generated from the code by `python -m tests.reference`. Sizes and ids are those of the "
        f"`{game.components.name}` components, for which they are the same at every player count and with "
        f"every option. [The game's page]({game.name}.md) explains the names and the phases."
    )
    yield _table(
        ("Subject", "Value"),
        [
            ("Id", f"`{game.id}`"),
            ("Gymnasium and PettingZoo id", f"`{game.ruleset.registration.env_id}`"),
            ("Default options", defaults),
            (
                "`reward=`",
                f"`outcome`, `{'`, `'.join(dense_rewards(game.ruleset))}`, or "
                "[a function](observations.md#shape-a-reward)",
            ),
            ("`observation=`", ", ".join(f"`{name}`" for name in game.ruleset.encoders())),
        ],
    )


def _actions(game):
    kinds = game.ruleset.action_kinds
    starts = accumulate((len(kind.names) for kind in kinds), initial=0)
    yield "## Actions"
    yield f"`Discrete({game.num_actions})`. `game.action_name(id)` and `game.action_id(name)` convert."
    yield _table(
        ("Ids", "Name", "The first", "Meaning"),
        [
            (
                _span(start, start + len(kind.names) - 1),
                f"`{kind.pattern}`",
                f"`{kind.names[0]}`",
                kind.meaning,
            )
            for kind, start in zip(kinds, starts, strict=False)
            if kind.names
        ],
    )


def _events(game):
    yield "## Events"
    yield (
        "These are the kinds of [event](observations.md#see-what-a-step-did). "
        "`amount` is 1 unless its meaning is given, and "
        "`cause` is `move` for what an action does directly."
    )
    kinds = (MOVE, *game.ruleset.event_kinds, OUTCOME)
    yield _table(("Kind", "Meaning"), [(f"`{kind.name}`", kind.meaning) for kind in kinds])
    yield f"The causes are: {', '.join(f'`{cause}`' for cause in game.ruleset.event_causes)}."


def _observations(game):
    yield "## Observations"
    yield (
        "Arrays are `int8`, and seats in them count clockwise from the viewer. An index is along the last "
        "axis: `observation[..., game.encoder(name).slices[field]]` holds a field, flattened. A range spans "
        "all of a field's values; the encoder's `space` has the bounds of each."
    )
    for name in game.ruleset.encoders():
        encoder = game.encoder(name)
        yield f"### `{name}`"
        if not encoder.fields:
            yield INTRODUCTIONS[name]
            continue
        yield f"{INTRODUCTIONS[name]} Shape `{encoder.space.shape}`."
        if isinstance(encoder, JoinedEncoder):
            continue
        listed = {field.name for field in game.encoder("actions-v0").fields if name == "actions-v1"}
        fields = [field for field in encoder.fields if field.name not in listed]
        yield _fields(encoder, [field for field in fields if not field.context])
        if context := [field for field in fields if field.context]:
            yield "These describe the position as a whole, and are repeated along the other axes."
            yield _fields(encoder, context)
        for table, rows in getattr(encoder, "tables", {}).items():
            if table != "table":
                yield f"#### `{table}`"
                yield _fields(rows, rows.fields)


def _state(game):
    state = game.state_encoder()
    flat = game.encoder("flat")
    seen = {(field.name, field.meaning) for field in flat.fields}
    yield "## State"
    yield (
        f"`state()` is for centralised critics, with shape `{state.space.shape}`. It is `flat` from seat 0 "
        "with nothing hidden, and has these fields besides or instead."
    )
    yield _fields(state, [field for field in state.fields if (field.name, field.meaning) not in seen])


def _fields(encoder, fields):
    slices = encoder.slices
    return _table(
        ("Index", "Field", "Shape", "Range", "Meaning"),
        [
            (
                _span(slices[field.name].start, slices[field.name].stop - 1),
                f"`{field.name}`",
                " x ".join(map(str, field.shape)) or "1",
                _span(np.min(field.low), np.max(field.high)),
                field.meaning,
            )
            for field in fields
            if np.prod(field.shape)
        ],
    )


def _span(first, last):
    return f"{first}" if first == last else f"{first} to {last}"


def _table(titles, rows):
    lines = [f"| {' | '.join(row)} |" for row in (titles, *rows)]
    return "\n".join([lines[0], "|" + "---|" * len(titles), *lines[1:]])
