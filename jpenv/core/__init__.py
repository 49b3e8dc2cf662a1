"""The game API, which knows no game by name."""
