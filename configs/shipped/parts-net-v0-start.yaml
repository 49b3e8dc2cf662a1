# The first stage of parts-net-v0.yaml, which goes on from its run folder: PPO by self-play alone.
game: parts
variants: {players: [2, 2, 3, 4], items: [0, 0, 1, 2], hands: [open, open, concealed]}
steps: 24000000
seed: 0

opponents: []
self_play: 1
past_versions: 0
eval_opponents: [heuristic]

network: scoring
observation: actions-v1
width: 256
envs: 2400
rollout: 36000
batch_size: 2048
epochs: 2
optimizer: soap
learning_rate: 0.003
entropy_weight: 0.045
# A split changes the lead by many points, so the values say more of a move than the later rewards do.
gae_lambda: 0.6
weight_decay: 0
value_weight: 1
final_entropy_share: 0.05
