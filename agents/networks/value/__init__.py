"""The built-in value network, as in TD-Gammon and NNUE: a wide, sparse first layer and a small head.

It exists twice. `forward.py` plays, without torch, and `module.py` learns. A test holds them equal.
"""
