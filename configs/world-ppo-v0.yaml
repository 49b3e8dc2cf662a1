# Made the shipped `ppo-v0` of Jurassic World.
game: world
variants: {players: [2, 3, 4, 5, 6], mission: [easy, medium, hard]}
steps: 24000000
seed: 0

width: 192
envs: 720
rollout: 24576
batch_size: 768
learning_rate: 0.0015
