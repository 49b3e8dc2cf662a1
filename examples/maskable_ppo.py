"""sb3-contrib's MaskablePPO on the Gymnasium env. It finds `action_masks()` by itself.

    python examples/maskable_ppo.py --steps 20000
    python examples/maskable_ppo.py --steps 20000 --processes 2

`jpenv.sb3_env(game, num_envs=64)` in place of `env` is the same, many times as fast.
"""

import gymnasium
import typer
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import SubprocVecEnv

import jpenv
import jpenv_agents

GAME = jpenv.game("parts", components="mini", reward="score")


def make_env() -> gymnasium.Env:
    return jpenv.gym_env(GAME, opponents="random", seat="random")


def main(steps: int = 20_000, processes: int = 1, games: int = 200, out: str = "maskable_ppo.zip") -> None:
    env = make_env() if processes == 1 else SubprocVecEnv([make_env] * processes)
    model = MaskablePPO("MlpPolicy", env, n_steps=256, n_epochs=4, gamma=0.9, seed=0, device="cpu")
    model.learn(steps).save(out)
    env.close()
    # Loading a zip can run code, so it takes a flag. This one is our own.
    agent = jpenv_agents.load(out, GAME, allow_pickle=True)
    print(jpenv_agents.evaluate(GAME, [agent, "random"], games=games, seed=0))


if __name__ == "__main__":
    typer.run(main)
