"""Self-play training. Only `policy`, `learner` and what imports them need torch."""
