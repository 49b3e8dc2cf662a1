"""Measures jpenv and its peers in one run, in interleaved rounds. Needs the `benchmark` extra."""
