"""A training recipe. Each game's defaults are in configs/<game>.yaml."""

import math
import os
from collections.abc import Mapping
from importlib.resources import files
from itertools import product
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

import jpenv
from jpenv import FileError, Game, InputError, OptionError
from jpenv.core.registry import ruleset_type
from jpenv.errors import unknown
from jpenv.files.components import with_components_beside
from jpenv.files.reading import read_mapping
from jpenv.files.schema import Schema, canonical, validate, whole_number, with_plain_keys

from ..learned.network import Shape
from ..learned.storage import Weight, Width


def _path(value: Any) -> str:
    text = os.fspath(value) if isinstance(value, os.PathLike) else value
    if not (isinstance(text, str) and text.strip() and "\0" not in text):
        raise ValueError(f"{value!r} is not valid; give a name or a path, in quotes if it is a number")
    return text if isinstance(value, os.PathLike) else text.strip()


Share = Annotated[float, Field(ge=0, le=1)]
Path = Annotated[str, BeforeValidator(_path)]
Names = Annotated[
    tuple[Path, ...],
    BeforeValidator(lambda value: [value] if isinstance(value, str | os.PathLike) else value),
]

_BUDGETS = ("minutes", "steps")
_MOST_VARIANTS = 256


class TrainConfig(Schema):
    """docs/training.md explains each key."""

    format: Literal[1] = 1
    game: str
    options: dict[str, Any]
    variants: dict[str, Annotated[list[Any], Field(min_length=1)]]
    minutes: Annotated[float, Field(gt=0)] | None = None
    steps: Annotated[int, whole_number(1, 10**12)] | None = None
    seed: Annotated[int, whole_number(0, 2**63)] = 0
    out: Path | None = None
    device: Annotated[str, AfterValidator(canonical)] = "cpu"
    threads: Annotated[int, whole_number(1, 256)] | None = None

    opponents: Names
    self_play: Share
    past_versions: Share
    yardsticks: Names
    teacher: Path | None = None
    teacher_share: Share = 0
    start_from: Path | None = None

    dense_weight: Weight
    outcome_weight: Weight
    width: Width
    sees_flat: bool = False
    envs: Annotated[int, whole_number(1, 100_000)]
    rollout: Annotated[int, whole_number(64, 10**7)]
    batch_size: Annotated[int, whole_number(16, 10**6)]
    epochs: Annotated[int, whole_number(1, 100)]
    sampled_actions: Annotated[int, whole_number(2, 256)]
    learning_rate: Annotated[float, Field(gt=0, le=1)]
    gamma: Share
    gae_lambda: Share
    clip_range: Annotated[float, Field(gt=0, le=10)]
    entropy_weight: Weight
    value_weight: Weight

    def games(self) -> list[Game]:
        """One for each combination of the variants, with the dense reward."""
        options = {**self.options, "reward": ruleset_type(self.game).dense_reward}
        return [
            jpenv.game(self.game, **{**options, **dict(zip(self.variants, values, strict=True))})
            for values in product(*self.variants.values())
        ]

    def shape(self) -> Shape:
        games = self.games()
        places = 1 if games[0].cooperative else max(game.players for game in games)
        return Shape.of(games[0], self.width, places, self.sees_flat)

    def progress(self, steps: int, seconds: float) -> float:
        """The share of the budget that is used. With both budgets, the first to run out counts."""
        return max(steps / (self.steps or float("inf")), seconds / 60 / (self.minutes or float("inf")))


def recipes() -> dict[str, Any]:
    found = files("jpenv_agents.configs").iterdir()
    return {file.name.removesuffix(".yaml"): file for file in found if file.name.endswith(".yaml")}


def read_config(source: Any, overrides: Mapping[str, Any]) -> TrainConfig:
    """`source` is a game's or a recipe's name, a YAML file, a mapping or a TrainConfig."""
    given, origin = _read(source)
    given = _plain(given, origin)
    overrides = _plain(overrides, origin)
    if "game" not in {**given, **overrides}:
        raise OptionError(f"{origin}: game: is missing; give parts or world")
    try:
        ruleset = ruleset_type({**given, **overrides}["game"])
        is_its_game = ruleset_type(given.get("game", ruleset.name)) is ruleset
    except OptionError as fault:
        raise OptionError(f"{origin}: game: {fault}") from None
    if not is_its_game:
        raise OptionError(f"{origin} is a recipe for {given['game']}, not for {ruleset.name}")
    merged = _merge(_merge(read_mapping(recipes()[ruleset.name], FileError), given), overrides)
    config = validate(
        TrainConfig, {**merged, "game": f"{ruleset.name}-v{ruleset.version}"}, origin, OptionError
    )
    check_config(config, origin)
    return config


def _read(source: Any) -> tuple[dict[str, Any], str]:
    if isinstance(source, TrainConfig):
        return source.model_dump(), "config"
    if isinstance(source, Mapping):
        return dict(source), "config"
    if not isinstance(source, str | os.PathLike):
        raise OptionError(f"config: {source!r} is not valid; give a game's name, a YAML file or a mapping")
    known = recipes()
    for name in (canonical(source), canonical(source).removesuffix("-v0"), f"{canonical(source)}-v0"):
        if name in known:
            return read_mapping(known[name], FileError), name
    if not os.path.exists(source) and "." not in str(source):
        raise OptionError(unknown("game or recipe", source, sorted(known)) + ", or a YAML file's path")
    given = _plain(read_mapping(source, FileError), source)
    if isinstance(given.get("options"), Mapping):
        given["options"] = with_components_beside(given["options"], source)
    return given, str(source)


def _plain(config: Mapping[str, Any], origin: object) -> dict[str, Any]:
    plain = with_plain_keys(config, origin, OptionError)
    for key in plain.keys() & {"options", "variants"}:
        if isinstance(nested := {} if plain[key] is None else plain[key], Mapping):
            plain[key] = with_plain_keys(nested, f"{origin}: {key}", OptionError)
    return plain


def _merge(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    merged = {**base, **changes}
    if any(changes.get(budget) is not None for budget in _BUDGETS):
        merged |= {budget: changes.get(budget) for budget in _BUDGETS}
    if isinstance(options := changes.get("options"), Mapping) and isinstance(base.get("options"), Mapping):
        merged["options"] = {**base["options"], **options}
        if "variants" not in changes and isinstance(base.get("variants"), Mapping):
            merged["variants"] = {key: each for key, each in base["variants"].items() if key not in options}
    return merged


def check_config(config: TrainConfig, origin: object) -> None:
    if config.minutes is None and config.steps is None:
        raise OptionError(f"{origin}: give minutes or steps")
    if config.self_play < 1 and not config.opponents:
        raise OptionError(f"{origin}: self_play is below 1, so opponents must name at least one agent")
    if (config.teacher is None) != (config.teacher_share == 0):
        raise OptionError(f"{origin}: teacher and a teacher_share above 0 go together")
    if config.rollout < 4 * config.envs:
        raise OptionError(f"{origin}: rollout: give at least 4 times envs, which is {4 * config.envs}")
    for key in ("observation", "reward"):
        if key in config.options or key in config.variants:
            raise OptionError(f"{origin}: {key} is not for a recipe to set; see docs/training.md")
    if "components" in config.variants:
        raise OptionError(f"{origin}: variants: one agent learns one component set; move it to options")
    if math.prod(map(len, config.variants.values())) > _MOST_VARIANTS:
        raise OptionError(f"{origin}: variants: give at most {_MOST_VARIANTS} combinations")
    try:
        config.games()
    except InputError as fault:
        raise type(fault)(f"{origin}: {fault}") from None
