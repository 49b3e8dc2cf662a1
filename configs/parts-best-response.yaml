# A best response that reads actions-v1: jpenv exploit ppo --recipe parts-best-response
game: parts
minutes: 30

network: scoring
observation: actions-v1
width: 256
envs: 1024
rollout: 16384
batch_size: 2048
epochs: 2
optimizer: soap
learning_rate: 0.003
entropy_weight: 0.04
gae_lambda: 0.6
weight_decay: 0
value_weight: 1
final_entropy_share: 0.05
