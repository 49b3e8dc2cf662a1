"""Jurassic Parts: competitive, with chisels on a slab of hexagonal tiles."""
