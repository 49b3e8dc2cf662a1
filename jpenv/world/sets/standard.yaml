# Jurassic World: The Boardgame. docs/world.md explains every key.
#
# rulebook:  the rulebook or its errata state the value.
# published: a public review states it.
# assumed:   this project chose it. It is NOT the printed value; if you own the box, correct it.
format: 1
game: world
name: standard

board:
  hexagons:
    dig_site: {value: 2, source: assumed}
    laboratory: {value: 2, source: assumed}
    main_street: {value: 2, source: assumed}
    trade_zone: {value: 1, source: assumed}
  dig_site_tiles: {value: 6, source: rulebook}
  row_tiles: {value: 3, source: rulebook}
  building_spaces: {value: 4, source: assumed}
  main_street_target: {value: 6, source: assumed}
  enclosures:
    - {name: Enclosure A, pens: {value: 1, source: assumed}}
    - {name: Enclosure B, pens: {value: 1, source: assumed}}
    - {name: Enclosure C, pens: {value: 1, source: assumed}}
    - {name: Enclosure D, pens: {value: 1, source: assumed}}
    - {name: Enclosure E, pens: {value: 2, source: assumed}}
    - {name: Enclosure F, pens: {value: 2, source: assumed}}
    - {name: Enclosure G, pens: {value: 3, source: assumed}}
    - {name: Enclosure H, pens: {value: 3, source: assumed}}

tracks:
  danger_limit: {value: 20, source: rulebook}
  entertainment_limit: {value: 20, source: assumed}
  bronze: {value: 5, source: assumed}
  silver: {value: 10, source: assumed}
  gold: {value: 15, source: assumed}

timer:
  abilities: {value: [finance, research, defence, construction, showmanship], source: assumed}
  targets: {value: [7, 8, 8, 9, 9], source: rulebook}

missions:
  - name: easy
    big_predators: {value: 1, source: rulebook}
    small_predators: {value: 2, source: rulebook}
    small_herbivores: {value: 3, source: rulebook}
    big_herbivores: {value: 1, source: rulebook}
    entertainment: {value: 14, source: rulebook}
  - name: medium
    big_predators: {value: 1, source: rulebook}
    small_predators: {value: 3, source: rulebook}
    small_herbivores: {value: 3, source: rulebook}
    big_herbivores: {value: 2, source: rulebook}
    entertainment: {value: 17, source: rulebook}
  - name: hard
    big_predators: {value: 2, source: rulebook}
    small_predators: {value: 4, source: rulebook}
    small_herbivores: {value: 3, source: rulebook}
    big_herbivores: {value: 3, source: rulebook}
    entertainment: {value: 20, source: rulebook}

employees:
  - name: {value: Director, source: published, note: paperblog.fr}
    finance: {value: 3, source: assumed}
    research: {value: 1, source: assumed}
    defence: {value: 1, source: assumed}
    construction: {value: 3, source: assumed}
    showmanship: {value: 2, source: assumed}
    expertise: {value: 2, source: assumed}
  - name: {value: Researcher, source: published, note: paperblog.fr}
    finance: {value: 2, source: assumed}
    research: {value: 3, source: published, note: nwtv.nl}
    defence: {value: 1, source: published, note: nwtv.nl}
    construction: {value: 1, source: assumed}
    showmanship: {value: 2, source: assumed}
    expertise: {value: 3, source: assumed}
  - name: {value: Park Ranger, source: published, note: paperblog.fr}
    finance: {value: 2, source: assumed}
    research: {value: 1, source: assumed}
    defence: {value: 3, source: assumed}
    construction: {value: 2, source: assumed}
    showmanship: {value: 1, source: assumed}
    expertise: {value: 3, source: assumed}
  - name: {value: Engineer, source: published, note: paperblog.fr}
    finance: {value: 2, source: assumed}
    research: {value: 2, source: assumed}
    defence: {value: 2, source: assumed}
    construction: {value: 3, source: assumed}
    showmanship: {value: 1, source: assumed}
    expertise: {value: 2, source: assumed}
  - name: {value: Mascot, source: published, note: paperblog.fr}
    finance: {value: 3, source: assumed}
    research: {value: 1, source: assumed}
    defence: {value: 2, source: assumed}
    construction: {value: 1, source: assumed}
    showmanship: {value: 3, source: assumed}
    expertise: {value: 2, source: assumed}
  - name: {value: Dinosaur Expert, source: published, note: paperblog.fr}
    finance: {value: 1, source: assumed}
    research: {value: 3, source: assumed}
    defence: {value: 3, source: assumed}
    construction: {value: 1, source: assumed}
    showmanship: {value: 1, source: assumed}
    expertise: {value: 3, source: assumed}

# For 2, 3, 4, 5 and 6 players, by seat.
line_ups:
  - {value: [Director, Dinosaur Expert], source: assumed}
  - {value: [Director, Researcher, Park Ranger], source: assumed}
  - {value: [Director, Researcher, Park Ranger, Engineer], source: assumed}
  - {value: [Director, Researcher, Park Ranger, Engineer, Mascot], source: assumed}
  - {value: [Director, Researcher, Park Ranger, Engineer, Mascot, Dinosaur Expert], source: assumed}

dinosaurs:
  - name: {value: Tyrannosaurus Rex, source: rulebook}
    group: {value: big predator, source: rulebook}
    medal: {value: gold, source: rulebook}
    dig: {value: 11, source: assumed}
    research: {value: 12, source: assumed}
    defence: {value: 12, source: assumed}
    escape: {value: 3, source: assumed}
  - name: {value: Carnotaurus, source: rulebook}
    group: {value: big predator, source: assumed}
    medal: {value: gold, source: assumed}
    dig: {value: 11, source: assumed}
    research: {value: 11, source: assumed}
    defence: {value: 11, source: assumed}
    escape: {value: 2, source: assumed}
  - name: {value: Baryonyx, source: rulebook}
    group: {value: big predator, source: assumed}
    medal: {value: silver, source: assumed}
    dig: {value: 9, source: assumed}
    research: {value: 9, source: assumed}
    defence: {value: 10, source: assumed}
    escape: {value: 2, source: assumed}
  - name: {value: Velociraptor, source: rulebook}
    group: {value: small predator, source: rulebook}
    medal: {value: silver, source: rulebook}
    dig: {value: 8, source: assumed}
    research: {value: 9, source: assumed}
    defence: {value: 10, source: assumed}
    escape: {value: 2, source: assumed}
  - name: {value: Pteranodon, source: rulebook}
    group: {value: small predator, source: assumed}
    medal: {value: silver, source: assumed}
    dig: {value: 8, source: assumed}
    research: {value: 8, source: assumed}
    defence: {value: 9, source: assumed}
    escape: {value: 1, source: assumed}
  - name: {value: Dilophosaurus, source: assumed}
    group: {value: small predator, source: assumed}
    medal: {value: bronze, source: assumed}
    dig: {value: 7, source: assumed}
    research: {value: 7, source: assumed}
    defence: {value: 8, source: assumed}
    escape: {value: 1, source: assumed}
  - name: {value: Raptor Baby, source: rulebook}
    group: {value: small predator, source: assumed}
    medal: {value: bronze, source: assumed}
    dig: {value: 6, source: assumed}
    research: {value: 7, source: assumed}
    defence: {value: 6, source: assumed}
    escape: {value: 1, source: assumed}
  - name: {value: Compsognathus, source: assumed}
    group: {value: small predator, source: assumed}
    medal: {value: bronze, source: assumed}
    dig: {value: 6, source: assumed}
    research: {value: 6, source: assumed}
    defence: {value: 7, source: assumed}
    escape: {value: 1, source: assumed}
  - name: {value: Stygimoloch, source: rulebook}
    group: {value: small herbivore, source: assumed}
    medal: {value: silver, source: assumed}
    dig: {value: 8, source: assumed}
    research: {value: 8, source: assumed}
    defence: {value: 8, source: assumed}
    escape: {value: 1, source: assumed}
  - name: {value: Gallimimus, source: rulebook}
    group: {value: small herbivore, source: rulebook}
    medal: {value: bronze, source: rulebook}
    dig: {value: 6, source: assumed}
    research: {value: 6, source: assumed}
    defence: {value: 7, source: assumed}
    escape: {value: 1, source: assumed}
  - name: {value: Triceratops Baby, source: rulebook}
    group: {value: small herbivore, source: assumed}
    medal: {value: bronze, source: assumed}
    dig: {value: 7, source: assumed}
    research: {value: 6, source: assumed}
    defence: {value: 6, source: assumed}
    escape: {value: 1, source: assumed}
  - name: {value: Protoceratops, source: assumed}
    group: {value: small herbivore, source: assumed}
    medal: {value: bronze, source: assumed}
    dig: {value: 6, source: assumed}
    research: {value: 7, source: assumed}
    defence: {value: 6, source: assumed}
    escape: {value: 1, source: assumed}
  - name: {value: Apatosaurus, source: rulebook}
    group: {value: big herbivore, source: rulebook}
    medal: {value: gold, source: rulebook}
    dig: {value: 12, source: assumed}
    research: {value: 10, source: assumed}
    defence: {value: 10, source: assumed}
    escape: {value: 2, source: assumed}
  - name: {value: Stegosaurus, source: assumed}
    group: {value: big herbivore, source: assumed}
    medal: {value: gold, source: assumed}
    dig: {value: 11, source: assumed}
    research: {value: 11, source: assumed}
    defence: {value: 10, source: assumed}
    escape: {value: 1, source: assumed}
  - name: {value: Ankylosaurus, source: rulebook}
    group: {value: big herbivore, source: assumed}
    medal: {value: silver, source: assumed}
    dig: {value: 9, source: assumed}
    research: {value: 8, source: assumed}
    defence: {value: 9, source: assumed}
    escape: {value: 1, source: assumed}
  - name: {value: Sinoceratops, source: rulebook}
    group: {value: big herbivore, source: assumed}
    medal: {value: silver, source: assumed}
    dig: {value: 8, source: assumed}
    research: {value: 9, source: assumed}
    defence: {value: 9, source: assumed}
    escape: {value: 1, source: assumed}

buildings:
  - name: {value: Botanical Garden, source: rulebook}
    build: {value: 6, source: assumed}
    test: {value: {ability: research, target: 7}, source: assumed}
    entertainment: {value: 2, source: assumed}
    condition:
      source: rulebook
      value:
        kind: any_of
        of:
          - {kind: dinosaurs, count: 3, group: small herbivore}
          - {kind: dinosaurs, count: 2, group: big herbivore}
  - name: {value: Monorail, source: rulebook}
    build: {value: 9, source: assumed}
    test: {value: {ability: construction, target: 7}, source: assumed}
    entertainment: {value: 4, source: assumed}
    condition:
      source: rulebook
      value:
        kind: all_of
        of:
          - {kind: all_spaces_built}
          - {kind: entertainment, level: 12}
  - name: {value: Golf Course, source: rulebook}
    build: {value: 6, source: assumed}
    test: {value: {ability: finance, target: 6}, source: assumed}
    entertainment: {value: 4, source: assumed}
    condition:
      source: rulebook
      value: {kind: past_medal, medal: bronze}
    single_use: {value: true, source: rulebook}
  - name: {value: Gallimimus Valley, source: rulebook}
    build: {value: 7, source: assumed}
    test: {value: {ability: expertise, target: 6}, source: assumed}
    entertainment: {value: 2, source: assumed}
    condition:
      source: rulebook
      value: {kind: dinosaurs, count: 1, names: [Gallimimus]}
  - name: {value: Gentle Giants Petting Zoo, source: rulebook}
    build: {value: 6, source: assumed}
    test: {value: {ability: showmanship, target: 5}, source: assumed}
    entertainment: {value: 2, source: assumed}
    condition:
      source: rulebook
      value: {kind: dinosaurs, count: 1, names: [Raptor Baby, Triceratops Baby]}
  - name: {value: Innovation Centre, source: rulebook}
    build: {value: 8, source: assumed}
    test: {value: {ability: research, target: 7}, source: assumed}
    entertainment: {value: 4, source: assumed}
    condition:
      source: rulebook
      value: {kind: developments, by_players: [4, 6, 8, 10, 12]}
  - name: {value: Isla Nublar Resort, source: rulebook}
    build: {value: 9, source: assumed}
    test: {value: {ability: finance, target: 8}, source: assumed}
    entertainment: {value: 3, source: assumed}
    condition:
      source: rulebook
      value:
        kind: any_of
        of:
          - {kind: dinosaurs, count: 2, group: big predator}
          - {kind: dinosaurs, count: 2, group: big herbivore}
          - kind: all_of
            of:
              - {kind: dinosaurs, count: 1, group: big predator}
              - {kind: dinosaurs, count: 1, group: big herbivore}
  - name: {value: Cretaceous Cruise, source: rulebook}
    build: {value: 8, source: assumed}
    test: {value: {ability: expertise, target: 7}, source: assumed}
    entertainment: {value: 3, source: assumed}
    condition:
      source: rulebook
      value: {kind: dinosaurs, count: 2, names: [Ankylosaurus, Sinoceratops, Baryonyx, Carnotaurus]}
  - name: {value: Aviary, source: rulebook}
    build: {value: 8, source: assumed}
    test: {value: {ability: expertise, target: 7}, source: assumed}
    entertainment: {value: 3, source: assumed}
    condition:
      source: rulebook
      value: {kind: dinosaurs, count: 1, names: [Pteranodon]}
  - name: {value: Gyrosphere, source: rulebook}
    build: {value: 8, source: assumed}
    test: {value: {ability: construction, target: 7}, source: assumed}
    entertainment: {value: 3, source: assumed}
    condition:
      source: rulebook
      value:
        kind: all_of
        of:
          - {kind: dinosaurs, count: 2, group: big herbivore}
          - {kind: dinosaurs, count: 2, group: small herbivore}
  - name: {value: Pachy Arena, source: rulebook}
    build: {value: 7, source: assumed}
    test: {value: {ability: showmanship, target: 6}, source: assumed}
    entertainment: {value: 3, source: assumed}
    condition:
      source: rulebook
      value: {kind: dinosaurs, count: 1, names: [Stygimoloch]}
  - name: {value: Raptor Pen, source: rulebook}
    build: {value: 8, source: assumed}
    test: {value: {ability: defence, target: 8}, source: assumed}
    entertainment: {value: 3, source: assumed}
    condition:
      source: rulebook
      value: {kind: dinosaurs, count: 1, names: [Velociraptor]}
  - name: {value: Gift Shop, source: assumed}
    build: {value: 5, source: assumed}
    test: {value: {ability: finance, target: 6}, source: assumed}
    entertainment: {value: 1, source: assumed}
  - name: {value: Food Court, source: assumed}
    build: {value: 5, source: assumed}
    test: {value: {ability: showmanship, target: 5}, source: assumed}
    entertainment: {value: 1, source: assumed}
  - name: {value: Viewing Tower, source: assumed}
    build: {value: 6, source: assumed}
    test: {value: {ability: construction, target: 6}, source: assumed}
    entertainment: {value: 1, source: assumed}

developments:
  - name: {value: Investor Network, source: assumed}
    test: {value: {ability: showmanship, target: 5}, source: assumed}
    effects:
      - {value: {kind: bonus, ability: finance, amount: 3}, source: assumed}
  - name: {value: Gene Sequencer, source: assumed}
    test: {value: {ability: finance, target: 6}, source: assumed}
    effects:
      - {value: {kind: bonus, ability: research, amount: 3}, source: assumed}
  - name: {value: Tranquilliser Kit, source: assumed}
    test: {value: {ability: finance, target: 6}, source: assumed}
    effects:
      - {value: {kind: bonus, ability: defence, amount: 3}, source: assumed}
  - name: {value: Tower Crane, source: assumed}
    test: {value: {ability: construction, target: 5}, source: assumed}
    effects:
      - {value: {kind: bonus, ability: construction, amount: 3}, source: assumed}
  - name: {value: Stage Training, source: assumed}
    test: {value: {ability: showmanship, target: 5}, source: assumed}
    effects:
      - {value: {kind: bonus, ability: showmanship, amount: 3}, source: assumed}
  - name: {value: Field Guide, source: assumed}
    test: {value: {ability: expertise, target: 5}, source: assumed}
    effects:
      - {value: {kind: bonus, ability: expertise, amount: 3}, source: assumed}
  - name: {value: Credit Line, source: assumed}
    test: {value: {ability: finance, target: 5}, source: assumed}
    effects:
      - {value: {kind: reroll, ability: finance}, source: assumed}
  - name: {value: Spare Samples, source: assumed}
    test: {value: {ability: construction, target: 5}, source: assumed}
    effects:
      - {value: {kind: reroll, ability: research}, source: assumed}
  - name: {value: Backup Fence, source: assumed}
    test: {value: {ability: construction, target: 5}, source: assumed}
    effects:
      - {value: {kind: reroll, ability: defence}, source: assumed}
  - name: {value: Lab Assistant, source: assumed}
    test: {value: {ability: finance, target: 5}, source: assumed}
    effects:
      - {value: {kind: extra_die, ability: research}, source: assumed}
  - name: {value: Security Detail, source: assumed}
    test: {value: {ability: finance, target: 5}, source: assumed}
    effects:
      - {value: {kind: extra_die, ability: defence}, source: assumed}
  - name: {value: Advertising Campaign, source: assumed}
    test: {value: {ability: showmanship, target: 5}, source: assumed}
    effects:
      - {value: {kind: extra_entertainment, amount: 1}, source: assumed}
  - name: {value: Corporate Sponsor, source: assumed}
    test: {value: {ability: finance, target: 5}, source: assumed}
    effects:
      - {value: {kind: bonus, ability: finance, amount: 4}, source: assumed}
    condition: {value: {kind: entertainment, level: 5}, source: assumed}
  - name: {value: Behaviour Study, source: assumed}
    test: {value: {ability: expertise, target: 5}, source: assumed}
    effects:
      - {value: {kind: bonus, ability: defence, amount: 4}, source: assumed}
    condition: {value: {kind: dinosaurs, count: 2, diet: carnivore}, source: assumed}
  - name: {value: Breeding Programme, source: assumed}
    test: {value: {ability: finance, target: 5}, source: assumed}
    effects:
      - {value: {kind: bonus, ability: research, amount: 4}, source: assumed}
    condition: {value: {kind: dinosaurs, count: 3}, source: assumed}

danger_cards:
  - name: {value: Dinosaur Escape!, source: rulebook}
    effects:
      - {value: {kind: escape, diet: carnivore}, source: rulebook}
  - name: {value: Malfunction, source: rulebook}
    neutralise: {value: {ability: construction, target: 8}, source: rulebook}
    effects:
      - {value: {kind: forbid_buildings}, source: rulebook}
  - name: {value: Stampede, source: assumed}
    effects:
      - {value: {kind: raise_danger, amount: 2}, source: assumed}
      - {value: {kind: escape, group: big herbivore}, source: assumed}
  - name: {value: Open Gate, source: assumed}
    effects:
      - {value: {kind: raise_danger, amount: 2}, source: assumed}
      - {value: {kind: escape, group: small herbivore}, source: assumed}
  - name: {value: Lost Visitor, source: assumed}
    effects:
      - {value: {kind: raise_danger, amount: 3}, source: assumed}
  - name: {value: Cracked Fence, source: assumed}
    effects:
      - {value: {kind: raise_danger, amount: 3}, source: assumed}
  - name: {value: Tropical Storm, source: assumed}
    effects:
      - {value: {kind: raise_danger, amount: 4}, source: assumed}
  - name: {value: Sabotage, source: assumed}
    effects:
      - {value: {kind: raise_danger, amount: 5}, source: assumed}
  - name: {value: Volcanic Tremor, source: assumed}
    effects:
      - {value: {kind: raise_danger, amount: 6}, source: assumed}
  - name: {value: Bad Press, source: assumed}
    effects:
      - {value: {kind: raise_danger, amount: 3}, source: assumed}
      - {value: {kind: lower_entertainment, amount: 2}, source: assumed}
  - name: {value: Contaminated Samples, source: assumed}
    effects:
      - {value: {kind: raise_danger, amount: 3}, source: assumed}
      - {value: {kind: empty_row, row: bottom}, source: assumed}
  - name: {value: Power Cut, source: assumed}
    neutralise: {value: {ability: construction, target: 8}, source: assumed}
    effects:
      - {value: {kind: raise_danger, amount: 2}, source: assumed}
      - {value: {kind: close, location: laboratory}, source: assumed}
  - name: {value: Budget Freeze, source: assumed}
    neutralise: {value: {ability: finance, target: 7}, source: assumed}
    effects:
      - {value: {kind: raise_danger, amount: 2}, source: assumed}
      - {value: {kind: penalty, ability: finance, amount: 2}, source: assumed}
  - name: {value: Outbreak, source: assumed}
    neutralise: {value: {ability: expertise, target: 9}, source: assumed}
    effects:
      - {value: {kind: raise_danger, amount: 2}, source: assumed}
      - {value: {kind: danger_each_round, amount: 1}, source: assumed}
  - name: {value: Protest, source: assumed}
    neutralise: {value: {ability: showmanship, target: 7}, source: assumed}
    effects:
      - {value: {kind: raise_danger, amount: 2}, source: assumed}
      - {value: {kind: close, location: main street}, source: assumed}
