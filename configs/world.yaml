# What `jpenv train world` does, and the defaults of every other recipe for this game.
game: world
options: {max_rounds: 60}
minutes: 3
default_algorithm: td

# For PPO and other learners of a policy. td has defaults of its own.
opponents: []
self_play: 1.0
past_versions: 0.0
eval_opponents: []

dense_weight: 1.0
outcome_weight: 0.0
envs: 256
rollout: 8192
batch_size: 256
epochs: 1
learning_rate: 0.002
gamma: 0.998
gae_lambda: 0.93

algorithms:
  td:
    # Random play wins no game, and so teaches nothing. With too short a share, the values sink to 0.
    teacher: heuristic
    teacher_share: 0.4
