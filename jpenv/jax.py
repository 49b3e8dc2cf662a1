"""The games as pure JAX functions, with Pgx's interface. The engine runs them on the host's CPU."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from typing_extensions import Unpack

from .adapters.jax_host import IDLE, Host
from .compiled.header import Status
from .core.games import EncoderChoice, Game, GameOptions, make_game
from .core.history import UnknownMoves
from .core.position import Position
from .core.views import View, Views
from .errors import OptionError, PositionError, needs_extra
from .seating.agents import Agent
from .seating.players import Player

with needs_extra("jax", "jpenv.jax"):
    import jax
    import jax.numpy as jnp
    from jax.experimental.buffer_callback import buffer_callback

__all__ = ["Env", "State", "as_agent", "make"]

Policy = Callable[["State", jax.Array], jax.Array]
_Spec = jax.ShapeDtypeStruct
_jitted = partial(jax.jit, static_argnums=0)


@jax.tree_util.register_dataclass
@dataclasses.dataclass(frozen=True)
class State:
    """A pytree with a whole game, hidden tiles and future dice included. Search on `env.resample` of it.

    Attributes:
        current_player: The seat that decides.
        observation: What that seat knows, in the encoder's own type.
        legal_action_mask: A bool for each action. All are true once the game is over.
        rewards: What the last step paid to each seat.
        terminated: Whether the rules, or an illegal action, ended the game.
        truncated: Whether the cap on turns or rounds ended it.
    """

    current_player: jax.Array
    observation: jax.Array
    legal_action_mask: jax.Array
    rewards: jax.Array
    terminated: jax.Array
    truncated: jax.Array
    _step_count: Any = None
    _bytes: Any = None
    _checksum: Any = None

    def replace(self, **changes: Any) -> State:
        """A copy with other values.

        Args:
            **changes: The new values, by the names of their fields.
        """
        return dataclasses.replace(self, **changes)


class Env:
    """A game's pure functions, from `jpenv.jax.make`. Under any number of `vmap`s, each is one engine call.

    Attributes:
        game: The `Game`, with its `observation` and `reward`.
        id: The game's name, such as "parts".
        version: The version of its rules, such as "v0".
        num_players: The number of seats.
        num_actions: The size of the action space.
        observation_shape: The shape of one observation.
    """

    def __init__(self, game: Game) -> None:
        self._host = Host(game)
        self.game = game
        self.id, _, self.version = game.id.rpartition("-")
        self.num_players = game.players
        self.num_actions = game.num_actions
        self.observation_shape = self._host.encoder.shape
        shapes = ((), self.observation_shape, (game.num_actions,), (game.players,), (), ())
        types = (np.int32, self._host.encoder.dtype, bool, np.float32, bool, bool)
        self._fields = State(*map(_Spec, shapes, types))
        self._engine_specs = [_Spec((game.engine.state_type.itemsize,), np.uint8), _Spec((), np.uint32)]

    @_jitted
    def init(self, key: jax.Array) -> State:
        """Deals a new game.

        Args:
            key: It decides the deal and all later chance.
        """
        engine, dealt = self._call(self._host.step, None, self._fields, 0, jnp.int8(IDLE), _words(key))
        return dealt.replace(**engine, _step_count=jnp.int32(0))

    @_jitted
    def step(self, state: State, action: Any, key: jax.Array | None = None) -> State:
        """Plays an action. A game that is over stays as it is, with rewards of zero.

        Args:
            state: The game.
            action: An action id. An illegal one ends the game, with a reward of -1 for the mover.
            key: It is ignored, as in Pgx's games without chance, since the state holds its own dice.
        """
        status = jnp.select([state.terminated, state.truncated], [Status.TERMINATED, Status.TRUNCATED])
        inputs = (_number("action", action), _number("terminated", status).astype(np.int8))
        engine, after = self._call(self._host.step, state, self._fields, *inputs)
        return after.replace(**engine, _step_count=state._step_count + (status == 0))

    @_jitted
    def step_and_reset(self, state: State, action: Any, key: jax.Array) -> State:
        """Like Pgx's `auto_reset(env.step, env.init)`, but quicker, since it deals only the games that end.

        Args:
            state: The game.
            action: An action id, as for `step`.
            key: If the game ends, the result is `init(key)` with the step's rewards and flags.
        """
        inputs = (_number("action", action), jnp.int8(Status.PLAYING), _words(key))
        engine, after = self._call(self._host.step, state, self._fields, *inputs)
        count = jnp.where(after.terminated | after.truncated, 0, state._step_count + 1)
        return after.replace(**engine, _step_count=count)

    @_jitted
    def resample(self, state: State, key: jax.Array) -> State:
        """The state with all that the mover cannot know drawn afresh, for fair search.

        Args:
            state: The game.
            key: It decides the hidden parts and all later chance.
        """
        return state.replace(**self._call(self._host.resample, state, None, _words(key))[0])

    @_jitted
    def observe(self, state: State, player_id: Any = None) -> jax.Array:
        """What a seat knows, as an observation.

        Args:
            state: The game.
            player_id: The seat; by default the mover.
        """
        seat = _number("player_id", state.current_player if player_id is None else player_id)
        return self._call(self._host.observe, state, self._fields.observation, seat)[1]

    def policy(self, agent: Any) -> Policy:
        """An agent as a pure function `policy(state, key)`. It gives an action, or 0 if the game is over.

        Args:
            agent: A name such as "greedy" or "net", or any stateless agent that uses no history.
        """
        player = Player(agent, self.game)
        if player.needs_beginning or player.uses_history:
            raise OptionError(f"{player.name}: JAX needs an agent with stateless=True and uses_history=False")
        act = partial(self._host.act, player)
        return jax.jit(lambda state, key: self._call(act, state, _Spec((), np.int32), _words(key))[1])

    def position(self, state: State) -> Position:
        """The game as a `Position` without a history, to draw, save or inspect. Call this outside `jit`.

        Args:
            state: A single game.
        """
        states, checksums = (np.array(array)[None] for array in self._engine_of(state))
        self._host.check(states, checksums)
        return Position(self.game, states, UnknownMoves())

    def _engine_of(self, state: State) -> list[jax.Array]:
        arrays = [state._bytes, state._checksum]
        if [_Spec(array.shape, array.dtype) for array in arrays] != self._engine_specs:
            raise PositionError(f"state: give one state of {self.game}, uncast; for a batch, use jax.vmap")
        return arrays

    def _call(self, fill: Callable[..., None], state: State | None, results: Any, *inputs: Any) -> Any:
        """Runs a call of the host. Returns the engine's new fields, and arrays like `results`."""
        specs, tree = jax.tree.flatten([*self._engine_specs, results])
        engine = [] if state is None else self._engine_of(state)

        def in_place(context: Any, outputs: Sequence[Any], *arguments: Any) -> None:
            # Each `vmap` has added an axis.
            batch = outputs[1].shape
            arrays = map(np.asarray, (*outputs, *arguments[len(engine) :]))
            rows = [array.reshape(math.prod(batch), *array.shape[len(batch) :]) for array in arrays]
            fill(*tree.unflatten(rows[: len(specs)]), *rows[len(specs) :])

        def copying(*arguments: Any) -> list[Any]:
            batch = arguments[-1].shape[: arguments[-1].ndim - inputs[-1].ndim]
            outputs = [np.array(array) for array in arguments[: len(engine)]]
            outputs += [np.empty((*batch, *spec.shape), spec.dtype) for spec in specs[len(engine) :]]
            in_place(None, outputs, *arguments)
            return outputs

        aliases = {index: index for index in range(len(engine))}
        on_cpu = buffer_callback(in_place, specs, vmap_method="broadcast_all", input_output_aliases=aliases)
        # An accelerator's buffers must be copied to the host and back.
        elsewhere = partial(jax.pure_callback, copying, specs, vmap_method="broadcast_all")
        outputs = jax.lax.platform_dependent(*engine, *inputs, cpu=on_cpu, default=elsewhere)
        states, checksum, out = tree.unflatten(outputs)
        return {"_bytes": states, "_checksum": checksum}, out

    def __reduce__(self) -> tuple[Any, ...]:
        return Env, (self.game,)


class _PolicyAgent:
    stateless = True
    uses_history = False

    def __init__(self, policy: Policy, observation: EncoderChoice) -> None:
        self.name = getattr(policy, "__name__", "policy")
        self.observation = observation
        self._act = jax.jit(jax.vmap(policy))

    def act(self, view: View) -> int:
        return int(self.act_batch([view])[0])

    def act_batch(self, views: Sequence[View]) -> Any:
        given = Views.gather(views)
        env = make(given.game, observation=self.observation, reward="outcome")
        # Padded to a power of two, since JAX compiles each new size.
        rows = np.arange(1 << (len(given) - 1).bit_length()) % len(given)
        states = given.states[rows]
        out = jax.tree.map(lambda spec: np.empty((len(rows), *spec.shape), spec.dtype), env._fields)
        checksums = np.empty(len(rows), np.uint32)
        env._host.step(states, checksums, out, 0 * rows, np.full(len(rows), IDLE, np.int8))
        state = out.replace(_bytes=states, _checksum=checksums, _step_count=0 * rows)
        keys = jax.random.wrap_key_data(given.seeds[rows, None].view(np.uint32), impl="threefry2x32")
        return np.asarray(self._act(state, keys))[: len(given)]


def make(name: str | Game, /, **options: Unpack[GameOptions]) -> Env:
    """Builds a game's pure functions.

    Args:
        name: A game's name, such as "parts" or "world", or a `Game`.
        **options: The game's options, a compiled `observation` and a named `reward`, as for `jpenv.game`.
    """
    return Env(make_game(name, options))


def as_agent(policy: Policy, observation: EncoderChoice = "flat") -> Agent:
    """A JAX policy as an agent, for `evaluate` and the suites. Its states are resampled, so it cannot cheat.

    Args:
        policy: A function `policy(state, key)` that gives one game's action. It runs under `jit` and `vmap`.
        observation: The compiled encoder of `state.observation`.
    """
    return _PolicyAgent(policy, observation)


def _number(name: str, given: Any) -> jax.Array:
    """It keeps its type, since a cast might turn one that is out of range into a valid one."""
    value = jnp.asarray(given)
    if value.shape or not jnp.issubdtype(value.dtype, jnp.integer):
        raise OptionError(f"{name}: got {jax.typeof(value)}; give one whole number, or use jax.vmap")
    return value


def _words(key: jax.Array) -> jax.Array:
    words = jax.random.key_data(key)
    if words.ndim != 1:
        raise OptionError(f"key: got keys of shape {words.shape[:-1]}; give one, or use jax.vmap")
    return words
