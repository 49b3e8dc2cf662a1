"""Reads the report that each example prints."""

import re
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples"


def lowest_win_rate(report):
    """The lower end of the first agent's 95% interval. It must have played every game out."""
    assert "forfeit" not in report.lower(), report
    return float(re.search(r"^\S+ +[\d,]+ +[\d.]+% +([\d.]+)% to", report, re.MULTILINE)[1]) / 100
