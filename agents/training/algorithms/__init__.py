"""The training algorithms, one file each."""

BUILT_IN_ALGORITHMS = {
    "ppo": "jpenv_agents.training.algorithms.ppo:PPO",
    "sb3": "jpenv_agents.training.algorithms.sb3:SB3",
}
