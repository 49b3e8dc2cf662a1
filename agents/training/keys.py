"""The keys of the built-in algorithms' recipes, for editors and type checkers."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from typing_extensions import TypedDict

_Schedule = float | Callable[[float], float]


class RecipeKeys(TypedDict, total=False):
    """`TrainConfig` and each algorithm's file explain them. Give a key of your own algorithm in `config`."""

    format: int
    game: str
    options: Mapping[str, Any]
    variants: Mapping[str, Sequence[Any]]
    algorithm: str | type
    minutes: float | None
    steps: float | str | None
    seed: int
    out: str | os.PathLike[str] | None
    device: str
    threads: int | None

    network: Any
    network_kwargs: Mapping[str, Any]
    observation: Any
    width: int
    sees_flat: bool
    sampled_actions: int
    start_from: Any

    opponents: Any
    self_play: float
    past_versions: float
    teacher: Any
    teacher_share: float
    eval_opponents: Any
    yardsticks: Any
    eval_games: int
    eval_points: int

    dense_weight: float
    outcome_weight: float
    envs: int
    rollout: int
    batch_size: int
    epochs: int
    optimizer: str
    learning_rate: _Schedule
    gamma: float
    gae_lambda: float

    # ppo
    clip_range: _Schedule
    entropy_weight: float
    value_weight: float
    weight_decay: float

    # td
    td_lambda: float
    difference_weight: float
    exploration: float
    temperature: float
    teacher_exploration: float
    outcomes: int

    # expert-iteration
    simulations: int
    candidates: int
    search_share: float
    value_scale: float
    c_puct: float
    margin_weight: float
    margin_scale: float
    symmetries: bool
    window: int

    # sb3
    n_steps: int
    n_epochs: int
    clip_range_vf: _Schedule | None
    normalize_advantage: bool
    ent_coef: float
    vf_coef: float
    max_grad_norm: float
    target_kl: float | None
    policy_kwargs: Mapping[str, Any]


class RunKeys(RecipeKeys, total=False):
    """With those of expert iteration that mean something else to a sweep."""

    workers: int
    ray: str
