# Few games, mostly in one seat, for agents that pay for every decision. A suite's version never changes.
format: 1
name: world-language-v0
game: world-v0
seed: 7032
options:
  components: standard
  mission: easy
  errata: true
  harder_continuous: false
  harder_sixth_round: false
  max_rounds: 200
cells:
  - {options: {players: 4}, others: heuristic-v0, games: 40, quick: 12}
  - {options: {players: 2}, others: heuristic-v0, games: 40, quick: 0}
  - {options: {players: 2}, games: 20, quick: 0}
