"""Refuses a recipe that cannot fit in memory. The estimates are on the low side."""


from jpenv.core.memory import require_memory

from .run import POOL_SIZE, Run

# The buffer's own arrays and those of GAE, for each decision and for each of its values.
_BYTES_PER_DECISION = 60
_BYTES_PER_VALUE = 55
# The module, its gradients, Adam's two moments, the latest snapshot and the opponent pool.
_COPIES_OF_WEIGHTS = 5 + POOL_SIZE


def check_memory(run: Run) -> None:
    """Raises an OptionError that names the key which asks for the most."""
    config = run.config
    inputs, activations = run.network.training_bytes(config.sampled_actions)
    key = "rollout" if config.rollout else "n_steps"
    decisions = config.rollout or getattr(config, "n_steps", 1) * config.envs
    if config.algorithm != "sb3":
        # The last rollout is cut to the budget.
        decisions = min(decisions, config.steps or decisions)
    stored = inputs + _BYTES_PER_DECISION + _BYTES_PER_VALUE * run.network.places
    if config.plays_by_value:
        # One rollout is learned from while the next is played, which also keeps its states.
        stored = 2 * stored + config.games()[0].engine.state_type.itemsize
    minibatch = min(config.batch_size, decisions)
    weights = sum(each.nbytes for each in run.network.weights.values())
    sizes = {
        f"{key}: {decisions:,} decisions for each update": decisions * stored,
        f"batch_size: {minibatch:,} decisions at once": minibatch * activations * (config.device == "cpu"),
        f"network: its {weights // 4:,} weights in training": weights * _COPIES_OF_WEIGHTS,
    }
    largest = max(sizes, key=sizes.__getitem__)
    require_memory(sum(sizes.values()), largest, "give fewer")
    for name, games in (("envs", config.envs), ("eval_games", config.eval_games // 2)):
        # A module reads its inputs as float32.
        require_memory(5 * games * inputs, f"{name}: the games that are played at once", "give fewer")
