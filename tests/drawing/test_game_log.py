import jpenv
from jpenv.drawing import pictures
from jpenv.drawing.artist import GameLog
from jpenv.world import explaining


def log_of(name, state, rng=0, **options):
    position = jpenv.Position.from_dict({"game": name, "options": options, "rng": f"{rng:x}", "state": state})
    return GameLog(position, 0, [""] * position.game.players)


def test_a_split_is_told():
    state = {"tiles": {"0": "Pterodactyl", "1": "plant", "2": "plant"}, "players": [{"sharp": 1}, {}]}
    log = log_of("parts", state, components="mini")
    told = [
        "The slab splits. Chisels along the break: 1 of seat 0.",
        "Chisels that come back dull: 1 of seat 0.",
        "Broken off: Pterodactyl.",
        "Seat 0 ranks highest of those still to pick, and picks 1 tile.",
    ]
    assert log.play("crack 0-1") == (0, "Seat 0: crack 0-1", told)
    told = ["Seat 0 completes Pterodactyl.", "Seat 0 earns 1 amber for the skeleton."]
    assert log.play("pick Pterodactyl").events == told


def test_a_tile_bought_face_down_is_not_named():
    state = {
        "tiles": {"0": "Triceratops 1", "1": "plant", "2": "plant"},
        "active": 1,
        "players": [{}, {"amber": 1}],
    }
    for face_down, told in (([], "It is Triceratops 1."), ([0], "Only seat 1 sees it.")):
        log = log_of("parts", state | {"face_down": face_down}, components="mini")
        assert log.play("buy tile 0").events == ["Seat 1 pays 1 amber.", told]


def last_action_of_round(number, rng=0, **state):
    state |= {"phase": "act", "round": number, "seat": 1, "markers": [None, "trade zone"]}
    return log_of("world", state | {"danger_deck": {"unseen": ["Dinosaur Escape!"]}}, rng, players=2)


def test_the_grey_icon_draws_a_card_without_a_roll():
    log = last_action_of_round(6, enclosures={"Enclosure A": ["Velociraptor"]})
    assert log.play("pass").events == [
        "Danger card for the grey icon: Dinosaur Escape! (every carnivore escapes).",
        "Escaped: Velociraptor.",
        "Round 7 begins.",
    ]


def test_a_card_is_told_only_when_the_timer_test_fails():
    outcomes = set()
    for rng in range(30):
        log = last_action_of_round(1, rng)
        events = log.play("pass").events
        (roll,) = log.position.to_dict()["state"]["rolls"]
        failed = sum(roll["dice"]) < roll["target"]
        assert events[0].startswith(f"Timer: Seat 0 rolls {', '.join(map(str, roll['dice']))}:")
        told = [
            "Danger rises by 1 for the failed timer test.",
            "Danger card for the failed timer test: Dinosaur Escape! (every carnivore escapes).",
        ]
        assert events[1:] == [*(told if failed else []), "Round 2 begins."]
        outcomes.add(failed)
    assert outcomes == {True, False}


def test_the_last_roll_stays_in_view_until_the_next():
    log = last_action_of_round(1)
    assert "No dice" in "".join(pictures.elements(log.artist.scene()))
    log.play("pass")
    log.play("place on dig site")
    assert "No dice" not in "".join(pictures.elements(log.artist.scene()))


def test_conditions_are_put_into_words():
    buildings = {each.name.value: each for each in jpenv.game("world").components.buildings}
    assert {
        name: explaining.condition(buildings[name].condition.value, 3)
        for name in ("Aviary", "Isla Nublar Resort", "Innovation Centre", "Monorail")
    } == {
        "Aviary": "Pteranodon",
        "Isla Nublar Resort": "2 big predators or 2 big herbivores or (1 big predator and 1 big herbivore)",
        "Innovation Centre": "6 developments in play",
        "Monorail": "all spaces built on and entertainment 12+",
    }
