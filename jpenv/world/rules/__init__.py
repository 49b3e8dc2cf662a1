"""The rules, one subject to a file. Every function is compiled."""
