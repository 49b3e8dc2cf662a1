"""Estimates from what one seat knows, for the `actions` encoder and the scripted players. They are no rules.

Version 0 of that encoder and of those players is pinned to these figures.
"""
