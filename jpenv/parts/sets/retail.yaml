# The later boxed edition: 58 tiles, 2 to 5 players. Its box lists 12 cards; these are the ten of `standard`.
# Values marked `assumed` are ours, not the real game's. With the box at hand, copy this file, correct them
# and pass components="my.yaml". The published skeleton figures are from NRC's review of 2020-12-22.
format: 1
game: parts
name: retail

skeletons:
  - name: {value: Pterodactyl, source: rulebook}
    parts: {value: 1, source: rulebook}
    points: {value: 1, source: published}
    copies: {value: 5, source: assumed}
  - name: {value: Velociraptor, source: published}
    parts: {value: 2, source: assumed}
    points: {value: 3, source: assumed}
    copies: {value: 5, source: assumed}
  - name: {value: Triceratops, source: assumed}
    parts: {value: 3, source: assumed}
    points: {value: 6, source: assumed}
    copies: {value: 4, source: assumed}
  - name: {value: Tyrannosaurus, source: rulebook}
    parts: {value: 4, source: assumed}
    points: {value: 10, source: assumed}
    copies: {value: 2, source: assumed}
  - name: {value: Brachiosaurus, source: published}
    parts: {value: 5, source: published}
    points: {value: 15, source: published}
    copies: {value: 2, source: assumed}
plants: {value: 10, source: published}
plant_points: {value: [1, 2, 4, 6, 9, 12, 15, 18, 21, 24], source: assumed}
bone_piles: {value: 3, source: published}

rings: {value: 3, source: assumed}
extra_cells:
  value: [[1, -4], [2, -4], [3, -4], [4, -4], [-1, -3], [4, -3], [-2, -2],
          [4, -2], [-3, -1], [4, -1], [-4, 0], [-4, 1], [3, 1], [-4, 2],
          [2, 2], [-4, 3], [1, 3], [-3, 4], [-2, 4], [-1, 4], [0, 4]]
  source: assumed
face_up_fossils: {value: 28, source: assumed}
rock_chance: {value: 0.2, source: assumed}

chisels: {value: 12, source: rulebook}
amber: {value: 20, source: rulebook}
seat_bonuses:
  - {value: {sharp: 0, amber: 0}, source: rulebook}
  - {value: {sharp: 1, amber: 0}, source: rulebook}
  - {value: {sharp: 0, amber: 1}, source: rulebook}
  - {value: {sharp: 1, amber: 1}, source: rulebook}
  - {value: {sharp: 1, amber: 1}, source: published, note: Gamers Alliance review}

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
