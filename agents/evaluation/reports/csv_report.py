"""A CSV row for each game, with all that is needed to play it again."""

import csv
import io
import json
from collections.abc import Iterator
from typing import Any

from ...text_tables import printable
from ..planning.plans import Deals
from ..playing.storage import FORMAT
from ..statistics.analysis import Analysis

_GAME = ("number", "cell", "deal", "ending", "forfeit_seat", "forfeit_cause")
_ORIGIN = ("format", "versions", "game", "options", "components_hash", "seed", "deal_key", "actions")


def lines(result: Analysis) -> Iterator[str]:
    plan = result.plan
    deals = Deals(result.plan)
    seats = max(len(cell.seats) for cell in plan.cells)
    figures = next((list(record.figures) for record in result.records()), [])
    per_seat = ["agent", "win", "score"] + ["luck"] * (plan.luck is not None)
    by_seat = [f"{name}_{seat}" for name in per_seat for seat in range(seats)]
    yield _line([*_GAME, *by_seat, *(name.replace(" ", "_") for name in figures), *_ORIGIN])
    versions = " ".join(f"{name}={version}" for name, version in result.versions.items())
    origins = [
        [FORMAT, versions, each.game, json.dumps(each.brief_options), each.components_hash, plan.seed]
        for each in plan.settings
    ]
    for record in result.records():
        empty_seats = [None] * (seats - len(record.agents))
        row = [getattr(record, name) for name in _GAME]
        for values in (record.agents, record.wins, record.scores, record.luck):
            row += [] if values is None else [*values, *empty_seats]
        row += [record.figures[name] for name in figures]
        row += origins[plan.cells[record.cell].setting]
        # In hexadecimal, because a spreadsheet would round a 64-bit number.
        row.append(hex(int(deals.deal_keys[record.deal]) % 2**64))
        row.append(" ".join(map(str, record.actions)))
        yield _line(row)


def _line(values: list[Any]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(_as_text(each) if isinstance(each, str) else each for each in values)
    return line.getvalue()


def _as_text(text: str) -> str:
    """A spreadsheet would run these as formulas; an apostrophe makes them text."""
    text = text if text.isprintable() else printable(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
