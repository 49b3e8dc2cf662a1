"""The scripted players of Jurassic World."""
