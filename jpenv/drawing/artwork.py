"""Silhouettes of dinosaurs and fossils, facing left in a box of 100 by 60."""

import math
from functools import cache

from .scene import Figure, Points, band, curve, turned

_BEASTS = {
    "tyrant": (
        "1,12! 1,6 9,3 17,1 24,4 28,10 36,14 48,14 60,14 73,19 87,21 100,17! 89,26 76,30 66,33! 65,39 "
        "70,47! 67,56! 69,60! 56,60! 62,55! 62,48! 54,40! 52,44 53,49! 48,56! 50,60! 36,60! 43,55! 45,49! "
        "41,43 41,38! 35,36 31,32! 28,35! 25,35! 24,38! 22,33! 27,31! 28,29! 24,25 21,20! 14,23 5,22! 4,19! "
        "7,19! 8,17! 10,18! 11,15! 13,16! 16,12! 12,12! 11,14! 9,12! 7,15! 6,12! 4,15! 3,12!"
    ),
    "raptor": (
        "0,14! 3,10 11,7 17,6 22,9 24,16 28,21 38,21 50,19 62,20 80,17 100,10! 82,22 68,27 59,32! 59,38 "
        "68,44! 68,54! 71,59! 60,58! 64,54! 63,47! 51,40! 48,36! 45,40! 48,49! 43,57! 44,60! 32,60! 37,57! "
        "34,52! 39,55! 43,49! 37,41 38,35! 32,34! 29,40! 22,41! 20,46! 18,39! 25,37! 26,31! 20,26 18,18 "
        "15,17! 9,19! 2,19! 3,17! 11,13!"
    ),
    "runner": (
        "8,6! 14,2 20,0 24,4 24,14 27,21 37,21 49,18 61,20 78,22 98,18! 80,27 66,30 59,33! 61,39 73,41! "
        "80,51! 85,53! 78,55! 71,44! 56,43! 50,35! 43,41! 47,50! 42,58! 43,60! 33,60! 39,57! 43,50! 37,41! "
        "39,35! 33,33! 31,39! 24,42! 23,40! 29,37! 28,31! 20,25 19,14 19,8 14,8!"
    ),
    "horned": (
        "1,40! 2,34 6,31! 4,23! 10,28! 13,26! 5,12! 17,23! 13,11! 21,22! 23,14 27,6! 30,9! 34,8! 34,12! "
        "38,14! 36,18! 38,21! 46,17 58,14 70,18 80,28 90,35 100,38! 88,42 76,41! 75,47 77,55 77,59! 67,59! "
        "68,51 64,46! 62,52 63,59! 54,59! 56,53 55,47! 46,47! 46,53 48,59! 39,59! 39,52 37,47! 35,53 35,59! "
        "26,59! 28,52 28,43! 21,42 14,44 6,44! 8,40! 4,39!"
    ),
    "long-neck": (
        "5,6! 7,3 11,2 13,0 18,0 22,5 26,16 33,25 44,26 56,28 68,34 78,42 90,45 100,41! 92,49 78,49 67,46! "
        "67,53 68,60! 60,60! 60,54 58,49! 56,54 57,60! 50,60! 51,55 50,49! 43,48! 43,54 44,60! 37,60! 37,54 "
        "36,49! 34,54 34,60! 27,60! 28,52 28,42 22,33 18,20 16,9 12,8 6,8!"
    ),
    "winged": (
        "12,25! 30,17 35,16! 47,9! 40,19! 44,25 48,26! 52,14 60,5! 78,1 99,5! 84,9 74,18 66,32! 72,37! "
        "84,40! 83,42! 72,41! 79,48! 77,49! 67,42! 60,40! 50,47 34,53 12,59! 22,48 34,39! 42,36 46,32! "
        "39,29 35,24 28,24!"
    ),
    "plated": (
        "0,45! 3,40 10,39 18,35! 16,28! 23,30! 22,20! 30,24! 31,11! 39,19! 44,5! 50,17! 57,5! 61,18! 69,10! "
        "70,23! 78,19! 77,29! 85,31! 88,20! 89,31! 96,22! 93,32! 100,31! 92,37 80,39 69,41! 68,49 70,59! "
        "61,59! 61,52 58,47! 56,53 57,59! 48,59! 50,53 49,47! 40,48! 40,54 41,59! 33,59! 33,52! 30,59! "
        "23,59! 25,53 24,47! 16,45 8,47 2,47!"
    ),
    "armoured": (
        "0,44! 2,38 8,35! 13,29! 14,35! 18,32! 19,24! 24,28! 27,19! 32,24! 37,16! 41,22! 47,15! 51,22! "
        "57,17! 59,25! 66,22! 66,30! 74,34 82,34 88,31! 88,25 96,23 101,29 97,36 90,35! 82,40 72,42 66,44! "
        "66,51 68,58! 58,58! 58,53 56,49! 54,58! 46,58! 47,50! 38,50! 39,58! 31,58! 30,51! 27,58! 18,58! "
        "21,52 20,47! 14,46 8,48 2,47!"
    ),
}
# A name that holds one of these words gets that figure.
_FAMILIES = {
    "tyrant": ("tyranno", "rex", "carno", "allosaur", "baryonyx", "spinosaur"),
    "raptor": ("raptor", "dilopho", "compso"),
    "runner": ("mimus", "stygi", "pachy"),
    "horned": ("ceratops",),
    "long-neck": ("brachio", "apato", "bronto", "diplo"),
    "winged": ("ptero", "ptera"),
    "plated": ("stego",),
    "armoured": ("ankylo",),
}


@cache
def beast(name: str, otherwise: str) -> Figure:
    """The figure that suits a dinosaur's name."""
    suited = (family for family, words in _FAMILIES.items() if any(word in name.lower() for word in words))
    return _figure(next(suited, otherwise))


@cache
def _figure(family: str) -> Figure:
    return Figure(family, (curve(_BEASTS[family]),))


@cache
def part_of(figure: Figure, part: int, parts: int) -> Figure:
    """One of `parts` upright slices, counted from 0 at the head."""
    # Heads and tails are thin, so they get wider slices.
    edges = [0.0, *(8 + 76 * each / parts for each in range(1, parts)), figure.width]
    slices = (band(outline, edges[part], edges[part + 1]) for outline in figure.outlines)
    return Figure(f"{figure.name}-{part}-{parts}", tuple(each for each in slices if len(each) > 2))


def _frond() -> tuple[Points, ...]:
    leaves = []
    for step in range(7):
        x = 19 + 9.5 * step
        y = 47 - 6.4 * step + 0.33 * step**2
        length = 23 - 2.2 * step
        leaf = curve(f"0,0! {length * 0.4},-6 {length},0! {length * 0.4},5")
        leaves += [turned(leaf, x, y, 0.09 * step - 0.6 + side) for side in (-0.95, 0.95)]
    return (curve("5,57! 40,22 95,17! 42,26 7,60!"), *leaves)


def _bone(x: float, y: float, degrees: float) -> Points:
    outline = curve(
        "-22,-3! 22,-3! 25,-9 33,-8 33,-2 30,0! 33,2 33,8 25,9 22,3! -22,3! -25,9 -33,8 -33,2 -30,0! -33,-2 "
        "-33,-8 -25,-9"
    )
    return turned(outline, x, y, math.radians(degrees))


FERN = Figure("fern", _frond())
BONES = Figure("bones", (_bone(50, 30, 32), _bone(50, 30, -32)))
