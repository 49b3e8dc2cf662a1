"""Writes a game out as text, and reads its moves back."""

import json
import re
from pathlib import Path

import jpenv
from tests.lockstep.outputs import digest, viewer_after

FOLDER = Path(__file__).parent
DRAW_EVERY = 50
MOVE = re.compile(r"^ *\d+ \| seat \d \| (.+?) +\| ", re.MULTILINE)


def path_of(name, title):
    return FOLDER / f"{name}-{title}.txt"


def recorded_actions(text):
    return MOVE.findall(text)


def recorded_encoders(text):
    return re.findall(r"^digests: mask \S+ (.+)", text, re.MULTILINE)[0].split()


def write_out(name, seed, options, actions, encoders):
    """Stops at an illegal action, so that a change of rules still shows as a difference in the text."""
    game = jpenv.game(name, **options)
    position = game.start(seed=seed)
    lines = [
        f"game: {game.id}",
        f"seed: {seed}",
        f"options: {json.dumps(options)}",
        "columns: step | seat | action | rewards | legal actions after | digests after",
        f"digests: mask {game.state_encoder().name} {' '.join(encoders)}",
        "viewer: after even steps whoever decides next, after odd steps each seat by turns",
        f"digests of the deal: {_digests(position, encoders, 0)}",
    ]
    for step, action in enumerate(actions):
        if step % DRAW_EVERY == 0:
            lines += _drawing(position)
        seat = position.seat
        if action not in map(game.action_name, position.legal_actions()):
            return "\n".join([*lines, f"illegal: {action}", ""])
        rewards = " ".join(f"{round(float(reward), 3) + 0.0:g}" for reward in position.apply(action))
        after = f"{len(position.legal_actions()):3} | {_digests(position, encoders, step + 1)}"
        lines.append(f"{step + 1:4} | seat {seat} | {action:28} | {rewards} | {after}")
    lines += _drawing(position)
    lines.append(f"status: {position.to_dict()['status']}")
    lines.append("scores: " + " ".join(f"{float(score):g}" for score in position.scores()))
    return "\n".join([*lines, ""])


def _drawing(position):
    return ["", *(line.rstrip() for line in position.render(position.seat).splitlines()), ""]


def _digests(position, encoders, step):
    viewer = viewer_after(step, position)
    observations = [position.observe(viewer, encoder) for encoder in encoders]
    return " ".join(map(digest, [position.action_mask(), position.state(), *observations]))
