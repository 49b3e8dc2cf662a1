# The first two stages of `zero-v0`, whose card has all the steps. It is world-zero.yaml on every mission: a
# network that begins on easy alone learns to avoid the gold dinosaurs, which the others need.
game: world
algorithm: ppo
variants: {players: [4, 6], mission: [easy, medium, hard]}
steps: 10000000
seed: 0

network: park
bfloat16: true
dense_reward: milestones

envs: 512
rollout: 16384
batch_size: 1024
optimizer: soap
learning_rate: 0.003
gamma: 0.995
gae_lambda: 0.7
value_weight: 8
entropy_weight: 0.08
final_entropy_share: 0.2
