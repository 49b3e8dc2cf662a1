"""Measures jpenv and its peers in one run, and prints the tables of docs/performance.md."""

import argparse
import os

from . import start_up, tables

START_UP = "start-up"
NAMES = (*tables.TABLES, START_UP)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("tables", nargs="*", metavar="TABLE", help=f"{', '.join(NAMES)}; by default all")
    parser.add_argument(
        "--rows", nargs="+", default=[], metavar="WORD", help="only rows with all these words"
    )
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--seconds", type=float, default=0.4, help="for a usual row in each round")
    parser.add_argument("--baseline", metavar="PYTHON", help="compare with the jpenv that this Python has")
    given = parser.parse_args()
    if unknown := [name for name in given.tables if name not in NAMES]:
        parser.error(f"there is no table {unknown[0]!r}; valid: {', '.join(NAMES)}")
    if given.rounds < 1 or not given.seconds > 0:
        parser.error("--rounds and --seconds must be above 0")
    if given.baseline and not os.path.isfile(given.baseline):
        parser.error(f"--baseline: there is no file {given.baseline}")

    names = given.tables or NAMES
    found = {name: tables.chosen(tables.TABLES[name](), given.rows) for name in names if name != START_UP}
    if given.rows and not any(table.rows for table in found.values()):
        parser.error(f"--rows: no row has the words {given.rows}")
    for name, table in found.items():
        if given.baseline:
            table = tables.with_baseline(table, name, os.path.abspath(given.baseline))
        if table.rows:
            rounds = tables.measured(table, given.rounds, given.seconds)
            print(*tables.markdown(table, rounds), "", sep="\n", flush=True)
    if START_UP in given.tables or not (given.tables or given.rows):
        print(*start_up.markdown(), sep="\n")


if __name__ == "__main__":
    main()
