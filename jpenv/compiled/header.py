"""The fields that every game's records start with, such as the generator and the set of legal actions."""

from enum import IntEnum

from .jit import Array, Record, compiled, inlined
from .primitives import (
    WORD_BITS,
    advance,
    count,
    has,
    lowest,
    mix,
    nth,
    only,
    put_set,
    record_type,
    shift_down,
    shift_up,
    wide,
)

# A generator on its own, for choices that must not disturb a game's dice.
GENERATOR = record_type([("rng", "i8")])
LEGAL_WORDS = 10
MAX_ACTIONS = (LEGAL_WORDS - 1) * WORD_BITS  # The spare word takes the overflow of `allow_set`.
# As many as leave a state of Jurassic Parts within two kilobytes.
REMEMBERED_MOVES = 112

# In place of a seat: a viewer from whom nothing is hidden.
ALL_SEEING = -1


@inlined
def below(holder: Record, limit: int) -> int:
    """Draws a number from 0 to `limit - 1`. The bias is under `limit / 2**43`.

    Args:
        holder: A record with an `rng` field, such as the state.
        limit: At most 2**20.
    """
    holder.rng = advance(holder.rng, 1)
    return (shift_down(mix(holder.rng), 21) * wide(limit)) >> 43


@inlined
def uniform(holder: Record) -> float:
    """Draws a number from 0 up to, but not including, 1.

    Args:
        holder: A record with an `rng` field, such as the state.
    """
    holder.rng = advance(holder.rng, 1)
    return shift_down(mix(holder.rng), 11) / 2.0**53


@compiled
def shuffle(holder: Record, values: Array, size: int) -> None:
    """Shuffles the start of an array in place.

    Args:
        holder: A record with an `rng` field, such as the state.
        values: The array.
        size: How many of its values take part.
    """
    for last in range(size - 1, 0, -1):
        other = below(holder, last + 1)
        values[last], values[other] = values[other], values[last]


@inlined
def derive(key: int, number: int) -> int:
    """The key's own seed for this number. It keeps the key's sign, which marks evaluation deals."""
    magnitude = shift_down(mix(advance(key, wide(number) + 1)), 1)
    return ~magnitude if key < 0 else magnitude


class Status(IntEnum):
    """Whether a game is in play, was ended by its rules, or was ended by a cap on its length."""

    PLAYING = 0
    TERMINATED = 1
    TRUNCATED = 2


RULES_HEADER = [("players", "i8"), ("num_actions", "i8")]
STATE_HEADER = [
    ("rng", "i8"),
    ("seat", "i1"),  # Who decides now. It stays a valid seat when the game is over.
    ("status", "i1"),
    ("revealed", "i1"),  # Whether the last step rolled dice or showed something hidden.
    ("unsettled", "i1"),  # Whether it stands between the two halves of a step. See `Engine.act`.
    ("component_set", "i4"),  # Which set of a pool it is played with. See `Engine.rules_of`.
    ("legal", "i8", LEGAL_WORDS),  # Derived from the rest of the state after every change.
    # The newest is last. They are here so that search and training, which see only states, have them too.
    ("past_moves", "i2", REMEMBERED_MOVES),
]
HEADER = record_type(STATE_HEADER)


@inlined
def move_code(seat: int, action: int) -> int:
    """An entry of `past_moves`, in which 0 stands for no move."""
    return 1 + wide(seat) * MAX_ACTIONS + wide(action)


@inlined
def begin_step(state: Record, action: int) -> None:
    """What the engine does before the rules apply an action."""
    state.revealed = 0
    for index in range(REMEMBERED_MOVES - 1):
        state.past_moves[index] = state.past_moves[index + 1]
    state.past_moves[REMEMBERED_MOVES - 1] = move_code(state.seat, action)


@inlined
def allow(state: Record, action: int) -> None:
    """Makes an action legal.

    Args:
        state: The state record.
        action: The action's id.
    """
    action = wide(action)
    state.legal[action >> 6] |= only(action & 63)


@inlined
def allow_set(state: Record, first_action: int, members: int) -> None:
    """Allows `first_action + member` for every member."""
    word = wide(first_action) >> 6
    place = wide(first_action) & 63
    state.legal[word] |= shift_up(members, place)
    state.legal[word + 1] |= shift_down(shift_down(members, 1), 63 - place)


@inlined
def is_legal(state: Record, action: int) -> bool:
    """Whether the mover may play an action.

    Args:
        state: The state record.
        action: Any number.
    """
    return 0 <= action < MAX_ACTIONS and has(state.legal[action >> 6], action & 63)


@inlined
def count_legal(state: Record) -> int:
    """The number of legal actions, which is 0 when the game is over.

    Args:
        state: The state record.
    """
    total = 0
    for word in range(LEGAL_WORDS):
        total += count(state.legal[word])
    return total


@inlined
def next_legal(state: Record, after: int) -> int:
    """The next legal action, or -1 if there is none.

    Args:
        state: The state record.
        after: The action found is above this one. Start with -1.
    """
    word = (after + 1) >> 6
    rest = wide(state.legal[word]) & shift_up(-1, (after + 1) & 63)
    while rest == 0:
        word += 1
        if word == LEGAL_WORDS:
            return -1
        rest = wide(state.legal[word])
    return word * WORD_BITS + lowest(rest)


@compiled
def random_legal(state: Record, generator: Record) -> int:
    """A uniformly drawn legal action, or -1 when the game is over.

    Args:
        state: The state record.
        generator: A record with an `rng` field, from which it draws.
    """
    index = below(generator, count_legal(state))
    for word in range(LEGAL_WORDS):
        if index < count(state.legal[word]):
            return word * WORD_BITS + nth(state.legal[word], index)
        index -= count(state.legal[word])
    return -1


@inlined
def write_mask(state: Record, seat: int, mask: Array) -> None:
    """All zeros for a seat that is not deciding."""
    for word in range((len(mask) + 63) >> 6):
        start = word * WORD_BITS
        put_set(mask, start, state.legal[word] if seat == state.seat else 0, len(mask) - start)
