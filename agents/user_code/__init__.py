"""A user's own agents, networks and algorithms: importing them, and knowing which files they use."""

from .importing import find, from_file, from_module, require_class

__all__ = ["find", "from_file", "from_module", "require_class"]
