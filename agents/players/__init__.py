"""The built-in players, and loading any agent by name."""
