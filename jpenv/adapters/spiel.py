"""OpenSpiel's Game, State and Observer. Importing this loads pyspiel.

Chance happens inside `apply_action`, from a generator in the state: there are no chance nodes.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import pyspiel

from ..core.games import Game
from ..core.games import game as make_game
from ..core.limits import MAX_SEATS
from ..core.position import Position
from ..core.seeds import Stream, keys
from ..errors import OptionError

# OpenSpiel's parameters cannot be None. Its game strings use commas, so lists have semicolons.
_DEFAULT = "default"
_NO_SEED = -1
_LIST_SEPARATOR = ";"
# OpenSpiel wants a bound on the moves of a game. Only the cap on turns or rounds sets one.
_MOST_MOVES = 10**9


@cache
def game_type(game_id: str) -> pyspiel.GameType:
    game = make_game(game_id)
    kinds = pyspiel.GameType
    counts = [players for players in range(1, MAX_SEATS + 1) if _seats(game, players)] or [game.players]
    return kinds(
        short_name=f"jpenv_{game_id.removesuffix('-v0').replace('-', '_')}",
        long_name=game.ruleset.title,
        dynamics=kinds.Dynamics.SEQUENTIAL,
        chance_mode=kinds.ChanceMode.SAMPLED_STOCHASTIC,
        information=kinds.Information.IMPERFECT_INFORMATION,
        utility=kinds.Utility.IDENTICAL if game.cooperative else kinds.Utility.ZERO_SUM,
        reward_model=kinds.RewardModel.TERMINAL,
        min_num_players=min(counts),
        max_num_players=max(counts),
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification=_parameters(game),
    )


def _seats(game: Game, players: int) -> bool:
    try:
        make_game(game, players=players)
    except OptionError:
        return False
    return True


def _parameters(game: Game) -> dict[str, Any]:
    def plain(value: Any) -> Any:
        if isinstance(value, list):
            return _LIST_SEPARATOR.join(map(str, value))
        # A component file's content does not fit into a parameter.
        return "custom" if isinstance(value, dict) else _DEFAULT if value is None else value

    options = {key: plain(value) for key, value in game.ruleset.all_options.items()}
    return {**options, "observation": game.encoder().name, "seed": _NO_SEED}


def load(game_id: str, parameters: dict[str, Any] | None = None) -> SpielGame:
    defaults = game_type(game_id).parameter_specification
    given = {**defaults, **(parameters or {})}
    usual = make_game(game_id).options
    options = {key: value for key, value in given.items() if key != "seed" and value != defaults.get(key)}
    for key, value in options.items():
        if isinstance(usual.get(key), list) or (defaults.get(key) == _DEFAULT and _LIST_SEPARATOR in value):
            options[key] = value.split(_LIST_SEPARATOR)
    return SpielGame(make_game(game_id, **options), given)


class SpielGame(pyspiel.Game):
    """A jpenv game as an OpenSpiel game. `pyspiel.load_game("jpenv_parts")` builds one.

    Attributes:
        game: The jpenv `Game`.
    """

    def __init__(self, game: Game, parameters: dict[str, Any] | None = None) -> None:
        parameters = parameters or _parameters(game)
        info = pyspiel.GameInfo(
            num_distinct_actions=game.num_actions,
            max_chance_outcomes=0,
            num_players=game.players,
            min_utility=-1.0,
            max_utility=1.0,
            utility_sum=None if game.cooperative else 0.0,
            max_game_length=_MOST_MOVES,
        )
        super().__init__(game_type(game.id), info, parameters)
        self.game = game
        self._episode = -1
        self._key = keys(None if parameters["seed"] == _NO_SEED else parameters["seed"], Stream.DEALS)

    def new_initial_state(self) -> SpielState:
        """A state with the next deal of the game's `seed` parameter."""
        return SpielState(self, _Deal(self._next_deal))

    def state_of(self, position: Position) -> SpielState:
        """A state that goes on from a copy of a position.

        Args:
            position: A position of the same game.
        """
        if position.game != self.game:
            raise OptionError(f"position: give one of {self.game}, not of {position.game}")
        return SpielState(self, _Deal(position.copy()))

    def _next_deal(self) -> Position:
        self._episode += 1
        return self.game.deal(self._key, self._episode)

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> SpielObserver:
        """An observer of what one seat knows.

        Args:
            iig_obs_type: OpenSpiel's kind of observation. It must include the public information and one
                player's private information.
            params: It must be empty.
        """
        if isinstance(iig_obs_type, dict):
            params = iig_obs_type
            iig_obs_type = None
        wanted = iig_obs_type or pyspiel.IIGObservationType(perfect_recall=False)
        if params or not wanted.public_info or wanted.private_info != pyspiel.PrivateInfoType.SINGLE_PLAYER:
            raise OptionError(
                "an observer shows what one seat knows, public and private, and has no parameters"
            )
        return SpielObserver(self.game, wanted.perfect_recall)

    def __reduce__(self) -> tuple[Any, ...]:
        return SpielGame, (self.game, self.get_parameters()), vars(self)

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)


class _Deal:
    """Deals when first asked, since the initial state that OpenSpiel makes for a clone must use no deal."""

    def __init__(self, source: Position | Callable[[], Position]) -> None:
        self.source = source

    def position(self) -> Position:
        if not isinstance(self.source, Position):
            self.source = self.source()
        return self.source

    def __reduce__(self) -> tuple[Any, ...]:
        return _Deal, (self.position(),)


class SpielState(pyspiel.State):
    """A jpenv position as an OpenSpiel state. A clone holds the hidden parts too, so searching it cheats."""

    def __init__(self, game: SpielGame, deal: _Deal) -> None:
        super().__init__(game)
        self._deal = deal

    @property
    def position(self) -> Position:
        """The jpenv position, not a copy."""
        return self._deal.position()

    def current_player(self) -> int:
        """The seat that decides, or OpenSpiel's terminal player once the game is over."""
        position = self.position
        return int(pyspiel.PlayerId.TERMINAL) if position.done else position.seat

    def is_terminal(self) -> bool:
        """Whether the game has terminated or was truncated."""
        return self.position.done

    def returns(self) -> list[float]:
        """Each seat's "outcome" reward: zeros until the game has terminated."""
        return self.position.outcome().tolist()

    def resample_from_infostate(self, player_id: int, probability_sampler: Callable[[], float]) -> SpielState:
        """A state with all that a seat cannot know drawn afresh.

        Args:
            player_id: The seat whose knowledge is kept.
            probability_sampler: A function that returns a number from 0 to 1, which seeds the draw.
        """
        state = self.clone()
        state._deal = _Deal(self.position.resample(player_id, int(probability_sampler() * 2**53)))
        return state

    def _legal_actions(self, player: int) -> list[int]:
        return self.position.legal_actions()

    def _apply_action(self, action: int) -> None:
        self.position.apply(action)

    def _action_to_string(self, player: int, action: int) -> str:
        return self.get_game().game.action_name(action)

    def __str__(self) -> str:
        return self.position.render()

    def __reduce__(self) -> tuple[Any, ...]:
        # OpenSpiel's own pickling asks for a generator that games written in Python cannot provide.
        return _restore, (self.get_game(), self.serialize())


def _restore(game: SpielGame, serialized: str) -> SpielState:
    return game.deserialize_state(serialized)


class SpielObserver:
    def __init__(self, game: Game, perfect_recall: bool) -> None:
        self._encoder = game.encoder()
        self._perfect_recall = perfect_recall
        shape = None if perfect_recall else self._encoder.space.shape
        self.tensor = None if shape is None else np.zeros(math.prod(shape), np.float32)
        self.dict = {} if self.tensor is None else {"observation": self.tensor.reshape(shape)}

    def set_from(self, state: SpielState, player: int) -> None:
        if self.dict:
            self.dict["observation"][...] = state.position.observe(player, self._encoder)

    def string_from(self, state: SpielState, player: int) -> str:
        position = state.position
        if not self._perfect_recall:
            return position.render(player)
        moves = " ".join([str(action) for _, action in position.moves])
        return f"seat {player} knows {position.key(player).hex()} after [{moves}]"
