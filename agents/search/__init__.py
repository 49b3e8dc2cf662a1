"""Information-set search, the same for both games."""
