"""Many games of one kind, stepped together in compiled code."""

from __future__ import annotations

import copy as copying
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from threading import get_ident
from typing import Annotated, Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from typing_extensions import Unpack

from ..compiled.engine import NO_ACTION, draw_actions, first_illegal, write_nothing
from ..compiled.header import Status
from ..compiled.resources import require_memory
from ..compiled.threads import Locked, locked, run_rows
from ..errors import IllegalActionError, OptionError
from ..files.schema import Schema, validate, whole_number
from .encoders import CompiledEncoder, PackedActions, pack_actions
from .events import EventReward
from .games import EncoderChoice, Game, GameOptions, make_game
from .history import History, Moves, UnknownMoves, observations
from .position import ENV_ADVICE, Position
from .ruleset import images_of
from .seeds import Seeds, Stream, derived, keys, slot_keys
from .states import (
    DEFAULT_MAX_OUTCOMES,
    DEFAULT_SAMPLES,
    EVERY_ROW,
    STATUS,
    States,
    masks,
    movers,
    outcomes_of,
    redrawn,
    require_one_game,
)
from .steps import Final, Step
from .views import Views

# Waking a thread takes longer than stepping fewer games than this.
_MIN_ROWS_PER_THREAD = 64


class BatchOptions(Schema):
    num_envs: Annotated[int, whole_number(1, 2**31)]
    threads: Annotated[int, whole_number(1, 256)] = 1
    copy_arrays: bool = True
    autoreset: bool = True
    history: bool = False
    on_illegal: Literal["raise", "random"] = "raise"


class BatchSettings(GameOptions, total=False):
    """The keywords of `jpenv.batch` that `jpenv.batch_from` passes on."""

    threads: int
    copy: bool
    history: bool
    on_illegal: str


class Batch(Locked):
    """Many games of one kind, stepped together. Build one with `jpenv.batch` or `jpenv.batch_from`.

    Each game has a slot, which is its row in every array. Threads that share a batch take turns with it.

    Attributes:
        game: The `Game` that every slot plays.
        num_envs: The number of slots.
    """

    # The thread that stepped it last.
    _last_thread: int | None = None

    def __init__(self, game: Game, options: BatchOptions) -> None:
        super().__init__()
        size = options.num_envs * _bytes_per_slot(game)
        require_memory(size, f"num_envs: {options.num_envs:,} games", "give fewer")
        self.game = game
        needs_history = game.encoder().uses_events or game.encoder().uses_history
        self.options = options.model_copy(update={"history": True}) if needs_history else options
        self.num_envs = options.num_envs
        self.states = game.new_states(self.num_envs)
        # Which actions of the last step `on_illegal="random"` replaced.
        self.replaced = np.zeros(self.num_envs, np.bool_)
        self._finals = game.new_states(self.num_envs)
        self._deal_keys = np.zeros(self.num_envs, np.int64)
        self._action_keys = np.zeros(self.num_envs, np.int64)
        self._episodes = np.zeros(self.num_envs, np.int64)
        self._draws = np.zeros(self.num_envs, np.int64)
        self._views_taken = np.zeros(self.num_envs, np.int64)
        self._moves: list[History] | None = None
        self._buffers: tuple[NDArray[Any], ...] | None = None
        self._dealt = False

    @locked
    def reset(self, seed: Seeds = None, rows: ArrayLike | None = None) -> Step:
        """Deals new games, and returns the pending decisions of all slots.

        Args:
            seed: One seed for the batch, or a list with one for each slot. Without a seed, each slot takes
                the next deal of its last seed.
            rows: Slot numbers, or a flag for each slot. By default all slots.
        """
        self.restart(seed, rows)
        return self.current()

    @locked
    def restart(self, seed: Seeds = None, rows: ArrayLike | None = None) -> None:
        """Like `reset`, but it spends no time on observations."""
        chosen = self.check_rows(rows)
        if seed is None and self._dealt:
            self._episodes[chosen] += 1
        else:
            if len(chosen) < self.num_envs:
                self._require_dealt()
            self._seed(seed, chosen)
        self._deal(chosen)

    @locked
    def deal(self, deal_keys: NDArray[np.int64], rows: ArrayLike | None = None) -> None:
        """Deals the first game of each key in `seeds.keys`, one for each row."""
        chosen = self.check_rows(rows)
        if not self._dealt:
            self._seed(0, self.check_rows(None))
            self._deal(self.check_rows(None))
        self._deal_keys[chosen] = deal_keys
        self._episodes[chosen] = 0
        self._deal(chosen)

    @locked
    def current(self) -> Step:
        """The pending decisions as a `Step`, with nothing played."""
        self._require_dealt()
        return self._play(np.full(self.num_envs, NO_ACTION, np.int64))

    @locked
    def step(self, actions: ArrayLike, rows: ArrayLike | None = None) -> Step:
        """Plays one action in each game. If any action is refused, no game changes.

        Args:
            actions: An action id for each row. A game that is over takes -1.
            rows: Slot numbers, or a flag for each slot. By default all slots.

        Returns:
            A `Step` for all slots, with the rewards and the next decisions.
        """
        return self._play(self.check_actions(actions, rows))

    @locked
    def advance(self, actions: ArrayLike, rows: ArrayLike | None = None) -> Step:
        """Like `step`, but it spends no time on observations and leaves them empty.

        Args:
            actions: An action id for each row. A game that is over takes -1.
            rows: Slot numbers, or a flag for each slot. By default all slots.
        """
        return self._play(self.check_actions(actions, rows), observe=False)

    @locked
    def random_actions(self) -> NDArray[np.int64]:
        """A uniformly drawn legal action for every slot; -1 where the game is over."""
        self._require_dealt()
        return self._draw(slice(None))

    @property
    def seat(self) -> NDArray[np.int64]:
        """Who decides in each game."""
        return movers(self.states)

    @property
    def done(self) -> NDArray[np.bool_]:
        """Whether each game is over. A batch that autoresets deals anew at once."""
        return self.states[:, STATUS] != Status.PLAYING

    @locked
    def observe(self, seats: Any = None, encoder: EncoderChoice = None, rows: Any = None) -> NDArray[Any]:
        """The observations, with a row for each chosen slot.

        Args:
            seats: One seat for all rows, or one for each. By default each game's mover.
            encoder: An encoder's name, an `Encoder` or a function of the view. By default it is the game's.
            rows: Slot numbers, or a flag for each slot. By default all slots.
        """
        chosen = self.game.encoder(encoder)
        states, viewers = self._viewers(seats, rows)
        moves = None
        if self._moves and not isinstance(chosen, CompiledEncoder):
            moves = [self._moves[row] for row in self.check_rows(rows, distinct=False)]
        return observations(self.game, chosen, states, viewers, moves)

    @locked
    def packed_actions(self, seats: Any = None, rows: Any = None) -> PackedActions:
        """The `actions` observations with only their legal rows, which is quicker and far smaller.

        Args:
            seats: One seat for all rows, or one for each. By default each game's mover.
            rows: Slot numbers, or a flag for each slot. By default all slots.
        """
        states, viewers = self._viewers(seats, rows)
        return pack_actions(self.game, self.game.encoder("actions"), states, viewers, self.options.threads)

    @locked
    def action_mask(self, seats: Any = None, rows: Any = None) -> NDArray[np.int8]:
        """The int8 masks of legal actions, with shape (rows, num_actions).

        Args:
            seats: One seat for all rows, or one for each. By default each game's mover. The mask of a seat
                that is not deciding is all zeros.
            rows: Slot numbers, or a flag for each slot. By default all slots.
        """
        return masks(self.game, *self._viewers(seats, rows))

    @locked
    def state(self) -> NDArray[np.int8]:
        """Each whole game, hidden parts included, for centralised critics."""
        self._require_dealt()
        return self.game.whole_states(self.states)

    @locked
    def scores(self) -> NDArray[np.float64]:
        """The scores as they stand, with shape (num_envs, players)."""
        self._require_dealt()
        return self.game.results(self.states)[0]

    @locked
    def outcomes(self) -> NDArray[np.float64]:
        """The "outcome" rewards, with shape (num_envs, players): zeros until a game has terminated."""
        self._require_dealt()
        return self.game.results(self.states)[1]

    @locked
    def position(self, index: int) -> Position:
        """A copy of one slot's game. It has a history only if the batch keeps them.

        Args:
            index: The slot's number.
        """
        self._require_dealt()
        moves = self._moves[index] if self._moves else UnknownMoves()
        origin = self._deal_keys.item(index), self._episodes.item(index)
        return Position(self.game, self.states[index][None].copy(), moves, origin)

    @locked
    def views(
        self,
        rows: ArrayLike | None = None,
        seed: int | ArrayLike | None = None,
        encoder: EncoderChoice = None,
        seats: Any = None,
        events: bool = False,
    ) -> Views:
        """The movers' views, for any agent's `act_batch`. They have a history only if the batch keeps them.

        Args:
            rows: Slot numbers, or a flag for each slot. By default all slots. An agent cannot act in a game
                that is over, so without autoreset pass `~batch.done`.
            seed: It seeds the agents' own random choices. By default every call gives fresh ones, which
                repeat with the batch's seed and disturb neither its deals nor `random_actions`. Give a number
                to fix them, or one for each row, which then seeds that view's `rng`.
            encoder: An encoder's name, an `Encoder` or a function of the view. By default it is the game's.
                It gives `views.observation`, so pass the agent's `observation` if it has one.
            seats: One seat for all rows, or one for each. By default each game's mover.
            events: Whether to work out the views' `recent_events`. It takes a batch with a history.
        """
        chosen = self.check_rows(rows)
        states, viewers = self._viewers(seats, chosen)
        moves = [self._moves[row] for row in chosen.tolist()] if self._moves else None
        if isinstance(encoder, str):
            self.game.encoder(encoder)  # An unknown name is refused here, not in the middle of an agent.
        return Views.of(self.game, states, viewers, self._view_seeds(seed, chosen), moves, encoder, events)

    @locked
    def gather(self, rows: ArrayLike) -> Batch:
        """A new batch with copies of some of these games.

        Args:
            rows: Slot numbers, which may repeat, or a flag for each slot.
        """
        self._require_dealt()
        chosen = self.check_rows(rows, distinct=False)
        if not len(chosen):
            raise OptionError("rows: give at least one row")
        gathered = Batch(self.game, self.options.model_copy(update={"num_envs": len(chosen)}))
        gathered._adopt(self.states[chosen], [self._moves[row] for row in chosen] if self._moves else [])
        return gathered

    @locked
    def symmetries(self) -> list[tuple[Batch, NDArray[np.int64]]]:
        """Like `Position.symmetries`: pairs of a new batch, and each slot's image of each action."""
        self._require_dealt()
        pairs = []
        for states, actions in images_of(self.game.ruleset, self.states):
            images = Batch(self.game, self.options)
            images._adopt(states, [])
            pairs.append((images, actions))
        return pairs

    def assign(self, rows: ArrayLike, source: Batch, source_rows: ArrayLike | None = None) -> None:
        """Overwrites some games with copies of another batch's, as a search tree stores new nodes.

        Args:
            rows: The slots to overwrite, as numbers or as a flag for each slot.
            source: A batch of the same game.
            source_rows: The slots to copy, one for each of `rows`. By default all slots of `source`.
        """
        self._require_dealt()
        source._require_dealt()
        chosen = self.check_rows(rows)
        taken = source.check_rows(source_rows, distinct=False)
        if source.game != self.game or len(chosen) != len(taken):
            raise OptionError(
                f"assign needs {len(chosen)} rows of {self.game}, not {len(taken)} of {source.game}"
            )
        # One lock at a time, so that two batches can be assigned to each other at once.
        with source._lock:
            states = source.states[taken]
            moves = [source._moves[row] for row in taken] if source._moves else []
            copies = _histories(moves, states) if self._moves else []
        with self._lock:
            self.states[chosen] = states
            if self._moves:
                for row, history in zip(chosen, copies, strict=True):
                    self._moves[row] = history

    @locked
    def resample(self, seats: Any = None, seed: Seeds = None) -> Batch:
        """A new batch in which all that each game's seat cannot know is drawn afresh.

        Args:
            seats: One seat for all rows, or one for each. By default each game's mover.
            seed: One seed for the batch, or a list with one for each slot. None draws from the system.
        """
        states, viewers = self._viewers(seats, None)
        resampled = copying.deepcopy(self)
        resampled.states = redrawn(
            self.game, states, viewers, slot_keys(seed, Stream.RESAMPLING, self.num_envs)
        )
        if self._moves:
            resampled._moves = [
                history.known_to(self.game, states[row], viewers.item(row), resampled.states[row])
                for row, history in enumerate(self._moves)
            ]
        return resampled

    @locked
    def successors(
        self,
        actions: ArrayLike,
        rows: ArrayLike | None = None,
        *,
        samples: int = DEFAULT_SAMPLES,
        seed: Seeds = None,
        max_outcomes: int = DEFAULT_MAX_OUTCOMES,
    ) -> BatchSuccessors:
        """What each action may lead to, as its mover knows it. This batch stays as it is.

        Args:
            actions: An action id for each row. A game that is over takes -1, and is its own one successor.
            rows: Slot numbers, or a flag for each slot. By default all slots. Repeat a slot to try several
                actions in it.
            samples: The most outcomes to give for an action whose outcomes cannot all be listed.
            seed: One seed for the batch, or a list with one for each slot. It decides the samples, and what
                is still hidden in each outcome. The actions of one slot meet like luck.
            max_outcomes: An action's list is exact if it takes at most this many outcomes, counted before
                equal ones are merged.

        Raises:
            IllegalActionError: An action is not legal, whatever the batch's `on_illegal` says.
        """
        self._require_dealt()
        chosen = self.check_rows(rows, distinct=False)
        if not len(chosen):
            raise OptionError("rows: give at least one row")
        states = self.states[chosen]
        checked = _as_actions(actions, len(chosen))
        illegal = first_illegal.run(states, checked, EVERY_ROW, 0)
        if illegal >= 0:
            raise self._refusal(int(chosen[illegal]), int(checked[illegal]))
        seeds = slot_keys(seed, Stream.RESAMPLING, self.num_envs)[chosen]
        found = outcomes_of(self.game, states, checked, seeds, samples, max_outcomes)
        parents = np.repeat(np.arange(len(chosen)), found.counts)
        moves: list[Moves] = []
        if self._moves:
            for row, seat, action in np.stack([chosen, movers(states), checked], axis=1)[parents].tolist():
                moves.append(
                    [*self._moves[row]] if action == NO_ACTION else [*self._moves[row], (seat, action)]
                )
        afters = Batch(self.game, self.options.model_copy(update={"num_envs": len(parents)}))
        afters._adopt(found.states, moves)
        offsets = np.concatenate([[0], np.cumsum(found.counts)])
        return BatchSuccessors(afters, found.probabilities, parents, offsets, found.exact)

    @locked
    def note_last_move(self, row: int, note: str) -> None:
        """Keeps a player's note for a replay, if the batch keeps histories."""
        if self._moves:
            self._moves[row].note_last_move(note)

    @property
    def histories(self) -> list[History] | None:
        """Each slot's moves, in place, if the batch keeps them."""
        return self._moves

    @property
    def useful_threads(self) -> int:
        """As many of the batch's `threads` as its games keep busy."""
        return max(1, min(self.options.threads, self.num_envs // _MIN_ROWS_PER_THREAD))

    def __len__(self) -> int:
        return self.num_envs

    @locked
    def __getstate__(self) -> dict[str, Any]:
        # Copied now, since another thread may step the batch while it is being pickled.
        state = super().__getstate__()
        state.pop("_last_thread", None)
        state["states"] = self.states.copy()
        state["_moves"] = self._moves and _histories(self._moves, self.states)
        return state

    def _view_seeds(self, seed: int | ArrayLike | None, rows: NDArray[np.int64]) -> NDArray[np.int64]:
        if seed is None:
            self._views_taken[rows] += 1
            # `random_actions` counts upwards from the same keys, so the two never meet.
            return derived(self._action_keys[rows], -1 - self._views_taken[rows])
        given = np.asarray(seed)
        if given.ndim == 0:
            return keys(given.item(), Stream.AGENTS, self.num_envs)[rows]
        if given.shape == rows.shape and (given.dtype.kind in "iu" or not given.size):
            seeds = given.astype(np.int64)
            if not (seeds < 0).any():
                return seeds
        raise OptionError(f"seed: give a whole number from 0 up, or one for each of the {len(rows)} rows")

    def _seed(self, seed: Seeds, rows: NDArray[np.int64]) -> None:
        self._deal_keys[rows] = slot_keys(seed, Stream.DEALS, self.num_envs)[rows]
        self._action_keys[rows] = slot_keys(seed, Stream.RANDOM_ACTIONS, self.num_envs)[rows]
        self._episodes[rows] = 0
        self._draws[rows] = 0
        self._views_taken[rows] = 0

    def _deal(self, rows: NDArray[np.int64]) -> None:
        self.game.engine.start.run(self.game.ruleset.data, self.states, rows, self._deal_keys, self._episodes)
        self._dealt = True
        if self.options.history:
            self._moves = self._moves or _histories([], self.states)
            for row in rows.tolist():
                self._moves[row] = History.of((), self.states[row])

    def _adopt(self, states: States, moves: Sequence[Moves], seed: Seeds = 0) -> None:
        self._seed(seed, self.check_rows(None))
        self.states = states
        self._dealt = True
        self._moves = _histories(moves, states) if self.options.history else None

    def _draw(self, rows: slice | NDArray[np.int64]) -> NDArray[np.int64]:
        self._draws[rows] += 1
        seeds = derived(self._action_keys[rows], self._draws[rows])
        actions = np.empty(len(seeds), np.int64)
        draw_actions.run(self.states[rows], seeds, actions)
        return actions

    def check_actions(self, actions: ArrayLike, rows: ArrayLike | None) -> NDArray[np.int64]:
        """An action for every slot, all legal or NO_ACTION."""
        self._require_dealt()
        chosen = None if rows is None else self.check_rows(rows)
        given = _as_actions(actions, self.num_envs if chosen is None else len(chosen))
        checked = given
        due = EVERY_ROW
        if chosen is not None:
            checked = np.full(self.num_envs, NO_ACTION, np.int64)
            due = np.zeros(self.num_envs, np.bool_)
            checked[chosen] = given
            due[chosen] = True
        if self.options.on_illegal == "random":
            self.replaced = np.zeros(self.num_envs, np.bool_)
        row = first_illegal.run(self.states, checked, due, 0)
        while row >= 0 and self.options.on_illegal == "random":
            self.replaced[row] = True
            row = first_illegal.run(self.states, checked, due, row + 1)
        if row >= 0:
            refusal = self._refusal(row, int(checked[row]), ENV_ADVICE)
            if self._last_thread not in (None, get_ident()):
                raise IllegalActionError(f"{refusal}. Another thread made the last step of this batch")
            raise refusal
        self._last_thread = get_ident()
        if self.options.on_illegal == "random":
            checked[self.replaced] = self._draw(self.replaced.nonzero()[0])
        return checked

    def _refusal(self, row: int, action: int, advice: str = "") -> IllegalActionError:
        try:
            cause = self.position(row).refusal(self.game.check_action(action), advice)
        except IllegalActionError as fault:
            cause = fault
        return IllegalActionError(f"slot {row}: {cause}")

    def _play(self, actions: NDArray[np.int64], observe: bool = True) -> Step:
        game = self.game
        options = self.options
        encoder = self.game.encoder()
        paid = None if game.event_reward is None else self._rewards_of(game.event_reward, actions)
        if self._moves:
            played = (actions != NO_ACTION).nonzero()[0]
            for row, seat, action in np.stack([played, self.seat[played], actions[played]], axis=1).tolist():
                self._moves[row].append((seat, action))
        fused = encoder if observe and isinstance(encoder, CompiledEncoder) else None
        outputs = self._outputs(fused.shape, fused.dtype) if fused else self._outputs((0,), np.int8)
        inputs = (game.ruleset.data, self.states, self._finals, self._deal_keys, self._episodes, actions)
        run_rows(
            game.engine.step_many(fused.write if fused else write_nothing).run,
            (*inputs, game.dense, options.autoreset, *outputs),
            self.num_envs,
            self.useful_threads,
        )
        observation, mask, reward, terminated, truncated, seat = outputs
        if paid is not None:
            reward[:] = paid
        ended = (terminated | truncated).nonzero()[0]
        final_moves = self._moves and [self._moves[row] for row in ended.tolist()]
        if self._moves and options.autoreset:
            for row in ended.tolist():
                self._moves[row] = History.of((), self.states[row])
        if observe and not fused:
            observation = self.observe()
        final = Final(game, ended, self._finals.take(ended, axis=0), final_moves)
        return Step(observation, mask, seat, reward, terminated, truncated, final)

    def _rewards_of(self, reward: EventReward, actions: NDArray[np.int64]) -> NDArray[np.float64]:
        paid = np.zeros((self.num_envs, self.game.players))
        for row in (actions != NO_ACTION).nonzero()[0].tolist():
            paid[row] = reward.of_action(self.game, self.states[row], actions.item(row))
        return paid

    def _outputs(self, observation_shape: tuple[int, ...], dtype: type) -> tuple[NDArray[Any], ...]:
        if self._buffers and self._buffers[0].shape[1:] == observation_shape:
            return self._buffers
        rows = self.num_envs
        outputs: tuple[NDArray[Any], ...] = (
            np.empty((rows, *observation_shape), dtype),
            np.empty((rows, self.game.num_actions), np.int8),
            np.empty((rows, self.game.players)),
            np.empty(rows, np.bool_),
            np.empty(rows, np.bool_),
            np.empty(rows, np.int64),
        )
        if not self.options.copy_arrays:
            self._buffers = outputs
        return outputs

    def _viewers(self, seats: Any, rows: ArrayLike | None) -> tuple[States, NDArray[np.int64]]:
        self._require_dealt()
        states = self.states if rows is None else self.states[self.check_rows(rows, distinct=False)]
        return states, movers(states) if seats is None else self.game.check_seats(seats, len(states))

    def check_rows(self, rows: ArrayLike | None, distinct: bool = True) -> NDArray[np.int64]:
        """The rows as slot numbers, if this batch has them."""
        if rows is None:
            return np.arange(self.num_envs, dtype=np.int64)
        given = np.asarray(rows)
        if given.dtype == np.bool_ and given.shape == (self.num_envs,):
            return given.nonzero()[0].copy()
        if given.ndim != 1 or (
            given.size and (given.dtype.kind not in "iu" or given.min() < 0 or given.max() >= self.num_envs)
        ):
            raise OptionError(
                f"rows: give slot numbers from 0 to {self.num_envs - 1}, or a flag for each slot"
            )
        if distinct and len(set(given.tolist())) < len(given):
            raise OptionError("rows: a slot is there twice; give each once")
        return given.astype(np.int64)

    def _require_dealt(self) -> None:
        if not self._dealt:
            raise RuntimeError("the batch holds no games yet; call reset() first")


@dataclass(frozen=True, eq=False)
class BatchSuccessors:
    """What `batch.successors` returns: the outcomes of all the actions, one action after another.

    Attributes:
        batch: A new `Batch` with a slot for each outcome. Games that ended are still in it.
        probabilities: Each outcome's probability. Those of one action sum to 1.
        parents: For each outcome, the index of its action in `actions`.
        offsets: The outcomes of action `i` are those from `offsets[i]` up to `offsets[i + 1]`.
        exact: For each action, whether its outcomes are all there. If not, they are weighted samples.
    """

    batch: Batch
    probabilities: NDArray[np.float64]
    parents: NDArray[np.int64]
    offsets: NDArray[np.int64]
    exact: NDArray[np.bool_]

    def expectation(self, values: ArrayLike) -> NDArray[np.float64]:
        """Each action's expected value.

        Args:
            values: A number, or an array such as a value for each seat, for each outcome.
        """
        given = np.asarray(values, np.float64)
        if given.shape[:1] != self.probabilities.shape:
            raise OptionError(
                f"values: got the shape {given.shape}; give a row for each of {len(self.batch)}"
            )
        return np.add.reduceat((given.T * self.probabilities).T, self.offsets[:-1])


def _histories(moves: Sequence[Moves], states: States) -> list[History]:
    """A copy of each row's history. Without `moves`, none is known."""
    return [History.of(moves[row] if moves else UnknownMoves(), state) for row, state in enumerate(states)]


def _bytes_per_slot(game: Game) -> int:
    """A slot's state and final state, its counters, and the arrays of one step."""
    encoder = game.encoder()
    observation = math.prod(encoder.shape) if isinstance(encoder, CompiledEncoder) else 0
    return 2 * game.engine.state_type.itemsize + 64 + observation + game.num_actions + 8 * game.players


def _as_actions(actions: ArrayLike, expected: int) -> NDArray[np.int64]:
    given = np.asarray(actions)
    if given.shape != (expected,) or (expected and given.dtype.kind not in "iu"):
        raise IllegalActionError(
            f"actions: got {given.dtype} values of shape {given.shape}; give {expected} whole numbers"
        )
    if given.dtype == np.uint64:  # Its largest value would turn into NO_ACTION.
        given = np.minimum(given, np.uint64(2**62))
    return given.astype(np.int64)


def batch(
    name: str | Game,
    /,
    num_envs: int = 1,
    *,
    threads: int = 1,
    copy: bool = True,
    autoreset: bool = True,
    history: bool = False,
    on_illegal: str = "raise",
    **options: Unpack[GameOptions],
) -> Batch:
    """Builds a batch of games with the same options. Call its `reset` before the first step.

    Args:
        name: A game's name, such as "parts" or "world", or a `Game`.
        num_envs: The number of games.
        threads: How many threads step them. It changes no result.
        copy: If False, each step overwrites the arrays of the last, which is faster.
        autoreset: Whether a game that ends is dealt anew in the same step. If False, it stays as it ended.
        history: Whether positions and views know their moves, which costs more than the step itself.
        on_illegal: "raise" refuses an illegal action. "random" plays a seeded legal action in its place.
        **options: The game's options, `observation` and `reward`, as for `jpenv.game`.
    """
    settings = {
        "num_envs": num_envs,
        "threads": threads,
        "copy_arrays": copy,
        "autoreset": autoreset,
        "history": history,
        "on_illegal": on_illegal,
    }
    return Batch(make_game(name, options), validate(BatchOptions, settings, "batch", OptionError))


def batch_from(
    positions: Iterable[Position],
    *,
    autoreset: bool = False,
    seed: Seeds = 0,
    **settings: Unpack[BatchSettings],
) -> Batch:
    """Builds a batch with copies of these positions, for search. It needs no `reset`.

    Args:
        positions: At least one position, all of one game.
        autoreset: Whether a game that ends is dealt anew in the same step.
        seed: It seeds `random_actions`, `views` and any later deals.
        **settings: The other keywords of `jpenv.batch`, such as `threads` and `observation`.
    """
    given = list(positions)
    if not given or not all(isinstance(position, Position) for position in given):
        raise OptionError("positions: give a list of at least one Position")
    made = batch(given[0].game, len(given), autoreset=autoreset, **settings)
    require_one_game("positions", [made.game, *(position.game for position in given)])
    made._adopt(np.concatenate([each.states for each in given]), [each.moves for each in given], seed)
    return made
