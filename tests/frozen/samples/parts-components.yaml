# Eleven tiles, with bare and marked values.
format: 1
game: parts
name: Petit musée
skeletons:
  - {name: Pterodactyl, parts: 1, points: {value: 1, source: published, note: a review}, copies: 2}
  - {name: Éoraptor, parts: 2, points: 4, copies: 1}
  - {name: Triceratops, parts: 3, points: 7, copies: 1}
plants: {value: 2, source: assumed}
plant_points: [1, 3]
bone_piles: {value: 2, source: rulebook}
rings: 1
extra_cells: [[2, 0], [2, -1], [-2, 0], [-2, 1]]
face_up_fossils: 4
rock_chance: 0.25
chisels: 8
amber: 6
seat_bonuses:
  - {}
  - {sharp: 1}
  - {sharp: 1, amber: 1}
items:
  - {name: Tool Roll, effect: save}
  - {name: Voucher, effect: discount, amount: 2}
  - {name: Whetstone, effect: sharpen}
  - {name: Rock Hammer, effect: ignore_rocks, amount: 2}
  - {name: Radar, effect: peek, amount: 2}
  - {name: Market Stall, effect: extra_sale}
  - {name: Crowbar, effect: move_chisel}
