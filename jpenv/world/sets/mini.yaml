# A small game of our own, for quick experiments. It matches no edition, and even random play wins some games.
# docs/world.md explains every key.
format: 1
game: world
name: mini

board:
  hexagons:
    dig_site: {value: 2, source: assumed}
    laboratory: {value: 2, source: assumed}
    main_street: {value: 2, source: assumed}
    trade_zone: {value: 1, source: assumed}
  dig_site_tiles: {value: 3, source: assumed}
  row_tiles: {value: 2, source: assumed}
  building_spaces: {value: 2, source: assumed}
  main_street_target: {value: 4, source: assumed}
  enclosures:
    - {name: Enclosure A, pens: {value: 1, source: assumed}}
    - {name: Enclosure B, pens: {value: 1, source: assumed}}
    - {name: Enclosure C, pens: {value: 1, source: assumed}}

tracks:
  danger_limit: {value: 12, source: assumed}
  entertainment_limit: {value: 8, source: assumed}
  bronze: {value: 5, source: assumed}
  silver: {value: 6, source: assumed}
  gold: {value: 7, source: assumed}

timer:
  abilities: {value: [finance, research, defence, construction, showmanship], source: assumed}
  targets: {value: [7, 8, 8, 9, 9], source: assumed}

missions:
  - name: easy
    big_predators: {value: 0, source: assumed}
    small_predators: {value: 0, source: assumed}
    small_herbivores: {value: 1, source: assumed}
    big_herbivores: {value: 0, source: assumed}
    entertainment: {value: 2, source: assumed}
  - name: medium
    big_predators: {value: 0, source: assumed}
    small_predators: {value: 1, source: assumed}
    small_herbivores: {value: 1, source: assumed}
    big_herbivores: {value: 0, source: assumed}
    entertainment: {value: 3, source: assumed}
  - name: hard
    big_predators: {value: 0, source: assumed}
    small_predators: {value: 1, source: assumed}
    small_herbivores: {value: 2, source: assumed}
    big_herbivores: {value: 0, source: assumed}
    entertainment: {value: 4, source: assumed}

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
  - name: {value: Velociraptor, source: assumed}
    group: {value: small predator, source: assumed}
    medal: {value: gold, source: assumed}
    dig: {value: 7, source: assumed}
    research: {value: 7, source: assumed}
    defence: {value: 7, source: assumed}
    escape: {value: 2, source: assumed}
  - name: {value: Dilophosaurus, source: assumed}
    group: {value: small predator, source: assumed}
    medal: {value: silver, source: assumed}
    dig: {value: 6, source: assumed}
    research: {value: 6, source: assumed}
    defence: {value: 6, source: assumed}
    escape: {value: 1, source: assumed}
  - name: {value: Compsognathus, source: assumed}
    group: {value: small predator, source: assumed}
    medal: {value: bronze, source: assumed}
    dig: {value: 5, source: assumed}
    research: {value: 5, source: assumed}
    defence: {value: 5, source: assumed}
    escape: {value: 1, source: assumed}
  - name: {value: Stygimoloch, source: assumed}
    group: {value: small herbivore, source: assumed}
    medal: {value: gold, source: assumed}
    dig: {value: 7, source: assumed}
    research: {value: 6, source: assumed}
    defence: {value: 6, source: assumed}
    escape: {value: 1, source: assumed}
  - name: {value: Protoceratops, source: assumed}
    group: {value: small herbivore, source: assumed}
    medal: {value: silver, source: assumed}
    dig: {value: 5, source: assumed}
    research: {value: 6, source: assumed}
    defence: {value: 5, source: assumed}
    escape: {value: 1, source: assumed}
  - name: {value: Gallimimus, source: assumed}
    group: {value: small herbivore, source: assumed}
    medal: {value: bronze, source: assumed}
    dig: {value: 5, source: assumed}
    research: {value: 5, source: assumed}
    defence: {value: 5, source: assumed}
    escape: {value: 1, source: assumed}

buildings:
  - name: {value: Gift Shop, source: assumed}
    build: {value: 4, source: assumed}
    test: {value: {ability: finance, target: 5}, source: assumed}
    entertainment: {value: 1, source: assumed}
  - name: {value: Food Court, source: assumed}
    build: {value: 4, source: assumed}
    test: {value: {ability: showmanship, target: 4}, source: assumed}
    entertainment: {value: 1, source: assumed}
  - name: {value: Viewing Tower, source: assumed}
    build: {value: 6, source: assumed}
    test: {value: {ability: expertise, target: 6}, source: assumed}
    entertainment: {value: 2, source: assumed}

developments:
  - name: {value: Gene Sequencer, source: assumed}
    test: {value: {ability: finance, target: 5}, source: assumed}
    effects:
      - {value: {kind: bonus, ability: research, amount: 3}, source: assumed}
  - name: {value: Backup Fence, source: assumed}
    test: {value: {ability: construction, target: 5}, source: assumed}
    effects:
      - {value: {kind: reroll, ability: defence}, source: assumed}

danger_cards:
  - name: {value: Lost Visitor, source: assumed}
    effects:
      - {value: {kind: raise_danger, amount: 2}, source: assumed}
  - name: {value: Tropical Storm, source: assumed}
    effects:
      - {value: {kind: raise_danger, amount: 3}, source: assumed}
  - name: {value: Open Gate, source: assumed}
    effects:
      - {value: {kind: raise_danger, amount: 2}, source: assumed}
      - {value: {kind: escape, diet: carnivore}, source: assumed}
  - name: {value: Power Cut, source: assumed}
    neutralise: {value: {ability: construction, target: 6}, source: assumed}
    effects:
      - {value: {kind: raise_danger, amount: 2}, source: assumed}
      - {value: {kind: close, location: laboratory}, source: assumed}
