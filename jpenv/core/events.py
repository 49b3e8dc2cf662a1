"""What a step did, as data, as words, and as the input of a user's reward.

The rules emit numbers, and this gives them names.
"""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from operator import itemgetter
from threading import local
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..compiled.engine import ILLEGAL
from ..compiled.events import CURRENT_CAUSE, NEW_CAUSE, NO_SEAT, Recording
from ..compiled.header import ALL_SEEING, Status
from ..compiled.primitives import members_of
from ..errors import OptionError
from .states import SEAT, STATUS, States

# A step's log. Each entry has a kind, a seat, a subject, an amount, a cause, and whether it is secret.
Entries = list[list[int]]
_is_secret = itemgetter(-1)
_PLAYING = int(Status.PLAYING)
_of_thread = local()
RewardFunction = Callable[..., Any]


def counted(number: float, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def with_counts(names: Iterable[str | None], counts: Iterable[float]) -> str:
    """Such as "plant x2, Pterodactyl". It leaves out those with a count of 0."""
    present = [(name, number) for name, number in zip(names, counts, strict=False) if number]
    return ", ".join(f"{name}" if number == 1 else f"{name} x{number}" for name, number in present) or "none"


def with_headings(sections: Mapping[str, Iterable[str]]) -> str:
    """Markdown with each section's lines under its title. It leaves out empty sections."""
    texts = {title: "\n".join(lines) for title, lines in sections.items()}
    return "\n\n".join(f"## {title}\n{text}" for title, text in texts.items() if text)


class Event(NamedTuple):
    """One thing that a step did. Each game's reference page lists its kinds and causes.

    Attributes:
        kind: What happened, such as "complete" or "danger". A step's first event is always its "move".
        seat: Who did it or got it, or None if it is about no seat.
        subject: The name of the piece, card or action. It is None if there is none, or if it is hidden.
        amount: How many, or by how much.
        cause: Why it happened. It is "move" for what the action did directly.
    """

    kind: str
    seat: int | None
    subject: str | None
    amount: float
    cause: str


class EventKind(NamedTuple):
    """How to read the events that the rules emit with one number."""

    name: str
    meaning: str
    # The names of the subjects by number, if it has one.
    subjects: Sequence[str] = ()
    # Whether the rules give a set of subjects, each of which makes an event.
    takes_set: bool = False
    # Whether the amount is a count, so that like events of a step add up, and a count of 0 is no event.
    counts: bool = True


# Every game has these two, whether or not its rules emit any.
MOVE = EventKind("move", "The seat played the action `subject`.")
OUTCOME = EventKind(
    "outcome",
    "The game is over, and `amount` is the seat's `outcome` reward. The cause is `terminated` or "
    "`truncated`.",
)


class StepEvents(NamedTuple):
    """A step's events in full, and the same events without the subjects that only their own seat saw."""

    whole: tuple[Event, ...]
    public: tuple[Event, ...]

    def known_to(self, viewer: int) -> tuple[Event, ...]:
        if viewer == ALL_SEEING or self.whole is self.public:
            return self.whole
        pairs = zip(self.whole, self.public, strict=True)
        return tuple(whole if whole.seat == viewer else public for whole, public in pairs)


class LoggedStep:
    """A step without secrets, as the rules logged it. Naming its events takes longer than playing it."""

    __slots__ = ("_log", "_named")

    def __init__(self, game: Any, mover: int, action: int, entries: Entries) -> None:
        self._log = game, mover, action, entries
        self._named: StepEvents | None = None

    def named(self) -> StepEvents:
        if self._named is None:
            self._named = _step_events(*self._log, [])
        return self._named

    def __reduce__(self) -> tuple[Any, ...]:
        # The log's numbers are no part of any format.
        return StepEvents, tuple(self.named())


def move_event(game: Any, seat: int, action: int) -> Event:
    return Event(MOVE.name, seat, game.ruleset.action_names[action], 1, "move")


class Recorder:
    """Plays steps on a copy of a state, and gives their events. `game` is a `Game`, from a file above."""

    def __init__(self, game: Any, state: bytes) -> None:
        self._game = game
        self._recording = None
        self.states: States
        if game.ruleset.event_kinds:
            self._recording = Recording(game.engine, game.ruleset.data, state)
            self.states = self._recording.states
        else:
            self.states = np.frombuffer(state, np.uint8)[None].copy()
        self._bytes = self.states[0].data

    @classmethod
    def reused(cls, game: Any, state: bytes) -> "Recorder":
        """This thread's last recorder, set to `state`. Building one takes longer than recording a step."""
        recorder: Recorder | None = getattr(_of_thread, "recorder", None)
        if recorder is None or recorder._game is not game:
            recorder = _of_thread.recorder = cls(game, state)
        recorder._bytes[:] = state
        return recorder

    def skip(self, action: int) -> bool:
        """Plays an action without its events. Returns whether it was legal."""
        game = self._game
        reward = np.empty(game.players)
        return game.engine.step_one.run(game.ruleset.data, self.states, action, False, reward) != ILLEGAL

    def play(self, action: int) -> StepEvents | None:
        """None if the action is not legal."""
        step = self.log(action)
        return step.named() if isinstance(step, LoggedStep) else step

    def log(self, action: int) -> StepEvents | LoggedStep | None:
        """Like `play`, but a step that hides nothing and does not end the game is named later, if at all."""
        states = self.states
        mover = states.item(SEAT)
        entries: Entries | None
        if self._recording is None:
            entries = [] if self.skip(action) else None
        else:
            logged = self._recording.play(action)
            entries = None if logged is None else logged.tolist()
        if entries is None:
            return None
        if states.item(STATUS) == _PLAYING and not any(map(_is_secret, entries)):
            return LoggedStep(self._game, mover, action, entries)
        return _step_events(self._game, mover, action, entries, self._outcomes())

    def _outcomes(self) -> list[Event]:
        status = self.states.item(STATUS)
        if status == Status.PLAYING:
            return []
        outcomes = self._game.results(self.states)[1][0].tolist()
        cause = Status(status).name.lower()
        return [Event(OUTCOME.name, seat, None, outcome, cause) for seat, outcome in enumerate(outcomes)]


def _step_events(game: Any, mover: int, action: int, entries: Entries, outcomes: list[Event]) -> StepEvents:
    emitted, secrets = _named(game.ruleset, entries)
    whole = (move_event(game, mover, action), *emitted, *outcomes)
    if not secrets:
        return StepEvents(whole, whole)
    public = tuple(event._replace(subject=None) if event in secrets else event for event in whole)
    return StepEvents(whole, public)


def _named(ruleset: Any, entries: Entries) -> tuple[list[Event], list[Event]]:
    """The events, and those of them whose subject is secret."""
    events: list[Event] = []
    secrets = []
    # Where each counted event stands, by all but its amount.
    places: dict[tuple[Any, ...], int] = {}
    current_cause = 0
    for number, seat, subject, amount, cause, secret in entries:
        if number == NEW_CAUSE:
            current_cause = cause
            continue
        kind = ruleset.event_kinds[number]
        if kind.counts and amount == 0:
            continue
        why = ruleset.event_causes[current_cause if cause == CURRENT_CAUSE else cause]
        for each in members_of(subject) if kind.takes_set else (subject,):
            name = kind.subjects[each] if kind.subjects else None
            event = Event(kind.name, None if seat == NO_SEAT else seat, name, amount, why)
            place = len(events)
            if secret:
                secrets.append(event)
            elif kind.counts:
                place = places.setdefault((number, seat, name, why), place)
            if place == len(events):
                events.append(event)
            else:
                events[place] = event._replace(amount=events[place].amount + amount)
    return events, secrets


class EventReward:
    """Calls `function(events, seat)` for each seat, or `function(events)` once for all."""

    def __init__(self, function: RewardFunction) -> None:
        self.function = function
        self._name = getattr(function, "__name__", type(function).__name__)
        # A second parameter with a default is the function's own business, unless it is called `seat`.
        self._takes_seat = _accepts(function, 2) and (
            not _accepts(function, 1) or list(inspect.signature(function).parameters)[1:2] == ["seat"]
        )
        if not self._takes_seat and not _accepts(function, 1):
            raise OptionError(f"reward: {self._name} must take (events, seat) or (events)")

    def of_action(self, game: Any, state: States, action: int) -> NDArray[np.float64] | None:
        """What an action will pay to each seat, or None if it is not legal. The state stays as it is.

        So a step can be paid before it is played, and an error in the function leaves the game as it was.
        """
        step = Recorder(game, state.tobytes()).play(action)
        if step is None:
            return None
        if self._takes_seat:
            paid = [self.function(step.known_to(seat), seat) for seat in range(game.players)]
        else:
            paid = self.function(step.public)
        try:
            given = np.asarray(paid)
        except ValueError:
            given = np.array(None)
        if given.dtype.kind in "biuf" and given.shape in ((), (game.players,)) and np.isfinite(given).all():
            return np.full(game.players, given, np.float64)
        wanted = "a finite number" + (
            "" if self._takes_seat else f", or one for each of {game.players} seats"
        )
        raise OptionError(
            f"reward: {self._name} gave {paid!r:.200} for {step.public[0].subject!r}; return {wanted}"
        )


def _accepts(function: RewardFunction, arguments: int) -> bool:
    try:
        inspect.signature(function).bind(*[None] * arguments)
    except (TypeError, ValueError):
        return False
    return True
