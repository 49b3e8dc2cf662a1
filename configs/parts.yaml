# What `jpenv train parts` does, and the defaults of every other recipe for this game.
game: parts
options: {max_turns: 150}
minutes: 3

opponents: [greedy]
self_play: 0.9
past_versions: 0
eval_opponents: [greedy, heuristic]

dense_weight: 0.1
outcome_weight: 0.3
envs: 256
rollout: 16384
batch_size: 1024
epochs: 1
optimizer: soap
learning_rate: 0.004
gamma: 1.0
gae_lambda: 0.85
