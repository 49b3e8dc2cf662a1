"""Players for jpenv's games, with their training and evaluation."""

from .loading import load

__all__ = ["load"]
