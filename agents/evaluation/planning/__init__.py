"""Decides which games an evaluation plays: the agents, their line-ups and the deals."""
