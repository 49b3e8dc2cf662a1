# Made the shipped `zero-v0` of Jurassic World, from a run of world-zero-v0-start.
game: world
algorithm: ppo
variants: {players: [2, 3, 4, 4, 5, 6], mission: [easy, medium, hard]}
steps: 120000000
seed: 1

bfloat16: true
dense_reward: milestones

envs: 2304
rollout: 73728
batch_size: 2048
optimizer: soap
learning_rate: 0.002
gamma: 0.995
gae_lambda: 0.7
value_weight: 8
entropy_weight: 0.05
final_entropy_share: 0.1
