"""Scripted players of Jurassic Parts."""
