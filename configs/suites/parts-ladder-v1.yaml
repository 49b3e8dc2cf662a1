# One seat against copies of each shipped player. A suite's version never changes.
format: 1
name: parts-ladder-v1
game: parts-v0
seed: 7003
options: {components: standard, items: 0, hands: open, max_turns: 500}
cells:
  - {options: {players: 2}, others: random-v0, games: 120}
  - {options: {players: 2}, others: greedy-v0, games: 120}
  - {options: {players: 2}, others: heuristic-v0, games: 120}
  - {options: {players: 2}, others: ppo-v0, games: 120}
  - {options: {players: 2}, others: "mcts-v0?simulations=100", games: 120}
  - {options: {players: 2}, others: "expert-v0?simulations=100", games: 120}
  - {options: {players: 2}, others: net-v0, games: 120}
  - {options: {players: 2}, others: "master-v0?simulations=100", games: 120}
  - {options: {players: 3}, others: heuristic-v0, games: 120}
  - {options: {players: 3}, others: ppo-v0, games: 120}
  - {options: {players: 3}, others: net-v0, games: 120}
  - {options: {players: 4}, others: heuristic-v0, games: 120}
  - {options: {players: 4}, others: ppo-v0, games: 120}
  - {options: {players: 4}, others: net-v0, games: 120}
