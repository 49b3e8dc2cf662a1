"""What `jpenv.jax` runs on the host: the batch's own kernels, on NumPy arrays with a row for each game."""

import threading
from typing import Any

import numpy as np

from ..compiled.engine import NO_ACTION
from ..compiled.header import HEADER, Status, is_legal
from ..compiled.jit import Array, Kernel
from ..compiled.primitives import record_at, wide
from ..compiled.resources import usable_cores
from ..compiled.threads import run_rows
from ..core.encoders import CompiledEncoder
from ..core.games import Game
from ..core.seeds import derived
from ..core.states import STATUS, States, movers
from ..core.views import Views
from ..errors import OptionError, PositionError
from ..seating.players import Player

# In place of a status: the mover gave an illegal action; the game is in play, but no action is due.
_FORFEITED = 3
IDLE = 4
# On fewer bytes, a thread costs more than it saves.
_BYTES_PER_THREAD = 2**19
# What a key seeds. With a number for each, one key cannot redraw the very tiles that it dealt.
_DEAL, _RESAMPLE, _VIEW = range(3)


@Kernel
def _write_checksums(words: Array, weights: Array, checksums: Array, start: int, stop: int) -> None:
    for row in range(start, stop):
        total = 1
        for column in range(len(weights)):
            total += wide(words[row, column]) * wide(weights[column])
        checksums[row] = total & 0xFFFFFFFF


@Kernel
def admit(states: Array, actions: Array, statuses: Array) -> None:
    """Takes out each action that must not be played. Its status says why: it was set, or is set here."""
    for row in range(len(states)):
        state = record_at(states[row], 0, HEADER)
        if not statuses[row] and not is_legal(state, actions[row]):
            statuses[row] = wide(state.status) or _FORFEITED
        if statuses[row]:
            actions[row] = NO_ACTION


def _seeds(keys: Array) -> Array:
    """A key's first 63 bits. Negative seeds are kept for evaluation deals."""
    return (keys[:, 0].astype(np.int64) & 0x7FFFFFFF) << 32 | keys[:, 1]


class Host:
    """The calls of one game. Each changes `states` in place and fills `out`, which has Pgx's fields."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.encoder: Any = game.encoder()
        if not isinstance(self.encoder, CompiledEncoder) or game.event_reward is not None:
            raise OptionError("JAX takes no text or function: give a compiled observation and a named reward")
        # They follow from the game, so that a checksum also tells whose state it is.
        generator = np.random.default_rng(list(game.fingerprint.encode()))
        self._weights = generator.integers(2**19, size=game.engine.state_type.itemsize // 4, dtype="u4") | 1
        # XLA may make two calls at once, which an agent need not bear.
        self._lock = threading.Lock()

    def checksums(self, states: States) -> Array:
        found = np.empty(len(states), np.uint32)
        self._run(_write_checksums, states, states.view(np.uint32), self._weights, found)
        return found

    def check(self, states: States, checksums: Array) -> None:
        """JAX can make arrays of any bytes, and the kernels check no bounds."""
        if (self.checksums(states) != checksums).any():
            raise PositionError(
                f"state: it is no state of {self.game}. It may be of another game, or padding such as "
                "zeros, or the result of arithmetic or of an index that was out of range"
            )

    def step(self, states: States, out: Any, given: Array, statuses: Array, keys: Array = None) -> None:
        """A game whose status is not PLAYING takes no action. With `keys` it is dealt, like one that ends."""
        game = self.game
        actions = given.astype(np.int64)
        statuses = statuses.copy()
        admit.run(states, actions, statuses)
        stopped = statuses.nonzero()[0]
        forfeits = stopped[statuses[stopped] == _FORFEITED]
        culprits = movers(states[forfeits])
        episodes = np.full(len(states), _DEAL)
        seeds = episodes if keys is None else _seeds(keys)
        if keys is not None and len(stopped):
            game.engine.start.run(game.ruleset.data, states, stopped, seeds, episodes)
        rewards = np.empty((len(states), game.players))
        seats = np.empty(len(states), np.int64)
        # The kernel counts a game up before it deals it. `states` also stands in for its buffer of last ones.
        inputs = (
            game.ruleset.data,
            states,
            states,
            seeds,
            episodes - 1,
            actions,
            game.dense,
            keys is not None,
        )
        masks = out.legal_action_mask.view(np.int8)
        outputs = (out.observation, masks, rewards, out.terminated, out.truncated, seats)
        self._run(game.engine.step_many(self.encoder.write), out.observation, *inputs, *outputs)
        if len(forfeits):
            rewards[forfeits] = -1 if game.cooperative else 1 / (game.players - 1)
            rewards[forfeits, culprits] = -1
        if len(stopped):
            out.truncated[statuses == Status.TRUNCATED] = True
            out.terminated[(statuses == Status.TERMINATED) | (statuses == _FORFEITED)] = True
        if keys is None:
            masks[out.terminated | out.truncated] = 1
        out.rewards[:] = rewards
        out.current_player[:] = seats

    def resample(self, states: States, out: None, keys: Array) -> None:
        seeds = derived(_seeds(keys), _RESAMPLE)
        self.game.engine.redraw.run(self.game.ruleset.data, states, movers(states), seeds)

    def observe(self, states: States, observations: Array, seats: Array) -> None:
        observations[:] = self.encoder.encode(self.game, states, self.game.check_seats(seats, len(seats)))

    def act(self, player: Player, states: States, actions: Array, keys: Array) -> None:
        rows = (states[:, STATUS] == Status.PLAYING).nonzero()[0]
        actions[:] = 0
        if len(rows):
            seeds = derived(_seeds(keys[rows]), _VIEW)
            views = Views.of(self.game, states[rows], movers(states)[rows], seeds, None, player.observation)
            with self._lock:
                actions[rows] = player.decide(rows, views)

    def _run(self, kernel: Kernel, bulk: Array, *arguments: Any) -> None:
        """Like XLA's own operations, a kernel uses every core if `bulk`, its chief array, is large."""
        threads = min(usable_cores(), len(bulk), bulk.nbytes // _BYTES_PER_THREAD)
        run_rows(kernel.run, arguments, len(bulk), max(threads, 1))
