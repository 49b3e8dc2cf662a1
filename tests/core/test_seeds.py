"""The quick ways to a single key, view or resample give what the general ways give."""

import pickle

import numpy as np
import pytest

import jpenv
from jpenv.core.events import Recorder
from jpenv.core.seeds import Stream, first_key, keys


@pytest.mark.parametrize("stream", Stream)
def test_the_first_key_is_numpys(stream):
    drawn = np.random.default_rng(0).integers(2**63, size=100) >> np.arange(100) % 63
    for seed in (0, 2**32 - 1, 2**32, 2**63 - 1, 2**63, 2**200, np.uint8(7), *drawn):
        assert first_key(seed, stream) == keys(seed, stream).item()


@pytest.mark.parametrize("seed", [-1, True, 1.0, "1"])
def test_the_first_key_refuses_what_is_no_seed(seed):
    with pytest.raises(jpenv.OptionError, match="seed"):
        first_key(seed, Stream.AGENTS)


@pytest.mark.parametrize("name", ["parts", "world"])
def test_a_positions_view_and_resample_are_those_of_a_batch(name):
    position = jpenv.game(name).start(0)
    for seed in range(40):
        batch = jpenv.batch_from([position], history=True)
        view = position.view(seed=seed, events=True)
        general = batch.views(seed=seed, events=True)[0]
        assert np.array_equal(view._states, general._states)
        assert view.rng.random() == general.rng.random()
        assert pickle.loads(pickle.dumps(view)).recent_events == general.recent_events
        assert np.array_equal(position.resample(1, seed).states, batch.resample(1, [seed]).states)

        action = position.legal_actions()[seed % len(view.legal_actions)]
        played = Recorder(position.game, position.states.tobytes()).play(action)
        position.apply(action)
        assert position.last_step() == played
