"""Component sets that reach what the standard one seldom or never does."""

from pathlib import Path

import yaml

from .components import bare

_PINNED = yaml.safe_load(Path(__file__).with_name("pinned.yaml").read_text(encoding="utf-8"))


def pinned():
    return bare(_PINNED)


def effect(kind, **keys):
    return {"kind": kind, **keys}


def check(ability, target):
    return {"ability": ability, "target": target}


def development(name, *effects, **keys):
    return {"name": name, "test": check("finance", 3), "effects": list(effects), **keys}


def danger_card(name, *effects, **keys):
    return {"name": name, "effects": list(effects), **keys}


def mission(name, *counts):
    keys = ("big_predators", "small_predators", "small_herbivores", "big_herbivores", "entertainment")
    return {"name": name, **dict(zip(keys, counts, strict=True))}


def _eased(name):
    """Low targets, so that even careless players get far."""
    content = {**pinned(), "name": name}
    content["board"]["main_street_target"] = 3
    for tile in content["dinosaurs"]:
        tile.update({key: tile[key] - 3 for key in ("dig", "research", "defence")})
    for card in content["buildings"]:
        card["build"] -= 3
        card["test"]["target"] -= 3
    return content


def _cramped():
    """Little room and few pieces: decks and bag run out, and the missions are short."""
    content = _eased("cramped")
    content["board"].update(
        hexagons={"dig_site": 1, "laboratory": 1, "main_street": 2, "trade_zone": 1},
        dig_site_tiles=4,
        row_tiles=2,
        building_spaces=2,
        enclosures=[{"name": f"Paddock {n}", "pens": pens} for n, pens in enumerate((1, 1, 1, 1, 2, 2), 1)],
    )
    content["tracks"] = {"danger_limit": 16, "entertainment_limit": 9, "bronze": 3, "silver": 6, "gold": 9}
    content["missions"] = [
        mission("easy", 0, 1, 1, 0, 2),
        mission("medium", 1, 1, 1, 0, 5),
        mission("hard", 1, 1, 2, 1, 8),
    ]
    content["dinosaurs"] = [content["dinosaurs"][index] for index in (0, 2, 3, 6, 7, 9, 10, 12)]
    content["buildings"] = [
        card for card in content["buildings"] if card["name"] in ("Golf Course", "Gift Shop", "Raptor Pen")
    ]
    content["developments"] = content["developments"][:3]
    content["danger_cards"] = [content["danger_cards"][index] for index in (0, 1, 3, 10, 11, 13)]
    return content


def _lavish():
    """As many pieces as a file may have, and cards that combine effects."""
    content = _eased("lavish")
    board = content["board"]
    board.update(
        hexagons={"dig_site": 3, "laboratory": 3, "main_street": 3, "trade_zone": 2}, building_spaces=3
    )
    board["enclosures"] += [{"name": f"Annex {n}", "pens": 1} for n in range(1, 9)]
    content["tracks"] = {"danger_limit": 30, "entertainment_limit": 22, "bronze": 4, "silver": 7, "gold": 11}
    content["timer"] = {
        "abilities": ["expertise", "finance", "finance", "defence", "research"],
        "targets": [6, 7, 8, 9, 10],
    }
    content["dinosaurs"] += [{**tile, "name": f"Young {tile['name']}"} for tile in content["dinosaurs"][::2]]
    stall = {"build": 3, "test": check("showmanship", 3), "entertainment": 2}
    wardens = effect(
        "any_of",
        of=[
            effect("past_medal", medal="silver"),
            effect("dinosaurs", count=2, medal="bronze", diet="herbivore"),
        ],
    )
    content["buildings"] += [
        *({"name": f"Stall {n}", **stall} for n in range(1, 7)),
        {"name": "Fireworks", **stall, "single_use": True},
        {"name": "Regatta", **stall, "single_use": True, "condition": wardens},
        {"name": "Safari", **stall, "condition": wardens},
    ]
    content["developments"] += [
        development(
            "Loan", effect("bonus", ability="finance", amount=1), effect("reroll", ability="finance")
        ),
        development(
            "Patron", effect("extra_die", ability="finance"), effect("extra_entertainment", amount=2)
        ),
        development("Broker", effect("extra_die", ability="finance"), effect("reroll", ability="finance")),
        development(
            "Crew", effect("extra_die", ability="construction"), effect("reroll", ability="construction")
        ),
        development(
            "Rehearsal", effect("reroll", ability="showmanship"), condition=effect("all_spaces_built")
        ),
        development(
            "Network",
            effect("bonus", ability="defence", amount=2),
            condition=effect("developments", by_players=[2, 3, 3, 4, 4]),
        ),
        development(
            "Poster", effect("extra_entertainment", amount=1), condition=effect("entertainment", level=4)
        ),
        development("Wardens", effect("extra_die", ability="defence"), condition=wardens),
        development(
            "Library",
            effect("bonus", ability="expertise", amount=1),
            effect("bonus", ability="research", amount=1),
        ),
    ]
    lasting = {"neutralise": check("defence", 5)}
    content["danger_cards"] += [
        danger_card(
            "Meltdown", effect("raise_danger", amount=2), effect("empty_row", row="top"), effect("escape")
        ),
        danger_card("Scandal", effect("lower_entertainment", amount=5)),
        danger_card("Heist", effect("escape", medal="bronze", diet="carnivore")),
        danger_card("Jailbreak", effect("escape", names=["Gallimimus", "Velociraptor"])),
        danger_card(
            "Landslide", effect("close", location="dig site"), effect("empty_row", row="bottom"), **lasting
        ),
        danger_card(
            "Feud", effect("close", location="trade zone"), effect("lower_entertainment", amount=1), **lasting
        ),
        danger_card(
            "Fog", effect("penalty", ability="defence", amount=1), effect("escape", medal="silver"), **lasting
        ),
        danger_card("Fire", effect("forbid_buildings"), effect("danger_each_round", amount=2), **lasting),
        danger_card("Strike", effect("penalty", ability="research", amount=3), **lasting),
    ]
    return content


PINNED = pinned()
CRAMPED = _cramped()
LAVISH = _lavish()
