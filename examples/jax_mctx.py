"""A fair search with mctx, guided by the network that jax_ppo.py trained, and a match against that network.

pip install mctx optax
python examples/jax_ppo.py
python examples/jax_mctx.py
"""

from functools import partial
from pathlib import Path
from typing import Any

import jax
import jax.numpy as jnp
import mctx
import numpy as np
import typer
from jax_ppo import ENV, REWARD_SCALE, Weights, best_action, network

import jpenv.jax
import jpenv_agents


def expand(weights: Weights, key: jax.Array, action: jax.Array, state: jpenv.jax.State) -> Any:
    """One edge of the tree. mctx counts rewards and values for the seat that decides."""
    mover = state.current_player
    # The state holds the hidden tiles and future dice, so stepping it as it is would be cheating.
    state = ENV.step(ENV.resample(state, key), action)
    log_probs, values = network(weights, state)
    # A seat often decides several times in a row.
    discount = jnp.where(state.current_player == mover, 1.0, -1.0) * ~(state.terminated | state.truncated)
    reward = state.rewards[mover] * REWARD_SCALE
    value = values[state.current_player]
    return mctx.RecurrentFnOutput(
        reward=reward, discount=discount, prior_logits=log_probs, value=value
    ), state


def search(weights: Weights, simulations: int, state: jpenv.jax.State, key: jax.Array) -> jax.Array:
    """One game's action. mctx wants a batch, so this is a batch of one."""
    log_probs, values = network(weights, state)
    root = mctx.RootFnOutput(prior_logits=log_probs, value=values[state.current_player], embedding=state)
    found = mctx.gumbel_muzero_policy(
        weights,
        key,
        jax.tree.map(lambda each: each[None], root),
        jax.vmap(expand, (None, None, 0, 0)),
        simulations,
        invalid_actions=~state.legal_action_mask[None],
        max_num_considered_actions=4,
        gumbel_scale=0.0,
    )
    return found.action[0]


def main(weights: Path = Path("runs/jax_ppo/seed-0.npz"), simulations: int = 32, games: int = 400) -> None:
    loaded = {name: jnp.asarray(each) for name, each in np.load(weights).items()}
    policies = {"search": partial(search, loaded, simulations), "policy": partial(best_action, loaded)}
    agents = {name: jpenv.jax.as_agent(policy, observation="rows") for name, policy in policies.items()}
    print(jpenv_agents.evaluate(ENV.game, agents, games=games))


if __name__ == "__main__":
    typer.run(main)
