# Made the shipped `net-v0` of Jurassic World, which `master-v0` searches on.
game: world
algorithm: td
# The hard mission has the most to learn, so it gets half of the games.
variants: {players: [2, 3, 4, 5, 6], mission: [easy, medium, hard, hard]}
steps: 140000000
seed: 0

# The first values are those of the script's play. Its moves then keep trades and developments in the games.
teacher: heuristic
teacher_share: 0.04
teacher_exploration: 0.15

width: 384
envs: 1600
rollout: 48000
batch_size: 4096
learning_rate: 0.0015
