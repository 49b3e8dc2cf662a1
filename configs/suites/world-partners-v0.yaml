# One seat among copies of each partner. A suite's version never changes.
format: 1
name: world-partners-v0
game: world-v0
seed: 7021
options:
  {components: standard, errata: true, harder_continuous: false, harder_sixth_round: false, max_rounds: 200}
cells:
  # The partners to train with.
  - {options: {mission: easy, players: 3}, others: heuristic-v0, games: 240}
  - {options: {mission: medium, players: 4}, others: heuristic-v0, games: 240}
  - {options: {mission: easy, players: 3}, others: "partner-v0?name=digger", games: 240}
  - {options: {mission: medium, players: 4}, others: "partner-v0?name=digger", games: 240}
  - {options: {mission: easy, players: 3}, others: "partner-v0?name=showman", games: 240}
  - {options: {mission: medium, players: 4}, others: "partner-v0?name=showman", games: 240}
  - {options: {mission: easy, players: 3}, others: "partner-v0?name=apprentice", games: 240}
  - {options: {mission: medium, players: 4}, others: "partner-v0?name=apprentice", games: 240}
  # Those that are held out.
  - {options: {mission: easy, players: 3}, others: ppo-v0, games: 240}
  - {options: {mission: medium, players: 4}, others: ppo-v0, games: 240}
  - {options: {mission: easy, players: 3}, others: "partner-v0?name=scientist", games: 240}
  - {options: {mission: medium, players: 4}, others: "partner-v0?name=scientist", games: 240}
  - {options: {mission: easy, players: 3}, others: "partner-v0?name=collector", games: 240}
  - {options: {mission: medium, players: 4}, others: "partner-v0?name=collector", games: 240}
  - {options: {mission: easy, players: 3}, others: "partner-v0?name=maverick", games: 240}
  - {options: {mission: medium, players: 4}, others: "partner-v0?name=maverick", games: 240}
