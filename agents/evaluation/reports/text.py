"""Figures and names as text."""

from ..statistics.confidence_intervals import Interval


def printable(text: str) -> str:
    """Control characters would steer a terminal, and lone surrogates cannot be written at all."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


def percent(share: float | None) -> str:
    if share is None:
        return "-"
    # Rounding must not turn one loss in thousands into a clean sweep.
    return f"{min(max(share, 0.001), 0.999) if 0 < share < 1 else share:.1%}"


def span(interval: Interval) -> str:
    return f"{percent(interval[0])} to {percent(interval[1])}"


def duration(seconds: float | None) -> str:
    if seconds is None:
        return "-"
    scale, unit = (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "us")
    return f"{seconds * scale:.1f} {unit}"
