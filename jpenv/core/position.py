"""One game in progress, and its saved form."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from threading import RLock
from typing import TYPE_CHECKING, Any, ClassVar, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from ..compiled.engine import ILLEGAL
from ..compiled.header import ALL_SEEING, HEADER, MAX_ACTIONS, REMEMBERED_MOVES, Status, is_legal, move_code
from ..compiled.jit import Record
from ..compiled.primitives import record_at, signed
from ..errors import IllegalActionError, PositionError, listing
from ..files.reading import read_mapping
from ..files.schema import GameOptions, Hexadecimal, Schema, validate
from ..files.writing import write_whole
from .events import Event, StepEvents
from .history import History, NotedAction, observations
from .ruleset import images_of
from .seeds import Stream, first_key, keys
from .states import (
    DEFAULT_MAX_OUTCOMES,
    DEFAULT_SAMPLES,
    REVEALED,
    SEAT,
    STATUS,
    Move,
    States,
    as_moves,
    masks,
    outcomes_of,
    redrawn,
)

if TYPE_CHECKING:
    from ..drawing.pictures import Picture
    from .games import EncoderChoice, Game
    from .views import View

# The key and the episode of a deal, from which a replay starts. Views and resamples have none.
Origin = tuple[int, int]

# The way out of an illegal action, in an env or a batch.
ENV_ADVICE = (
    ". Choose among the actions that the action mask allows, or for a learner without masks, "
    'give on_illegal="random"'
)

# Reading a member of an enum takes as long as a call.
_AGENTS = Stream.AGENTS
_RESAMPLING = Stream.RESAMPLING


class SavedPosition(Schema):
    format: Literal[1] = 1
    game: str
    options: GameOptions = Field(default_factory=dict)
    observation: str = "flat"
    reward: str = "outcome"
    status: Literal["playing", "terminated", "truncated"] = "playing"
    revealed: bool = False
    rng: Hexadecimal = "0"
    history: list[tuple[int, str]] = Field(default_factory=list)
    # What the `history` encoder shows, if that does not follow from `history`.
    past_moves: list[tuple[int, str]] | None = None
    state: dict[str, Any]


class Position:
    """One game in progress, hidden parts included. Get one from `game.start` or `Position.from_dict`.

    Attributes:
        game: The `Game` that is being played.
    """

    __slots__ = ("_lock", "game", "moves", "origin", "states")

    # `jpenv.game`, for opening a saved position. Games make positions, so games.py is above this file and
    # hands it down.
    _make_game: ClassVar[Callable[..., Game]]

    def __init__(
        self, game: Game, states: States, moves: Sequence[tuple[int, int]] = (), origin: Origin | None = None
    ) -> None:
        self.game = game
        self.origin = origin
        # A batch of one, which is what the kernels take.
        self.states = states
        self.moves = History.of(moves, states)
        # The kernel releases the GIL, so two steps at once would corrupt the state.
        self._lock = RLock()

    @property
    def seat(self) -> int:
        """Who decides now."""
        return self.states.item(SEAT)

    @property
    def done(self) -> bool:
        """Whether the game is over, because it is `terminated` or `truncated`."""
        return self.states.item(STATUS) != Status.PLAYING

    @property
    def terminated(self) -> bool:
        """The rules ended the game."""
        return self.states.item(STATUS) == Status.TERMINATED

    @property
    def truncated(self) -> bool:
        """The cap on turns or rounds ended the game."""
        return self.states.item(STATUS) == Status.TRUNCATED

    @property
    def revealed(self) -> bool:
        """Whether the last step rolled dice or showed something hidden."""
        return self.states.item(REVEALED) != 0

    @property
    def history(self) -> tuple[Move, ...]:
        """The moves so far, oldest first."""
        return as_moves(self.moves)

    @property
    def events(self) -> tuple[Event, ...]:
        """What the last step did, as every seat knows it. A subject that only one seat saw is None.

        The first event is the move. A step from before the position was loaded, or the step to a successor,
        has no others. There are none without a `history`.
        """
        return self.last_step().public

    def events_for(self, seat: int) -> tuple[Event, ...]:
        """Like `events`, but with the subjects that only this seat saw.

        Args:
            seat: Whose knowledge counts.
        """
        return self.last_step().known_to(self.game.check_seat(seat))

    def last_step(self) -> StepEvents:
        """The last step's events, hidden subjects included."""
        with self._lock:
            return self.moves.last_step(self.game, self.states)

    @property
    def dealt_game(self) -> Game:
        """`game`, or if that draws from a pool of component sets, the game with this deal's own set."""
        return self.game.dealt(self.record)

    @property
    def record(self) -> Record:
        """The engine's own state, in place."""
        return record_at(self.states, 0, self.game.engine.state_type)

    def scores(self) -> NDArray[np.float64]:
        """Each seat's score as it stands, with shape (players,)."""
        return self.game.results(self.states)[0][0]

    def outcome(self) -> NDArray[np.float64]:
        """Each seat's "outcome" reward: zeros until the game has terminated."""
        return self.game.results(self.states)[1][0]

    def summary(self) -> dict[str, float]:
        """The figures that evaluation reports about an ended game."""
        return self.game.ruleset.summary(self.record)

    def action_mask(self, seat: int | None = None) -> NDArray[np.int8]:
        """An int8 flag for each action, which is 1 if the action is legal.

        Args:
            seat: Whose mask; by default the mover's. It is all zeros for a seat that is not deciding.
        """
        return masks(self.game, self.states, self._seats(seat))[0]

    def legal_actions(self) -> list[int]:
        """The ids of the mover's legal actions, in rising order. There are none once the game is over."""
        return self.action_mask().nonzero()[0].tolist()

    def observe(self, seat: int | None = None, encoder: EncoderChoice = None) -> Any:
        """What a seat knows, as an observation.

        Args:
            seat: Who observes; by default the mover.
            encoder: An encoder's name, an `Encoder` or a function of the view. By default it is the game's.
        """
        with self._lock:
            return observations(
                self.game, self.game.encoder(encoder), self.states, self._seats(seat), [self.moves]
            )[0]

    def state(self) -> NDArray[np.int8]:
        """The whole position, hidden parts included, for centralised critics."""
        return self.game.whole_states(self.states)[0]

    def render(self, seat: int | None = None) -> str:
        """The position as text for a terminal.

        Args:
            seat: Show only what this seat knows. By default everything is shown.
        """
        return self.game.ruleset.describe(
            self.record, ALL_SEEING if seat is None else self.game.check_seat(seat)
        )

    def picture(self, seat: int | None = None) -> Picture:
        """A drawing of the position.

        Args:
            seat: Show only what this seat knows. By default everything is shown.
        """
        viewer = ALL_SEEING if seat is None else self.game.check_seat(seat)
        artist = self.game.ruleset.artist()
        return artist(self, viewer, None, None).picture()

    def apply(self, action: int | str) -> NDArray[np.float64]:
        """Plays an action in place.

        Args:
            action: The action's id or name. The note of a `NotedAction` is kept for a replay.

        Returns:
            Each seat's reward for this step, with shape (players,).

        Raises:
            IllegalActionError: The action is not legal now. The position is unchanged.
        """
        game = self.game
        number = game.check_action(action)
        reward = np.empty(game.players)
        with self._lock:
            seat = self.seat
            if game.step_one(game.ruleset.data, self.states, number, game.dense, reward) == ILLEGAL:
                raise self.refusal(number)
            self.moves.append((seat, number))
            if isinstance(action, NotedAction):
                self.moves.note_last_move(action.note)
        return reward

    def successors(
        self,
        action: int | str,
        *,
        samples: int = DEFAULT_SAMPLES,
        seed: int | None = None,
        max_outcomes: int = DEFAULT_MAX_OUTCOMES,
    ) -> Successors:
        """What an action may lead to, as the mover knows it. This position stays as it is.

        Args:
            action: The action's id or name.
            samples: The most outcomes to give if they cannot all be listed.
            seed: It decides the samples, and what is still hidden in each outcome. With one seed, different
                actions meet like luck. None draws one from the system.
            max_outcomes: The list is exact if it takes at most this many outcomes, counted before equal
                ones are merged.

        Returns:
            Pairs of a probability and a position, which say whether they are `exact`.

        Raises:
            IllegalActionError: The action is not legal now.
        """
        action = self.game.check_action(action)
        if not is_legal(self.record, action):
            raise self.refusal(action)
        seeds = keys(seed, Stream.RESAMPLING)
        found = outcomes_of(
            self.game, self.states, np.array([action], np.int64), seeds, samples, max_outcomes
        )
        moves = [*self.moves, (self.seat, action)]
        afters = [Position(self.game, state[None], moves) for state in found.states]
        return Successors(zip(found.probabilities.tolist(), afters, strict=True), found.exact.item())

    def refusal(self, action: int, advice: str = "") -> IllegalActionError:
        """The error that says why an action cannot be played here."""
        name = f"action {action} ({self.game.action_name(action)!r})"
        if self.done:
            return IllegalActionError(f"{name} cannot be played: the game is over; start a new one")
        legal = [f"{each} ({self.game.action_name(each)!r})" for each in self.legal_actions()]
        return IllegalActionError(
            f"{name} is not legal for seat {self.seat} now; legal: {listing(legal, 12)}{advice}"
        )

    def copy(self) -> Position:
        """An exact copy, hidden tiles and future dice included: searching on it is cheating."""
        with self._lock:
            return Position(self.game, self.states.copy(), self.moves, self.origin)

    def resample(self, seat: int, seed: int | None = None, *, events: bool = False) -> Position:
        """A copy with all that a seat cannot know drawn afresh: a determinization, for fair search.

        Args:
            seat: The seat whose knowledge is kept.
            seed: It decides the hidden parts and all later chance. None draws one from the system.
            events: Whether the copy keeps what the seat knows of the recent events, as for `view`.
        """
        game = self.game
        seat = self._seat(seat)
        key = first_key(seed, _RESAMPLING)
        with self._lock:
            states = game.redrawn_single(self.states, seat, key)
            if events or game.encoder().uses_events:
                moves = self.moves.known_to(game, self.states, seat, states)
            else:
                moves = self.moves.bare(states)
        return _adopting(game, states, moves)

    def symmetries(self) -> list[tuple[Position, NDArray[np.int64]]]:
        """This position under each symmetry of its board, the identity first, for data augmentation.

        Returns:
            Pairs of an image, which has no history, and an array with the id that each action has there.
        """
        images = images_of(self.game.ruleset, self.states)
        return [(Position(self.game, states), actions[0]) for states, actions in images]

    def key(self, seat: int | None = None) -> bytes:
        """A key of a seat's information set: equal for positions of one game that it cannot tell apart.

        It does not depend on how a position was reached.

        Args:
            seat: Whose knowledge counts; by default the mover's.
        """
        seats = self._seats(seat)
        # A resample depends on nothing but what the seat knows, and holds all of that.
        states = redrawn(self.game, self.states, seats, np.zeros(1, np.int64))
        states[0, REVEALED] = 0
        record_at(states, 0, HEADER).past_moves[:] = 0
        return hashlib.blake2b(seats.tobytes() + states.tobytes(), digest_size=16).digest()

    def transposition_key(self, seat: int | None = None) -> bytes:
        """Like `key`, but it also ignores the last step's dice, which have no bearing on what follows.

        Args:
            seat: Whose knowledge counts; by default the mover's.
        """
        seats = self._seats(seat)
        states = redrawn(self.game, self.states, seats, np.zeros(1, np.int64))
        states &= self.game.engine.position_mask
        return hashlib.blake2b(seats.tobytes() + states.tobytes(), digest_size=16).digest()

    def view(self, seat: int | None = None, seed: int | None = None, *, events: bool = False) -> View:
        """What an agent gets: a snapshot with nothing in it that is hidden from its seat.

        Args:
            seat: Whose view; by default the mover's.
            seed: It seeds the view's `rng`. None draws one from the system.
            events: Whether to work out the view's `recent_events`, which takes longer than all the rest. It
                is always done if the game's `observation` is "text-v1".
        """
        key = first_key(seed, _AGENTS)
        with self._lock:
            return self.game.view_of(self.states, self._seat(seat), key, self.moves, events)

    def to_dict(self) -> dict[str, Any]:
        """Readable JSON data, from which `from_dict` continues identically."""
        game = self.game
        record = self.record
        encoder = game.encoder().name
        names = game.ruleset.action_names
        history = [[seat, names[action]] for seat, action in self.moves]
        moves = (divmod(code - 1, MAX_ACTIONS) for code in record.past_moves.tolist() if code)
        past_moves = [[seat, names[action]] for seat, action in moves]
        return {
            "format": 1,
            "game": game.id,
            "options": game.options,
            # A user's own encoder is code, which JSON cannot carry.
            "observation": encoder if encoder in game.ruleset.encoders() else "flat-v0",
            "reward": game.reward_name,
            "status": Status(record.status).name.lower(),
            "revealed": self.revealed,
            "rng": f"{int(record.rng) % 2**64:016x}",
            "history": history,
            **({} if past_moves == history[-REMEMBERED_MOVES:] else {"past_moves": past_moves}),
            "state": game.ruleset.export_state(record),
        }

    @staticmethod
    def from_dict(data: Mapping[str, Any]) -> Position:
        """Builds a position from saved or hand-written data.

        Args:
            data: What `to_dict` returns. Only "game" and "state" are required.

        Raises:
            PositionError: The rules could not continue from this data.
        """
        saved = validate(SavedPosition, data, "position", PositionError)
        options = {**saved.options, "observation": saved.observation, "reward": saved.reward}
        try:
            game = Position._make_game(saved.game, **options)
        except ValueError as fault:
            raise PositionError(f"position: {fault}") from None
        position = Position(game, game.new_states(1))
        record = position.record
        record.rng = signed(int(saved.rng, 16))
        record.status = Status[saved.status.upper()]
        record.revealed = saved.revealed
        game.ruleset.import_state(saved.state, record)
        game.engine.refresh_one.run(game.ruleset.data, position.states)
        if not position.done and not position.legal_actions():
            raise PositionError("position: the game is not over, yet no action is legal")
        moves = _checked_moves(game, saved.history)
        past_moves = moves if saved.past_moves is None else _checked_moves(game, saved.past_moves)
        codes = [move_code(*move) for move in past_moves[-REMEMBERED_MOVES:]]
        record.past_moves[REMEMBERED_MOVES - len(codes) :] = codes
        return Position(game, position.states, moves)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes `to_dict` as JSON.

        Args:
            path: The file to write. An existing file is replaced.
        """
        write_whole(path, json.dumps(self.to_dict(), indent=1, ensure_ascii=False) + "\n")

    @staticmethod
    def load(path: str | os.PathLike[str]) -> Position:
        """Reads a position that `save` wrote.

        Args:
            path: A JSON file, or the same data as YAML.
        """
        data = read_mapping(path, PositionError)
        try:
            return Position.from_dict(data)
        except PositionError as fault:
            raise PositionError(f"{path}: {fault}") from None

    def _seat(self, seat: int | None) -> int:
        return self.states.item(SEAT) if seat is None else self.game.check_seat(seat)

    def _seats(self, seat: int | None) -> NDArray[np.int64]:
        return np.array([self._seat(seat)], np.int64)

    def __copy__(self) -> Position:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Position:
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self.game, self.states.tobytes(), self.moves, self.origin)

    def _repr_svg_(self) -> str:
        return self.picture().svg()

    def __str__(self) -> str:
        return self.render()

    def __repr__(self) -> str:
        return f"<Position of {self.game.id}: {'over' if self.done else f'seat {self.seat} decides'}>"


def _adopting(game: Game, states: States, history: History) -> Position:
    """A position with this very history, where the constructor would copy it."""
    position = Position.__new__(Position)
    position.game = game
    position.origin = None
    position.states = states
    position.moves = history
    position._lock = RLock()
    return position


def _checked_moves(game: Game, history: list[tuple[int, str]]) -> list[tuple[int, int]]:
    moves = []
    for number, (seat, name) in enumerate(history):
        try:
            moves.append((game.check_seat(seat), game.action_id(name)))
        except ValueError as fault:
            raise PositionError(f"position: history[{number}]: {fault}") from None
    return moves


class Successors(Sequence[tuple[float, Position]]):
    """What `position.successors` returns: pairs of a probability and a position. The probabilities sum to 1.

    Attributes:
        exact: Whether these are all the outcomes, with their true probabilities. If not, they are weighted
            samples, and a mean over them is an unbiased estimate of the true mean.
    """

    def __init__(self, pairs: Iterable[tuple[float, Position]], exact: bool) -> None:
        self._pairs = tuple(pairs)
        self.exact = exact

    def __getitem__(self, index: Any) -> Any:
        return self._pairs[index]

    def __len__(self) -> int:
        return len(self._pairs)

    def __repr__(self) -> str:
        return f"<Successors: {len(self)}, {'exact' if self.exact else 'sampled'}>"


def _unpickle(game: Game, state: bytes, moves: list[tuple[int, int]], origin: Origin | None) -> Position:
    states = game.new_states(1)
    states[0] = np.frombuffer(state, np.uint8)
    return Position(game, states, moves, origin)
