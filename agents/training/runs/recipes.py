"""Reads a recipe, and fills it in from the game's and the algorithm's defaults."""

import os
import pkgutil
from collections.abc import Mapping
from contextlib import suppress
from importlib.resources import files
from typing import Any

import jpenv
from jpenv import FileError, InputError, OpponentPool, OptionError
from jpenv.core import registry
from jpenv.errors import needs_extra, unknown
from jpenv.files.components import with_components_beside
from jpenv.files.reading import read_mapping
from jpenv.files.schema import canonical, validate, with_plain_keys

from ...networks.base import label_of
from ...networks.scoring import ENCODERS
from ...players.loading import load_network_player
from ...user_code import find, require_class
from ..algorithm import Algorithm
from ..algorithms import BUILT_IN_ALGORITHMS
from .config import TrainConfig, check_config

_BUDGETS = ("minutes", "steps")
_DEFAULT_MINUTES = 3
_KEYS_OF_A_POLICY = (
    "network",
    "observation",
    "sees_flat",
    "sampled_actions",
    "dense_reward",
    "dense_weight",
    "outcome_weight",
    "gamma",
    "gae_lambda",
)
# The recipe in a run's folder lists every key, used or not.
_KEYS_OF_A_RECORD = {"format", "device", "variants", "sampled_actions", "gae_lambda"}


def read_config(source: Any, overrides: Mapping[str, Any]) -> TrainConfig:
    """`source` is a game's or a recipe's name, a YAML file, a mapping or a TrainConfig.

    Later ones of these replace earlier ones: the defaults of the algorithm's Config, the game's own recipe,
    `source`, and `overrides`.
    """
    given, origin = _read(source)
    given = plain_recipe(given, origin)
    is_record = given.keys() >= _KEYS_OF_A_RECORD
    overrides = plain_recipe(overrides, origin)
    game = _game_id(given, overrides, origin)
    # A key that a record lacks is newer than its run, which had the key's own default.
    usual = {} if is_record else _game_recipe(game)
    asked = _merge(given, overrides)
    algorithm = asked.get("algorithm") or _default_algorithm(usual, asked, game)
    kind = algorithm_type(algorithm)
    schema = kind.Config

    chosen = _merge(_merge(given, _section(given, kind, origin)), overrides)
    merged = _merge({"minutes": _DEFAULT_MINUTES}, _shared_keys(usual, schema, algorithm))
    merged = _merge(merged, _section(usual, kind, game))
    if chosen.get("start_from") is not None and not any(key.startswith("teacher") for key in chosen):
        # A teacher would undo what the network has learned.
        merged = _merge(merged, {"teacher": None})
    for changes in (given, _section(given, kind, origin), overrides):
        merged = _merge(merged, changes)
    merged.pop("algorithms", None)
    merged.pop("default_algorithm", None)
    config = validate(schema, {**merged, "game": game, "algorithm": algorithm}, origin, OptionError)
    check_config(config, origin)
    for key in config.unused_keys().intersection(overrides if is_record else chosen):
        raise OptionError(f"{origin}: {key}: this algorithm and network have no use for it; leave it out")
    if chosen.get("opponents") and config.self_play == 1 and "self_play" not in chosen:
        raise OptionError(f"{origin}: opponents: they would never play; give a self_play below 1 too")
    if not is_record and config.uses_scoring() and config.observation is None and config.start_from is None:
        newest = max(config.games()[0].ruleset.encoders().keys() & ENCODERS, default=None)
        return config.model_copy(update={"network": "scoring", "observation": newest})
    return config


def _default_algorithm(usual: Mapping[str, Any], asked: Mapping[str, Any], game: str) -> Any:
    """The game's `default_algorithm`, unless the recipe asks for a policy, which PPO then learns."""
    own = usual.get("algorithm", "ppo")
    if "default_algorithm" not in usual or asked.get("network") == "value":
        return usual.get("default_algorithm", own)
    own_keys = algorithm_type(own).Config.model_fields.keys() - TrainConfig.model_fields.keys()
    if any(asked.get(key) is not None for key in (*_KEYS_OF_A_POLICY, *own_keys)):
        return own
    if _section(asked, algorithm_type(own), game):
        return own
    if asked.get("start_from") is None:
        return usual["default_algorithm"]
    with suppress(InputError, TypeError):
        played = jpenv.game(game, **asked.get("options", {}))
        if load_network_player(asked["start_from"], played, "", strict=False).network.plays_by_value:
            return usual["default_algorithm"]
    return own


def algorithm_type(source: Any) -> type[Algorithm]:
    """The class for a built-in algorithm's name, for "file.py:Class", or for the class itself."""
    found = source
    if isinstance(source, str) and ":" not in source:
        if canonical(source) not in BUILT_IN_ALGORITHMS:
            require_class(source, "algorithm")
            raise OptionError(unknown("algorithm", source, BUILT_IN_ALGORITHMS) + ", or 'file.py:Class'")
        with needs_extra("train", "training"):
            found = pkgutil.resolve_name(BUILT_IN_ALGORITHMS[canonical(source)])
    elif isinstance(source, str):
        found = find(source, "algorithm")
    if not (isinstance(found, type) and issubclass(found, Algorithm)):
        raise OptionError(f"algorithm: {label_of(source)} is no subclass of jpenv_agents.Algorithm")
    if getattr(found, "__abstractmethods__", None):
        raise OptionError(f"algorithm: {label_of(source)} must define update(self)")
    if not (isinstance(found.Config, type) and issubclass(found.Config, TrainConfig)):
        raise OptionError(f"algorithm: the Config of {label_of(source)} is no subclass of TrainConfig")
    return found


def built_in_recipes() -> dict[str, Any]:
    """The files in configs/ and configs/shipped/, by name."""
    folder = files("jpenv_agents.configs")
    found = [*folder.iterdir(), *(folder / "shipped").iterdir()]
    return {file.name.removesuffix(".yaml"): file for file in found if file.name.endswith(".yaml")}


def plain_recipe(recipe: Mapping[str, Any], origin: object) -> dict[str, Any]:
    """With each key in its one spelling."""
    plain = with_plain_keys(recipe, origin, OptionError)
    if isinstance(pool := plain.get("opponents"), OpponentPool):
        plain |= {"opponents": pool.agents, "opponent_weights": pool}
    for key in plain.keys() & {"options", "variants"}:
        nested = {} if plain[key] is None else plain[key]
        if isinstance(nested, Mapping):
            plain[key] = with_plain_keys(nested, f"{origin}: {key}", OptionError)
    return plain


def migrated(stored: Mapping[str, Any], origin: object) -> dict[str, Any]:
    """A recipe from a file, in which an earlier release may have used other keys."""
    recipe = with_plain_keys(stored, origin, OptionError)
    if isinstance(recipe.get("tuned"), Mapping):
        recipe |= with_plain_keys(recipe.pop("tuned"), origin, OptionError)
    if "yardsticks" in recipe and "eval_opponents" not in recipe:
        recipe["eval_opponents"] = recipe.pop("yardsticks")
    return recipe


def given_keys(source: Any) -> dict[str, Any]:
    """The keys that a recipe itself gives, without any defaults."""
    return plain_recipe(*_read(source))


def _read(source: Any) -> tuple[dict[str, Any], str]:
    """The keys that `source` gives, and its name for errors."""
    if isinstance(source, TrainConfig | Mapping):
        return dict(source), "config"
    if not isinstance(source, str | os.PathLike):
        raise OptionError(f"config: {source!r} is not valid; give a game's name, a YAML file or a mapping")
    name = canonical(source)
    if isinstance(source, str) and name.removesuffix("-v0") in registry.names():
        return {"game": name}, name.removesuffix("-v0")
    known = built_in_recipes()
    for candidate in (name, f"{name}-v0"):
        if candidate in known:
            return read_mapping(known[candidate], FileError), candidate
    if not os.path.exists(source) and "." not in str(source):
        valid = sorted({*known, *registry.names()})
        raise OptionError(unknown("game or recipe", source, valid) + ", or a YAML file's path")
    if os.path.isdir(source):
        raise OptionError(
            f"{source} is a folder, and no recipe; to go on with a run in it, give it as --resume"
        )
    return _read_file(source), str(source)


def _read_file(path: str | os.PathLike[str]) -> dict[str, Any]:
    given = plain_recipe(migrated(read_mapping(path, FileError), path), path)
    if isinstance(given.get("options"), Mapping):
        given["options"] = with_components_beside(given["options"], path)
    return given


def _game_id(given: Mapping[str, Any], overrides: Mapping[str, Any], origin: str) -> str:
    named = [each["game"] for each in (given, overrides) if "game" in each]
    if not named:
        raise OptionError(f"{origin}: game: is missing; give {' or '.join(registry.names())}")
    try:
        games = [registry.registration(name) for name in named]
    except OptionError as fault:
        raise OptionError(f"{origin}: game: {fault}") from None
    if games[0].id != games[-1].id:
        raise OptionError(f"{origin} is a recipe for {named[0]}, not for {games[-1].name}")
    return games[0].id


def _game_recipe(game: str) -> dict[str, Any]:
    recipe = registry.registration(game).recipe or {}
    if isinstance(recipe, Mapping):
        return plain_recipe(recipe, game)
    return _read_file(built_in_recipes().get(str(recipe).removesuffix(".yaml"), recipe))


def _shared_keys(usual: Mapping[str, Any], schema: type[TrainConfig], algorithm: Any) -> dict[str, Any]:
    """A game's recipe was made for its own algorithm, so another keeps each default in which it differs."""
    own = usual.get("algorithm", "ppo")
    if algorithm == own:
        return dict(usual)
    subclasses = schema.__mro__[: schema.__mro__.index(TrainConfig)]
    declared = {key for each in subclasses for key in getattr(each, "__annotations__", {})}
    own_fields = algorithm_type(own).Config.model_fields
    alike = {
        key
        for key in declared & own_fields.keys()
        if own_fields[key].default == schema.model_fields[key].default
    }
    shared = TrainConfig.model_fields.keys()
    return {key: value for key, value in usual.items() if key in (shared - declared) | (alike - shared)}


def _section(recipe: Mapping[str, Any], algorithm: type, origin: object) -> dict[str, Any]:
    """The keys that a recipe gives under `algorithms`, which also count for a copy or a subclass of one."""
    sections = recipe.get("algorithms") or {}
    if not (isinstance(sections, Mapping) and all(isinstance(each, Mapping) for each in sections.values())):
        raise OptionError(f"{origin}: algorithms: give a mapping of keys for each algorithm's name")
    for name in sections:
        if canonical(name) not in BUILT_IN_ALGORITHMS:
            raise OptionError(f"{origin}: algorithms: {unknown('algorithm', name, BUILT_IN_ALGORITHMS)}")
    classes = tuple(f":{each.__name__}" for each in algorithm.__mro__)
    chosen = [
        keys for name, keys in sections.items() if BUILT_IN_ALGORITHMS[canonical(name)].endswith(classes)
    ]
    return plain_recipe(chosen[0], origin) if chosen else {}


def _merge(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Applies the changes to a recipe.

    A budget replaces both budgets, and a teacher's share goes with the teacher. An option is added to the
    others, and replaces its variants.
    """
    merged = {**base, **changes}
    if any(changes.get(budget) is not None for budget in _BUDGETS):
        merged |= {budget: changes.get(budget) for budget in _BUDGETS}
    if changes.get("teacher", "") is None and "teacher_share" not in changes:
        merged.pop("teacher_share", None)
    options = changes.get("options")
    if isinstance(options, Mapping):
        if isinstance(base.get("options"), Mapping):
            merged["options"] = {**base["options"], **options}
        if "variants" not in changes and isinstance(base.get("variants"), Mapping):
            merged["variants"] = {key: each for key, each in base["variants"].items() if key not in options}
    return merged
