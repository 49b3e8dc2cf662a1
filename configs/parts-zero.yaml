# Jurassic Parts from the bare state: self-play from random weights, with no teacher and no hand-made feature.
game: parts
minutes: 4

network: slab
bfloat16: true
opponents: []
self_play: 1

envs: 512
rollout: 16384
batch_size: 1024
epochs: 1
learning_rate: 0.006
gae_lambda: 0.6
value_weight: 4
