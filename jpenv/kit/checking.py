"""Plays a game at random, to find where it breaks a rule that the library relies on."""

import json
from typing import cast

import numpy as np

from ..compiled.header import next_legal
from ..core.encoders import CompiledEncoder
from ..core.games import Game
from ..core.games import game as make_game
from ..core.position import Position
from ..core.ruleset import MAX_MOVES
from ..errors import OptionError
from .ruleset import rival_outcome

# Written around an observation, to see which of its values the encoder sets.
_FILLERS = (-86, 85)
_GUARD_BYTES = 64


class _Fault(Exception):
    pass


def check(game: str | Game, games: int = 20, seed: int = 0) -> None:
    """Plays random games, and raises at the first position that breaks one of the limits on a game.

    It checks the seats, the legal actions, the outcomes, `revealed`, the flat observation, `resample`, and
    that a saved position loads. It cannot know what your rules hide, so it cannot find every leak.

    Args:
        game: A registered game's name, or a `jpenv.game` with the options to check.
        games: How many games to play.
        seed: Chooses the deals and the moves.

    Raises:
        OptionError: It names the fault, and the game and move at which it showed.
    """
    game = make_game(game)
    if type(games) is not int or games < 1:
        raise OptionError(f"games: {games!r} is not valid; give a whole number from 1 up")
    random = np.random.default_rng(seed)
    summary_keys = set()
    for number in range(games):
        position = game.start(seed + number)
        try:
            _play_out(position, random)
            summary_keys.add(frozenset(position.summary()))
            _require(len(summary_keys) == 1, "`summary` must have the same keys in every game")
        except _Fault as fault:
            place = f"start({seed + number}), after {len(position.moves)} moves"
            raise OptionError(f"{game.id}: {fault} (at {place})") from None


def _require(condition: object, fault: str) -> None:
    if not condition:
        raise _Fault(fault)


def _play_out(position: Position, random: np.random.Generator) -> None:
    while True:
        _check_turn(position)
        _check_outcome(position)
        _check_saving(position)
        for seat in range(position.game.players):
            _check_observation(position, seat)
            _check_resampling(position, seat, int(random.integers(2**62)))
        if position.done:
            return
        _require(
            len(position.moves) < MAX_MOVES,
            "the game does not end; set state.status = Status.TRUNCATED after some number of turns",
        )
        generator = position.record.rng
        position.apply(int(random.choice(position.legal_actions())))
        _require(
            position.revealed or position.record.rng == generator,
            "a step that draws from state.rng must set state.revealed = 1, or the search would foresee it",
        )


def _check_turn(position: Position) -> None:
    game = position.game
    _require(0 <= position.record.seat < game.players, f"state.seat is {position.record.seat}, not a seat")
    _require(position.terminated or position.truncated or not position.done, "state.status is not a Status")
    beyond = next_legal(position.record, game.num_actions - 1)
    _require(beyond < 0, f"the action {beyond} is allowed, but has no name")
    _require(position.done or position.legal_actions(), "the game is not over, yet no action is legal")


def _check_outcome(position: Position) -> None:
    game = position.game
    outcome = position.outcome()
    _require(np.isfinite(position.scores()).all(), "a score is not a finite number")
    if not position.terminated:
        _require(not outcome.any(), "the outcome must be 0 until the game has terminated")
    elif game.cooperative:
        _require(
            (outcome == outcome[0]).all() and abs(outcome[0]) <= 1,
            f"a team's outcome must be one number from -1 to 1 for every seat, not {outcome.tolist()}",
        )
    else:
        winners = outcome == outcome.max()
        expected = [rival_outcome(won / max(winners.sum(), 1), game.players) for won in winners]
        _require(
            np.allclose(outcome, expected),
            f"rivals' outcomes must be those of rival_outcome, which sum to 0, not {outcome.tolist()}",
        )


def _check_saving(position: Position) -> None:
    # Without the moves, whose cost would grow with the length of the game.
    saved = json.dumps(Position(position.game, position.states).to_dict())
    loaded = Position.from_dict(json.loads(saved))
    _require(np.array_equal(loaded.states, position.states), "import_state does not undo export_state")


def _check_observation(position: Position, seat: int) -> None:
    game = position.game
    flat = cast(CompiledEncoder, game.encoder("flat-v0"))
    size = flat.shape[0]
    written = []
    for filler in _FILLERS:
        memory = np.full((1, size + _GUARD_BYTES), filler, np.int8)
        seats = np.array([seat], np.int64)
        game.engine.observe_many(flat.write).run(game.ruleset.data, position.states, seats, memory[:, :size])
        _require((memory[0, size:] == filler).all(), "the flat encoder writes beyond its last field")
        written.append(memory[0, :size])
    space = flat.make_space()
    is_set = written[0] == written[1]
    in_bounds = (space.low <= written[0]) & (written[0] <= space.high)
    for name, place in flat.slices.items():
        _require(is_set[place].all(), f"the flat encoder must set every value of {name!r}")
        _require(in_bounds[place].all(), f"{name!r} is {written[0][place].tolist()}, outside its bounds")


def _check_resampling(position: Position, seat: int, seed: int) -> None:
    other = position.resample(seat, seed)
    _require(
        np.array_equal(other.observe(seat, "flat-v0"), position.observe(seat, "flat-v0"))
        and np.array_equal(other.action_mask(seat), position.action_mask(seat)),
        f"`resample` changes what seat {seat} observes or may do, or those show something hidden",
    )
    _require(
        other.key(seat) == position.key(seat),
        f"the result of `resample` depends on what is hidden from seat {seat}; sort it before shuffling",
    )
