# Made the shipped `net-v0` for two players of Jurassic Parts. Run its first stage first:
#   jpenv train parts-net-v0-2p-start --out runs/start
#   jpenv train parts-net-v0-2p --start-from runs/start
game: parts
algorithm: expert-iteration
options: {players: 2}
variants: {items: [0, 0, 1, 2], hands: [open, open, concealed]}
steps: 1200000
seed: 1
eval_opponents: [heuristic]

envs: 768
window: 6
batch_size: 1024
learning_rate: 0.0006
