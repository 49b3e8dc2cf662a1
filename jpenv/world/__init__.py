"""Jurassic World: The Boardgame, a cooperative game for two to six players."""
