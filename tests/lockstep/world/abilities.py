"""Ability tests, and what developments and danger cards do to them."""

from .conditions import holds

DICE_IN_THE_BOX = 3


def advantages(park, seat, kind, ability=None):
    """The effects of one kind on a seat's working developments."""
    found = []
    for name in park.developments[seat]:
        card = park.components.developments[name]
        for effect in card["effects"]:
            if effect["kind"] != kind or effect.get("ability") != ability:
                continue
            if holds(park, card.get("condition")):
                park.count_card(f"development: {name}")
                found.append(effect)
            else:
                park.count("development: idle, as its condition fails")
    park.count("development: several of a kind", len(found) > 1)
    return found


def passes(park, chance, seat, ability, target, with_developments=True):
    bonuses, extra_dice, rerolls = (
        advantages(park, seat, kind, ability) if with_developments else []
        for kind in ("bonus", "extra_die", "reroll")
    )
    penalties = [effect for effect in park.lasting_effects("penalty") if effect["ability"] == ability]
    modifier = sum(effect["amount"] for effect in bonuses) - sum(effect["amount"] for effect in penalties)
    own_dice = park.components.employees[park.employees[seat]][ability]
    number = min(own_dice + len(extra_dice), DICE_IN_THE_BOX)
    park.count(f"test: {ability}")
    park.count("effect: bonus", bonuses)
    park.count("effect: penalty", penalties)
    park.count("effect: extra_die", number > own_dice)
    park.count("effect: extra_die, with none left in the box", number < own_dice + len(extra_dice))

    for attempt in range(2 if rerolls else 1):
        dice = chance.dice(number)
        park.rolls.append(
            {"seat": seat, "ability": ability, "dice": dice, "modifier": modifier, "target": target}
        )
        total = sum(dice) + modifier
        park.count("effect: reroll", attempt > 0)
        park.count("test: exactly the target", total == target)
        park.count("test: one short", total == target - 1)
        if total >= target:
            return True
    return False


def actor_passes(park, chance, ability, target):
    passed = passes(park, chance, park.actor, ability, target)
    park.count("ruling 6: a failed roll", not passed)
    return passed
