# Few and short games, for agents that pay for every decision. A suite's version never changes.
format: 1
name: parts-language-v0
game: parts-v0
seed: 7031
options: {players: 2, items: 0, hands: open, max_turns: 100}
cells:
  - {options: {components: mini}, others: random-v0, games: 40, quick: 10}
  - {options: {components: mini}, others: greedy-v0, games: 40, quick: 0}
  - {options: {components: mini}, others: heuristic-v0, games: 40, quick: 0}
  - {options: {components: standard}, others: random-v0, games: 20, quick: 0}
  - {options: {components: standard}, others: greedy-v0, games: 20, quick: 0}
  - {options: {components: standard}, others: heuristic-v0, games: 20, quick: 0}
