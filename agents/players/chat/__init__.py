"""Playing through a language model."""
