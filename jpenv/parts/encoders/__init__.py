"""Observations of Jurassic Parts. They learn about hidden things only through `knowledge`."""
