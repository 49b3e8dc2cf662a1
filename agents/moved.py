"""Where the classes that old pickles name are now. `jpenv.moved` explains how it is used."""

MOVES: dict[str, dict[str, str]] = {}
