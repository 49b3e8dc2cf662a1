"""The games that come with the library."""

from .core import plugins, registry
from .parts.registration import REGISTRATION as PARTS
from .world.registration import REGISTRATION as WORLD

BUILT_IN = (PARTS, WORLD)


def register_games() -> None:
    """The built-in games first, so that no outside game can take their names."""
    for entry in BUILT_IN:
        registry.add(entry)
    plugins.discover()
