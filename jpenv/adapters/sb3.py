"""A Stable-Baselines3 VecEnv on the batch. Importing this loads torch."""

from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from stable_baselines3.common.vec_env import VecEnv
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices, VecEnvStepReturn

from ..core.seeds import Seeds
from .solo import SoloGames


class SB3Env(VecEnv):
    """Build one with `jpenv.sb3_env`. A game that ends is dealt anew in the same step, as SB3 expects."""

    render_mode = None

    def __init__(self, games: SoloGames) -> None:
        self.games, self.game = games, games.game
        self._next_seed: Seeds = None
        self._actions: Any = None
        super().__init__(games.num_envs, self.game.encoder().space, spaces.Discrete(self.game.num_actions))

    def seed(self, seed: Seeds = None) -> list[Any]:
        """Seeds the next `reset`. SB3's own `seed + i` would make runs with nearby seeds share games."""
        self._next_seed = seed
        return list(seed) if isinstance(seed, list | tuple) else [seed] * self.num_envs

    def reset(self) -> NDArray[Any]:
        self.games.reset(self._next_seed)
        self._next_seed = None
        self.reset_infos = self._infos()
        return self.games.observe()

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        games = self.games
        rewards = games.step(self._actions).astype(np.float32)
        replaced, truncated, done = games.replaced.tolist(), games.truncated, games.batch.done
        ended = np.flatnonzero(done)
        last_observations = games.observe(ended)
        if len(ended):
            games.reset(rows=ended)
        infos = self._infos()
        for info, illegal in zip(infos, replaced, strict=True):
            info["illegal_action"] = illegal
        for row, observation in zip(ended, last_observations, strict=True):
            infos[row] |= {"terminal_observation": observation, "TimeLimit.truncated": bool(truncated[row])}
        return games.observe(), rewards, done, infos

    def _infos(self) -> list[dict[str, Any]]:
        pairs = zip(self.action_masks(), self.games.seats.tolist(), strict=True)
        return [{"action_mask": mask, "seat": seat, "TimeLimit.truncated": False} for mask, seat in pairs]

    def action_masks(self) -> NDArray[np.int8]:
        return self.games.action_masks()

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        if method_name != "action_masks":
            raise AttributeError(f"the games of a batch have no method {method_name!r}, only action_masks")
        masks = self.action_masks()
        return [masks[row] for row in self._get_indices(indices)]

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        if indices is not None:
            raise ValueError("the games of a batch share their attributes; leave out `indices`")
        setattr(self, attr_name, value)

    def env_is_wrapped(self, wrapper_class: type, indices: VecEnvIndices = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def close(self) -> None:
        """There is nothing to release."""
