"""The saved sample of each format that people may write, and all that reading it gives, as plain data."""

import json
import shutil
from pathlib import Path

import yaml

import jpenv
from jpenv_agents.evaluation.planning.entrants import Roster, plan_suite
from jpenv_agents.training.runs.recipes import read_config

TESTS = Path(__file__).parents[1]
SAMPLES = TESTS / "frozen" / "samples"
RESULT = TESTS / "evaluation" / "samples" / "result-1.json"


def components(name):
    def read(path):
        game = jpenv.game(name, components=path)
        return {"fingerprint": game.fingerprint, **game.options["components"]}

    return read


def config(path):
    recipe = read_config(path, {})
    games = [game.fingerprint for game in recipe.games()]
    return {**recipe.model_dump(mode="json", exclude={"options", "variants"}), "games": games}


def suite(path):
    plan = plan_suite(path, Roster(["random"]), quick=False)
    return plan.model_dump(
        mode="json", exclude={"cells": {"__all__": {"label"}}, "entrants": {"__all__": {"name"}}}
    )


def position(path):
    return jpenv.Position.load(path).to_dict()


def replay(path):
    return jpenv.Replay.load(path).to_dict()


WRITTEN = {
    "parts components": (SAMPLES / "parts-components.yaml", components("parts")),
    "world components": (SAMPLES / "world-components.yaml", components("world")),
    "config": (SAMPLES / "config.yaml", config),
    "suite": (SAMPLES / "suite.yaml", suite),
    "parts position": (SAMPLES / "parts-position.json", position),
    "world position": (SAMPLES / "world-position.json", position),
    "parts replay": (TESTS / "drawing" / "samples" / "parts-v0.json", replay),
    "world replay": (TESTS / "drawing" / "samples" / "world-v0.json", replay),
}


def content_of(path):
    return (json.loads if path.suffix == ".json" else yaml.safe_load)(path.read_text(encoding="utf-8"))


def with_component_files(folder):
    """The config and the suite name these."""
    for path in SAMPLES.glob("*-components.yaml"):
        shutil.copy(path, folder)
    return folder
