# Whole teams on every mission and player count, then pairs with a shipped partner. It has few games, so
# measure it with --luck net. A suite's version never changes.
format: 1
name: world-missions-v1
game: world-v0
seed: 7004
options:
  {components: standard, errata: true, harder_continuous: false, harder_sixth_round: false, max_rounds: 200}
cells:
  - {options: {mission: easy, players: 2}, games: 60}
  - {options: {mission: easy, players: 3}, games: 60}
  - {options: {mission: easy, players: 4}, games: 60}
  - {options: {mission: easy, players: 5}, games: 60}
  - {options: {mission: easy, players: 6}, games: 60}
  - {options: {mission: medium, players: 2}, games: 60}
  - {options: {mission: medium, players: 3}, games: 60}
  - {options: {mission: medium, players: 4}, games: 60}
  - {options: {mission: medium, players: 5}, games: 60}
  - {options: {mission: medium, players: 6}, games: 60}
  - {options: {mission: hard, players: 2}, games: 60}
  - {options: {mission: hard, players: 3}, games: 60}
  - {options: {mission: hard, players: 4}, games: 60}
  - {options: {mission: hard, players: 5}, games: 60}
  - {options: {mission: hard, players: 6}, games: 60}
  - {options: {mission: easy, players: 2}, others: heuristic-v0, games: 60}
  - {options: {mission: medium, players: 2}, others: heuristic-v0, games: 60}
  - {options: {mission: hard, players: 2}, others: heuristic-v0, games: 60}
  - {options: {mission: easy, players: 2}, others: ppo-v0, games: 60}
  - {options: {mission: medium, players: 2}, others: ppo-v0, games: 60}
  - {options: {mission: hard, players: 2}, others: ppo-v0, games: 60}
  - {options: {mission: easy, players: 2}, others: net-v0, games: 60}
  - {options: {mission: medium, players: 2}, others: net-v0, games: 60}
  - {options: {mission: hard, players: 2}, others: net-v0, games: 60}
  - {options: {mission: easy, players: 2}, others: "master-v0?simulations=2", games: 60}
  - {options: {mission: medium, players: 2}, others: "master-v0?simulations=2", games: 60}
  - {options: {mission: hard, players: 2}, others: "master-v0?simulations=2", games: 60}
