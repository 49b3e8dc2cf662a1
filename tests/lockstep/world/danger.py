"""The end of a round, and danger cards."""

from .abilities import actor_passes, passes
from .fossils import refill

TIMER_ICONS = 6  # five abilities, then the grey one


def end_round(park, chance):
    grey = park.round % TIMER_ICONS == 0
    # Reckoned first, because whatever this round's card brings is free until the next round.
    rises = {
        "ruling 17: toll": sum(park.components.tiles[tile]["escape"] for tile in park.escaped),
        "effect: danger_each_round": sum(
            effect["amount"] for effect in park.lasting_effects("danger_each_round")
        ),
        "harder play: continuous card": int(park.harder_continuous and park.continuous is not None),
        "harder play: sixth round": int(park.harder_sixth_round and grey),
    }
    if grey:
        park.count("ruling 16: the grey icon")
        draw_card(park, chance)
    elif not passes_timer(park, chance):
        raise_danger(park, 1)
        park.count("ruling 19: lost before the card is drawn", park.is_lost())
        if not park.is_lost():
            draw_card(park, chance)
    for rule, amount in rises.items():
        if amount and not park.is_lost():
            park.count(rule)
            raise_danger(park, amount)


def passes_timer(park, chance):
    ability = park.components.timer_abilities[park.round % TIMER_ICONS - 1]
    target = park.for_this_team(park.components.timer_targets)
    passed = passes(park, chance, park.hammond, ability, target, with_developments=not park.errata)
    park.count(f"timer: {'passed' if passed else 'failed'}")
    cards = [park.components.developments[name] for name in park.developments[park.hammond]]
    if any(effect.get("ability") == ability for card in cards for effect in card["effects"]):
        park.count(f"ruling 1: a development {'is ignored' if park.errata else 'counts'} on the timer")
    return passed


def raise_danger(park, amount):
    limit = park.components.tracks["danger_limit"]
    park.count("ruling 19: the end of the danger track", park.danger + amount > limit)
    park.danger = min(park.danger + amount, limit)


def draw_card(park, chance):
    cards = park.components.danger_cards
    park.count("ruling 20: a known card comes up again", not park.danger_deck.unseen)
    name = chance.card(park.danger_deck)
    while park.continuous is not None and "neutralise" in cards[name]:
        park.count("danger: a second continuous card goes under")
        park.danger_deck.put_under(name)
        name = chance.card(park.danger_deck)
    park.count_card(f"danger card: {name}")
    for effect in cards[name]["effects"]:
        strike(park, chance, effect)
    if "neutralise" in cards[name]:
        park.continuous = name
    else:
        park.danger_deck.put_under(name)


def strike(park, chance, effect):
    match effect["kind"]:
        case "raise_danger":
            park.count("effect: raise_danger")
            raise_danger(park, effect["amount"])
        case "lower_entertainment":
            park.count("effect: lower_entertainment", park.entertainment > 1)
            park.count(
                "ruling 19: the start of the entertainment track", park.entertainment <= effect["amount"]
            )
            park.entertainment = max(park.entertainment - effect["amount"], 1)
        case "escape":
            for tile in park.components.matching(park.dinosaurs(), effect):
                park.count("ruling 17: already loose" if tile in park.escaped else "effect: escape")
                if tile not in park.escaped:
                    park.escaped.append(tile)
        case "empty_row":
            row = park.bottom_row if effect["row"] == "bottom" else park.top_row
            park.count("effect: empty_row", row)
            park.bag += row
            row.clear()
            refill(park, chance)


def neutralise(park, chance):
    if actor_passes(park, chance, **park.components.danger_cards[park.continuous]["neutralise"]):
        park.count("ruling 18: neutralised")
        park.danger_deck.put_under(park.continuous)
        park.continuous = None
