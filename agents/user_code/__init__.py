"""A user's own agents, networks and algorithms."""
