"""The successors of a position, against the independent model, and the two halves of a step."""

import json
from collections import Counter
from itertools import combinations, islice, product

import numpy as np
import pytest

import jpenv
from jpenv.compiled.engine import NO_ACTION
from jpenv.compiled.jit import Kernel
from jpenv.compiled.primitives import record_at
from jpenv.world.engine import ENGINE
from jpenv.world.records import RULES, STATE
from jpenv.world.terms import NOWHERE, Phase
from tests.games import random_play
from tests.lockstep.harness import game_of
from tests.lockstep.world import abilities, danger, model, plan
from tests.lockstep.world.changed_sets import pinned

from .cases import DECKS
from .teams import position

# By the number of dice: one throw for each total, and how many throws have that total.
THROWS = {dice: {sum(each): each for each in product(range(1, 7), repeat=dice)} for dice in (1, 2, 3)}
WAYS = {dice: Counter(map(sum, product(range(1, 7), repeat=dice))) for dice in (1, 2, 3)}


class Unchosen(Exception):
    """The model came to a chance that the path does not decide yet. It holds the number of options."""


class Path:
    """Stands in for the model's `Chance`, and makes the given choices."""

    revealed = False

    def __init__(self, choices):
        self.choices = list(choices)
        self.probability = 1.0

    def choose(self, weights):
        options = [option for option, weight in weights.items() if weight]
        if not self.choices:
            raise Unchosen(len(options))
        option = options[self.choices.pop(0)]
        self.probability *= weights[option] / sum(weights.values())
        return option

    def dice(self, number):
        return list(THROWS[number][self.choose(WAYS[number])])

    def tiles(self, number, bag, dig_site):
        return self.choose(dict.fromkeys(combinations(bag, number), 1))

    def card(self, deck):
        if not deck.unseen:
            return deck.draw()
        card = self.choose(dict.fromkeys(deck.unseen, 1))
        deck.unseen.remove(card)
        return card


def distribution(play):
    """The probability of each result of `play(path)`."""
    results = Counter()
    waiting = [()]
    while waiting:
        choices = waiting.pop()
        path = Path(choices)
        try:
            result = play(path)
        except Unchosen as chance:
            waiting += [(*choices, option) for option in range(chance.args[0])]
        else:
            results[result] += path.probability
    return results


def as_known(state):
    decks = {deck: {**state[deck], "unseen": sorted(state[deck]["unseen"])} for deck in DECKS}
    return json.dumps({**state, **decks, "rolls": None}, sort_keys=True)


@pytest.fixture
def by_the_model(monkeypatch):
    roll = abilities.passes
    odds = {}

    def passes(park, chance, *test, **helps):
        """Counts a test's throws on their own, which keeps the paths through the whole step few."""
        case = as_known(park.state()), test, tuple(helps.items())
        if case not in odds:
            odds[case] = distribution(lambda path: roll(park, path, *test, **helps))
        return chance.choose(odds[case])

    monkeypatch.setattr(abilities, "passes", passes)
    monkeypatch.setattr(danger, "passes", passes)
    monkeypatch.setattr(model, "Chance", lambda path: path)

    def outcomes(options, state, action):
        def play(path):
            game = model.Model(options, state, Counter())
            game.apply(action, path)
            return as_known(game.state())

        return distribution(play)

    return outcomes


def busy_play(game, seed):
    """Positions with an action for each. It passes only when it must, so that much is left to chance."""
    rng = np.random.default_rng(seed)
    now = game.start(seed)
    while not now.done:
        names = [game.action_name(action) for action in now.legal_actions()]
        useful = [name for name in names if name != "pass" and "Enclosure" not in name]
        action = str(rng.choice(useful or names))
        yield now, action
        now.apply(action)


@pytest.mark.parametrize("seed", range(12))
def test_the_outcomes_and_their_probabilities_are_the_models(seed, by_the_model):
    options = plan.table(seed).options
    most = 0
    for before, action in islice(busy_play(game_of("world", options), seed), 120):
        found = before.successors(action, seed=0, max_outcomes=250)
        if found.exact:
            listed = {as_known(after.to_dict()["state"]): probability for probability, after in found}
            assert len(listed) == len(found)
            assert listed == pytest.approx(by_the_model(options, before.to_dict()["state"], action))
            most = max(most, len(found))
    assert most > 4


def last_dig():
    """A dig that may pass or fail, with the timer to follow."""
    before = position({"players": 2}, phase="act", hammond=1, markers=["dig site", None])
    return before, before.game.action_id("dig " + before.to_dict()["state"]["dig_site"][0])


def test_a_tile_on_top_of_a_card_is_exact_or_sampled_as_the_budget_allows(by_the_model):
    before, dig = last_dig()
    found = before.successors(dig, seed=0)
    listed = {as_known(after.to_dict()["state"]): probability for probability, after in found}
    assert found.exact and len(found) > 100
    assert listed == pytest.approx(
        by_the_model(
            {"players": 2, "components": pinned()}, before.to_dict()["state"], before.game.action_name(dig)
        )
    )

    seeds = 3000
    batch = jpenv.batch_from([before] * seeds)
    sampled = batch.successors([dig] * seeds, samples=6, max_outcomes=20, seed=0)
    assert not sampled.exact.any() and np.diff(sampled.offsets).max() <= 6
    observations = np.concatenate([after.observe()[None] for _, after in found]).astype(float)
    true_mean = np.array([probability for probability, _ in found]) @ observations
    means = sampled.expectation(sampled.batch.observe())
    assert (abs(means.mean(axis=0) - true_mean) <= 4.5 * means.std(axis=0) / seeds**0.5 + 1e-9).all()


def test_a_pass_and_a_failure_with_the_same_effect_are_one_outcome():
    building = "Gift Shop"
    options = {"players": 2, "errata": False}
    state = {"phase": "act", "markers": [building, "dig site"], "buildings": [building]}
    rising = position(options, **state).successors("use building")
    at_the_end = position(options, **state, entertainment=20).successors("use building")
    assert len(rising) == 2
    assert [probability for probability, _ in at_the_end] == pytest.approx([1])


def test_recorded_rolls_are_possible_and_have_their_outcomes_effect():
    options = {"players": 2}
    checked = 0
    for before, action in busy_play(jpenv.game("world", **options), 0):
        for _, after in before.successors(action, seed=0, max_outcomes=0, samples=8):
            state = before.to_dict()["state"]
            played = after.to_dict()["state"]
            for deck in DECKS:
                # The model draws from the top, so the cards that this outcome drew must lie there.
                left = played[deck]["unseen"]
                drawn = [card for card in state[deck]["unseen"] if card not in left]
                went_under = [card for card in played[deck]["known"] if card in drawn]
                state[deck]["unseen"] = went_under + [c for c in drawn if c not in went_under] + left
            game = model.Model(options, state, Counter())
            game.apply(action, played)
            assert game.state() == played
            checked += len(played["rolls"])
    assert checked > 100


def test_one_seed_samples_the_same_tiles_for_different_actions():
    before = position({"players": 2}, phase="act", markers=["dig site", "laboratory"])
    dig_site = before.to_dict()["state"]["dig_site"]

    def tiles_drawn(tile, seed):
        found = before.successors(f"dig {tile}", seed=seed, max_outcomes=0, samples=4)
        return frozenset(each for _, after in found for each in after.to_dict()["state"]["dig_site"]) - {
            *dig_site
        }

    assert len(tiles_drawn(dig_site[0], 0)) == 2
    assert all(tiles_drawn(dig_site[0], seed) == tiles_drawn(dig_site[1], seed) for seed in range(10))
    assert len({tiles_drawn(dig_site[0], seed) for seed in range(10)}) > 3


def test_the_transposition_key_ignores_past_dice_and_the_key_does_not():
    before = position({"players": 2}, phase="act", markers=["main street", "dig site"])
    afters = [before.resample(0, seed=seed) for seed in range(40)]
    for after in afters:
        after.apply("shop")
    assert len({after.key() for after in afters}) > 10
    assert {after.transposition_key() for after in afters} == {
        after.transposition_key() for _, after in before.successors("shop")
    }
    assert len(before.successors("shop")) == 2


write_successors = ENGINE.successors
act = ENGINE.act
settle = ENGINE.settle
refresh = ENGINE.refresh


@Kernel
def stop_or_go_on(data, states, action, whole, afters, probabilities):
    rules = record_at(data, 0, RULES)
    state = record_at(states, 0, STATE)
    return write_successors(rules, state, action, 0, len(afters), 1, whole, whole, afters, probabilities)


@Kernel
def play_in_halves(data, states, action):
    rules = record_at(data, 0, RULES)
    state = record_at(states, 0, STATE)
    act(rules, state, action)
    stopped = state.unsettled
    settle(rules, state)
    refresh(rules, state)
    return stopped


def half(before, action, whole):
    afters = before.game.new_states(1024)
    probabilities = np.empty(1024)
    found, exact = stop_or_go_on.run(
        before.game.ruleset.data, before.states, action, whole, afters, probabilities
    )
    assert exact
    return [(probabilities[row], jpenv.Position(before.game, afters[row][None])) for row in range(found)]


def test_stopping_before_the_timer_and_going_on_gives_the_whole_steps_outcomes():
    before, dig = last_dig()
    stopped = half(before, dig, whole=False)
    assert len(stopped) == 1 + len(before.to_dict()["state"]["bag"])
    composed = Counter()
    for probability, between in stopped:
        state = between.record
        assert state.unsettled and state.phase == Phase.ACT and (state.marker == NOWHERE).all()
        for then, after in half(between, NO_ACTION, whole=True):
            composed[after.transposition_key()] += probability * then
    whole = {after.transposition_key(): probability for probability, after in before.successors(dig)}
    assert composed == pytest.approx(whole)


def test_real_play_in_two_halves_is_the_whole_step():
    stops = 0
    for before in random_play(jpenv.game("world"), 0):
        for action in before.legal_actions():
            whole = before.copy()
            whole.apply(action)
            halves = before.states.copy()
            stops += play_in_halves.run(before.game.ruleset.data, halves, action)
            assert halves.tobytes() == whole.states.tobytes()
    assert stops > 5
