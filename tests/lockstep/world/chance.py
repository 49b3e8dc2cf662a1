"""Takes a step's dice and tiles from the engine, and refuses those that could not have come up."""

from ..harness import Disagreement

FACES = range(1, 7)


class Chance:
    def __init__(self, after):
        self.rolls = [roll["dice"] for roll in after["rolls"]]
        self.dig_site = after["dig_site"]
        self.revealed = False

    def dice(self, number):
        dice = self.rolls.pop(0) if self.rolls else []
        if len(dice) != number or not all(die in FACES for die in dice):
            raise Disagreement(f"a roll of {number} dice was due, and the engine rolled {dice}")
        self.revealed = True
        return list(dice)

    def tiles(self, number, bag, dig_site):
        # Emptying the bag leaves nothing to chance, and only then can one step refill twice.
        drawn = list(bag) if number == len(bag) else [tile for tile in self.dig_site if tile not in dig_site]
        if len(drawn) != number or not set(drawn) <= set(bag):
            raise Disagreement(f"{number} tiles were due from {bag}, and the engine drew {drawn}")
        self.revealed = True
        return drawn

    def card(self, deck):
        self.revealed = True
        return deck.draw()
