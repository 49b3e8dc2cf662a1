# A 19-tile game of our own, for quick experiments. It matches no edition.
# Values marked `assumed` are ours, not the real game's. With the box at hand, copy this file, correct them
# and pass components="my.yaml". The published skeleton figures are from NRC's review of 2020-12-22.
format: 1
game: parts
name: mini

skeletons:
  - name: {value: Pterodactyl, source: rulebook}
    parts: {value: 1, source: rulebook}
    points: {value: 1, source: published}
    copies: {value: 2, source: assumed}
  - name: {value: Velociraptor, source: published}
    parts: {value: 2, source: assumed}
    points: {value: 3, source: assumed}
    copies: {value: 2, source: assumed}
  - name: {value: Triceratops, source: assumed}
    parts: {value: 3, source: assumed}
    points: {value: 6, source: assumed}
    copies: {value: 1, source: assumed}
  - name: {value: Tyrannosaurus, source: rulebook}
    parts: {value: 4, source: assumed}
    points: {value: 10, source: assumed}
    copies: {value: 1, source: assumed}
plants: {value: 4, source: assumed}
plant_points: {value: [1, 2, 4, 6, 9, 12, 15, 18, 21, 24], source: assumed}
bone_piles: {value: 2, source: rulebook}

rings: {value: 2, source: assumed}
extra_cells:
  value: []
  source: assumed
face_up_fossils: {value: 9, source: assumed}
rock_chance: {value: 0.2, source: assumed}

chisels: {value: 12, source: rulebook}
amber: {value: 10, source: assumed}
seat_bonuses:
  - {value: {sharp: 0, amber: 0}, source: rulebook}
  - {value: {sharp: 1, amber: 0}, source: rulebook}
  - {value: {sharp: 0, amber: 1}, source: rulebook}
  - {value: {sharp: 1, amber: 1}, source: rulebook}

items:
  - {value: {name: Tool Roll, effect: save, amount: 1}, source: assumed}
  - {value: {name: Supply Crate, effect: save, amount: 2}, source: assumed}
  - {value: {name: Trade Voucher, effect: discount, amount: 1}, source: assumed}
  - {value: {name: Museum Grant, effect: discount, amount: 2}, source: assumed}
  - {value: {name: Whetstone, effect: sharpen, amount: 1}, source: assumed}
  - {value: {name: Grinding Wheel, effect: sharpen, amount: 2}, source: assumed}
  - {value: {name: Rock Hammer, effect: ignore_rocks, amount: 2}, source: assumed}
  - {value: {name: Ground Radar, effect: peek, amount: 2}, source: assumed}
  - {value: {name: Market Stall, effect: extra_sale, amount: 1}, source: assumed}
  - {value: {name: Crowbar, effect: move_chisel, amount: 1}, source: assumed}
