# The first stage of Jurassic World's `net-v0`. world-net-v0.yaml goes on from its run folder.
game: world
algorithm: td
# The hard mission has the most to learn, so it gets half of the games.
variants: {players: [2, 3, 4, 5, 6], mission: [easy, medium, hard, hard]}
steps: 20000000
seed: 0

# The first values are those of the script's play. Its moves then keep trades and developments in the games.
teacher: heuristic
teacher_share: 0.35
teacher_exploration: 0.15

width: 320
envs: 800
rollout: 24000
batch_size: 4096
learning_rate: 0.0015
