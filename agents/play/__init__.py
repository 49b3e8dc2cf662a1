"""A person at the table with agents: in a browser, or in a terminal."""
