"""A person's games with agents and an adviser. It knows nothing of how they are shown."""

import os
import sys
import traceback
from collections.abc import Sequence
from itertools import count, cycle
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from jpenv import Game, IllegalActionError, InputError, NotedAction, OptionError, Position, Replay, View
from jpenv.core.seeds import Stream, derived, keys
from jpenv.core.views import Views
from jpenv.drawing.artist import GameLog
from jpenv.seating.agents import RandomAgent, name_of
from jpenv.seating.players import Player

from ..evaluation.analysis.moves import GameAnalysis
from ..evaluation.analysis.review import LEAST_CHANCE, as_percent
from ..evaluation.analysis.values import judge_name, knows_chances
from ..players.loading import LENIENT, first_fitting, load, strongest_player

_MOST_HINTS = 5
# Anything less would read as 0%.
_LEAST_SHARE = 0.005
UNDO_MARK = "Played with hindsight: an undo went back past a roll or a reveal."


class RequestRefusedError(InputError):
    """A request that does not fit the game as it stands."""


class SeatedAgent:
    """Whatever goes wrong in the agent, an exit included, is raised as an Exception."""

    def __init__(self, source: Any, game: Game, seat: int) -> None:
        self._player = Player(source, game)
        self.agent: Any = self._player.agent
        self.name = self._player.name.removesuffix(LENIENT)
        self.seat = seat
        self._encoder = game.encoder(self._player.observation)

    def ask(self, method: str, view: View) -> Any:
        return self._player.call(getattr(self.agent, method), view)

    def choose(self, position: Position, key: int) -> int:
        """A legal action, with its note if it has one."""
        answer = self.ask("act", self.view(position, key))
        action = legal_action(position, answer)
        return answer if isinstance(answer, NotedAction) else action

    def notify(self, method: str, position: Position, key: int, *more: Any) -> None:
        """Calls a method that an agent need not have. A fault in it is only printed."""
        if hasattr(self.agent, method):
            try:
                self._player.call(
                    lambda view: getattr(self.agent, method)(view, *more), self.view(position, key)
                )
            except Exception:
                self.print_failure()

    def view(self, position: Position, key: int) -> View:
        decision = len(position.moves) * position.game.players + self.seat
        seeds = derived(np.array([key]), decision)
        seats = np.array([self.seat], np.int64)
        return Views.of(
            position.game,
            position.states,
            seats,
            seeds,
            [position.moves],
            self._encoder,
            self._player.uses_events,
        )[0]

    def print_failure(self) -> None:
        """To the terminal alone: an agent's error may tell what it holds."""
        print(f"The agent {self.name} in seat {self.seat} failed:", file=sys.stderr)
        traceback.print_exc()


def legal_action(position: Position, answer: Any) -> int:
    action = position.game.check_action(answer)
    if action not in position.legal_actions():
        raise IllegalActionError(f"{position.game.action_name(action)!r} is not legal now")
    return action


class Hint(NamedTuple):
    """A move, perhaps with the chance to win after it, or else with its share of the adviser's policy."""

    action: str
    share: float | None = None
    chance: float | None = None

    @property
    def figure(self) -> str:
        if self.chance is not None:
            return f"{as_percent(self.chance)} to win"
        return "" if self.share is None else f"{self.share:.0%}"


def hints_of(adviser: SeatedAgent, position: Position, key: int) -> list[Hint]:
    """The best first."""
    name = position.game.action_name
    view = adviser.view(position, key)
    if knows_chances(adviser.agent):
        chances = adviser.agent.action_values([view])[0, :, adviser.seat]
        best, *others = sorted(position.legal_actions(), key=lambda action: -chances[action])[:_MOST_HINTS]
        hopeful = [action for action in others if chances[action] >= LEAST_CHANCE]
        return [Hint(name(action), chance=float(chances[action])) for action in (best, *hopeful)]
    if hasattr(adviser.agent, "preferences"):
        preferences = adviser.ask("preferences", view).items()
        shares = [(legal_action(position, action), float(share)) for action, share in preferences]
        ranked = sorted(shares, key=itemgetter(1), reverse=True)
        if hints := [Hint(name(action), share) for action, share in ranked if _LEAST_SHARE < share < np.inf]:
            return hints[:_MOST_HINTS]
    return [Hint(name(int(adviser.choose(position, key))))]


def notice_for(judge: Any) -> str:
    """What to know of a game's hints and review before it starts."""
    if judge is None:
        return "No built-in network can play these settings, so hints are simpler and there is no review."
    if judge_name(judge) != name_of(judge):
        return "The network that judges moves was trained on other settings, so its chances are rougher here."
    return ""


class PlaySession:
    """`others` fill the other seats in order, and repeat if they are too few. With no `seat`, they fill all.

    `adviser` gives the hints. By default it is the strongest `master` that can play, or else the first other.
    Each finished game is written to `save`, with a number added to the name if that file exists.
    """

    def __init__(
        self,
        game: Game,
        others: Sequence[Any],
        seat: int | None = 0,
        adviser: Any = None,
        seed: int | None = None,
        save: Path | None = None,
    ) -> None:
        if save is not None and save.suffix.lower() != ".json":
            raise OptionError(f"--save {save}: give a name that ends in .json")
        self._seed = seed
        self._save = save
        self._given_adviser = adviser
        # What the command named, which stays on offer for later games.
        self.first_game = game
        self.first_others = list(others)
        # Counts every change, so that a move made on an old picture can be told.
        self.step = 0
        self._games = 0
        # Of the last game that was reviewed.
        self.analysis: GameAnalysis | None = None
        self._seated: list[SeatedAgent] = []
        self.set_up(game, others, seat)

    def set_up(self, game: Game, others: Sequence[Any], seat: int | None) -> None:
        """Deals a game with these players. If anything is refused, the present game goes on."""
        seat = None if seat is None else game.check_seat(seat)
        seats = [each for each in range(game.players) if each != seat]
        if not 1 <= len(others) <= len(seats):
            raise OptionError(
                f"got {len(others)} agents for {len(seats)} other seats; give fewer, or more --players"
            )
        agents = {each: SeatedAgent(source, game, each) for each, source in zip(seats, cycle(others))}
        self.adviser = SeatedAgent(self._adviser_for(game) or others[0], game, seat or 0)
        self.judge = self.judge_for(game)
        self.game = game
        self.seat = seat
        self._agents = agents
        self._seated = [*agents.values(), self.adviser]
        self.deal()

    def _adviser_for(self, game: Game) -> Any:
        if self._given_adviser is None:
            return strongest_player(game)
        # For the command's own game, an adviser that does not fit is an error.
        if game == self.first_game:
            return self._given_adviser
        return first_fitting([self._given_adviser], game) or strongest_player(game)

    def judge_for(self, game: Game) -> Any:
        """Who reviews such a game: its adviser if that knows chances to win, or the strongest, or None."""
        adviser = self._adviser_for(game)
        return adviser if adviser and knows_chances(load(adviser, game)) else strongest_player(game)

    @property
    def position(self) -> Position:
        return self.log.position

    @property
    def persons_turn(self) -> bool:
        return not self.position.done and self.position.seat == self.seat

    @property
    def agents_turn(self) -> bool:
        return not self.position.done and self.position.seat != self.seat

    def deal(self) -> None:
        self._games += 1
        # Each game has a key of its own, so the replay of one tells nothing about the next.
        start = self.game.deal(keys(self._seed, Stream.DEALS, self._games)[-1:], 0)
        self._key = int(keys(self._seed, Stream.AGENTS, self._games)[-1])
        self.log = GameLog(start, self.seat, self._names("You"))
        # Whether an undo has let the person choose again with more than they knew.
        self.is_marked = False
        # It is kept here so that a reload or a second tab does not resume the game.
        self.is_paused = False
        # The indices of the moves in which a random one stood in.
        self._random_moves: list[int] = []
        self.step += 1
        self._notify("reset")

    def _names(self, person: str) -> list[str]:
        return [self._agents[each].name if each != self.seat else person for each in range(self.game.players)]

    def legal_actions(self) -> list[str]:
        """The person's. Another seat's would show its cards."""
        if not self.persons_turn:
            return []
        return [self.game.action_name(each) for each in self.position.legal_actions()]

    def move(self, action: int | str) -> None:
        self._require_persons_turn()
        self._play(action)

    def advance(self) -> None:
        """One move of an agent. If it fails, a random move stands in, so that the game is not lost."""
        if not self.agents_turn:
            raise RequestRefusedError("no agent is to move")
        mover = self._agents[self.position.seat]
        try:
            action = mover.choose(self.position, self._key)
        except Exception:
            mover.print_failure()
            self._random_moves.append(len(self.log.entries))
            self._play(RandomAgent().act(mover.view(self.position, self._key)))
            self.log.entries[-1].events.append(f"A random move: {mover.name} failed. The terminal shows why.")
        else:
            self._play(action)

    def hint(self) -> list[Hint]:
        """The adviser's best moves first."""
        self._require_persons_turn()
        try:
            return hints_of(self.adviser, self.position, self._key)
        except Exception:
            self.adviser.print_failure()
            raise RequestRefusedError(
                f"{self.adviser.name} failed to give a hint; the terminal shows why"
            ) from None

    @property
    def can_undo(self) -> bool:
        return any(entry.seat == self.seat for entry in self.log.entries)

    @property
    def can_cancel(self) -> bool:
        """Whether the person is in the midst of a choice whose last step showed nothing new."""
        entries = self.log.entries
        if not (self.persons_turn and entries and entries[-1].seat == self.seat):
            return False
        if not self.log.guide().is_half_made():
            return False
        # Playing a card reveals it, but not to its holder.
        before = self.log.artist_before(len(entries) - 1).position
        return not self.position.revealed or len(before.successors(self.position.moves[-1][1], seed=0)) == 1

    def undo(self) -> None:
        """Takes back the person's last move, and all that followed it."""
        if not self.can_undo:
            raise RequestRefusedError("you have made no move to take back")
        last = max(index for index, entry in enumerate(self.log.entries) if entry.seat == self.seat)
        # The end of a game reveals everything.
        self.is_marked |= self.position.done or (self.log.has_revealed_since(last) and not self.can_cancel)
        self.log.rewind(last)
        self._random_moves = [index for index in self._random_moves if index < last]
        self.step += 1
        self._notify("reset")

    def cancel(self) -> None:
        """Takes back all steps of a half-made choice."""
        if not self.can_cancel:
            raise RequestRefusedError("no choice is half made")
        while self.can_cancel:
            self.undo()

    def replay(self) -> Replay:
        if not self.position.done:
            raise RequestRefusedError(
                "the replay shows all that is hidden, so it is ready only when the game is over"
            )
        notes = [UNDO_MARK] * self.is_marked
        if self._random_moves:
            notes.append(f"Random moves for agents that failed: {len(self._random_moves)}.")
        return Replay.of(self.position, self._names("person"), " ".join(notes))

    def _require_persons_turn(self) -> None:
        if self.position.done:
            raise RequestRefusedError("the game is over")
        if not self.persons_turn:
            raise RequestRefusedError(f"it is not your turn: seat {self.position.seat} decides")

    def _notify(self, method: str, *more: Any) -> None:
        for each in self._seated:
            each.notify(method, self.position, self._key, *more)

    def _play(self, action: int | str) -> None:
        self.log.play(action)
        self.step += 1
        if self.position.done:
            self._notify("on_game_end", self.position.outcome())
            if self._save is not None:
                self._write(self._save)

    def _write(self, wanted: Path) -> None:
        names = (wanted.with_stem(f"{wanted.stem}-{number}") if number > 1 else wanted for number in count(1))
        path = next(name for name in names if not os.path.lexists(name))
        try:
            self.replay().save(path)
            outcome = f"The replay is saved as {path}."
        except OSError as fault:
            outcome = f"The replay could not be saved: {fault}."
        self.log.entries[-1].events.append(outcome)
