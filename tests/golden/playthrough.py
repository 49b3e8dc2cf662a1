"""Writes a game out as text, and reads its moves back."""

import hashlib
import json
import re
from pathlib import Path

import jpenv

FOLDER = Path(__file__).parent
DRAW_EVERY = 40
MOVE = re.compile(r"^ *\d+ \| seat \d \| (.+?) +\| ", re.MULTILINE)


def path_of(name, title):
    return FOLDER / f"{name}-{title}.txt"


def recorded_actions(text):
    return MOVE.findall(text)


def write_out(name, seed, options, actions):
    """Stops at an illegal action, so that a change of rules still shows as a difference in the text."""
    position = jpenv.game(name, **options).start(seed=seed)
    lines = [f"game: {name}", f"seed: {seed}", f"options: {json.dumps(options)}"]
    lines.append("columns: step | seat | action | rewards | legal actions before | flat observations after")
    for step, action in enumerate(actions):
        if step % DRAW_EVERY == 0:
            lines += _drawing(position)
        seat, legal = position.seat, [position.game.action_name(a) for a in position.legal_actions()]
        if action not in legal:
            return "\n".join([*lines, f"illegal: {action}", ""])
        rewards = " ".join(f"{round(float(reward), 3) + 0.0:g}" for reward in position.apply(action))
        lines.append(
            f"{step + 1:4} | seat {seat} | {action:28} | {rewards} | {len(legal)} | {_digest(position)}"
        )
    lines += _drawing(position)
    lines.append(f"status: {position.to_dict()['status']}")
    lines.append("scores: " + " ".join(f"{float(score):g}" for score in position.scores()))
    return "\n".join([*lines, ""])


def _drawing(position):
    return ["", *(line.rstrip() for line in position.render(position.seat).splitlines()), ""]


def _digest(position):
    observations = b"".join(position.observe(seat, "flat").tobytes() for seat in range(position.game.players))
    return hashlib.sha256(observations).hexdigest()[:8]
