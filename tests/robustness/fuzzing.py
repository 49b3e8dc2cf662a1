"""Feeds damaged files to every reader. A longer run than the suite's, in which a bad index raises:

NUMBA_DISABLE_JIT=1 python -m tests.robustness.fuzzing 2000 positions component_sets
"""

import io
import json
import random
import shutil
import sys
import tempfile
import warnings
from collections import Counter
from contextlib import redirect_stderr, redirect_stdout
from functools import cache
from pathlib import Path

import numpy as np
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

import jpenv
import jpenv_agents
from jpenv_agents.cli import main
from jpenv_agents.networks.storage import AGENT_FILE, read_tensors, write_tensors
from jpenv_agents.training.runs.checkpoints import CHECKPOINT_FILE
from tests.frozen.formats import RESULT, SAMPLES, WRITTEN, content_of, with_component_files
from tests.games import random_play

from .mutations import damaged, mutated

TABLES = [
    ("parts", {"components": "mini", "players": 3, "items": 2}),
    ("parts", {"components": "mini", "players": 2, "items": 2, "hands": "concealed"}),
    ("world", {"players": 3}),
    ("world", {"players": 2, "components": str(SAMPLES / "world-components.yaml")}),
]


def spoiled(path, rng):
    if rng.random() < 0.4:
        return damaged(path.read_bytes(), rng)
    return json.dumps(mutated(content_of(path), rng)).encode()


def written_files(rng, folder):
    sample, read = rng.choice(list(WRITTEN.values()))
    (path := folder / f"spoiled{sample.suffix}").write_bytes(spoiled(sample, rng))
    try:
        read(path)
    except jpenv.InputError as fault:
        assert str(folder) in str(fault) and len(str(fault)) < 20_000
        raise


def command(*arguments):
    output = io.TextIOWrapper(io.BytesIO(), "utf-8")
    with redirect_stdout(output), redirect_stderr(io.StringIO()) as errors:
        try:
            main([*map(str, arguments)])
        except SystemExit as stop:
            assert stop.code == 0 or (stop.code == 2 and errors.getvalue().startswith("error: "))
            if stop.code:
                raise jpenv.InputError from None


def results(rng, folder):
    path = folder / "result.json"
    if rng.random() < 0.2:
        path.write_bytes(damaged(rng.choice((RESULT, RESULT.with_suffix(".json.journal"))).read_bytes(), rng))
    else:
        whole = content_of(RESULT)
        part = rng.choice(("plan", "plan", "chunks", "versions"))
        path.write_text(json.dumps({**whole, **mutated({part: whole[part]}, rng)}))
    reports = [each for form in ("json", "csv", "html") for each in (f"--{form}", folder / f"again.{form}")]
    command("evaluate", "--load", path, *reports)
    command("replay", path, "--game", 1, "--out", folder / "again-1.json", "--force")


def spoil_tensors(name, rng, folder):
    shutil.copytree(SAMPLES / "run", folder / "run", dirs_exist_ok=True)
    path = folder / "run" / name
    tensors, facts = read_tensors(path)
    if (choice := rng.random()) < 0.2:
        content = path.read_bytes()
        path.write_bytes(damaged(content[:3000], rng) + content[3000:])
        return path.parent
    if choice < 0.45:
        tensor = tensors.pop(key := rng.choice(sorted(tensors)))
        fillings = [np.full_like(tensor, each) for each in (np.nan, np.inf, 1e30, 999, -999, 0)]
        others = [tensor.astype(np.float64), tensor.ravel()[1:], np.stack([tensor, tensor])]
        tensors[rng.choice((key, key, key, "other"))] = rng.choice([*fillings, *others])
    else:
        facts = mutated(facts, rng)
    write_tensors(path, tensors, facts)
    return path.parent


def agents(rng, folder):
    run = spoil_tensors(AGENT_FILE, rng, folder)
    game = jpenv.game("parts")
    view = game.start(0).view(seed=0)
    for agent in (
        jpenv_agents.load(run, game, sample=True),
        jpenv_agents.load("expert", game, network=run, simulations=8),
    ):
        assert agent.act(view) in view.legal_actions


def checkpoints(rng, folder):
    run = spoil_tensors(CHECKPOINT_FILE, rng, folder)
    command("train", "--resume", run, "--steps", 16_020, "--threads", 1)
    jpenv_agents.load(run, "parts", strict=False)


@cache
def played_positions(table):
    """By phase, so that the rare ones get as much attention."""
    name, options = TABLES[table]
    game = jpenv.game(name, **options)
    found = {}
    for seed in range(3):
        for position in random_play(game, seed, most=120):
            saved = {**position.to_dict(), "history": []}
            found.setdefault((saved["status"], saved["state"]["phase"]), []).append(saved)
    return list(found.values())


def positions(rng, folder):
    phases = played_positions(rng.randrange(len(TABLES)))
    saved, donor = (rng.choice(rng.choice(phases)) for _ in range(2))
    state = mutated(saved["state"], rng, odd=0.1, donor=donor["state"])
    play_on(jpenv.Position.from_dict({**saved, "state": state}), rng, 12)


def component_sets(rng, folder):
    name = rng.choice(("parts", "world"))
    options = {"players": rng.choice((2, 3))}
    options |= {"items": rng.randrange(3)} if name == "parts" else {"errata": rng.random() < 0.7}
    content = mutated(component_file(name), rng, odd=0.1)
    play_on(jpenv.game(name, components=content, **options).start(rng.randrange(99)), rng, 60)


@cache
def component_file(name):
    return content_of(SAMPLES / f"{name}-components.yaml")


def play_on(position, rng, steps):
    """Whatever was accepted must stay sound. An error from here on is no refusal, but a fault."""
    try:
        look_at(position, rng)
        for _ in range(rng.randint(1, steps)):
            if not position.done:
                position.apply(rng.choice(position.legal_actions()))
        look_at(position, rng)
    except jpenv.InputError as fault:
        raise AssertionError(position.to_dict()) from fault


def look_at(position, rng):
    game = position.game
    seat = rng.randrange(position.game.players)
    assert position.done != bool(position.legal_actions())
    guess = position.resample(seat, 0)
    assert np.array_equal(guess.observe(seat), position.observe(seat))
    for each in (position, guess):
        assert jpenv.Position.from_dict(each.to_dict()).states.tobytes() == each.states.tobytes()
    for encoder in ("flat", "actions"):
        assert game.encoder(encoder).space.contains(position.observe(encoder=encoder))
    assert game.state_encoder().space.contains(position.state())
    assert position.render(seat) and np.isfinite(position.scores()).all()
    if not position.done and rng.random() < 0.2:
        player = jpenv_agents.load(rng.choice(("greedy", "heuristic")), game)
        assert player.act(position.view(seed=0)) in position.legal_actions()


TARGETS = {
    each.__name__: each for each in (written_files, results, agents, checkpoints, positions, component_sets)
}


def fuzz(target, examples):
    """Counts the inputs that were accepted and refused. Anything else raises."""
    counts = Counter()

    @settings(
        max_examples=examples,
        derandomize=True,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(st.integers(0, examples - 1))
    def attempt(seed):
        try:
            TARGETS[target](random.Random(seed), folder)
            counts["accepted"] += 1
        except jpenv.InputError:
            counts["refused"] += 1

    with tempfile.TemporaryDirectory() as name, warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)
        folder = with_component_files(Path(name))
        attempt()
    return counts


if __name__ == "__main__":
    print(json.dumps({target: fuzz(target, int(sys.argv[1])) for target in sys.argv[2:]}))
