"""The colours of both games. No fact is told by colour alone: each also has a number, a word or a shape."""

from functools import cache

PAPER = "#f5f0e6"
PANEL = "#fffdf8"
RULE = "#d9d0bf"
INK = "#2b2620"
MUTED = "#6b6254"
WHITE = "#ffffff"
GOOD = "#1c7552"
BAD = "#b3301c"
LAST_MOVE = "#ffd400"

# Okabe and Ito's palette for colour-blind readers, with the colour of the seat's number on each.
SEATS = (
    ("#0072b2", WHITE),
    ("#d55e00", WHITE),
    ("#009e73", WHITE),
    ("#cc79a7", INK),
    ("#56b4e9", INK),
    ("#e69f00", INK),
    ("#f0e442", INK),
    ("#000000", WHITE),
)


@cache
def blend(colour: str, other: str, share: float) -> str:
    """`colour` with this share of `other` in it."""
    pairs = zip(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(round(mine + (theirs - mine) * share) for mine, theirs in pairs).hex()
