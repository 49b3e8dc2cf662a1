# The learned baselines of parts-unseen-v0. With `--components random` it trains on drawn sets.
game: parts
steps: 1500000

opponents: []
self_play: 1
past_versions: 0
eval_opponents: []

network: scoring
observation: actions-v1
envs: 1024
rollout: 16384
batch_size: 1024
epochs: 2
optimizer: soap
learning_rate: 0.004
entropy_weight: 0.04
gae_lambda: 0.6
weight_decay: 0
value_weight: 1
final_entropy_share: 0.05
