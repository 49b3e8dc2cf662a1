# Made the shipped `net-v0` of Jurassic World, which `master-v0` searches on. Run world-net-v0-start first:
#   jpenv train world-net-v0-start --out runs/start
#   jpenv train world-net-v0 --start-from runs/start
game: world
algorithm: td
variants: {players: [2, 3, 4, 5, 6], mission: [easy, medium, hard, hard]}
steps: 80000000
seed: 1

# The script now only leads to positions that the network would not reach by itself.
teacher: heuristic
teacher_share: 0
teacher_exploration: 0.06

# A high weight speeds up the start, but later blurs what sets a good action apart.
difference_weight: 2
envs: 1200
rollout: 36000
batch_size: 6144
learning_rate: 0.001
