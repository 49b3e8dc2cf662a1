format: 1
game: parts-v0
options:
  max_turns: 150
variants: {}
minutes: null
steps: 16000
seed: 0
out: run
device: cpu
threads: 1
opponents:
- greedy
self_play: 0.9
past_versions: 0.15
yardsticks:
- random
dense_weight: 0.1
outcome_weight: 0.3
width: 64
envs: 32
rollout: 1024
batch_size: 256
epochs: 1
sampled_actions: 6
learning_rate: 0.002
gamma: 1.0
gae_lambda: 0.85
clip_range: 0.2
entropy_weight: 0.02
value_weight: 1.0
