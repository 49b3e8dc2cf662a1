# Teaches larger tables and the options to a run of parts-zero-v0-start. The card of `zero-v0` has all the steps.
game: parts
variants: {players: [3, 4], items: [0, 0, 1, 2], hands: [open, concealed], wilds: [parts, parts, any]}
steps: 8000000
seed: 2

bfloat16: true
opponents: []
self_play: 1
eval_opponents: ["net?strict=false"]
eval_games: 240

envs: 2400
rollout: 28800
batch_size: 1024
epochs: 1
gae_lambda: 0.65
value_weight: 4
learning_rate: 0.0015
entropy_weight: 0.06
final_entropy_share: 0.4
