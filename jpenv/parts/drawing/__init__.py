"""The picture of Jurassic Parts."""
