"""Everything that the model counts."""

from .components import ABILITIES, MEDALS, components_of

STANDARD = components_of("standard")
CONDITIONAL = [name for name, card in STANDARD.buildings.items() if "condition" in card]
BUILDINGS = (
    *(f"building: {name} used" for name in STANDARD.buildings),
    *(f"building: {name} barred by its condition" for name in CONDITIONAL),
)
DEVELOPMENTS = tuple(f"development: {name}" for name in STANDARD.developments)
WINS = tuple(f"end: {mission} mission won" for mission in STANDARD.missions)

RULES = (
    *(f"set-up: {players} players" for players in range(2, 7)),
    "set-up: errata on",
    "set-up: errata off",
    *(f"test: {ability}" for ability in ABILITIES),
    "test: exactly the target",
    "test: one short",
    *(f"action: {name}" for name in ("dig", "research", "shop", "build", "develop", "entertain", "recage")),
    "timer: passed",
    "timer: failed",
    "danger: a second continuous card goes under",
    "harder play: continuous card",
    "harder play: sixth round",
    *WINS,
    "end: lost",
    *(f"ruling 1: {kind} employees" for kind in ("default", "named", "random")),
    "ruling 1: no building conditions",
    "ruling 1: no single use",
    "ruling 1: no development limit",
    "ruling 1: a development counts on the timer",
    "ruling 1: a development is ignored on the timer",
    "ruling 2: under two bronze, without errata",
    "ruling 2: refilled",
    "ruling 2: the bag is short",
    "ruling 3: the marker is kept",
    "ruling 3: the marker is given",
    "ruling 4: a pass by choice",
    "ruling 5: only a pass is legal",
    "ruling 6: a failed roll",
    *(
        f"ruling 7: {verb} with a swap, row {row}"
        for verb in ("dig", "research")
        for row in ("full", "not full")
    ),
    "ruling 7: a failed swap",
    "ruling 7: the swapped tile is drawn at once",
    "ruling 7: a full row blocks, without errata",
    *(f"ruling 8: a hexagon of {pens} filled" for pens in (1, 2, 3)),
    "ruling 8: enough tiles, but of two diets",
    "ruling 8: several re-caged at once",
    "ruling 8: only part of a hexagon was loose",
    "ruling 9: a building goes under",
    "ruling 9: a development goes under",
    "ruling 9: an empty deck",
    "ruling 9: building is forbidden",
    "ruling 9: no deck can be chosen",
    "ruling 10: a building is discarded",
    "ruling 10: a marker loses its building",
    "ruling 10: no space and no errata",
    "ruling 11: a loose dinosaur meets the condition",
    "ruling 12: used up",
    *(f"ruling 13: stopped by {medal}" for medal in MEDALS),
    *(f"ruling 13: {medal} reached" for medal in MEDALS),
    "ruling 13: one tile is enough",
    "ruling 14: accepted",
    "ruling 14: refused",
    *(f"ruling 15: over the limit of {limit}" for limit in (1, 2, 3, 4)),
    "ruling 15: more than one over",
    "ruling 16: the grey icon",
    "ruling 17: toll",
    "ruling 17: already loose",
    "ruling 18: neutralised",
    "ruling 19: a continuous card delays the win",
    "ruling 19: an escape delays the win",
    "ruling 19: lost before the card is drawn",
    "ruling 19: the end of the danger track",
    "ruling 19: the start of the entertainment track",
    "ruling 19: the end of the entertainment track",
    "ruling 19: truncated",
    "ruling 20: a known card comes up again",
    *(f"effect: {kind}" for kind in ("bonus", "extra_die", "reroll", "extra_entertainment")),
    "effect: extra_die, with none left in the box",
    *(f"effect: {kind}" for kind in ("raise_danger", "lower_entertainment", "escape", "empty_row")),
    *(f"effect: {kind}" for kind in ("forbid_buildings", "close", "penalty", "danger_each_round")),
    *BUILDINGS,
    "development: idle, as its condition fails",
    "development: several of a kind",
    *DEVELOPMENTS,
    *(f"danger card: {name}" for name in STANDARD.danger_cards),
    "reward: outcome",
    "reward: progress",
)

# What the slice may miss. The hand-built positions reach all of it.
RARE = (
    *BUILDINGS,
    *DEVELOPMENTS,
    *WINS,
    *(f"ruling 15: over the limit of {limit}" for limit in (2, 3, 4)),
    "ruling 8: a hexagon of 3 filled",
    "ruling 8: enough tiles, but of two diets",
    "ruling 8: several re-caged at once",
    "ruling 13: stopped by gold",
    "ruling 15: more than one over",
    "ruling 19: the end of the entertainment track",
)
