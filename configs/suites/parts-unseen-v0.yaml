# One seat against a weak, a fair and a strong player, on component sets that training never draws.
# A suite's version never changes.
format: 1
name: parts-unseen-v0
game: parts-v0
seed: 7011
options: {players: 2, items: 0, hands: open, max_turns: 500}
cells:
  - {options: {components: "unseen-v0?spread=0.5"}, others: greedy-v0, games: 200}
  - {options: {components: "unseen-v0?spread=0.5"}, others: heuristic-v0, games: 400}
  - {options: {components: "unseen-v0?spread=0.5"}, others: net-v0, games: 400}
  - {options: {components: "unseen-v0?spread=1"}, others: greedy-v0, games: 200}
  - {options: {components: "unseen-v0?spread=1"}, others: heuristic-v0, games: 400}
  - {options: {components: "unseen-v0?spread=1"}, others: net-v0, games: 400}
