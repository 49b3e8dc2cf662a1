# The learned baselines of world-partners-v0: `net`, trained on with the partners that are not held out.
# With `--self-play 1` it never meets them.
game: world
algorithm: td
variants: {players: [3, 4], mission: [easy, medium]}
steps: 2000000
start_from: net

opponents: [heuristic, "partner?name=digger", "partner?name=showman", "partner?name=apprentice"]
self_play: 0.1
teacher: null

difference_weight: 2
envs: 512
rollout: 24000
batch_size: 4096
learning_rate: 0.0003
