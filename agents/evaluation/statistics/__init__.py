"""Turns played games into win rates, confidence intervals, paired comparisons and Elo ratings."""
