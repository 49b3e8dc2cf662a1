# Whole teams, on component sets that training never draws. A suite's version never changes.
format: 1
name: world-unseen-v0
game: world-v0
seed: 7012
options: {players: 4, errata: true, harder_continuous: false, harder_sixth_round: false, max_rounds: 200}
cells:
  - {options: {components: "unseen-v0?spread=0.5", mission: easy}, games: 400}
  - {options: {components: "unseen-v0?spread=0.5", mission: hard}, games: 400}
  - {options: {components: "unseen-v0?spread=1", mission: easy}, games: 400}
  - {options: {components: "unseen-v0?spread=1", mission: hard}, games: 400}
