"""Agents at games: what an agent is, and how it is seated, asked and checked."""
