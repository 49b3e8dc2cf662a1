# Fixed values for the rule tests and the changed sets, so that tuning the standard set moves neither.
format: 1
game: world
name: pinned
board:
  hexagons: {dig_site: 2, laboratory: 2, main_street: 2, trade_zone: 1}
  dig_site_tiles: 6
  row_tiles: 3
  building_spaces: 4
  main_street_target: 6
  enclosures:
    - {name: Enclosure A, pens: 1}
    - {name: Enclosure B, pens: 1}
    - {name: Enclosure C, pens: 1}
    - {name: Enclosure D, pens: 1}
    - {name: Enclosure E, pens: 2}
    - {name: Enclosure F, pens: 2}
    - {name: Enclosure G, pens: 3}
    - {name: Enclosure H, pens: 3}
tracks: {danger_limit: 20, entertainment_limit: 20, bronze: 5, silver: 10, gold: 15}
timer: {abilities: [finance, research, defence, construction, showmanship], targets: [7, 8, 8, 9, 9]}
missions:
  - {name: easy, big_predators: 1, small_predators: 2, small_herbivores: 3, big_herbivores: 1, entertainment: 14}
  - {name: medium, big_predators: 1, small_predators: 3, small_herbivores: 3, big_herbivores: 2, entertainment: 17}
  - {name: hard, big_predators: 2, small_predators: 4, small_herbivores: 3, big_herbivores: 3, entertainment: 20}
employees:
  - {name: Director, finance: 3, research: 1, defence: 2, construction: 2, showmanship: 2, expertise: 1}
  - {name: Researcher, finance: 2, research: 3, defence: 1, construction: 1, showmanship: 1, expertise: 3}
  - {name: Park Ranger, finance: 1, research: 2, defence: 3, construction: 2, showmanship: 1, expertise: 2}
  - {name: Engineer, finance: 2, research: 2, defence: 2, construction: 3, showmanship: 1, expertise: 1}
  - {name: Mascot, finance: 2, research: 1, defence: 2, construction: 1, showmanship: 3, expertise: 2}
  - {name: Dinosaur Expert, finance: 1, research: 2, defence: 2, construction: 1, showmanship: 2, expertise: 3}
line_ups:
  - [Director, Park Ranger]
  - [Director, Researcher, Park Ranger]
  - [Director, Researcher, Park Ranger, Engineer]
  - [Director, Researcher, Park Ranger, Engineer, Mascot]
  - [Director, Researcher, Park Ranger, Engineer, Mascot, Dinosaur Expert]
dinosaurs:
  - {name: Tyrannosaurus Rex, group: big predator, medal: gold, dig: 10, research: 10, defence: 11, escape: 3}
  - {name: Carnotaurus, group: big predator, medal: gold, dig: 9, research: 9, defence: 10, escape: 2}
  - {name: Baryonyx, group: big predator, medal: silver, dig: 8, research: 8, defence: 9, escape: 2}
  - {name: Velociraptor, group: small predator, medal: silver, dig: 7, research: 8, defence: 9, escape: 2}
  - {name: Pteranodon, group: small predator, medal: silver, dig: 7, research: 7, defence: 8, escape: 1}
  - {name: Dilophosaurus, group: small predator, medal: bronze, dig: 6, research: 6, defence: 7, escape: 1}
  - {name: Raptor Baby, group: small predator, medal: bronze, dig: 5, research: 6, defence: 5, escape: 1}
  - {name: Compsognathus, group: small predator, medal: bronze, dig: 5, research: 5, defence: 6, escape: 1}
  - {name: Stygimoloch, group: small herbivore, medal: silver, dig: 7, research: 7, defence: 7, escape: 1}
  - {name: Gallimimus, group: small herbivore, medal: bronze, dig: 5, research: 5, defence: 6, escape: 1}
  - {name: Triceratops Baby, group: small herbivore, medal: bronze, dig: 6, research: 5, defence: 5, escape: 1}
  - {name: Protoceratops, group: small herbivore, medal: bronze, dig: 5, research: 6, defence: 5, escape: 1}
  - {name: Apatosaurus, group: big herbivore, medal: gold, dig: 10, research: 9, defence: 9, escape: 2}
  - {name: Stegosaurus, group: big herbivore, medal: gold, dig: 9, research: 9, defence: 9, escape: 1}
  - {name: Ankylosaurus, group: big herbivore, medal: silver, dig: 8, research: 7, defence: 8, escape: 1}
  - {name: Sinoceratops, group: big herbivore, medal: silver, dig: 7, research: 8, defence: 8, escape: 1}
buildings:
  - {name: Botanical Garden, build: 6, test: {ability: research, target: 7}, entertainment: 2, condition: {kind: any_of, of: [{kind: dinosaurs, count: 3, group: small herbivore}, {kind: dinosaurs, count: 2, group: big herbivore}]}}
  - {name: Monorail, build: 9, test: {ability: construction, target: 7}, entertainment: 4, condition: {kind: all_of, of: [{kind: all_spaces_built}, {kind: entertainment, level: 12}]}}
  - {name: Golf Course, build: 6, test: {ability: finance, target: 6}, entertainment: 4, condition: {kind: past_medal, medal: bronze}, single_use: true}
  - {name: Gallimimus Valley, build: 7, test: {ability: expertise, target: 6}, entertainment: 2, condition: {kind: dinosaurs, count: 1, names: [Gallimimus]}}
  - {name: Gentle Giants Petting Zoo, build: 6, test: {ability: showmanship, target: 5}, entertainment: 2, condition: {kind: dinosaurs, count: 1, names: [Raptor Baby, Triceratops Baby]}}
  - {name: Innovation Centre, build: 8, test: {ability: research, target: 7}, entertainment: 4, condition: {kind: developments, by_players: [4, 6, 8, 10, 12]}}
  - {name: Isla Nublar Resort, build: 9, test: {ability: finance, target: 8}, entertainment: 3, condition: {kind: any_of, of: [{kind: dinosaurs, count: 2, group: big predator}, {kind: dinosaurs, count: 2, group: big herbivore}, {kind: all_of, of: [{kind: dinosaurs, count: 1, group: big predator}, {kind: dinosaurs, count: 1, group: big herbivore}]}]}}
  - {name: Cretaceous Cruise, build: 8, test: {ability: expertise, target: 7}, entertainment: 3, condition: {kind: dinosaurs, count: 2, names: [Ankylosaurus, Sinoceratops, Baryonyx, Carnotaurus]}}
  - {name: Aviary, build: 8, test: {ability: expertise, target: 7}, entertainment: 3, condition: {kind: dinosaurs, count: 1, names: [Pteranodon]}}
  - {name: Gyrosphere, build: 8, test: {ability: construction, target: 7}, entertainment: 3, condition: {kind: all_of, of: [{kind: dinosaurs, count: 2, group: big herbivore}, {kind: dinosaurs, count: 2, group: small herbivore}]}}
  - {name: Pachy Arena, build: 7, test: {ability: showmanship, target: 6}, entertainment: 3, condition: {kind: dinosaurs, count: 1, names: [Stygimoloch]}}
  - {name: Raptor Pen, build: 8, test: {ability: defence, target: 8}, entertainment: 3, condition: {kind: dinosaurs, count: 1, names: [Velociraptor]}}
  - {name: Gift Shop, build: 5, test: {ability: finance, target: 6}, entertainment: 1}
  - {name: Food Court, build: 5, test: {ability: showmanship, target: 5}, entertainment: 1}
  - {name: Viewing Tower, build: 6, test: {ability: construction, target: 6}, entertainment: 1}
developments:
  - {name: Investor Network, test: {ability: finance, target: 7}, effects: [{kind: bonus, ability: finance, amount: 2}]}
  - {name: Gene Sequencer, test: {ability: research, target: 7}, effects: [{kind: bonus, ability: research, amount: 2}]}
  - {name: Tranquilliser Kit, test: {ability: defence, target: 7}, effects: [{kind: bonus, ability: defence, amount: 2}]}
  - {name: Tower Crane, test: {ability: construction, target: 7}, effects: [{kind: bonus, ability: construction, amount: 2}]}
  - {name: Stage Training, test: {ability: showmanship, target: 5}, effects: [{kind: bonus, ability: showmanship, amount: 2}]}
  - {name: Field Guide, test: {ability: expertise, target: 5}, effects: [{kind: bonus, ability: expertise, amount: 2}]}
  - {name: Credit Line, test: {ability: finance, target: 6}, effects: [{kind: reroll, ability: finance}]}
  - {name: Spare Samples, test: {ability: research, target: 6}, effects: [{kind: reroll, ability: research}]}
  - {name: Backup Fence, test: {ability: construction, target: 6}, effects: [{kind: reroll, ability: defence}]}
  - {name: Lab Assistant, test: {ability: finance, target: 7}, effects: [{kind: extra_die, ability: research}]}
  - {name: Security Detail, test: {ability: finance, target: 7}, effects: [{kind: extra_die, ability: defence}]}
  - {name: Advertising Campaign, test: {ability: showmanship, target: 6}, effects: [{kind: extra_entertainment, amount: 1}]}
  - {name: Corporate Sponsor, test: {ability: finance, target: 6}, effects: [{kind: bonus, ability: finance, amount: 3}], condition: {kind: entertainment, level: 5}}
  - {name: Behaviour Study, test: {ability: expertise, target: 5}, effects: [{kind: bonus, ability: defence, amount: 3}], condition: {kind: dinosaurs, count: 2, diet: carnivore}}
  - {name: Breeding Programme, test: {ability: research, target: 6}, effects: [{kind: bonus, ability: research, amount: 3}], condition: {kind: dinosaurs, count: 3}}
danger_cards:
  - {name: Dinosaur Escape!, effects: [{kind: escape, diet: carnivore}]}
  - {name: Malfunction, neutralise: {ability: construction, target: 8}, effects: [{kind: forbid_buildings}]}
  - {name: Stampede, effects: [{kind: raise_danger, amount: 1}, {kind: escape, group: big herbivore}]}
  - {name: Open Gate, effects: [{kind: raise_danger, amount: 1}, {kind: escape, group: small herbivore}]}
  - {name: Lost Visitor, effects: [{kind: raise_danger, amount: 1}]}
  - {name: Cracked Fence, effects: [{kind: raise_danger, amount: 2}]}
  - {name: Tropical Storm, effects: [{kind: raise_danger, amount: 3}]}
  - {name: Sabotage, effects: [{kind: raise_danger, amount: 4}]}
  - {name: Volcanic Tremor, effects: [{kind: raise_danger, amount: 5}]}
  - {name: Bad Press, effects: [{kind: raise_danger, amount: 1}, {kind: lower_entertainment, amount: 2}]}
  - {name: Contaminated Samples, effects: [{kind: raise_danger, amount: 1}, {kind: empty_row, row: bottom}]}
  - {name: Power Cut, neutralise: {ability: construction, target: 7}, effects: [{kind: raise_danger, amount: 1}, {kind: close, location: laboratory}]}
  - {name: Budget Freeze, neutralise: {ability: finance, target: 7}, effects: [{kind: raise_danger, amount: 1}, {kind: penalty, ability: finance, amount: 2}]}
  - {name: Outbreak, neutralise: {ability: expertise, target: 8}, effects: [{kind: raise_danger, amount: 1}, {kind: danger_each_round, amount: 1}]}
  - {name: Protest, neutralise: {ability: showmanship, target: 6}, effects: [{kind: raise_danger, amount: 1}, {kind: close, location: main street}]}
