"""Figures and names as text."""

from ..statistics.confidence_intervals import Interval


def percent(share: float | None) -> str:
    if share is None:
        return "-"
    if 0 < share < 1:
        # Rounding must not turn one loss in thousands into a clean sweep.
        share = min(max(share, 0.001), 0.999)
    return f"{share:.1%}"


def span(interval: Interval) -> str:
    return f"{percent(interval[0])} to {percent(interval[1])}"


def duration(seconds: float | None) -> str:
    if seconds is None:
        return "-"
    if seconds >= 1:
        return f"{seconds:.1f} s"
    if seconds >= 1e-3:
        return f"{seconds * 1e3:.1f} ms"
    return f"{seconds * 1e6:.1f} us"
