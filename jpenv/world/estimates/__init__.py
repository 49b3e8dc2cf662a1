"""What anyone at the table can work out about a position. The `actions` encoder and the players share it."""
