"""Sets of the numbers 0 to 62, as the bits of an int64.

Visit the members with `while rest: member = lowest(rest); rest = without_lowest(rest)`.
"""

from collections.abc import Iterable

from .jit import inlined
from .primitives import count, lowest, shift_down, shift_up, without_lowest

__all__ = ["count", "first_n", "has", "lowest", "members_of", "nth", "only", "set_of", "without_lowest"]


@inlined
def only(member: int) -> int:
    return shift_up(1, member)


@inlined
def has(members: int, member: int) -> bool:
    return shift_down(members, member) & 1 == 1


@inlined
def first_n(size: int) -> int:
    return ~shift_up(-1, size)


@inlined
def nth(members: int, index: int) -> int:
    for _ in range(index):
        members = without_lowest(members)
    return lowest(members)


def members_of(members: int) -> list[int]:
    """For Python code only."""
    members = int(members)
    return [member for member in range(members.bit_length()) if members >> member & 1]


def set_of(members: Iterable[int]) -> int:
    """For Python code only."""
    return sum(1 << member for member in {int(member) for member in members})
