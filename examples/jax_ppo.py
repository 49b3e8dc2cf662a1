"""Self-play PPO on the bare slab of Jurassic Parts. A whole run is one `jit`, and the seeds are a `vmap`.

pip install optax
python examples/jax_ppo.py
"""

from functools import partial
from pathlib import Path
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax
import typer

import jpenv.jax
import jpenv_agents

NUM_ENVS = 128
HORIZON = 16
MINIBATCH = 256
LAMBDA = 0.7
CLIP = 0.2
REWARD_SCALE = 0.1
BLOCKS = 2
WIDTH = 32
# The units that a tile sends across each of its six sides.
SENT = 6

ENV = jpenv.jax.make("parts", players=2, observation="rows", reward="score")
ROWS: Any = ENV.game.encoder()
TILES, PIECES, TABLE = ROWS.tables.values()
# For each side of each tile, the side that it touches. On the slab's rim that is itself.
SIDES = np.arange(ROWS.neighbours.size).reshape(-1, 6)
PARTNERS = np.where(ROWS.neighbours < 0, SIDES, 6 * ROWS.neighbours + (SIDES + 3) % 6).ravel()
LAYERS = {
    "table": (TABLE.shape[1], WIDTH),
    "piece": (PIECES.shape[1], WIDTH),
    "tile": (TILES.shape[1], WIDTH),
    **{f"send {block}": (WIDTH, 6 * SENT) for block in range(BLOCKS)},
    **{f"receive {block}": (6 * SENT, WIDTH) for block in range(BLOCKS)},
    "mix": (WIDTH, WIDTH),
    "trunk": (3 * WIDTH, WIDTH),
    "tile out": (WIDTH, TILES.actions.shape[1]),
    "piece out": (WIDTH, PIECES.actions.shape[1]),
    "table out": (WIDTH, TABLE.actions.size),
    "value out": (WIDTH, ENV.num_players),
}
Weights = dict[str, jax.Array]


def new_weights(key: jax.Array) -> Weights:
    """A layer's last row is its bias."""
    weights = {}
    for own, (name, (inputs, outputs)) in zip(
        jax.random.split(key, len(LAYERS)), LAYERS.items(), strict=True
    ):
        scale = (0.1 if name.endswith("out") else 1) * inputs**-0.5
        weights[name] = scale * jax.random.normal(own, (inputs + 1, outputs)).at[-1].set(0)
    return weights


def network(weights: Weights, state: jpenv.jax.State) -> tuple[jax.Array, jax.Array]:
    """One game's log-probabilities, and its values by seat. All tiles share their weights."""

    def layer(name: str, units: jax.Array) -> jax.Array:
        units = units @ weights[name][:-1] + weights[name][-1]
        return units if name.endswith("out") else jax.nn.relu(units)

    tiles, pieces, table = ROWS.split(state.observation).values()
    present = tiles[:, :1]
    table = layer("table", jnp.log1p(table[0].astype(float)))
    pieces = layer("piece", jnp.log1p(pieces.astype(float)) * 2)
    tiles = layer("tile", jnp.minimum(tiles, 2).astype(float))
    for block in range(BLOCKS):
        sent = (layer(f"send {block}", tiles) * present).reshape(-1, SENT)
        tiles += layer(f"receive {block}", sent[PARTNERS].reshape(len(tiles), -1))
    trunk = layer("trunk", jnp.concatenate([table, pieces.mean(0), (tiles * present).mean(0)]))
    scores = [layer("tile out", layer("mix", tiles + trunk)), layer("piece out", pieces * trunk)]
    scores = jnp.concatenate([*map(jnp.ravel, scores), layer("table out", trunk)])
    # A place without an action has the id -1, and adds to one spare logit.
    logits = jnp.zeros(ENV.num_actions + 1).at[ROWS.actions].add(scores)[:-1]
    values = jnp.roll(layer("value out", trunk), state.current_player)
    return jax.nn.log_softmax(jnp.where(state.legal_action_mask, logits, -1e9)), values


networks = jax.vmap(network, (None, 0))


def collect(weights: Weights, state: jpenv.jax.State, key: jax.Array) -> tuple[jpenv.jax.State, Any]:
    """Seats move in no fixed order, so each step has a reward, a value and an advantage for every seat."""

    def play(state: jpenv.jax.State, key: jax.Array) -> tuple[jpenv.jax.State, Any]:
        keys = jax.random.split(key, NUM_ENVS + 1)
        log_probs, values = networks(weights, state)
        action = jax.random.categorical(keys[0], log_probs)
        after = jax.vmap(ENV.step_and_reset)(state, action, keys[1:])
        goes_on = ~(after.terminated | after.truncated)[:, None]
        decision = (state, action, log_probs[jnp.arange(NUM_ENVS), action])
        return after, (decision, (values, after.rewards * REWARD_SCALE, goes_on))

    def look_back(later: jax.Array, step: Any) -> tuple[jax.Array, Any]:
        values, rewards, goes_on = step
        returns = rewards + goes_on * later
        return LAMBDA * returns + (1 - LAMBDA) * values, (returns, returns - values)

    state, (decisions, steps) = jax.lax.scan(play, state, jax.random.split(key, HORIZON))
    _, targets = jax.lax.scan(look_back, networks(weights, state)[1], steps, reverse=True)
    return state, jax.tree.map(lambda each: each.reshape(-1, *each.shape[2:]), (*decisions, *targets))


def loss(weights: Weights, minibatch: Any) -> jax.Array:
    state, action, old, returns, advantages = minibatch
    rows = jnp.arange(MINIBATCH)
    log_probs, values = networks(weights, state)
    advantage = jax.nn.standardize(advantages[rows, state.current_player])
    ratio = jnp.exp(log_probs[rows, action] - old)
    gain = jnp.minimum(ratio * advantage, ratio.clip(1 - CLIP, 1 + CLIP) * advantage)
    entropy = -(jnp.exp(log_probs) * log_probs).sum(-1)
    return ((values - returns) ** 2).mean() - gain.mean() - 0.02 * entropy.mean()


def train(key: jax.Array, updates: int) -> Weights:
    rate = optax.linear_schedule(0.005, 0, updates * NUM_ENVS * HORIZON // MINIBATCH)
    optimiser = optax.chain(optax.clip_by_global_norm(0.5), optax.adam(rate))

    def descend(learner: Any, minibatch: Any) -> tuple[Any, None]:
        weights, moments = learner
        change, moments = optimiser.update(jax.grad(loss)(weights, minibatch), moments)
        return (optax.apply_updates(weights, change), moments), None

    def update(carry: Any, key: jax.Array) -> tuple[Any, None]:
        learner, state = carry
        for_play, for_order = jax.random.split(key)
        state, rollout = collect(learner[0], state, for_play)
        order = jax.random.permutation(for_order, NUM_ENVS * HORIZON).reshape(-1, MINIBATCH)
        learner, _ = jax.lax.scan(descend, learner, jax.tree.map(lambda each: each[order], rollout))
        return (learner, state), None

    for_weights, for_deals, for_updates = jax.random.split(key, 3)
    weights = new_weights(for_weights)
    start = (weights, optimiser.init(weights)), jax.vmap(ENV.init)(jax.random.split(for_deals, NUM_ENVS))
    ((weights, _), _), _ = jax.lax.scan(update, start, jax.random.split(for_updates, updates))
    return weights


def best_action(weights: Weights, state: jpenv.jax.State, key: jax.Array) -> jax.Array:
    return network(weights, state)[0].argmax()


def main(updates: int = 300, seeds: int = 3, games: int = 1000, out: Path = Path("runs/jax_ppo")) -> None:
    keys = jax.vmap(jax.random.key)(jnp.arange(seeds))
    trained = jax.jit(jax.vmap(partial(train, updates=updates)))(keys)
    out.mkdir(parents=True, exist_ok=True)
    for seed in range(seeds):
        weights = {name: each[seed] for name, each in trained.items()}
        np.savez(out / f"seed-{seed}.npz", **weights)
        agent = jpenv.jax.as_agent(partial(best_action, weights), observation="rows")
        print(jpenv_agents.evaluate(ENV.game, {f"seed-{seed}": agent, "greedy": "greedy"}, games=games))


if __name__ == "__main__":
    typer.run(main)
