"""The names of the actions, in the order of `records.ACTION_STARTS`."""

from collections.abc import Iterable

from ..core.ruleset import ActionKind
from .components import Components


def action_kinds(components: Components) -> tuple[ActionKind, ...]:
    gaps = components.outline.gap_names
    tiles = range(len(components.outline.cells))
    pieces = components.piece_names
    return (
        _each("crack", "gap", gaps, "Puts a chisel in the gap, dulling one more for each rock."),
        _each("take back", "gap", gaps, "Takes one's own chisel out of the gap, to sharpen or to move it."),
        _each("buy tile", "tile", tiles, "Buys a tile from the slab."),
        _each("peek at tile", "tile", tiles, "Looks at a face-down tile, after playing a card."),
        _each("pick", "piece", pieces, "Takes a tile from those being shared out."),
        _each("buy", "piece", pieces, "Buys a tile from the Field Leader."),
        _each("sell", "piece", pieces, "Sells a loose tile to the Field Leader."),
        _each("complete", "skeleton", components.skeleton_names, "Fills the missing parts with bone piles."),
        _each("play", "item", components.item_names, "Plays an item card."),
        _single("buy ignore rocks", "The next two chisels of this turn ignore rocks."),
        _single("buy sharpening", "Sharpens two chisels."),
        _single("award first half", "Of two equal halves, shares out the one with the lowest tile number."),
        _single("award second half", "Shares out the other half."),
        _single("end turn", "Passes the turn."),
    )


def _each(verb: str, noun: str, objects: Iterable[object], meaning: str) -> ActionKind:
    return ActionKind(f"{verb} <{noun}>", meaning, tuple(f"{verb} {each}" for each in objects))


def _single(name: str, meaning: str) -> ActionKind:
    return ActionKind(name, meaning, (name,))
