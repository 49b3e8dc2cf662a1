"""Recipes, run folders, checkpoints and sweeps."""
