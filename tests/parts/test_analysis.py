"""The estimates behind the `actions` encoder, against slow searches and against what then happens."""

from itertools import chain, combinations

import numpy as np
import pytest

import jpenv
from jpenv.compiled.primitives import members_of, scratch
from jpenv.parts.estimates.cuts import CUTS, SHORT_CUT, find_cuts
from jpenv.parts.outline import reach
from jpenv.parts.terms import Phase


def positions(game, seed, every):
    position = game.start(seed)
    rng = np.random.default_rng(seed)
    while not position.done:
        if len(position.moves) % every == 0 and position.record.slab and position.record.phase == Phase.MAIN:
            yield position
        position.apply(int(rng.choice(position.legal_actions())))


def pieces_after(position, cracked):
    outline = position.game.components.outline
    state = position.record
    links = [[] for _ in outline.cells]
    for gap, (a, b) in enumerate(outline.gaps):
        if state.crack_cost[gap] and gap not in cracked:
            links[a].append(b)
            links[b].append(a)
    left = set(members_of(state.slab))
    pieces = []
    while left:
        pieces.append(reach(min(left), links))
        left -= pieces[-1]
    return pieces


def found_cuts(position):
    cuts = scratch(CUTS)
    find_cuts(position.game.ruleset.rules, position.record, cuts)
    return [
        (frozenset(cuts.gaps[cut, : cuts.length[cut]].tolist()), set(members_of(cuts.half[cut])))
        for cut in range(cuts.found)
    ]


@pytest.mark.parametrize("components", ["standard", "retail"])
def test_each_cut_splits_off_its_half_and_needs_all_its_gaps(components):
    lengths = set()
    for position in positions(jpenv.game("parts", components=components), 1, every=23):
        for gaps, half in found_cuts(position):
            pieces = pieces_after(position, gaps)
            assert len(pieces) == 2 and half in pieces and len(half) == min(map(len, pieces))
            assert len(pieces_after(position, gaps - {max(gaps)})) == 1
            lengths.add(len(gaps))
    assert lengths >= set(range(1, 9))


def test_every_short_cut_is_found_once():
    checked = 0
    for position in positions(jpenv.game("parts", components="mini"), 2, every=5):
        open_gaps = np.flatnonzero(position.record.crack_cost).tolist()
        expected = []
        if len(open_gaps) > 20:
            continue
        for length in range(1, SHORT_CUT + 1):
            for gaps in map(frozenset, combinations(open_gaps, length)):
                if not any(cut < gaps for cut in expected) and len(pieces_after(position, gaps)) > 1:
                    expected.append(gaps)
        found = [gaps for gaps, _ in found_cuts(position) if len(gaps) <= SHORT_CUT]
        assert sorted(map(sorted, found)) == sorted(map(sorted, expected))
        checked += len(expected)
    assert checked > 50


@pytest.mark.parametrize("players", [2, 4])
def test_a_crack_shares_out_the_tiles_that_its_row_foretells(players):
    game = jpenv.game("parts", players=players, observation="actions")
    splits = 0
    columns = game.encoder().slices
    for position in positions(game, 3, every=1):
        rows = position.observe()
        for action in np.flatnonzero(rows[:, columns["is_crack"]]):
            after = position.copy()
            picks = []
            after.apply(action)
            if after.record.phase == Phase.CHOOSE_HALF or position.record.slab.item().bit_count() == 2:
                continue
            size = int(after.record.pool.sum())
            while after.record.phase == Phase.PICK:
                picks.append(after.seat == position.seat)
                after.apply(after.legal_actions()[0])
            told = [
                rows[action, columns[name]].item() for name in ("split_size", "split_own", "split_others")
            ]
            assert told == [size, sum(picks), len(picks) - sum(picks)]
            splits += size > 0
    assert splits > 20


@pytest.mark.parametrize("components", ["standard", "retail", "mini"])
def test_a_tile_opens_the_cut_that_its_row_foretells(components):
    game = jpenv.game("parts", components=components, players=3, observation="actions-v1")
    columns = game.encoder().slices
    foretold = []
    for position in chain.from_iterable(positions(game, seed, every=1) for seed in range(4)):
        rows = position.observe()
        for action in np.flatnonzero(rows[:, columns["opened_cost"]]):
            after = position.copy()
            after.apply(action)
            # A bone pile stays where it is.
            if after.record.slab != position.record.slab and not position.record.ignore_rocks:
                later = after.observe()[after.legal_actions()[0]]
                cost, size = (rows[action, columns[name]].item() for name in ("opened_cost", "cut_size"))
                foretold.append(later[columns["size_by_cost"]][:cost].max() >= size)
    # The search for plain cuts misses some of those with more than four gaps.
    assert len(foretold) > 30 and np.mean(foretold) > 0.95


def test_the_detailed_rows_hold_the_plain_ones():
    game = jpenv.game("parts", players=4, items=2, hands="concealed")
    plain, detailed = game.encoder("actions-v0").slices, game.encoder("actions-v1").slices
    for position in positions(game, 5, every=7):
        old, new = (position.observe(encoder=name) for name in ("actions-v0", "actions-v1"))
        assert all(np.array_equal(old[:, place], new[:, detailed[name]]) for name, place in plain.items())
