# A small park, with every kind of condition and effect.
format: 1
game: world
name: Parc réduit
board:
  hexagons: {dig_site: 2, laboratory: 2, main_street: 1, trade_zone: 1}
  dig_site_tiles: {value: 4, source: assumed, note: fewer than in the box}
  row_tiles: {value: 3, source: rulebook}
  building_spaces: 2
  main_street_target: 4
  enclosures:
    - {name: Nord, pens: 1}
    - {name: Côte, pens: 2}
    - {name: Sud, pens: 3}
tracks: {danger_limit: 12, entertainment_limit: 9, bronze: 3, silver: 6, gold: 9}
timer:
  abilities: [finance, research, defence, construction, showmanship]
  targets: [5, 6, 6, 7, 7]
missions:
  - {name: easy, big_predators: 0, small_predators: 1, small_herbivores: 1, big_herbivores: 0, entertainment: 4}
  - {name: hard, big_predators: 1, small_predators: 1, small_herbivores: 1, big_herbivores: 1, entertainment: 7}
employees:
  - {name: Director, finance: 3, research: 1, defence: 2, construction: 2, showmanship: 2, expertise: 1}
  - {name: Vet, finance: 1, research: 3, defence: 2, construction: 1, showmanship: 1, expertise: 3}
  - {name: Ranger, finance: 1, research: 2, defence: 3, construction: 2, showmanship: 1, expertise: 2}
  - {name: Builder, finance: 2, research: 1, defence: 2, construction: 3, showmanship: 1, expertise: 2}
  - {name: Guide, finance: 2, research: 2, defence: 1, construction: 1, showmanship: 3, expertise: 2}
  - {name: Clerk, finance: 2, research: 2, defence: 2, construction: 2, showmanship: 2, expertise: 1}
line_ups:
  - [Director, Vet]
  - [Director, Vet, Ranger]
  - [Director, Vet, Ranger, Builder]
  - [Director, Vet, Ranger, Builder, Guide]
  - [Director, Vet, Ranger, Builder, Guide, Clerk]
dinosaurs:
  - {name: Gallimimus, group: small herbivore, medal: bronze, dig: 3, research: 4, defence: 3, escape: 0}
  - {name: Éoraptor, group: small predator, medal: bronze, dig: 4, research: 4, defence: 4, escape: 1}
  - {name: Stegosaurus, group: big herbivore, medal: silver, dig: 5, research: 5, defence: 5, escape: 1}
  - {name: Baryonyx, group: big predator, medal: silver, dig: 5, research: 6, defence: 6, escape: 2}
  - {name: Diplodocus, group: big herbivore, medal: gold, dig: 7, research: 7, defence: 6, escape: 1}
  - {name: Tyrannosaurus, group: big predator, medal: gold, dig: 8, research: 8, defence: 8, escape: 3}
buildings:
  - {name: Café, build: 4, test: {ability: showmanship, target: 4}, entertainment: 1}
  - name: Golf Course
    build: 5
    test: {ability: finance, target: 5}
    entertainment: 3
    single_use: true
    condition: {kind: past_medal, medal: bronze}
  - name: Safari
    build: 6
    test: {ability: expertise, target: 6}
    entertainment: 2
    condition:
      kind: any_of
      of:
        - {kind: dinosaurs, count: 2, diet: herbivore}
        - {kind: all_of, of: [{kind: all_spaces_built}, {kind: developments, by_players: [1, 1, 2, 2, 2]}]}
developments:
  - {name: Grant, test: {ability: finance, target: 4}, effects: [{kind: bonus, ability: finance, amount: 2}]}
  - name: Sequencer
    test: {ability: research, target: 5}
    effects: [{kind: extra_die, ability: research}, {kind: reroll, ability: defence}]
  - name: Posters
    test: {ability: showmanship, target: 4}
    effects: [{kind: extra_entertainment, amount: 1}]
    condition: {kind: entertainment, level: 2}
danger_cards:
  - {name: Storm, effects: [{kind: raise_danger, amount: 1}, {kind: empty_row, row: bottom}]}
  - {name: Breakout, effects: [{kind: escape, names: [Baryonyx, Éoraptor]}, {kind: lower_entertainment, amount: 1}]}
  - name: Power Cut
    neutralise: {ability: construction, target: 5}
    effects: [{kind: close, location: laboratory}, {kind: forbid_buildings}]
  - name: Strike
    neutralise: {ability: finance, target: 6}
    effects: [{kind: penalty, ability: defence, amount: 1}, {kind: danger_each_round, amount: 1}]
