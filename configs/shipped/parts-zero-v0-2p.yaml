# Teaches the options to a run of parts-zero-v0-start. The card of `zero-v0` has all the steps.
game: parts
options: {players: 2}
variants: {items: [0, 0, 1, 2], hands: [open, open, concealed], wilds: [parts, parts, any]}
steps: 5000000
seed: 1

bfloat16: true
opponents: []
self_play: 1
eval_opponents: ["net?strict=false"]
eval_games: 240

envs: 2304
rollout: 27648
batch_size: 1024
epochs: 1
gae_lambda: 0.65
value_weight: 4
learning_rate: 0.0006
entropy_weight: 0.036
final_entropy_share: 0.5
