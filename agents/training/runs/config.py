"""The keys of a training recipe that every algorithm has."""

import math
import os
from itertools import product
from typing import Annotated, Any, ClassVar, Literal

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo, field_validator

import jpenv
from jpenv import Forgiving, Game, InputError, OpponentPool, OptionError
from jpenv.core.component_pools import pool_name
from jpenv.core.registry import ruleset_type
from jpenv.core.ruleset import dense_rewards
from jpenv.files.schema import Schema, canonical, index_of, whole_number

from ...networks.base import BUILT_IN_MODULES, ModuleSpec, holds_code, with_labels
from ...networks.storage import Weight, Width
from ...players.names import names_user_code
from ..algorithms import BUILT_IN_ALGORITHMS

COMPILED_NETWORKS = ("scoring", "value")
BUILT_IN_NETWORKS = (*COMPILED_NETWORKS, *BUILT_IN_MODULES)
AGENT_KEYS = ("opponents", "teacher", "eval_opponents")
_MOST_VARIANTS = 256


def _name_or_path(value: Any) -> str:
    text = os.fspath(value) if isinstance(value, os.PathLike) else value
    if not (isinstance(text, str) and text.strip() and "\0" not in text):
        raise ValueError(f"{value!r} is not valid; give a name or a path, in quotes if it is a number")
    return text if isinstance(value, os.PathLike) else text.strip()


def _name_or_object(value: Any) -> Any:
    """A name as text, or what only Python can give: a class, a function, a live agent or a Run with code."""
    is_object = _is_agent(value) or getattr(value, "user_code", None)
    return value if value is None or is_object else _name_or_path(value)


def _name_or_code(value: Any) -> Any:
    value = _name_or_object(value)
    return canonical(value) if isinstance(value, str) and ":" not in value else value


def _as_list(value: Any) -> Any:
    return [value] if isinstance(value, str | os.PathLike) or _is_agent(value) else value


def _is_agent(value: Any) -> bool:
    return callable(value) or hasattr(value, "act") or isinstance(value, Forgiving)


Share = Annotated[float, Field(ge=0, le=1)]
Optimizer = Annotated[Literal["adam", "soap"], BeforeValidator(_name_or_code)]
Path = Annotated[str, BeforeValidator(_name_or_path)]
Code = Annotated[Any, BeforeValidator(_name_or_code)]
AgentSource = Annotated[Any, BeforeValidator(_name_or_object)]
AgentSources = Annotated[tuple[AgentSource, ...], BeforeValidator(_as_list)]


class TrainConfig(Schema):
    """A recipe with every value filled in. An algorithm adds keys of its own in a subclass.

    The defaults here suit any game. A game's own recipe replaces them, except those that an algorithm's
    subclass declares again.

    Attributes:
        format: The version of the recipe format.
        game: The game's name.
        options: The game's options.
        variants: Lists of option values. One network learns every combination.
        algorithm: A built-in algorithm's name, "file.py:Class", or a subclass of `Algorithm`.
        minutes: The budget in minutes of training.
        steps: The budget in the learner's decisions. With both budgets, the first to run out counts.
        seed: Decides the first weights, the deals and every draw.
        out: The run folder; by default the first free `runs/<game>-N`.
        device: Where torch learns. Games are always played on the CPU.
        threads: By default the cores that the process may use, up to four.
        network: "scoring", "value", "mlp", "slab", "park", "file.py:Class", a module or its class.
        network_kwargs: Keyword arguments for the module's constructor.
        observation: The encoder, for a module that does not name its own.
        bfloat16: Whether a module learns in bfloat16, on a device that is faster at that.
        width: The width of a built-in network.
        sees_flat: Whether the scoring network also reads the `flat` observation.
        sampled_actions: How many actions of each decision the scoring network's sampled softmax looks at.
        start_from: An agent whose network the run begins with.
        opponents: Agents for the other seats, in the games that are not self-play.
        opponent_weights: How often each of them is drawn, in proportion. An `OpponentPool` given as
            `opponents` sets both keys, and its weights may change during the run.
        self_play: The share of games without those agents.
        past_versions: The share of self-play games that are against a recent snapshot.
        teacher: An agent that makes the learner's decisions at first.
        teacher_share: The share of the budget for which it does.
        eval_opponents: Fixed agents for the learning curve.
        eval_games: Games against each of them, for each point of the curve.
        eval_points: Points of the curve, beside the one at the start.
        keep_checkpoints: Whether to keep an agent's file for each point, in the run's `checkpoints` folder.
        dense_reward: The name of one of the game's dense rewards; by default its first.
        dense_weight: The multiple of that in the training reward.
        outcome_weight: The multiple of its outcome.
        envs: Games played at a time.
        rollout: Decisions collected for each update.
        batch_size: Decisions in a minibatch.
        epochs: Passes over each rollout.
        optimizer: "adam", or "soap", which costs more for each step and learns more from it.
        learning_rate: The optimiser's first learning rate.
        gamma: The discount for each of the learner's decisions.
        gae_lambda: The lambda of GAE.
    """

    # Whether the algorithm trains chances to win, by which the network then picks its actions.
    plays_by_value: ClassVar[bool] = False
    # Whether it trains a policy, and beside that the logits of the chances to win.
    values_are_logits: ClassVar[bool] = False

    format: Literal[1] = 1
    game: str
    options: dict[str, Any] = Field(default_factory=dict)
    variants: dict[str, Annotated[list[Any], Field(min_length=1)]] = Field(default_factory=dict)
    algorithm: Code = "ppo"

    minutes: Annotated[float, Field(gt=0)] | None = None
    steps: Annotated[int, whole_number(1, 10**12)] | None = None
    seed: int = Field(0, ge=0, le=2**63)
    out: Path | None = None
    device: Annotated[str, AfterValidator(canonical)] = "cpu"
    threads: Annotated[int, whole_number(1, 256)] | None = None

    network: Code = None
    network_kwargs: dict[str, Any] = Field(default_factory=dict)
    observation: Any = None
    bfloat16: bool = False
    width: Width | None = None
    sees_flat: bool | None = None
    sampled_actions: int = Field(6, ge=2, le=256)
    start_from: AgentSource = None

    opponents: AgentSources = ()
    opponent_weights: Any = None
    self_play: Share = 1.0
    past_versions: Share = 0.15
    teacher: AgentSource = None
    teacher_share: Share = 0
    eval_opponents: AgentSources = ("random",)
    eval_games: int = Field(120, ge=1, le=100_000)
    eval_points: int = Field(8, ge=1, le=1000)
    keep_checkpoints: bool = False

    dense_reward: str | None = None
    dense_weight: Weight = 0.0
    outcome_weight: Weight = 1.0
    envs: int = Field(256, ge=1, le=100_000)
    rollout: int = Field(8192, ge=64, le=10**7)
    batch_size: int = Field(256, ge=16, le=10**6)
    epochs: int = Field(1, ge=1, le=100)
    optimizer: Optimizer = "adam"
    learning_rate: float = Field(0.002, gt=0, le=1)
    gamma: Share = 1.0
    gae_lambda: Share = 0.9

    @field_validator("*", mode="before")
    @classmethod
    def _read_whole_number(cls, value: Any, info: ValidationInfo) -> Any:
        """So that "2e6" is a whole number, and an error gives the range, in a subclass's keys too."""
        field = cls.model_fields[str(info.field_name)]
        if field.annotation is not int:
            return value
        low = next((each.ge for each in field.metadata if hasattr(each, "ge")), -(2**63))
        high = next((each.le for each in field.metadata if hasattr(each, "le")), 2**63)
        return whole_number(low, high).func(value)  # type: ignore[call-arg]

    def games(self) -> list[Game]:
        """One game for each combination of the variants, with the dense reward."""
        options = {**self.options, "reward": self.dense_reward or ruleset_type(self.game).dense_reward}
        return [
            jpenv.game(self.game, **{**options, **dict(zip(self.variants, values, strict=True))})
            for values in product(*self.variants.values())
        ]

    def opponent_shares(self) -> list[float]:
        """The share of all games that each of `opponents` plays now."""
        if not self.opponents:
            return []
        given = getattr(self.opponent_weights, "weights", self.opponent_weights)
        weights = OpponentPool(self.opponents, given).weights
        return [(1 - self.self_play) * weight / sum(weights) for weight in weights]

    def progress(self, steps: int, seconds: float) -> float:
        """The share of the budget that `steps` decisions and `seconds` of training use."""
        return max(steps / (self.steps or math.inf), seconds / 60 / (self.minutes or math.inf))

    def default_network(self) -> str:
        """The network of a recipe that names none."""
        if self.plays_by_value:
            return "value" if isinstance(self.observation, str | None) else "mlp"
        has_rows = "actions-v0" in self.games()[0].ruleset.encoders()
        return "scoring" if has_rows and self.observation is None else "mlp"

    def uses_scoring(self) -> bool:
        """Whether the recipe names the scoring network, or gets it by default."""
        return (self.default_network() if self.network is None else self.network) == "scoring"

    def module_spec(self) -> ModuleSpec:
        """How to build the network, if it is a torch module."""
        width = {"width": self.width} if self.network == "mlp" and self.width else {}
        return ModuleSpec(
            self.network, {**width, **self.network_kwargs}, self.observation, self.plays_by_value
        )

    def to_dict(self) -> dict[str, Any]:
        """JSON data, with a label in place of each class, function or live agent."""
        return with_labels(dict(self))

    def code_keys(self) -> list[str]:
        """The keys that hold or name the user's code, which a stored file never imports by itself."""
        built_in = {"algorithm": tuple(BUILT_IN_ALGORITHMS), "network": (None, *BUILT_IN_NETWORKS)}
        # Only the start of a run reads `start_from`.
        values = {key: value for key, value in self if key != "start_from"}
        return [
            key
            for key, value in values.items()
            if holds_code(value)
            or value not in built_in.get(key, [value])
            or (key in AGENT_KEYS and names_user_code(value))
        ]

    def unused_keys(self) -> set[str]:
        """The shared keys that have no effect on this run."""
        may_score = self.uses_scoring() or self.start_from is not None
        if self.plays_by_value or self.values_are_logits:
            return {"sampled_actions", "gae_lambda"}
        return set() if may_score else {"sampled_actions"}

    def check(self) -> None:
        """Raises an InputError for values that do not go together."""
        if self.minutes is None and self.steps is None:
            raise OptionError("give minutes or steps")
        if self.self_play < 1 and not self.opponents:
            raise OptionError("self_play is below 1, so opponents must name at least one agent")
        if self.opponent_weights is not None and not self.opponents:
            raise OptionError("opponent_weights: there are no opponents to weigh")
        self.opponent_shares()
        self.check_teacher()
        if self.rollout is not None and self.rollout < 4 * self.envs:
            raise OptionError(f"rollout: give at least 4 times envs, which is {4 * self.envs}")
        for key in ("observation", "reward"):
            if key in self.options or key in self.variants:
                instead = (
                    "the key observation"
                    if key == "observation"
                    else "dense_reward, dense_weight and outcome_weight"
                )
                raise OptionError(f"{key} is not for a recipe to set among the game's options; use {instead}")
        if "components" in self.variants:
            raise OptionError("variants: one agent learns one component set; move it to options")
        if pool_name(self.options.get("components")) == "unseen-v0":
            raise OptionError("components: the unseen sets are held out for evaluation; train on 'random'")
        if math.prod(map(len, self.variants.values())) > _MOST_VARIANTS:
            raise OptionError(f"variants: give at most {_MOST_VARIANTS} combinations")
        if self.dense_reward is not None:
            index_of("dense_reward", self.dense_reward, dense_rewards(ruleset_type(self.game)), OptionError)
        self.games()

    def check_teacher(self) -> None:
        """Refuses a teacher that would never be asked, and a share without a teacher."""
        if (self.teacher is None) != (self.teacher_share == 0):
            raise OptionError("teacher and a teacher_share above 0 go together")


def check_config(config: TrainConfig, origin: object) -> None:
    """`config.check()`, with the recipe's origin in the error."""
    try:
        config.check()
    except InputError as fault:
        raise type(fault)(f"{origin}: {fault}") from None
