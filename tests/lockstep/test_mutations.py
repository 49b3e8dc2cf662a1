"""The mutations themselves are played by `python -m tests.lockstep.mutation <game>`."""

import pytest

from .mutation import GAMES, mutations_of


@pytest.mark.parametrize("name", GAMES)
def test_every_mutation_still_fits_the_source(name):
    assert [mutation.rule for mutation in mutations_of(name) if not mutation.applies()] == []
