"""The games that the algorithms learn from, all played by the loop in `self_play.py`."""
