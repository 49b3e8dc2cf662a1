"""A player that always does something, though seldom the best thing. It is quick even without the JIT."""

from collections import Counter

from .choices import actions_on
from .danger import TIMER_ICONS
from .park import Park

# How much likelier than other usable spaces.
WEIGHTS = {"dig site": 4, "laboratory": 5, "main street": 3, "trade zone": 0.5, "danger card": 10}
BUILDING = 4
ESCAPE = 20
IDLE = 0.03
SWAP_CHANCE = 0.1


def busy(game, rng):
    park = None

    def choose(position, legal):
        nonlocal park
        if not legal[0].startswith(("place on ", "keep hammond")):
            return _act(legal, rng)
        if park is None:
            exported = position.to_dict()
            park = Park(exported["options"], exported["state"], Counter())
        park.load(game.ruleset.export_state(position.record))
        if park.phase == "hammond":
            return rng.choices(legal, _timer_weights(park))[0]
        return rng.choices(legal, [_weight(park, action.removeprefix("place on ")) for action in legal])[0]

    return choose


def _timer_weights(park):
    """Clockwise from the holder, as the actions are."""
    ability = park.components.timer_abilities[park.round % TIMER_ICONS - 1]
    team = (park.employees[park.left_of(park.seat, places)] for places in range(park.players))
    return [10 ** park.components.employees[employee][ability] for employee in team]


def _weight(park, space):
    actions = actions_on(park, space)
    if not actions:
        return IDLE
    if actions == ["recage"]:
        return ESCAPE
    if space in park.enclosures:
        return park.components.pens[space] ** 3
    return WEIGHTS.get(space, BUILDING)


def _act(legal, rng):
    deeds = [action for action in legal if action != "pass"]
    plain = [action for action in deeds if not action.startswith("swap out ")]
    return rng.choice(plain if plain and rng.random() > SWAP_CHANCE else deeds or legal)
