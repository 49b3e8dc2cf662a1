"""What holds for every position of every game."""

import copy
import json
import pickle

import numpy as np
import pytest

import jpenv
from tests.games import CASES, each_game, each_setting, random_play, twin_of


@each_setting
def test_components_are_conserved(name, options):
    for seed in range(2):
        for position in random_play(jpenv.game(name, **options), seed):
            CASES[name].check_conserved(position.to_dict())


@each_setting
def test_the_mask_is_exactly_the_accepted_actions_and_a_refusal_changes_nothing(name, options):
    game = jpenv.game(name, **options)
    for position in random_play(game, 1, every=41):
        mask = position.action_mask()
        assert mask.any() != position.done
        for action in range(game.num_actions):
            tried = position.copy()
            if mask[action]:
                tried.apply(action)
                continue
            with pytest.raises(jpenv.IllegalActionError) as refusal:
                tried.apply(action)
            assert game.action_name(action) in str(refusal.value)
            assert tried.states.tobytes() == position.states.tobytes() and tried.moves == position.moves


@each_setting
def test_copies_and_round_trips_continue_identically(name, options):
    for position in random_play(jpenv.game(name, **options), 2, every=37):
        through_json = jpenv.Position.from_dict(json.loads(json.dumps(position.to_dict())))
        copies = [copy.deepcopy(position), pickle.loads(pickle.dumps(position)), through_json]
        original = position.copy()
        rng = np.random.default_rng(0)
        for _ in range(30):
            if not original.done:
                action = rng.choice(original.legal_actions())
                reward = original.apply(action).tolist()
                assert [each.apply(action).tolist() for each in copies] == [reward] * 3
        assert [each.to_dict() for each in copies] == [original.to_dict()] * 3


@each_setting
def test_nothing_hidden_reaches_a_seat(name, options):
    game = jpenv.game(name, **options)
    rng = np.random.default_rng(3)
    different = 0
    for position in random_play(game, 3, every=11):
        for seat in {position.seat, int(rng.integers(game.players))}:
            twin = twin_of(position, seat, rng)
            different += twin.to_dict()["state"] != position.to_dict()["state"]
            # The twin is a loaded position, which knows no past events. test_briefing.py covers those.
            loaded = jpenv.Position.from_dict(position.to_dict())
            for encoder in game.ruleset.encoders():
                original = loaded if game.encoder(encoder).uses_events else position
                assert np.array_equal(twin.observe(seat, encoder), original.observe(seat, encoder)), encoder
            assert np.array_equal(twin.action_mask(seat), position.action_mask(seat))
            assert twin.key(seat) == position.key(seat)
            assert twin.resample(seat, 5).to_dict() == position.resample(seat, 5).to_dict()
            assert twin.view(seat, 5).resample().to_dict() == position.view(seat, 5).resample().to_dict()
    assert different > 0


@each_setting
def test_observations_stay_within_their_bounds(name, options):
    game = jpenv.game(name, **options)
    spaces = {encoder: game.encoder(encoder).space for encoder in ("flat", "actions")}
    for position in random_play(game, 4, every=3):
        assert game.state_encoder().space.contains(position.state())
        for encoder, space in spaces.items():
            assert all(space.contains(position.observe(seat, encoder)) for seat in range(game.players))
        assert np.array_equal(position.observe(encoder="actions").any(axis=1), position.action_mask())


@each_game
def test_one_network_fits_every_option_of_a_component_set(name):
    games = [jpenv.game(name, **options) for options in CASES[name].OPTIONS if "components" not in options]
    for encoder in ("flat", "actions"):
        assert len({game.encoder(encoder).space.shape for game in games}) == 1
    assert len({game.ruleset.action_names for game in games}) == 1


@each_game
def test_a_state_takes_at_most_two_kilobytes(name):
    assert jpenv.game(name).start(0).states.nbytes <= 2048
