format: 1
name: sample-v0
game: parts-v0
seed: 11
options:
  components: parts-components.yaml
  hands: concealed
cells:
  - {others: greedy-v0, games: 8, quick: 2}
  - others: random-v0
    games: 6
    quick: 0
    options: {players: 3, items: 1}
