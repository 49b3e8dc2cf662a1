"""Games as one learner sees them, with agents in the other seats. The Gymnasium and SB3 envs rest on it."""

import secrets
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..compiled.engine import NO_ACTION
from ..compiled.header import Status
from ..compiled.threads import Locked, locked
from ..core.batches import BatchOptions, batch_from
from ..core.games import Game
from ..core.position import Position
from ..core.seeds import Seeds, Stream, derived, slot_keys
from ..core.states import SEAT, STATUS
from ..errors import OptionError
from ..files.schema import validate
from ..observations.forms import ObservationFormat, Observer
from ..seating.compiled_seats import CompiledSeats
from ..seating.lineups import Lineup
from ..seating.players import Player, Rows
from ..seating.tables import CALLER, Table
from .common import batched

_MOST_REDEALS = 1000
# Reading a member of an enum takes as long as a call.
_PLAYING = int(Status.PLAYING)


class SoloGames(Locked):
    """A learner's games, which never reset by themselves, since each host has its own convention.

    `opponents` is one agent for all other seats, or one for each, clockwise from the learner. `settings` are
    those of `jpenv.batch`. Slots with the same seed play the same games, however many slots there are.
    """

    # Whether an opponent's error or a Ctrl-C has left some games in the middle of the others' moves.
    _is_cut_short = False

    def __init__(
        self,
        game: Game,
        num_envs: int,
        opponents: Any = None,
        seat: Any = None,
        form: ObservationFormat | None = None,
        max_episode_steps: int | None = None,
        **settings: Any,
    ) -> None:
        super().__init__()
        self.game = game
        self.form = form or ObservationFormat(game)
        self.max_episode_steps = _check_limit(max_episode_steps)
        lineup = Lineup(game, opponents, seat)
        self.table = Table(game, num_envs, lineup.players, **settings)
        self.batch = self.table.batch
        self.num_envs = self.batch.num_envs
        # Whose observation and reward the learner gets. With seat="all" it follows the mover.
        self.seats = np.zeros(self.num_envs, np.int64)
        # Which actions of the last step `on_illegal="random"` replaced.
        self.replaced = np.zeros(self.num_envs, np.bool_)
        self._seating_keys = np.zeros(self.num_envs, np.int64)
        self._agent_keys = np.zeros(self.num_envs, np.int64)
        self._episodes = np.zeros(self.num_envs, np.int64)
        # Rewards that the learner has not been given yet, such as those from before its first move.
        self._owed = np.zeros((self.num_envs, game.players))
        self._seeded = False
        # The slots that still have the seed of the env that this one was copied from.
        self._copied = np.zeros(self.num_envs, np.bool_)
        # The learner's steps in each game. They are counted only for `max_episode_steps`.
        self._steps = np.zeros(self.num_envs, np.int64)
        # In which games the learner has every seat.
        self._has_all_seats = np.full(self.num_envs, lineup.seat == "all")
        self._use([lineup] * self.num_envs)

    @locked
    def change(self, setting: str, by_slot: Mapping[int, Any]) -> None:
        """Gives slots other "opponents" or another "seat" for their next games: all of them, or none."""
        lineups = list(self.lineups)
        # An agent that is given for many slots is loaded once.
        built: dict[tuple[Lineup, Any], Lineup] = {}
        for slot, value in by_slot.items():
            key = lineups[slot], value if isinstance(value, str) else id(value)
            if key not in built:
                built[key] = lineups[slot].changed(setting, value)
            lineups[slot] = built[key]
        self._use(lineups)

    def set_on_illegal(self, on_illegal: str) -> None:
        self._set_batch_options(on_illegal=on_illegal)
        self.batch.replaced[:] = False

    @locked
    def reset(self, seed: Seeds = None, rows: ArrayLike | None = None, start: Position | None = None) -> None:
        """Starts new games, in all slots or only in `rows`, and plays on to the learner's first decision.

        A slot without a seed takes its next deal. With `start`, the games are copies of that position.
        """
        chosen = self.batch.check_rows(rows)
        if self._seeded and isinstance(seed, list | tuple) and None in seed and len(seed) == self.num_envs:
            unseeded = np.array([each is None for each in seed])[chosen]
            self.reset([0 if each is None else each for each in seed], chosen[~unseeded], start)
            seed = None
            chosen = chosen[unseeded]
        if seed is None and self._copied[chosen].any():
            seed = secrets.randbits(63)
        self._copied[chosen] = False
        if seed is not None or not self._seeded:
            self._seating_keys[chosen] = slot_keys(seed, Stream.SEATING, self.num_envs)[chosen]
            self._agent_keys[chosen] = slot_keys(seed, Stream.AGENTS, self.num_envs)[chosen]
            self._episodes[chosen] = -1
        stays_cut_short = self._is_cut_short and len(self.batch.check_rows(rows)) < self.num_envs
        for _ in range(_MOST_REDEALS):
            self._deal(seed, chosen, start)
            seed = None
            chosen = chosen[self.batch.done[chosen]]
            self._seeded = True
            if not len(chosen):
                self._is_cut_short = stays_cut_short
                return
        raise OptionError(f"seat: in {self.game}, games end before the learner's seat gets to decide")

    @locked
    def step(self, actions: ArrayLike, rows: ArrayLike | None = None, note: str = "") -> NDArray[np.float64]:
        """Plays the learner's actions, then the others' moves. Returns the learner's reward in each slot.

        `note` is for the move in the first slot.
        """
        if self._is_cut_short:
            raise RuntimeError(
                "an error cut the last step or reset short, before the learner's turn; call reset()"
            )
        if self._compiled_seats and not note:
            checked = self.batch.check_actions(actions, rows)
            self.replaced = self.batch.replaced.copy()
            self._is_cut_short = True
            self._compiled_seats.play(checked, self._owed)
            self._follow_movers()
        else:
            step = self.batch.advance(actions, rows)
            self._owed += step.reward
            if note:
                self.batch.note_last_move(0, note)
            self.replaced = self.batch.replaced.copy()
            self._is_cut_short = True
            self.table.end(step.final.indices)
            self._play_on()
        self._is_cut_short = False
        stepped = self.batch.check_rows(rows)
        rewards = np.zeros(self.num_envs)
        rewards[stepped] = self._owed[stepped, self.seats[stepped]]
        self._owed[stepped] = 0
        if self.max_episode_steps:
            self._steps[stepped] += 1
        return rewards

    def step_single(self, action: int) -> float | None:
        """A quicker `step` for one slot and an action's id. None means that it did nothing: call `step`."""
        with self._lock:
            if not self._seeded or self._is_cut_short or self._compiled_seats is None:
                return None
            self._is_cut_short = True
            was_legal = self._compiled_seats.play_single(action, self._owed)
            self._is_cut_short = False
            if not was_legal:
                return None
            if self._has_all_seats.item():
                self.seats[0] = self.batch.states.item(SEAT)
            self.replaced[0] = False
            reward = self._owed.item(self.seats.item())
            self._owed.fill(0)
            if self.max_episode_steps:
                self._steps[0] += 1
            return reward

    def shown_single(self) -> tuple[Any, bool, bool, dict[str, Any]]:
        """For one slot: the observation, terminated, truncated and the info."""
        states = self.batch.states
        with self._lock:
            observe = self._observer
            if observe is None:
                ends = self.terminated.item(), self.truncated.item()
                return self.observations_by_slot()[0], *ends, self.infos_by_slot()[0]
            seat = self.seats.item()
            observation: Any
            observation, mask = observe(states, seat)
            if self.form.mask_in_observation:
                observation = {"observation": observation, "action_mask": mask.copy()}
            if states.item(STATUS) == _PLAYING:
                outcome = 0.0
                terminated = False
                truncated = self.max_episode_steps is not None and self.truncated.item()
            else:
                outcome = self.batch.outcomes().item(seat)
                terminated = self.terminated.item()
                truncated = self.truncated.item()
            return observation, terminated, truncated, _info(mask, seat, self.replaced.item(), outcome)

    def observations(self) -> Any:
        """All slots' observations, in the form that vector envs use."""
        form = self.form
        observations = batched(form.encoder_space, self._observe(None))
        return form.apply(observations, self.action_masks() if form.mask_in_observation else None)

    def observations_by_slot(self, rows: NDArray[np.bool_] | None = None) -> Any:
        """A sequence with the observation of each slot, or of each flagged one."""
        return list(map(self.form.apply, self._observe(rows), self.batch.action_mask(rows=rows)))

    def action_masks(self) -> NDArray[np.int8]:
        """All zeros where the game is over."""
        return self.batch.action_mask()

    def infos(self) -> dict[str, NDArray[Any]]:
        """A new array for each key. "outcome" is the learner's, whatever `reward=` says."""
        outcomes = np.zeros(self.num_envs)
        ended = self.batch.done.nonzero()[0]
        if len(ended):
            outcomes[ended] = self.batch.outcomes()[ended, self.seats[ended]]
        return {
            "action_mask": self.action_masks(),
            "seat": self.seats.copy(),
            "illegal_action": self.replaced.copy(),
            "outcome": outcomes,
            "is_success": outcomes > 0,
        }

    def infos_by_slot(self, rows: NDArray[np.bool_] | None = None) -> list[dict[str, Any]]:
        """The info of each slot, or of each flagged one."""
        infos = self.infos()
        if rows is not None:
            infos = {key: values[rows] for key, values in infos.items()}
        columns = [infos[key].tolist() for key in ("seat", "illegal_action", "outcome")]
        return list(map(_info, infos["action_mask"], *columns))

    @property
    def terminated(self) -> NDArray[np.bool_]:
        return self.batch.states[:, STATUS] == Status.TERMINATED

    @property
    def truncated(self) -> NDArray[np.bool_]:
        """As under Gymnasium's TimeLimit, a game may terminate and be truncated in one step."""
        capped = self.batch.states[:, STATUS] == Status.TRUNCATED
        return capped | (self._steps >= self.max_episode_steps) if self.max_episode_steps else capped

    @property
    def done(self) -> NDArray[np.bool_]:
        return self.terminated | self.truncated if self.max_episode_steps else self.batch.done

    def __getstate__(self) -> dict[str, Any]:
        state = super().__getstate__()
        return {name: state[name] for name in state if name not in ("_compiled_seats", "_observer")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        # Libraries copy one env to get many, which must not all go on to deal the same games.
        self._copied = np.full(self.num_envs, self._seeded)

    @cached_property
    def _compiled_seats(self) -> CompiledSeats | None:
        return CompiledSeats.of(self.table)

    @cached_property
    def _observer(self) -> Observer | None:
        return self.form.single_observer()

    def _observe(self, rows: NDArray[np.bool_] | None) -> NDArray[Any]:
        if not self.table.players:
            # The learner is every game's mover, so no seats need checking.
            return self.batch.observe(rows=rows)
        return self.batch.observe(self.seats if rows is None else self.seats[rows], rows=rows)

    def _use(self, lineups: list[Lineup]) -> None:
        """Makes these the slots' lineups. The table keeps earlier players only while they have a game."""
        self.lineups = lineups
        players: list[Player] = []
        # For each distinct lineup: the index of its first player at the table, and the slots that have it.
        self._places: dict[Lineup, tuple[int, NDArray[np.bool_]]] = {}
        for slot, lineup in enumerate(lineups):
            if lineup not in self._places:
                self._places[lineup] = len(players), np.zeros(self.num_envs, np.bool_)
                players += lineup.players
            self._places[lineup][1][slot] = True
        table = self.table
        seating = table.seating.copy()
        for index in set(np.unique(seating).tolist()) - {CALLER}:
            if table.players[index] not in players:
                players.append(table.players[index])
            table.seating[seating == index] = players.index(table.players[index])
        table.players = players
        vars(self).pop("_compiled_seats", None)
        if any(player.uses_history for player in players):
            self._set_batch_options(history=True)

    def _set_batch_options(self, **changes: Any) -> None:
        settings = self.batch.options.model_dump() | changes
        self.batch.options = validate(BatchOptions, settings, "batch", OptionError)

    def _deal(self, seed: Seeds, rows: Rows, start: Position | None) -> None:
        self.batch.restart(seed, rows)
        self._is_cut_short = True
        if start is not None:
            self.batch.assign(rows, batch_from([start], history=True), np.zeros_like(rows))
        self._episodes[rows] += 1
        self._owed[rows] = 0
        self._steps[rows] = 0
        self.replaced[rows] = False
        seating = np.full((len(rows), self.game.players), CALLER, np.int64)
        for lineup, (first_player, slots) in self._places.items():
            has_it = slots[rows]
            chosen = rows[has_it]
            self._has_all_seats[chosen] = lineup.seat == "all"
            if lineup.seat != "all":
                keys = derived(self._seating_keys[chosen], self._episodes[chosen])
                self.seats[chosen], seating[has_it] = lineup.draw(keys, first_player)
        self.table.seat(rows, seating, derived(self._agent_keys[rows], self._episodes[rows]))
        self._play_on()

    def _play_on(self) -> None:
        if self.table.players and self._compiled_seats:
            self._compiled_seats.play(NO_ACTION, self._owed)
        elif self.table.players:
            self.table.play_on(self._owed)
        self._follow_movers()

    def _follow_movers(self) -> None:
        if self.game.cooperative:
            np.copyto(self.seats, self.batch.seat, where=self._has_all_seats)


def _info(mask: NDArray[np.int8], seat: int, replaced: bool, outcome: float) -> dict[str, Any]:
    return {
        "action_mask": mask,
        "seat": seat,
        "illegal_action": replaced,
        "outcome": outcome,
        "is_success": outcome > 0,
    }


def _check_limit(steps: Any) -> int | None:
    """In `gymnasium.make`, -1 stands for no limit."""
    is_whole = isinstance(steps, int | np.integer) and not isinstance(steps, bool)
    if steps is None or (is_whole and steps == -1):
        return None
    if not is_whole or steps < 1:
        raise OptionError(
            f"max_episode_steps: {steps!r} is not valid; give a whole number from 1 up, or None"
        )
    return int(steps)
