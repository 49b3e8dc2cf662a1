# The first stage of parts-zero-v0-2p.yaml and parts-zero-v0.yaml. It is parts-zero.yaml, deeper and longer.
game: parts
options: {players: 2}
steps: 40000000
seed: 0

network: slab
network_kwargs: {channels: 12, blocks: 8}
bfloat16: true
opponents: []
self_play: 1
eval_opponents: ["net?strict=false"]
eval_games: 400
eval_points: 16

envs: 512
rollout: 16384
batch_size: 1024
epochs: 1
learning_rate: 0.0025
gae_lambda: 0.65
value_weight: 4
entropy_weight: 0.1
final_entropy_share: 0.3
weight_decay: 0.03
