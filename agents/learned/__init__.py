"""Trained players. Nothing here needs torch."""
