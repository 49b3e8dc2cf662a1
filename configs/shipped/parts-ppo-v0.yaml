# Made the shipped `ppo-v0` of Jurassic Parts. It never meets `heuristic`, except to draw its curve.
game: parts
variants: {players: [2, 2, 3, 4]}
steps: 10000000
seed: 0

self_play: 0.97
past_versions: 0.1
network: scoring
observation: actions-v0
width: 192
envs: 512
rollout: 16384
batch_size: 512
optimizer: adam
learning_rate: 0.0015
epochs: 1
gae_lambda: 0.85
entropy_weight: 0.02
weight_decay: 0
value_weight: 1
final_entropy_share: 0.05
