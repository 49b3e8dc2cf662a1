"""The picture of Jurassic World."""
