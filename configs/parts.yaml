# What `jpenv train parts` does, and the defaults of every other recipe for this game.
game: parts
options: {max_turns: 150}
minutes: 3

opponents: [greedy]
self_play: 0.9
past_versions: 0
eval_opponents: [greedy, heuristic, "net?strict=false"]

dense_weight: 0.1
outcome_weight: 0.3
envs: 256
rollout: 16384
batch_size: 2048
epochs: 2
optimizer: soap
learning_rate: 0.003
gamma: 1.0
# A split changes the lead by many points, so the values say more of a move than the later rewards do.
gae_lambda: 0.75
value_weight: 8
# With less, self-play gives up on purchases before it has learned to use them.
entropy_weight: 0.12
final_entropy_share: 0.3
weight_decay: 0.03
