# What `jpenv train parts` does, and the defaults of every other recipe for this game.
game: parts
options: {max_turns: 150}
minutes: 3

opponents: [greedy]
self_play: 0.9
past_versions: 0.15
eval_opponents: [greedy, heuristic]

dense_weight: 0.1
outcome_weight: 0.3
envs: 256
rollout: 8192
batch_size: 256
epochs: 1
learning_rate: 0.002
gamma: 1.0
gae_lambda: 0.85

# Faster for self-play with the built-in network. Giving any of these keys brings back the values above.
tuned: {envs: 1024, rollout: 16384, batch_size: 1024, optimizer: soap, learning_rate: 0.004, past_versions: 0}
