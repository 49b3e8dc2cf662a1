"""Matches, tournaments and benchmark suites.

`evaluating.py` holds the entry points, and `results.py` what they return. The work goes through four
packages, each of which imports only those before it: `planning`, `playing`, `statistics` and `reports`.
"""
