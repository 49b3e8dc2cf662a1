import json
import os
import random
import signal

import numpy as np
import pytest
import torch
import yaml

import jpenv
import jpenv_agents
from jpenv_agents.cli import main
from jpenv_agents.training import loop
from jpenv_agents.training.runs.checkpoints import load_run
from jpenv_agents.training.runs.recipes import built_in_recipes, read_config
from tests.games import each_game

TINY = {
    "steps": 600,
    "rollout": 256,
    "envs": 16,
    "eval_opponents": [],
    "eval_games": 4,
    "threads": 1,
    "progress": False,
}


def test_a_few_seconds_of_training_beat_greedy(tmp_path):
    run = jpenv_agents.train("parts", out=tmp_path, **{**TINY, "steps": 60_000, "rollout": 2048, "envs": 64})
    learned = jpenv_agents.evaluate(jpenv.game("parts"), [run, "greedy"], games=100).agents[0]
    assert learned.interval[0] > 0.5


@each_game
def test_a_run_folder_plays_and_says_how_it_was_made(name, tmp_path):
    mixed = {"variants": {"players": [2, 3]}, "eval_opponents": ["random"]}
    run = jpenv_agents.train(name, out=tmp_path / "a", **{**TINY, **mixed})
    files = [
        "agent.safetensors",
        "best.safetensors",
        "checkpoint.safetensors",
        "config.yaml",
        "curve.json",
        "curve.png",
        "tensorboard",
    ]
    assert sorted(os.listdir(run)) == files and os.listdir(run.folder / "tensorboard")
    assert read_config(run.folder / "config.yaml", {}) == run.config
    assert json.loads((run.folder / "curve.json").read_text())["points"][-1]["steps"] == run.steps >= 600
    if name == "parts":
        larger = jpenv.game(name, players=4)
        view = larger.start(0).view(seed=0)
        lenient = jpenv_agents.load(run, larger, strict=False)
        assert lenient.act(view) in view.legal_actions
        for use_values in (
            lambda: jpenv_agents.load(run, larger),
            lambda: jpenv_agents.load(run, name).act(view),
            lambda: lenient.predict([view]),
            lambda: jpenv_agents.load("expert", larger, network=run.folder, strict=False),
        ):
            with pytest.raises(jpenv.OptionError, match="values for 3 players, not for 4"):
                use_values()
    game = jpenv.game(name, players=3 if name == "parts" else 4)
    agent = jpenv_agents.load(run.folder, game)
    view = game.start(0).view(seed=0)
    assert agent.act(view) in view.legal_actions
    assert ("greedy" in agent.trained_against) == (name == "parts")
    assert (
        jpenv_agents.load("expert", game, network=run.folder, simulations=8).act(view) in view.legal_actions
    )
    with pytest.raises(jpenv.OptionError, match=f"was trained on {name}-v0"):
        jpenv_agents.load(run.folder, {"parts": "world", "world": "parts"}[name])


def test_a_seed_repeats_a_run_and_no_global_generator_is_touched(tmp_path):
    def generators():
        return random.getstate(), np.random.get_state()[1].tolist(), torch.get_rng_state().tolist()

    before = generators()
    runs = [
        jpenv_agents.train("parts", seed=seed, out=tmp_path / str(n), **TINY)
        for n, seed in enumerate((1, 1, 2))
    ]
    assert np.array_equal(runs[0].network.packed, runs[1].network.packed)
    assert not np.array_equal(runs[0].network.packed, runs[2].network.packed)
    assert generators() == before


@pytest.fixture
def ctrl_c():
    """A process that a shell started in the background ignores it."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def test_ctrl_c_saves_and_resume_goes_on_with_optimiser_counters_and_pool(tmp_path, monkeypatch, ctrl_c):
    update = loop._update

    def interrupted(run, *rest):
        if run.updates == 1:
            signal.raise_signal(signal.SIGINT)
        return update(run, *rest)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(loop, "_update", interrupted)
        jpenv_agents.train("parts", out=tmp_path, **{**TINY, "steps": 760, "epochs": 1})
    stopped = load_run(tmp_path)
    assert stopped.updates == len(stopped.pool) == stopped.optimiser["logit.weight.step"] == 2
    main_exits(0, "train", "--resume", str(tmp_path))
    resumed = load_run(tmp_path)
    assert (
        resumed.steps >= 760 and resumed.seconds > stopped.seconds and resumed.curve[:2] == stopped.curve[:2]
    )
    assert resumed.optimiser["logit.weight.step"] == resumed.updates == len(resumed.pool) > 2
    assert np.array_equal(resumed.pool[-1].packed, stopped.pool[-1].packed)
    assert jpenv_agents.train("parts", resume=tmp_path, steps=1200, progress=False).steps >= 1200
    with pytest.raises(jpenv.OptionError, match="a resumed run keeps its seed"):
        jpenv_agents.train(resume=tmp_path, seed=5)


def main_exits(code, *arguments):
    with pytest.raises(SystemExit) as ended:
        main(arguments)
    assert ended.value.code == code


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["prats"], "unknown game or recipe 'prats' (did you mean 'parts'?)"),
        (["parts", "--players", "9"], "players: 9 is not valid; give a whole number from 2 to 4"),
        (["parts", "--mission", "hard"], "unknown key 'mission'"),
        (["parts", "--minutes", "0"], "minutes: input should be greater than 0"),
        (["parts", "--device", "gpu9"], "device: 'gpu9' cannot be used here"),
        (["parts", "--opponent", "nobody"], "unknown agent 'nobody'"),
        (["world", "--self-play", "0.5"], "opponents must name at least one agent"),
        (["world", "--config", "mine.yaml"], "mine.yaml is a recipe for parts, not for world"),
        (["--config", "mine.yaml"], "mine.yaml: unknown key 'learning_rat' (did you mean 'learning_rate'?)"),
        (["parts", "--out", "."], ". is there already"),
        (["--resume", "."], "no checkpoint.safetensors to resume from"),
        (["parts", "--seeds", "0;1"], "give whole numbers with commas"),
    ],
)
def test_bad_commands_name_the_cause_and_write_nothing(arguments, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.yaml").write_text("game: parts\nlearning_rat: 3e-4\n")
    main_exits(2, "train", *arguments)
    assert message in capsys.readouterr().err and os.listdir() == ["mine.yaml"]


def test_flags_replace_a_recipes_budget_and_variants(tmp_path):
    path = tmp_path / "mine.yaml"
    path.write_text(
        yaml.safe_dump(
            {"game": "world", "minutes": 9, "variants": {"players": [2, 3], "mission": ["easy", "hard"]}}
        )
    )
    config = read_config(path, {"steps": "1e3", "options": {"players": 5}})
    assert (config.minutes, config.steps) == (None, 1000)
    assert [(game.players, game.options["mission"]) for game in config.games()] == [(5, "easy"), (5, "hard")]


def test_every_built_in_recipe_is_valid():
    assert {name: read_config(name, {}).game.removesuffix("-v0") for name in built_in_recipes()} == {
        name: name.partition("-")[0] for name in built_in_recipes()
    }
    assert {"parts", "world", "parts-ppo-v0", "world-ppo-v0", "world-net-v0"} <= set(built_in_recipes())
