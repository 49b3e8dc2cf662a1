"""Component sets drawn at random, valid by construction, so that no rule leans on one set's numbers."""

import random

from .changed_sets import check, effect, mission, pinned
from .components import ABILITIES, GROUPS, LOCATIONS, MEDALS

EASY, HARD = 6, 14  # one die can reach the first; a win needs no test above it


def jumbled(seed):
    rng = random.Random(f"set {seed}")
    content = {**pinned(), "name": "jumbled"}
    spaces = sorted(rng.sample(range(2, 12), 3))
    limits = {"danger_limit": rng.randint(12, 40), "entertainment_limit": spaces[-1] + rng.randint(1, 6)}
    content["tracks"] = limits | dict(zip(MEDALS, spaces, strict=True))
    content["timer"] = {"abilities": rng.choices(ABILITIES, k=5), "targets": rng.choices(range(2, 10), k=5)}
    content["board"] = _board(rng)
    for employee in content["employees"]:
        employee.update({ability: rng.randint(1, 3) for ability in ABILITIES})
    content["dinosaurs"] = _tiles(rng)
    content["missions"] = [
        mission(
            name,
            *rng.sample([1, *rng.choices([0, 1], k=3)], 4),
            rng.randint(2, limits["entertainment_limit"]),
        )
        for name in ("easy", "medium", "hard")
    ]
    content["buildings"] = [_building(rng, content, number) for number in range(rng.randint(6, 12))]
    content["developments"] = [_development(rng, content, number) for number in range(rng.randint(4, 12))]
    content["danger_cards"] = [_danger_card(rng, content, number) for number in range(rng.randint(1, 12))]
    return content


def _board(rng):
    pens = [1] * 10 + rng.choices([1, 2, 3], k=rng.randint(0, 6))
    rng.shuffle(pens)
    return {
        "hexagons": {place.replace(" ", "_"): rng.randint(1, 3) for place in LOCATIONS},
        "dig_site_tiles": rng.randint(2, 8),
        "row_tiles": rng.randint(3, 4) if 3 in pens else rng.randint(max(pens), 4),
        "building_spaces": rng.randint(1, 5),
        "main_street_target": rng.randint(1, EASY),
        "enclosures": [{"name": f"Paddock {number}", "pens": size} for number, size in enumerate(pens)],
    }


def _tiles(rng):
    number = rng.randint(8, 24)
    groups, medals = (rng.sample((kinds * 8)[:number], number) for kinds in (GROUPS, MEDALS))
    return [
        {"name": f"Tile {index}", "group": group, "medal": medal, "escape": rng.randint(0, 3)}
        | {target: rng.randint(1, EASY) for target in ("dig", "research", "defence")}
        for index, (group, medal) in enumerate(zip(groups, medals, strict=True))
    ]


def _test(rng, highest=EASY):
    return check(rng.choice(ABILITIES), rng.randint(1, highest))


def _filter(rng, content):
    """It matches at least one tile."""
    tile, other = rng.sample(content["dinosaurs"], 2)
    diet = "carnivore" if tile["group"].endswith("predator") else "herbivore"
    keys = {
        "group": tile["group"],
        "medal": tile["medal"],
        "diet": diet,
        "names": [tile["name"], other["name"]],
    }
    return {key: keys[key] for key in rng.sample(list(keys), rng.randint(0, 2))}


def _condition(rng, content, depth=2):
    if depth and rng.random() < 0.4:
        kind = ("all_of", "any_of")[depth - 1]
        return effect(kind, of=[_condition(rng, content, depth - 1) for _ in range(2)])
    return rng.choice(
        [
            effect("dinosaurs", count=1, **_filter(rng, content)),
            effect("dinosaurs", count=rng.randint(1, 4)),
            effect("entertainment", level=rng.randint(2, content["tracks"]["gold"])),
            effect("past_medal", medal=rng.choice(MEDALS)),
            effect("all_spaces_built"),
            effect("developments", by_players=rng.choices([1, 2, 3], k=5)),
        ]
    )


def _building(rng, content, number):
    """The first is always of use."""
    highest = HARD if number and rng.random() < 0.2 else EASY
    card = {"name": f"Building {number}", "build": rng.randint(1, highest), "test": _test(rng, highest)}
    card["entertainment"] = rng.randint(1, 6)
    if number and rng.random() < 0.6:
        card["condition"] = _condition(rng, content)
    return card | {"single_use": bool(number) and rng.random() < 0.25}


def _development(rng, content, number):
    effects = [
        *(effect("bonus", ability=ability, amount=rng.randint(1, 4)) for ability in ABILITIES),
        *(effect(kind, ability=ability) for kind in ("extra_die", "reroll") for ability in ABILITIES),
        effect("extra_entertainment", amount=rng.randint(1, 3)),
    ]
    card = {
        "name": f"Development {number}",
        "test": _test(rng),
        "effects": rng.sample(effects, rng.randint(1, 4)),
    }
    return card | ({"condition": _condition(rng, content)} if rng.random() < 0.4 else {})


def _danger_card(rng, content, number):
    """The first is immediate."""
    card = {"name": f"Danger {number}"}
    effects = [
        effect("raise_danger", amount=rng.randint(1, 4)),
        effect("lower_entertainment", amount=rng.randint(1, 4)),
        effect("escape", **_filter(rng, content)),
        effect("empty_row", row=rng.choice(["bottom", "top"])),
    ]
    if number and rng.random() < 0.4:
        card["neutralise"] = _test(rng)
        effects += [
            effect("forbid_buildings"),
            effect("close", location=rng.choice(LOCATIONS)),
            effect("penalty", ability=rng.choice(ABILITIES), amount=rng.randint(1, 3)),
            effect("danger_each_round", amount=rng.randint(1, 2)),
        ]
    card["effects"] = rng.sample(effects, rng.randint(1, 3))
    for chosen in card["effects"]:
        if chosen["kind"] == "penalty" and chosen["ability"] == card["neutralise"]["ability"]:
            card["neutralise"]["target"] = min(card["neutralise"]["target"], EASY - chosen["amount"])
    return card
