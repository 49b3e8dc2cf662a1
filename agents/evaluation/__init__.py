"""Matches, tournaments and suites: plans their games, plays them, and reports with intervals."""
