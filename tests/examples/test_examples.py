"""The examples that run in the main environment, on small budgets."""

import ast
import re

import numpy as np
import pytest

import jpenv
import jpenv.jax
import jpenv_agents
from examples import (
    imitation,
    maskable_ppo,
    optuna_pruning,
    own_agent,
    sb3_self_play,
    self_play_ppo,
    tree_search,
)

from .reports import EXAMPLES, lowest_win_rate


@pytest.mark.parametrize("processes", [1, 2])
def test_maskable_ppo_trains_saves_and_plays(tmp_path, capsys, processes):
    maskable_ppo.main(steps=512, processes=processes, games=4, out=str(tmp_path / "model.zip"))
    assert 0 <= lowest_win_rate(capsys.readouterr().out) < 1
    assert maskable_ppo.MaskablePPO.load(tmp_path / "model.zip").n_envs == processes


@pytest.mark.filterwarnings("error::UserWarning")
def test_sb3_self_play_trains_a_convolution_saves_and_plays(tmp_path, capsys):
    sb3_self_play.main(steps=4, games=4, out=tmp_path)
    assert 0 <= lowest_win_rate(capsys.readouterr().out) < 1
    model = sb3_self_play.MaskablePPO.load(tmp_path / "model.zip")
    assert (
        model.policy.features_extractor.layers[0].in_channels == sb3_self_play.GAME.encoder().space.shape[-1]
    )


def test_self_play_ppo_learns_to_beat_random(capsys):
    self_play_ppo.main(updates=12, games=80)
    assert lowest_win_rate(capsys.readouterr().out) > 0.5


def test_optuna_prunes_a_run_at_a_point_of_its_curve(tmp_path):
    pruner = optuna_pruning.optuna.pruners.ThresholdPruner(lower=2)
    (trial,) = optuna_pruning.search(trials=1, steps=200_000, pruner=pruner, folder=tmp_path).trials
    assert trial.state.name == "PRUNED" and len(trial.intermediate_values) == 1


def test_a_clone_of_the_heuristic_beats_greedy(capsys):
    imitation.main(games=40, updates=300)
    assert lowest_win_rate(capsys.readouterr().out) > 0.5


def slow_advantage(seat, value, reward, terminated, truncated, gamma, lam, start):
    """In one game's column: the discounted sum of one seat's TD errors. None if not even one is known."""
    errors = []
    decision = start
    earned = 0.0
    for t in range(start, len(seat)):
        if t > start and seat[t] == seat[start]:
            errors.append(earned + gamma * value[t] - value[decision])
            decision = t
            earned = 0.0
        earned += reward[t, seat[start]]
        if terminated[t]:
            errors.append(earned - value[decision])
        if terminated[t] or truncated[t]:
            break
    return sum((gamma * lam) ** k * error for k, error in enumerate(errors)) if errors else None


@pytest.mark.parametrize("players", [2, 3, 4])
def test_advantages_match_a_slow_reference_on_real_games(players):
    batch = jpenv.batch("parts", 6, players=players, components="mini", reward="score", max_turns=14)
    step = batch.reset(seed=players)
    rows = []
    for _ in range(200):
        seat = step.seat
        step = batch.step(batch.random_actions())
        rows.append((seat, step.reward, step.terminated, step.truncated))
    seat, reward, terminated, truncated = map(np.stack, zip(*rows, strict=True))
    assert terminated.any() and truncated.any()
    arrays = seat, np.random.default_rng(0).normal(size=seat.shape), reward, terminated, truncated
    advantage, usable = self_play_ppo.advantages(*arrays)
    discounts = self_play_ppo.GAMMA, self_play_ppo.LAMBDA
    for t, game in np.ndindex(seat.shape):
        expected = slow_advantage(*(array[:, game] for array in arrays), *discounts, t)
        assert usable[t, game] == (expected is not None)
        assert advantage[t, game] == pytest.approx(expected or 0)


def test_the_tree_search_beats_random(capsys):
    tree_search.main(waves=2, games=24)
    assert lowest_win_rate(capsys.readouterr().out) > 0.5


@pytest.mark.parametrize("agent", ["tree_search.py:TreeSearch?waves=2&width=2", "own_agent.py:LookAhead"])
def test_the_example_agents_load_from_their_files_and_play_a_team(agent):
    game = jpenv.game("world", players=2, max_rounds=2)
    (team,) = jpenv_agents.evaluate(game, [f"{EXAMPLES}/{agent}"], games=2, seed=0).agents
    assert team.games == 2 and not team.forfeits


def test_an_agent_of_ones_own_plays(capsys):
    own_agent.main(games=2)
    assert 0 <= lowest_win_rate(capsys.readouterr().out) < 1


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.py")), ids=lambda path: path.name)
def test_examples_use_public_names_only(path):
    internals = {"states", "record", "ruleset", "engine", "moves"}
    modules = {module.__name__: module for module in (jpenv, jpenv.jax, jpenv_agents)}
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            assert not re.search(r"jpenv\w*\.(?!kit import|jax$)", ast.unparse(node))
        if isinstance(node, ast.Attribute):
            assert node.attr not in internals and not re.fullmatch("_[a-z].*", node.attr)
            package = modules.get(ast.unparse(node.value))
            assert package is None or node.attr in package.__all__ or ast.unparse(node) in modules
