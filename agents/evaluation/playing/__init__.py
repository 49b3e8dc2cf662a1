"""Plays the games of a plan on workers, survives faulty agents, and keeps the record of every game."""
