# The first stage of parts-net-v0-2p.yaml, which goes on from its run folder: PPO by self-play.
game: parts
options: {players: 2}
variants: {items: [0, 0, 0, 0, 1, 2], hands: [open, open, open, open, concealed]}
steps: 36000000
seed: 0

opponents: []
self_play: 1
past_versions: 0
eval_opponents: [heuristic]
# Self-play from scratch gives up on buying sharpening before it has learned to use it, and never tries it again.
teacher: heuristic-v0
teacher_share: 0.005

network: scoring
observation: actions-v1
width: 256
envs: 1200
rollout: 18000
batch_size: 2048
epochs: 2
optimizer: soap
learning_rate: 0.003
entropy_weight: 0.04
weight_decay: 0.1
gae_lambda: 0.6
value_weight: 1
final_entropy_share: 0.05
