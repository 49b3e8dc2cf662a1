"""`rules_text()` and the `text-v1` observation."""

import copy
import re
from pathlib import Path

import pytest

import jpenv
import jpenv_agents
from tests.games import each_game, each_setting, random_play

SAMPLES = Path(__file__).parent / "samples"
OPTIONS = {"parts": {"players": 3, "items": 2, "components": "mini"}, "world": {"players": 2}}


def listed_moves(text):
    return dict(line[2:].partition(" | ")[::2] for line in text.splitlines() if line.startswith("- "))


def sample(name):
    game = jpenv.game(name, **OPTIONS[name])
    return (
        "\n\n-----\n\n".join(each.observe(encoder="text-v1") for each in random_play(game, 2, every=9)) + "\n"
    )


@each_game
def test_the_version_does_not_change(name):
    assert sample(name) == (SAMPLES / f"{name}-text-v1.txt").read_text(encoding="utf-8")


@each_game
def test_the_bare_name_is_still_the_first_version(name):
    assert jpenv.game(name).encoder("text").name == "text-v0"


@each_setting
def test_it_lists_the_legal_moves_and_shows_nothing_hidden(name, options):
    game = jpenv.game(name, **options)
    space = game.encoder("text-v1").space
    for position in random_play(game, 1, every=19, most=300):
        for seat in (position.seat, (position.seat + 1) % game.players):
            text = position.observe(seat, "text-v1")
            assert set(text) <= space.character_set and "None" not in text and "np." not in text
            legal = position.action_mask(seat).nonzero()[0]
            assert list(listed_moves(text)) == list(map(game.action_name, legal))
            assert position.resample(seat, 3, events=True).observe(seat, "text-v1") == text
            assert position.view(seat, events=True).observe("text-v1") == text


@pytest.mark.parametrize("hands", ["open", "concealed"])
def test_a_rivals_secret_tile_and_peek_are_not_told(hands):
    def told(first, second, seat):
        state = {
            "tiles": {"0": first, "1": "plant", "2": second, "4": "plant", "5": "plant"},
            "face_down": [0, 2],
            "players": [{"amber": 1, "items": ["Ground Radar"]}, {}],
        }
        options = {"components": "mini", "items": 1, "hands": hands}
        position = jpenv.Position.from_dict({"game": "parts", "options": options, "state": state})
        for move in ("buy tile 0", "play Ground Radar", "peek at tile 2"):
            position.apply(move)
        return position.observe(seat, "text-v1")

    parts = ("Triceratops 1", "Tyrannosaurus 2")
    assert "Seat 0: peek at tile 2. Only seat 0 sees it." in told(*parts, 1)
    assert told(*parts, 1) == told(*reversed(parts), 1)
    assert "Seat 0: peek at tile 2. It is Tyrannosaurus 2." in told(*parts, 0)


@pytest.mark.parametrize("hands", ["open", "concealed"])
def test_prices_and_splits_come_true_in_parts(hands):
    game = jpenv.game("parts", components="mini", players=3, items=2, hands=hands)
    checked = set()
    for position in (each for seed in range(4) for each in random_play(game, seed, every=2)):
        seat = position.seat
        for move, details in listed_moves(position.observe(encoder="text-v1")).items():
            after = position.copy()
            after.apply(move)
            events = {each.kind: each for each in after.events}
            if (price := re.match(r"(\d) chisel", details)) and "split" not in events:
                assert position.record.sharp[seat] - after.record.sharp[seat] == int(price[1])
                checked.add("chisels")
            if (price := re.search(r"(?:^|; )(\d) amber", details)) and "turn up" not in events:
                assert (events["pay"].amount if "pay" in events else 0) == int(price[1])
                checked.add("amber")
            assert ("breaks off" in details) == ("split" in events)
            if first := re.search(r"seat (\d) picks (\d+) first", details):
                assert (events["claim"].seat, events["claim"].amount) == (int(first[1]), int(first[2]))
                checked.add("split")
            if "face down" not in details and not after.done:
                assert ("completes" in details) == ("complete" in events)
    assert checked == {"chisels", "amber", "split"}


def good_play(game, seed):
    agent = jpenv_agents.load("heuristic", game)
    position = game.start(seed)
    while not position.done:
        yield position
        position.apply(agent.act(position.view(seed=0)))


def test_odds_are_the_true_ones_in_world():
    game = jpenv.game("world", players=3)
    gains = {"dig": "bottom_row", "research": "top_row", "shop": "phase", "use": "entertainment"}
    checked = set()
    for position in (each for seed in range(2) for each in good_play(game, seed)):
        if position.record.phase != 2 or (position.seat + 1) % 3 == position.record.hammond:
            continue
        for move, details in listed_moves(position.observe(encoder="text-v1")).items():
            if (field := gains.get(move.split()[0])) and "for 0 entertainment" not in details:
                outcomes = position.successors(move, seed=0)
                chance = sum(p for p, after in outcomes if after.record[field] != position.record[field])
                assert outcomes.exact
                assert int(re.search(r"(\d+)%", details)[1]) == pytest.approx(100 * chance, abs=1)
                checked.add(field)
    assert checked == set(gains.values())


@each_game
def test_envs_and_batches_tell_what_happened_as_a_position_does(name):
    game = jpenv.game(name, observation="text-v1", **OPTIONS[name])
    batch = jpenv.batch(game)
    step = batch.reset(0)
    position = batch.position(0)
    turns = jpenv.env(game)
    turns.reset(options={"position": position})
    while not position.done:
        assert step.observation[0] == position.observe() == turns.last()[0]["observation"]
        (action,) = batch.random_actions()
        step = batch.step([action])
        turns.step(action)
        position.apply(action)
    assert step.final.observations[0, 1] == position.observe(1)
    assert "what followed" in position.observe(1) and "what followed" not in step.observation[0]
    solo = jpenv.gym_env(game, seat=1, opponents="random")
    text, _ = solo.reset(seed=0)
    assert "The moves so far:\nSeat 0: " in text and text == solo.position.observe(1)


@each_setting
def test_the_rules_name_every_move_that_comes_up(name, options):
    game = jpenv.game(name, **options)
    rules = game.rules_text()
    legal = {action for position in random_play(game, 0) for action in position.legal_actions()}
    for kind in game.ruleset.action_kinds:
        if legal & set(map(game.action_id, kind.names)):
            for pattern in kind.pattern.split(", "):
                assert f"`{pattern.partition('<')[0]}" in rules


@pytest.mark.parametrize(
    ("name", "option"),
    [
        *(
            ("parts", {key: value})
            for key, value in {
                "players": 3,
                "items": 1,
                "hands": "concealed",
                "max_turns": 9,
                "wilds": "any",
                "components": "mini",
            }.items()
        ),
        *(
            ("world", {key: value})
            for key, value in {
                "players": 2,
                "mission": "hard",
                "errata": False,
                "harder_continuous": True,
                "harder_sixth_round": True,
                "max_rounds": 9,
            }.items()
        ),
    ],
)
def test_the_rules_follow_every_option(name, option):
    assert jpenv.game(name, **option).rules_text() != jpenv.game(name).rules_text()


def sourced_numbers(data, path=()):
    if isinstance(data, dict) and type(data.get("value")) is int:
        yield path
    elif isinstance(data, dict | list):
        # The first of a list stands for the others.
        for key in data if isinstance(data, dict) else range(min(len(data), 1)):
            yield from sourced_numbers(data[key], (*path, key))


@each_game
def test_every_number_of_the_components_shows_in_the_rules_or_the_observation(name):
    def texts(game):
        return game.rules_text(), re.findall("Dice: .*", game.start(0).observe(encoder="text-v1"))

    standard = jpenv.game(name)
    data = standard.components.model_dump(mode="json")
    playable = 0
    for path in sourced_numbers(data):
        changed = entry = copy.deepcopy(data)
        for key in path:
            entry = entry[key]
        entry["value"] += 1 if entry["value"] < 3 else -1
        try:
            game = jpenv.game(name, components=changed)
        except jpenv.ComponentError:
            continue
        playable += 1
        assert texts(game) != texts(standard), path
    assert playable >= 4
