"""One thin adapter for each outside API, written once for all games."""
