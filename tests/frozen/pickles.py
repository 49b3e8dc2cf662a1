"""Objects that users pickle, and what each must still do once it is opened again.

`samples/pickles.zip` was written by the first release, with `python -m tests.frozen.pickles`. Never write it
again: a later release adds a file of its own.
"""

import json
import pickle
import zipfile
from pathlib import Path

import gymnasium
import numpy as np

import jpenv
import jpenv_agents

SAMPLES = Path(__file__).parent / "samples"
ARCHIVE = SAMPLES / "pickles.zip"
RESULT = Path(__file__).parents[1] / "evaluation" / "samples" / "result-1.json"
PLAYERS = ("random", "greedy", "heuristic", "mcts?simulations=8")


def midgame(name):
    position = jpenv.game(name).start(1)
    for move in range(9):
        legal = position.legal_actions()
        position.apply(legal[move**2 % len(legal)])
    return position


def started(env):
    env.reset(seed=2)
    return env


def objects_of(name, folder):
    position = midgame(name)
    game = position.game
    batch = jpenv.batch(name, 2, history=True)
    sb3 = jpenv.sb3_env(name, 2, opponents="greedy", seed=2)
    sb3.reset()
    run = jpenv_agents.train(
        name, steps=256, envs=16, rollout=256, width=64, yardsticks=[], out=folder / name, progress=False
    )
    return {
        "game": jpenv.game(name, observation="actions"),
        "position": position,
        "move": position.history[3],
        "view": position.view(seed=0),
        "views": jpenv.Views.gather([position.view(seed=0)]),
        "step": batch.reset(3),
        "batch": batch,
        "replay": jpenv.Replay.of(position),
        "picture": position.picture(),
        "aec": started(jpenv.env(name)),
        "parallel": started(jpenv.parallel_env(name)),
        "gym": started(jpenv.gym_env(name, opponents="heuristic")),
        "spec": jpenv.gym_env(name, opponents="greedy").spec,
        "vector": started(gymnasium.make_vec(f"jpenv/Jurassic{name.title()}-v0", 2)),
        "sb3": sb3,
        "run": run,
        **{
            f"encoder {each}": game.encoder(each)
            for each in ("flat", "actions", "planes")[: 4 - game.players // 2]
        },
        **{f"agent {each}": jpenv_agents.load(each, game) for each in PLAYERS},
        "agent trained": jpenv_agents.load(run.folder, game),
        "agent expert": jpenv_agents.load("expert", game, simulations=8, network=str(run.folder)),
    }


def first_legal(masks):
    return np.argmax(masks, axis=-1)


def total(values):
    return np.asarray(values, float).sum().item()


def behaviour(label, thing):
    """Plain data that shows whether the object is whole."""
    name, kind, *_ = label.split()
    match kind:
        case "game":
            return [thing.fingerprint, thing.encoder().name]
        case "position":
            return [thing.apply(thing.legal_actions()[0]).tolist(), thing.to_dict()]
        case "move":
            return [thing.seat, thing.action]
        case "view":
            return [total(thing.observation), thing.legal_actions, len(thing.history), thing.render()]
        case "views":
            return [total(thing.observation), total(thing.action_mask), thing[0].seat]
        case "step":
            return [total(thing.observation), thing.final.scores.tolist()]
        case "batch":
            return [total(thing.step(thing.random_actions()).observation), len(thing.position(0).history)]
        case "replay":
            return thing.to_dict()
        case "picture":
            return thing.svg().count("<text")
        case "aec":
            thing.step(int(first_legal(thing.action_masks())))
            return total(thing.last()[0]["observation"])
        case "parallel":
            seen = thing.step(dict.fromkeys(thing.agents, int(first_legal(thing.action_masks()))))[0]
            return total(seen["player_0"]["observation"])
        case "gym":
            steps = [total(thing.step(first_legal(thing.action_masks()))[0]) for _ in range(8)]
            return [*steps, total(thing.reset()[0])]
        case "spec":
            return total(gymnasium.make(thing).reset(seed=0)[0])
        case "vector" | "sb3":
            steps = [total(thing.step(first_legal(thing.action_masks()))[0]) for _ in range(8)]
            thing.reset()
            return [*steps, total(thing.action_masks())]
        case "run":
            return [thing.folder.name, thing.steps, thing.seconds, repr(thing).startswith("Run(")]
        case "encoder":
            return [list(thing.slices), total(midgame(name).observe(encoder=thing))]
        case "agent":
            position = midgame(name)
            for seed in range(12):
                position.apply(thing.act(position.view(seed=seed)))
            return [move.action for move in position.history]
        case "result":
            return [[each.win_rate for each in thing.agents], thing.replay(0).actions, len(thing.to_dict())]
    raise AssertionError(label)


if __name__ == "__main__":
    made = {"any result": jpenv_agents.Result.load(RESULT)}
    for game_name in ("parts", "world"):
        made |= {f"{game_name} {kind}": each for kind, each in objects_of(game_name, Path("runs")).items()}
    pickled = {label: pickle.dumps(each) for label, each in made.items()}
    expected = {label: behaviour(label, pickle.loads(data)) for label, data in pickled.items()}
    with zipfile.ZipFile(ARCHIVE, "x", zipfile.ZIP_LZMA) as archive:
        archive.writestr("expected.json", json.dumps(expected))
        for label, data in pickled.items():
            archive.writestr(label, data)
