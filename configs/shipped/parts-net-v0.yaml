# Made the shipped `net-v0` for three and four players of Jurassic Parts. Run its first stage first:
#   jpenv train parts-net-v0-start --out runs/start
#   jpenv train parts-net-v0 --start-from runs/start
# PPO learns a policy sooner than expert iteration does, but its values are no chances to win. This stage learns those.
game: parts
algorithm: expert-iteration
variants: {players: [2, 2, 3, 4], items: [0, 0, 1, 2], hands: [open, open, concealed]}
steps: 2400000
seed: 1
eval_opponents: [heuristic]

envs: 768
window: 6
batch_size: 1024
learning_rate: 0.0006
