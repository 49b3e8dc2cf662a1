"""The training algorithms, one file each."""

BUILT_IN_ALGORITHMS = {
    "ppo": "jpenv_agents.training.algorithms.ppo:PPO",
    "td": "jpenv_agents.training.algorithms.td:TD",
    "expert-iteration": "jpenv_agents.training.algorithms.expert_iteration:ExpertIteration",
    "sb3": "jpenv_agents.training.algorithms.sb3:SB3",
}
