format: 1
game: world
options:
  components: world-components.yaml
  errata: false
  max_rounds: 30
variants:
  players: [2, 3]
  mission: [easy, hard]
minutes: 1.5
steps: 20000
seed: 7
out: runs/sample
device: cpu
threads: 1
opponents: [random]
self_play: 0.75
past_versions: 0.1
yardsticks: [random]
dense_weight: 0.5
outcome_weight: 1.0
width: 64
envs: 16
rollout: 512
batch_size: 128
epochs: 2
sampled_actions: 4
learning_rate: 0.0003
gamma: 0.99
gae_lambda: 0.9
clip_range: 0.2
entropy_weight: 0.01
value_weight: 0.5
