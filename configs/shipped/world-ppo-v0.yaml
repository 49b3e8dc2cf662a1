# Made the shipped `ppo-v0` of Jurassic World. It first imitates `heuristic`, then plays on by itself.
# Without a teacher it buys too few cards for the harder missions; with gae_lambda 0.9 it unlearns the teacher.
game: world
algorithm: ppo
variants: {players: [2, 3, 4, 5, 6], mission: [easy, medium, hard]}
steps: 16000000
seed: 0

teacher: heuristic
teacher_share: 0.25
outcome_weight: 0.5
sees_flat: true
envs: 480
rollout: 49152
batch_size: 768
learning_rate: 0.0005
gamma: 1.0
gae_lambda: 0.975
entropy_weight: 0.002
