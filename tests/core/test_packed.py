"""The packed form of `actions` holds the legal rows of the whole form, and nothing else."""

import numpy as np
import pytest

import jpenv
from tests.games import each_game


def check_same(packed, observations, masks):
    parents, ids = masks.nonzero()
    assert np.array_equal(packed.parents, parents) and np.array_equal(packed.ids, ids)
    assert packed.offsets.tolist() == [0, *np.cumsum(masks.sum(axis=1, dtype=int))]
    assert packed.rows.dtype == np.int8 and np.array_equal(packed.rows, observations[parents, ids])


@each_game
@pytest.mark.parametrize("threads", [1, 3])
def test_a_batch_packs_its_legal_rows_until_every_game_is_over(name, threads):
    batch = jpenv.batch(name, 30, threads=threads, autoreset=False)
    batch.reset(seed=0)
    sizes = set()
    while not batch.done.all():
        packed = batch.packed_actions()
        check_same(packed, batch.observe(encoder="actions"), batch.action_mask())
        sizes.add(len(set(packed.parents.tolist())))
        for _ in range(25):
            batch.advance(batch.random_actions())
    assert 30 in sizes and len(sizes) > 1
    assert batch.packed_actions().offsets.tolist() == [0] * 31


@each_game
def test_chosen_seats_and_rows_and_views_are_packed_alike(name):
    batch = jpenv.batch(name, 12)
    batch.reset(seed=1)
    for _ in range(40):
        batch.advance(batch.random_actions())
    rows = [7, 7, *range(12)]
    masks = batch.action_mask(1, rows)
    assert 0 < masks.any(axis=1).sum() < len(rows)
    check_same(batch.packed_actions(1, rows), batch.observe(1, "actions", rows), masks)
    check_same(batch.views().packed_actions(), batch.observe(encoder="actions"), batch.action_mask())
    assert batch.packed_actions(rows=[]).rows.shape[0] == 0
