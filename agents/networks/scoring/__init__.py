"""The built-in network, which scores every legal action from its row of the `actions` encoder.

`architecture.py` describes it. It runs in compiled code to play (`forward.py`), and in torch to learn and to
be exported (`module.py`).
"""
