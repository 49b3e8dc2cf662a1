"""What `successors` promises in every game."""

import dataclasses
import os
import pickle
import subprocess
import sys
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.stats import chisquare

import jpenv
from jpenv.core.states import outcomes_of
from tests.games import CASES, each_game, each_setting, random_play, twin_of

UNLIKELY = 1e-5


def decisions(game, every, seed=0):
    """Positions in play, each with a few of its actions."""
    rng = np.random.default_rng(seed)
    for position in random_play(game, seed, every):
        for action in rng.permutation(position.legal_actions())[:3].tolist():
            yield position, action


def with_chance(game, fewest, most):
    """Decisions with so many outcomes, all listed."""
    for seed in range(20):
        for position, action in decisions(game, 3, seed):
            found = position.successors(action, seed=0)
            if found.exact and fewest <= len(found) <= most:
                yield position.copy(), action


def as_bytes(successors):
    return successors.exact, [(probability, after.states.tobytes()) for probability, after in successors]


def known_to(seat, batch):
    """A label for what the seat knows in each game, past dice aside."""
    states = batch.resample(seat, seed=[0] * len(batch)).states & batch.game.engine.position_mask
    return [state.tobytes() for state in states]


@each_setting
def test_the_probabilities_sum_to_one_and_each_outcome_is_a_whole_position(name, options):
    for position, action in decisions(jpenv.game(name, **options), 7):
        before = position.states.tobytes(), position.history
        found = position.successors(action, seed=0, samples=8)
        assert (position.states.tobytes(), position.history) == before
        assert all(probability > 0 for probability, _ in found)
        assert sum(probability for probability, _ in found) == pytest.approx(1, abs=1e-12)
        assert found.exact or len(found) <= 8
        for _, after in found[:: max(len(found) // 3, 1)]:
            assert after.history == (*position.history, (position.seat, action))
            CASES[name].check_conserved(after.to_dict())
            assert jpenv.Position.from_dict(after.to_dict()).states.tobytes() == after.states.tobytes()
            if not after.done:
                after.apply(after.legal_actions()[0])


@each_setting
def test_nothing_that_the_mover_cannot_know_shows(name, options):
    rng = np.random.default_rng(0)
    for position, action in decisions(jpenv.game(name, **options), 11):
        twin = twin_of(position, position.seat, rng)
        assert twin.transposition_key() == position.transposition_key()
        for budget in ({}, {"max_outcomes": 0, "samples": 3}):
            found = position.successors(action, seed=5, **budget)
            assert as_bytes(found) == as_bytes(twin.successors(action, seed=5, **budget))


@each_game
def test_real_play_meets_each_outcome_as_often_as_its_probability_says(name):
    games = 4000
    cases = with_chance(jpenv.game(name), 3, 40)
    for _ in range(8):
        position, action = next(cases)
        found = position.successors(action, seed=0)
        played = jpenv.batch_from([position]).gather(np.zeros(games, int)).resample(seed=1)
        played.advance(np.full(games, action))
        met = Counter(known_to(position.seat, played))
        labels = known_to(position.seat, jpenv.batch_from(after for _, after in found))
        assert len(set(labels)) == len(labels) and met.keys() <= set(labels)
        expected = [games * probability for probability, _ in found]
        assert chisquare([met[label] for label in labels], expected).pvalue > UNLIKELY


def assert_unbiased(position, action, engine_game, **budget):
    """The mean weight of each outcome, over many seeds, is its exact probability."""
    seeds = 1500
    exact = position.successors(action, seed=0)
    states = position.states.repeat(seeds, axis=0)
    found = outcomes_of(engine_game, states, np.full(seeds, action), np.arange(seeds), **budget)
    assert not found.exact.any()
    sampled = jpenv.batch_from(jpenv.Position(position.game, state[None]) for state in found.states)
    weights = Counter()
    for label, probability in zip(known_to(position.seat, sampled), found.probabilities, strict=True):
        weights[label] += probability / seeds
    labels = known_to(position.seat, jpenv.batch_from(after for _, after in exact))
    assert weights.keys() <= set(labels)
    for label, (probability, _) in zip(labels, exact, strict=True):
        # A seed's weight lies between 0 and 1, so it varies no more than a single draw would.
        assert abs(weights[label] - probability) < 4.5 * (probability * (1 - probability) / seeds) ** 0.5


@each_game
@pytest.mark.parametrize("samples", [1, 2, 5])
def test_samples_are_unbiased(name, samples):
    position, action = next(with_chance(jpenv.game(name), 8, 30))
    assert_unbiased(position, action, position.game, samples=samples, max_outcomes=3)


def test_a_game_without_hooks_gets_unbiased_samples():
    game = jpenv.game("world")
    position, action = next(with_chance(game, 8, 30))
    plain = SimpleNamespace(engine=dataclasses.replace(game.engine, chance=None), ruleset=game.ruleset)
    assert_unbiased(position, action, plain, samples=4, max_outcomes=1024)


@each_game
def test_outcomes_have_their_own_future_luck(name):
    position, action = next(with_chance(jpenv.game(name), 3, 40))
    generators = [
        int(after.record.rng) for seed in (0, 1) for _, after in position.successors(action, seed=seed)
    ]
    assert len({int(position.record.rng), *generators}) == 1 + len(generators)


@each_game
def test_a_batch_gives_what_its_positions_give(name):
    positions = [position.copy() for position in random_play(jpenv.game(name), 0, every=4)]
    batch = jpenv.batch_from(positions, history=True)
    before = batch.states.copy()
    rows, actions = batch.action_mask().nonzero()
    # A small budget, so that the kernel has to stop for new buffers.
    budget = {"samples": 16, "max_outcomes": 40}
    found = batch.successors(actions, rows, seed=list(range(len(batch))), **budget)
    assert (batch.states == before).all()
    assert found.exact.any() and not found.exact.all()
    for index, (row, action) in enumerate(zip(rows.tolist(), actions.tolist(), strict=True)):
        slots = range(found.offsets[index], found.offsets[index + 1])
        single = positions[row].successors(action, seed=row, **budget)
        assert as_bytes(single) == (
            found.exact[index],
            [(found.probabilities[slot], found.batch.states[slot].tobytes()) for slot in slots],
        )
        assert (found.parents[slots] == index).all()
        assert found.batch.position(slots[0]).history == single[0][1].history
    assert found.expectation(np.ones(len(found.batch))) == pytest.approx(1)
    assert found.expectation(found.batch.scores()).shape == (len(actions), batch.game.players)


@each_game
def test_a_game_that_is_over_is_its_own_successor_in_a_batch(name):
    *_, over = random_play(jpenv.game(name), 0, most=10_000)
    found = jpenv.batch_from([over]).successors([-1])
    assert found.probabilities.tolist() == [1] and found.exact.all()
    assert found.batch.position(0).key() == over.key()
    with pytest.raises(jpenv.IllegalActionError, match="the game is over"):
        over.successors(0)


def test_bad_input_is_refused():
    position = jpenv.game("world").start(0)
    legal = position.legal_actions()[0]
    batch = jpenv.batch_from([position] * 2, on_illegal="random")
    with pytest.raises(jpenv.IllegalActionError, match="'pass'.* is not legal"):
        position.successors("pass")
    for actions in ([legal, -1], [legal, 10**6], [legal, position.game.action_id("pass")]):
        with pytest.raises(jpenv.IllegalActionError, match="slot 1"):
            batch.successors(actions)
    with pytest.raises(jpenv.IllegalActionError, match="give 2 whole numbers"):
        batch.successors([legal])
    with pytest.raises(jpenv.OptionError, match="at least one row"):
        batch.successors([], [])
    with pytest.raises(jpenv.OptionError, match="values"):
        batch.successors([legal] * 2).expectation([1.0])
    for option, value in (("samples", 0), ("samples", 1.5), ("max_outcomes", -1), ("seed", -1)):
        with pytest.raises(jpenv.OptionError, match=option):
            position.successors(legal, **{option: value})


def test_successors_can_be_pickled():
    found = jpenv.game("world").start(0).successors(0, seed=0)
    assert as_bytes(pickle.loads(pickle.dumps(found))) == as_bytes(found)


def small_cases(name):
    """The successors of hand-built positions, exact and sampled."""
    saved = {
        "parts": {
            "tiles": {19: "plant", 20: "Triceratops 1", 21: "Velociraptor 2", 22: "bone pile", 23: "plant"},
            "face_down": [19, 20, 21, 22],
            "players": [
                {"sharp": 1, "amber": 1},
                {"loose": {"Velociraptor 1": 1}, "secret": {"Velociraptor 1": 1}},
            ],
        },
        "world": {"phase": "act", "hammond": 1, "markers": ["dig site", None]},
    }
    position = jpenv.Position.from_dict({"game": name, "options": {"players": 2}, "state": saved[name]})
    return [
        as_bytes(position.successors(action, seed=0, **budget))
        for action in position.legal_actions()[:3]
        for budget in ({"max_outcomes": 250}, {"max_outcomes": 2, "samples": 5})
    ]


@each_game
@pytest.mark.parametrize("switch", ["NUMBA_DISABLE_JIT", "NUMBA_BOUNDSCHECK"])
def test_uncompiled_and_bounds_checked_runs_give_the_same(name, switch):
    code = f"from {__name__} import small_cases; print(small_cases({name!r}))"
    result = subprocess.run(
        [sys.executable, "-W", "error::RuntimeWarning", "-c", code],
        cwd=Path(__file__).parents[2],
        env={**os.environ, switch: "1"},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stderr
    assert result.stdout.strip() == str(small_cases(name))
