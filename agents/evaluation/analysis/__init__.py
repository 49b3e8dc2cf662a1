"""Tells skill from luck in games that have been played: each step's luck, and each move's loss."""
