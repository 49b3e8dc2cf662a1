"""Opens a model that Stable-Baselines3 saved."""

import io
import os
from functools import lru_cache
from pathlib import Path
from typing import Any

from jpenv import FileError, Game
from jpenv.core.games import EncoderChoice
from jpenv.errors import needs_extra

from ..base import BatchedPlayer


def zip_player(
    game: Game,
    path: str | os.PathLike[str],
    allow_pickle: bool = False,
    observation: EncoderChoice = None,
    deterministic: bool = True,
    vecnormalize: Any = None,
    channels_first: bool | None = None,
    one_seat: bool = False,
) -> BatchedPlayer:
    """The player of a MaskablePPO, PPO, A2C or DQN model. docs/stable-baselines3.md explains the options."""
    if allow_pickle is not True:
        raise FileError(
            f"{path}: a Stable-Baselines3 zip is unpickled, so loading it can run any code. If you trust "
            f"it, write '{path}?allow_pickle=true', or pass allow_pickle=True"
        )
    with needs_extra("train", "a Stable-Baselines3 zip"):
        from .players import SB3Player, policy_player

    try:
        policy, data = _opened(Path(path).read_bytes())
    except (OSError, ValueError, KeyError, RuntimeError) as fault:
        raise FileError(f"{path}: cannot be read as a Stable-Baselines3 model: {fault}") from None
    options = observation, deterministic, vecnormalize, channels_first, one_seat
    return policy_player(game, str(path), policy, data, SB3Player, *options)


# A player with a frame stack is loaded anew for each seat and game.
@lru_cache(maxsize=4)
def _opened(content: bytes) -> tuple[Any, dict[str, Any]]:
    """The policy and the model's attributes. An algorithm's own `load` would reseed the global generators."""
    import torch
    from stable_baselines3.common.save_util import load_from_zip_file

    from ...networks.sb3_policy import no_learning

    # New layers draw their first weights from torch's global generator.
    with torch.random.fork_rng(devices=[]):
        data, parameters, _ = load_from_zip_file(io.BytesIO(content), device="cpu")
        if not data or "policy_class" not in data:
            raise ValueError("it holds no policy")
        settings = {key: value for key, value in data["policy_kwargs"].items() if key != "device"}
        policy = data["policy_class"](
            data["observation_space"], data["action_space"], no_learning, **settings
        )
        policy.load_state_dict(parameters["policy"])
    policy.set_training_mode(False)
    return policy, data
