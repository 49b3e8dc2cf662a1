"""What `jpenv.jax` runs on the host: the engine, on NumPy arrays with a row for each game."""

import threading
from functools import cache
from typing import Any

import numpy as np

from ..compiled.engine import Engine, Writer
from ..compiled.header import Status, derive, is_legal, write_mask
from ..compiled.jit import Array, Kernel, inlined
from ..compiled.primitives import clear, record_at, wide
from ..compiled.resources import usable_cores
from ..compiled.threads import run_rows
from ..core.encoders import CompiledEncoder
from ..core.games import Game
from ..core.seeds import derived
from ..core.states import STATUS, States, movers
from ..core.views import Views
from ..errors import OptionError, PositionError
from ..seating.players import Player

# In place of a status: the state does not come from JAX, and no action is due.
IDLE = 3
# On fewer games, a thread costs more than it saves.
_GAMES_PER_THREAD = 256
# What a key seeds. With a number for each, one key cannot redraw the very tiles that it dealt.
_DEAL, _RESAMPLE, _VIEW = range(3)
_FOREIGN = (
    "state: it is no state of this game with these options. It may be of another game, or padding such as "
    "zeros, or the result of arithmetic or of an index that was out of range"
)


@inlined
def _checksum(words: Array, weights: Array) -> int:
    """JAX can make arrays of any bytes, and compiled code checks no bounds."""
    total = 1
    for column in range(len(weights)):
        total += wide(words[column]) * wide(weights[column])
    return total & 0xFFFFFFFF


@Kernel
def _write_checksums(words: Array, weights: Array, checksums: Array) -> None:
    for row in range(len(words)):
        checksums[row] = _checksum(words[row], weights)


@cache
def _stepper(engine: Engine, write: Writer) -> Kernel:
    """It checks, plays and seals each game in one pass, so that all of that is shared among the cores."""
    rules_of, state_type = engine.rules_of, engine.state_type
    deal, play_for_reward = engine.deal, engine.play_for_reward

    def step_for_jax(game: Any, given: Any, out: Any, start: int, stop: int) -> None:
        data, dense, for_others, weights = game
        states, words, checksums, actions, statuses, seeds = given
        observations, masks, rewards, terminated, truncated, seats = out
        for row in range(start, stop):
            state = record_at(states, row, state_type)
            status = wide(statuses[row])
            if status != IDLE and _checksum(words[row], weights) != checksums[row]:
                raise PositionError(_FOREIGN)
            status = status or wide(state.status)
            clear(rewards[row])
            if not status and is_legal(state, actions[row]):
                play_for_reward(rules_of(data, state), state, actions[row], dense, rewards[row])
                status = wide(state.status)
            elif not status:
                for seat in range(rewards.shape[1]):
                    rewards[row, seat] = -1.0 if seat == state.seat else for_others
                status = wide(Status.TERMINATED.value)
            terminated[row] = status == Status.TERMINATED
            truncated[row] = status == Status.TRUNCATED
            if status and len(seeds):
                deal(data, state, derive(seeds[row], _DEAL))
            seats[row] = state.seat
            write(rules_of(data, state), state, wide(state.seat), observations[row])
            write_mask(state, wide(state.seat), masks[row])
            if not len(seeds) and (terminated[row] or truncated[row]):
                masks[row] = 1
            checksums[row] = _checksum(words[row], weights)

    return Kernel(step_for_jax)


def _seeds(keys: Array) -> Array:
    """A key's first 63 bits. Negative seeds are kept for evaluation deals."""
    return (keys[:, 0].astype(np.int64) & 0x7FFFFFFF) << 32 | keys[:, 1]


class Host:
    """The calls of one game. Each changes `states` and their `checksums` in place, and fills `out`."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.encoder: Any = game.encoder()
        if not isinstance(self.encoder, CompiledEncoder) or game.event_reward is not None:
            raise OptionError("JAX takes no text or function: give a compiled observation and a named reward")
        # They follow from the game, so that a checksum also tells whose state it is.
        generator = np.random.default_rng(list(game.fingerprint.encode()))
        self._weights = generator.integers(2**19, size=game.engine.state_type.itemsize // 4, dtype="u4") | 1
        for_others = -1.0 if game.cooperative else 1 / (game.players - 1)
        self._constants = (game.ruleset.data, game.dense, for_others, self._weights)
        # XLA may make two calls at once, which an agent need not bear.
        self._lock = threading.Lock()

    def checksums(self, states: States) -> Array:
        found = np.empty(len(states), np.uint32)
        _write_checksums.run(states.view(np.uint32), self._weights, found)
        return found

    def check(self, states: States, checksums: Array) -> None:
        if (self.checksums(states) != checksums).any():
            raise PositionError(_FOREIGN)

    def step(
        self, states: States, checksums: Array, out: Any, actions: Array, statuses: Array, keys: Array = None
    ) -> None:
        """A game whose status is not PLAYING takes no action. With `keys` it is dealt, like one that ends."""
        seeds = np.empty(0, np.int64) if keys is None else _seeds(keys)
        given = (states, states.view(np.uint32), checksums, actions.astype(np.int64), statuses.copy(), seeds)
        rewards = np.empty(out.rewards.shape)
        masks = out.legal_action_mask.view(np.int8)
        outputs = (out.observation, masks, rewards, out.terminated, out.truncated, out.current_player)
        threads = max(min(usable_cores(), len(states) // _GAMES_PER_THREAD), 1)
        kernel = _stepper(self.game.engine, self.encoder.write)
        run_rows(kernel.run, (self._constants, given, outputs), len(states), threads)
        out.rewards[:] = rewards

    def resample(self, states: States, checksums: Array, out: None, keys: Array) -> None:
        self.check(states, checksums)
        seeds = derived(_seeds(keys), _RESAMPLE)
        self.game.engine.redraw.run(self.game.ruleset.data, states, movers(states), seeds)
        checksums[:] = self.checksums(states)

    def observe(self, states: States, checksums: Array, out: Array, seats: Array) -> None:
        self.check(states, checksums)
        out[:] = self.encoder.encode(self.game, states, self.game.check_seats(seats, len(seats)))

    def act(self, player: Player, states: States, checksums: Array, out: Array, keys: Array) -> None:
        self.check(states, checksums)
        rows = (states[:, STATUS] == Status.PLAYING).nonzero()[0]
        out[:] = 0
        if len(rows):
            seeds = derived(_seeds(keys[rows]), _VIEW)
            views = Views.of(self.game, states[rows], movers(states)[rows], seeds, None, player.observation)
            with self._lock:
                out[rows] = player.decide(rows, views)
