"""Sweeps over seeds and settings, and their plots."""

import json
import os

import numpy as np
import pytest
from matplotlib.figure import Figure

import jpenv
import jpenv_agents
from jpenv_agents.training.runs.checkpoints import load_run

from .helpers import TINY, Small, command, ctrl_c_when, same_weights, train


def test_each_run_trains_in_a_worker_as_it_would_alone(tmp_path):
    class Local(Small):
        pass

    grid = {"network_kwargs.hidden": [4, 6]}
    folders = jpenv_agents.sweep(TINY, seeds=[5, 2], grid=grid, network=Local, workers=1, out=tmp_path / "s")
    names = [f"network_kwargs.hidden={hidden}/seed-{seed}" for hidden in (4, 6) for seed in (5, 2)]
    assert folders == [tmp_path / "s" / name for name in names]
    alone = train(tmp_path / "alone", seed=2, network=Local, network_kwargs={"hidden": 6})
    matching = [same_weights(load_run(each, {"network": Local}).network, alone.network) for each in folders]
    assert matching == [False, False, False, True]


@pytest.mark.parametrize("again", ["the same command", "--resume"])
def test_after_ctrl_c_one_command_finishes_it(again, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "tiny.json").write_text(json.dumps(TINY))
    first = ["train", "--config", "tiny.json", "--seeds", "0,1", "--sweep", "players=2,3", "--out", "s"]
    with ctrl_c_when(monkeypatch, lambda run: run.config.seed == 1):
        command(*first, status=130)
    assert "To finish the whole sweep: jpenv train --resume s" in capsys.readouterr().err
    assert load_run("s/players=2/seed-1").updates == 1 and not os.path.exists("s/players=3")
    finished = os.stat("s/players=2/seed-0/checkpoint.safetensors").st_mtime_ns

    command(*(["train", "--resume", "s"] if again == "--resume" else first))
    runs = [load_run(f"s/players={players}/seed-{seed}") for players in (2, 3) for seed in (0, 1)]
    found = [(run.config.options["players"], run.config.seed, run.progress >= 1) for run in runs]
    assert found == [(2, 0, True), (2, 1, True), (3, 0, True), (3, 1, True)]
    assert os.stat("s/players=2/seed-0/checkpoint.safetensors").st_mtime_ns == finished


def test_a_sweep_takes_more_seeds_and_a_longer_budget_but_no_other_recipe(tmp_path):
    jpenv_agents.sweep(TINY, seeds=[0], out=tmp_path)
    jpenv_agents.sweep(TINY, seeds=[1], out=tmp_path)
    folders = jpenv_agents.sweep(resume=tmp_path, steps=300)
    assert [(each.name, load_run(each).steps >= 300) for each in folders] == [
        ("seed-0", True),
        ("seed-1", True),
    ]
    with pytest.raises(jpenv.FileError, match="seed-0 is there already, with another gamma"):
        jpenv_agents.sweep(TINY, seeds=[0], gamma=0.5, out=tmp_path)
    with pytest.raises(jpenv.OptionError, match="a resumed sweep keeps its gamma"):
        jpenv_agents.sweep(resume=tmp_path, gamma=0.5)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"seeds": [0, 1]}, "seed-1 is there already"),
        ({"seeds": [0, 0]}, "each once"),
        ({"seeds": 3}, "give a list"),
        ({"seeds": [0, -1]}, "seed: -1"),
        ({"workers": 0}, "workers: 0"),
        ({"grid": {"learning_rat": [0.1]}}, "did you mean 'learning_rate'"),
        ({"grid": {"learning_rate": [0.1, 7]}}, "learning_rate: input should be less"),
        ({"grid": {"learning_rate": 0.1}}, "give a list of at least one value"),
        ({"grid": {"gamma": [0.5, 0.5]}}, "give each value once"),
        ({"grid": {"seed": [1, 2]}}, "cannot vary seed"),
        ({"grid": {"opponents": ["greedy", "gredy"]}}, "unknown agent 'gredy'"),
    ],
)
def test_no_run_starts_unless_all_can(arguments, message, tmp_path):
    (tmp_path / "seed-1").mkdir()
    (tmp_path / "seed-1/notes").write_text("mine")
    with pytest.raises(jpenv.InputError, match=message):
        jpenv_agents.sweep(TINY, out=tmp_path, **arguments)
    assert os.listdir(tmp_path) == ["seed-1"]


def test_a_sweep_file_cannot_send_a_run_out_of_its_folder(tmp_path):
    runs = {"../seed-0": {"recipe": TINY, "code": []}}
    (tmp_path / "sweep.json").write_text(json.dumps({"format": 1, "runs": runs}))
    with pytest.raises(jpenv.FileError, match="not the name of a run"):
        jpenv_agents.sweep(resume=tmp_path)


def written_run(folder, rates, steps=(0, 100), **recipe):
    folder.mkdir(parents=True)
    points = [
        {"steps": step, "seconds": step * 0.6, "games": 10, "win_rates": {"random": rate}}
        for step, rate in zip(steps, rates, strict=True)
    ]
    (folder / "curve.json").write_text(json.dumps({"format": 1, "points": points}))
    (folder / "config.yaml").write_text(json.dumps({"game": "parts-v0", **recipe}))


def test_a_plot_draws_each_settings_mean_and_the_range_of_its_seeds(tmp_path, monkeypatch):
    written_run(tmp_path / "s/a/seed-0", [0.1, 0.5], gamma=0.9, seed=0)
    written_run(tmp_path / "s/a/seed-1", [0.3, 0.8, 1.0], (0, 50, 150), gamma=0.9, seed=1)
    written_run(tmp_path / "s/b/seed-0", [0.2, 0.4], gamma=1.0, seed=0)
    figures = []
    save = Figure.savefig
    monkeypatch.setattr(
        Figure, "savefig", lambda *given, **more: (figures.append(given[0]), save(*given, **more))
    )
    command("plot", tmp_path / "s", "--out", tmp_path / "c.pdf")
    jpenv_agents.plot({"mine $1$": tmp_path / "s/b"}, tmp_path / "c.png", x="minutes")
    assert (tmp_path / "c.pdf").read_bytes()[:4] == b"%PDF" and (tmp_path / "c.png").read_bytes()[
        1:4
    ] == b"PNG"

    (axes,) = figures[0].axes
    assert axes.lines[0].get_xydata() == pytest.approx(np.array([[0, 20], [50, 55], [100, 70]]))
    (band,) = axes.collections
    corners = {(x, round(y)) for x, y in band.get_paths()[0].vertices}
    assert corners == {(0, 10), (0, 30), (50, 30), (50, 80), (100, 50), (100, 90)}
    labels = [[each.get_text() for each in figure.legends[0].texts] for figure in figures]
    assert labels == [["gamma=0.9 (mean and range of 2 seeds)", "gamma=1.0"], [r"mine \$1\$"]]
    assert figures[1].axes[0].lines[0].get_xdata().tolist() == [0, 1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "--out", "c.txt"], "ends in .png"),
        (["nowhere"], "nowhere: there is no run"),
        (["run", "--opponent", "randon"], "did you mean 'random'"),
        (["run", "--x", "games"], "valid: steps, minutes"),
    ],
)
def test_a_plot_refuses_bad_input(arguments, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    written_run(tmp_path / "run", [0, 1])
    command("plot", *arguments, status=2)
    assert message in capsys.readouterr().err and os.listdir() == ["run"]


def test_an_unfinished_seed_is_not_pooled_with_finished_ones(tmp_path, monkeypatch):
    out = tmp_path / "sweep"
    jpenv_agents.sweep(TINY, seeds=[0], out=out, progress=False)
    with ctrl_c_when(monkeypatch, lambda run: run.updates == 1), pytest.raises(KeyboardInterrupt):
        jpenv_agents.sweep(TINY, seeds=[0, 1], out=out, progress=False)
    game = jpenv.game("parts", components="mini")
    for seeds in (out, f"{out}/seed-*", [out / "seed-0", out / "seed-1"]):
        with pytest.raises(jpenv.OptionError, match="seed-1.? is unfinished"):
            jpenv_agents.evaluate(game, [seeds, "random"], games=2)
    jpenv_agents.sweep(resume=out, progress=False)
    assert jpenv_agents.evaluate(game, [out, "random"], games=4).agents[0].seeds == 2
