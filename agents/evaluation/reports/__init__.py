"""A result for people to read. Agents' names and errors are never trusted: each form keeps them as text."""
