"""Measures and fits text, with the font that comes inside Pillow."""

import unicodedata
from functools import cache, lru_cache
from typing import Any

from PIL import ImageFont

FONT_SIZE = 64
# The height of a capital letter, as a share of the size.
CAPITAL = 0.7
_BOLD_WIDTH = 1.06
_SMALLEST = 0.78
_BEYOND_ASCII = "·…"


@cache
def font() -> Any:
    return ImageFont.load_default(FONT_SIZE)


def spelled(text: str) -> str:
    """The text in the letters that the font has: accents are dropped, and others become question marks."""
    if text.isascii():
        return text
    plain = (each if each in _BEYOND_ASCII else unicodedata.normalize("NFKD", each)[0] for each in text)
    return "".join(each if each.isascii() or each in _BEYOND_ASCII else "?" for each in plain)


@cache
def _advance(letter: str) -> float:
    if unicodedata.east_asian_width(letter) in "WF":
        return 1.0
    return 0.27 if letter == " " else font().getlength(spelled(letter)) / FONT_SIZE


@lru_cache(maxsize=4096)
def width_of(text: str, size: float = 1, bold: bool = False) -> float:
    return sum(map(_advance, text)) * size * (_BOLD_WIDTH if bold else 1)


@lru_cache(maxsize=4096)
def fitted(text: str, size: float, bold: bool, room: float) -> tuple[str, float]:
    """The text and its size, made a little smaller and then cut short until they fit."""
    text = "".join(each if each.isprintable() else " " for each in text)
    if width_of(text, size, bold) <= room or not text:
        return text, size
    size = max(room / width_of(text, 1, bold), size * _SMALLEST)
    short = text
    kept = len(text)
    while kept > 1 and width_of(short, size, bold) > room + 0.01:
        # The end stays too, since names often differ only there.
        kept -= 1
        short = f"{text[: kept - kept // 3]}…{text[len(text) - kept // 3 :]}"
    return short, size


def wrapped(text: str, size: float, bold: bool, room: float, most: int) -> list[str]:
    """At most `most` lines. The last takes all that is left, so it may be too long."""
    lines: list[str] = []
    for word in text.split():
        if lines and (len(lines) == most or width_of(f"{lines[-1]} {word}", size, bold) <= room):
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines
