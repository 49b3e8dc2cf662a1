import jpenv
from jpenv.drawing import svg
from jpenv.drawing.game_log import GameLog
from jpenv.world.drawing import wording


def log_of(name, state, rng=0, **options):
    position = jpenv.Position.from_dict({"game": name, "options": options, "rng": f"{rng:x}", "state": state})
    return GameLog(position, 0, [""] * position.game.players)


def test_a_split_is_told():
    state = {"tiles": {"0": "Pterodactyl", "1": "plant", "2": "plant"}, "players": [{"sharp": 1}, {}]}
    log = log_of("parts", state, components="mini")
    assert log.play("crack 0-1") == (0, "Seat 0: crack 0-1", ["Broken off: Pterodactyl."])
    assert log.play("pick Pterodactyl").events == ["Seat 0 completes Pterodactyl."]


def test_a_tile_bought_face_down_is_not_named():
    state = {
        "tiles": {"0": "Triceratops 1", "1": "plant", "2": "plant"},
        "active": 1,
        "players": [{}, {"amber": 1}],
    }
    assert log_of("parts", state, components="mini").play("buy tile 0").events == ["It is Triceratops 1."]
    assert log_of("parts", state | {"face_down": [0]}, components="mini").play("buy tile 0").events == []


def last_action_of_round(number, rng=0, **state):
    state |= {"phase": "act", "round": number, "seat": 1, "markers": [None, "trade zone"]}
    return log_of("world", state | {"danger_deck": {"unseen": ["Dinosaur Escape!"]}}, rng, players=2)


def test_the_grey_icon_draws_a_card_without_a_roll():
    log = last_action_of_round(6, enclosures={"Enclosure A": ["Velociraptor"]})
    assert log.play("pass").events == [
        "Danger card: Dinosaur Escape! (every carnivore escapes).",
        "Escaped: Velociraptor.",
    ]


def test_a_card_is_told_only_when_the_timer_test_fails():
    outcomes = set()
    for rng in range(30):
        log = last_action_of_round(1, rng)
        events = log.play("pass").events
        (roll,) = log.position.to_dict()["state"]["rolls"]
        failed = sum(roll["dice"]) < roll["target"]
        assert events[0].startswith(f"Timer: Seat 0 rolls {', '.join(map(str, roll['dice']))}:")
        told = ["Danger card: Dinosaur Escape! (every carnivore escapes).", "Danger goes from 1 to 2."]
        assert events[1:] == (told if failed else [])
        outcomes.add(failed)
    assert outcomes == {True, False}


def test_the_last_roll_stays_in_view_until_the_next():
    log = last_action_of_round(1)
    assert "No dice" in "".join(svg.elements(log.artist.scene()))
    log.play("pass")
    log.play("place on dig site")
    assert "No dice" not in "".join(svg.elements(log.artist.scene()))


def test_conditions_are_put_into_words():
    buildings = {each.name.value: each for each in jpenv.game("world").components.buildings}
    assert {
        name: wording.condition(buildings[name].condition.value, 3)
        for name in ("Aviary", "Isla Nublar Resort", "Innovation Centre", "Monorail")
    } == {
        "Aviary": "Pteranodon",
        "Isla Nublar Resort": "2 big predators or 2 big herbivores or (1 big predator and 1 big herbivore)",
        "Innovation Centre": "6 developments in play",
        "Monorail": "all spaces built on and entertainment 12+",
    }
