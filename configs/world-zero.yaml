# Jurassic World from the bare state: self-play from random weights, with no teacher and no hand-made feature.
game: world
algorithm: ppo
minutes: 10

network: park
bfloat16: true
# With `progress`, it learns the dinosaurs and never tries a building.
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
