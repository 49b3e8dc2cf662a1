"""OpenSpiel's Game, State and Observer. Importing this loads pyspiel.

Chance happens inside `apply_action`, from a generator in the state. A game starts with a few chance nodes,
whose outcomes seed that generator, unless the parameter `seed` does.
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
from ..core.position import Position
from ..core.ruleset import MAX_SEATS
from ..core.seeds import Stream, keys
from ..errors import IllegalActionError, OptionError

# OpenSpiel's parameters cannot be None. Its game strings use commas, so lists have semicolons.
_DEFAULT = "default"
_NO_SEED = -1
_LIST_SEPARATOR = ";"
# OpenSpiel wants a bound on the moves of a game. Only the cap on turns or rounds sets one.
_MOST_MOVES = 10**9
# With `chance_seed`, each chance node draws one byte of the seed.
_SEED_BYTES = 8
_BYTE_OUTCOMES = [(value, 1 / 256) for value in range(256)]
_NO_INFORMATION_STATE = (
    "there is no information state tensor, which would need perfect recall; use observation_tensor"
)
_NO_OBSERVATION = "this observation is not an array, so there is no tensor; use observation_string"


@cache
def game_type(game_id: str, chance_seed: bool = True, has_tensor: bool = True) -> pyspiel.GameType:
    game = make_game(game_id)
    kinds = pyspiel.GameType
    counts = [players for players in range(1, MAX_SEATS + 1) if _seats(game, players)] or [game.players]
    return kinds(
        short_name=f"jpenv_{game_id.removesuffix('-v0').replace('-', '_')}",
        long_name=game.ruleset.title,
        dynamics=kinds.Dynamics.SEQUENTIAL,
        # Once the seed is drawn, nothing is left to chance.
        chance_mode=kinds.ChanceMode.EXPLICIT_STOCHASTIC
        if chance_seed
        else kinds.ChanceMode.SAMPLED_STOCHASTIC,
        information=kinds.Information.IMPERFECT_INFORMATION,
        utility=kinds.Utility.IDENTICAL if game.cooperative else kinds.Utility.ZERO_SUM,
        reward_model=kinds.RewardModel.TERMINAL,
        min_num_players=min(counts),
        max_num_players=max(counts),
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=has_tensor,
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
    return {**options, "observation": game.encoder().name, "seed": _NO_SEED, "chance_seed": True}


def load(game_id: str, parameters: dict[str, Any] | None = None) -> SpielGame:
    defaults = game_type(game_id).parameter_specification
    given = {**defaults, **(parameters or {})}
    usual = make_game(game_id).options
    options = {key: value for key, value in given.items() if value != defaults.get(key)}
    options.pop("chance_seed", None)
    if options.pop("seed", None) is not None:
        given["chance_seed"] = False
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
        chance_seed = parameters["chance_seed"]
        shape = game.encoder().space.shape
        info = pyspiel.GameInfo(
            num_distinct_actions=game.num_actions,
            max_chance_outcomes=len(_BYTE_OUTCOMES) if chance_seed else 0,
            num_players=game.players,
            min_utility=-1.0,
            max_utility=1.0,
            utility_sum=None if game.cooperative else 0.0,
            max_game_length=_MOST_MOVES,
        )
        super().__init__(game_type(game.id, chance_seed, shape is not None), info, parameters)
        self.game = game
        self._chance_seed = chance_seed
        self._shape = shape
        self._episode = -1
        self._key = keys(None if parameters["seed"] == _NO_SEED else parameters["seed"], Stream.DEALS)

    def new_initial_state(self) -> SpielState:
        """A chance node, or with the parameter `seed`, a state with that seed's next deal."""
        if self._chance_seed:
            return SpielState(self, None)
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

    def observation_tensor_shape(self) -> list[int]:
        """The encoder's shape. OpenSpiel would measure it on a new state, and so use up a deal."""
        if self._shape is None:
            raise pyspiel.SpielError(_NO_OBSERVATION)
        return list(self._shape)

    def observation_tensor_size(self) -> int:
        """The number of values in an observation tensor."""
        return math.prod(self.observation_tensor_shape())

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> SpielObserver | None:
        """An observer of what one seat knows, or None for a kind of observation that the game lacks.

        Args:
            iig_obs_type: OpenSpiel's kind of observation. The games have those that include the public
                information and one player's private information.
            params: It must be empty.
        """
        if isinstance(iig_obs_type, dict):
            params = iig_obs_type
            iig_obs_type = None
        wanted = iig_obs_type or pyspiel.IIGObservationType(perfect_recall=False)
        if params:
            raise OptionError(f"an observer has no parameters, so it cannot take {params}")
        if not wanted.public_info or wanted.private_info != pyspiel.PrivateInfoType.SINGLE_PLAYER:
            return None
        return SpielObserver(self.game, wanted.perfect_recall)

    def __reduce__(self) -> tuple[Any, ...]:
        parameters = self.get_parameters()
        # Without a seed, a copy has deals of its own.
        return SpielGame, (self.game, parameters), vars(self) if parameters["seed"] != _NO_SEED else {}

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

    def __init__(self, game: SpielGame, deal: _Deal | None) -> None:
        super().__init__(game)
        # None until the chance nodes have drawn the whole seed.
        self._deal = deal

    @property
    def position(self) -> Position:
        """The jpenv position, not a copy."""
        if self._deal is None:
            raise OptionError("the game is not dealt yet; apply chance outcomes while state.is_chance_node()")
        return self._deal.position()

    def current_player(self) -> int:
        """The seat that decides, or OpenSpiel's chance player or terminal player."""
        if self._deal is None:
            return int(pyspiel.PlayerId.CHANCE)
        position = self.position
        return int(pyspiel.PlayerId.TERMINAL) if position.done else position.seat

    def chance_outcomes(self) -> list[tuple[int, float]]:
        """At a chance node: the values of the seed's next byte, with their probabilities."""
        return list(_BYTE_OUTCOMES) if self._deal is None else []

    def is_terminal(self) -> bool:
        """Whether the game has terminated or was truncated."""
        return self._deal is not None and self.position.done

    def returns(self) -> list[float]:
        """Each seat's "outcome" reward: zeros until the game has terminated."""
        return [0.0] * self.num_players() if self._deal is None else self.position.outcome().tolist()

    def observation_tensor(self, player: int | None = None) -> list[float]:
        """What a seat knows, as a flat list. OpenSpiel's own method would use up a deal in each call.

        Args:
            player: The seat that observes. By default it is the mover.
        """
        size = self.get_game().observation_tensor_size()
        seat = self.current_player() if player is None else player
        if not 0 <= seat < self.num_players():
            raise pyspiel.SpielError(f"player {seat} cannot observe; give 0 to {self.num_players() - 1}")
        if self._deal is None:
            return [0.0] * size
        return self.position.observe(seat, self.get_game().game.encoder()).astype(np.float32).ravel().tolist()

    def resample_from_infostate(self, player_id: int, probability_sampler: Callable[[], float]) -> SpielState:
        """A state with all that a seat cannot know drawn afresh.

        Args:
            player_id: The seat whose knowledge is kept.
            probability_sampler: A function that returns a number from 0 to 1, which seeds the draw.
        """
        state = self.clone()
        if self._deal is not None:
            state._deal = _Deal(self.position.resample(player_id, int(probability_sampler() * 2**53)))
        return state

    def _legal_actions(self, player: int) -> list[int]:
        return self.position.legal_actions()

    def _apply_action(self, action: int) -> None:
        if self._deal is not None:
            self.position.apply(action)
            return
        if not 0 <= action < len(_BYTE_OUTCOMES):
            raise IllegalActionError(f"{action} is no outcome of this chance node; give 0 to 255")
        drawn = bytes([*self.history(), action])
        if len(drawn) == _SEED_BYTES:
            self._deal = _Deal(self.get_game().game.start(int.from_bytes(drawn, "little")))

    def _action_to_string(self, player: int, action: int) -> str:
        if player == pyspiel.PlayerId.CHANCE:
            return f"seed byte {action}"
        return self.get_game().game.action_name(action)

    def __str__(self) -> str:
        return f"seed so far: {self.history()}" if self._deal is None else self.position.render()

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
        if not self.dict:
            raise pyspiel.SpielError(_NO_INFORMATION_STATE if self._perfect_recall else _NO_OBSERVATION)
        is_dealt = state._deal is not None
        self.dict["observation"][...] = state.position.observe(player, self._encoder) if is_dealt else 0

    def string_from(self, state: SpielState, player: int) -> str:
        if state._deal is None:
            return f"seat {player} waits for the deal"
        position = state.position
        if not self._perfect_recall:
            return position.render(player)
        moves = " ".join([str(action) for _, action in position.moves])
        return f"seat {player} knows {position.key(player).hex()} after [{moves}]"
