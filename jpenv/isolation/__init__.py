"""Keeps the accidents of a user's agent from reaching the rest of the process. It is no sandbox."""
