"""Players, training and evaluation for the jpenv games."""
