# The learned baselines of world-unseen-v0. With `--components random` it trains on drawn sets.
game: world
algorithm: td
options: {players: 4}
variants: {mission: [easy, hard]}
steps: 3000000
