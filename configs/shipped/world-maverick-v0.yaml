# Made the shipped partner `maverick` of Jurassic World. A teacher of its own starts it off on habits of its own.
game: world
algorithm: td
variants: {players: [2, 3, 4, 5, 6], mission: [easy, medium, hard]}
steps: 10000000
seed: 12

teacher: "greedy-v0"
teacher_share: 0.4

width: 128
envs: 600
rollout: 18000
batch_size: 3072
