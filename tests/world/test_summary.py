"""What evaluation reports about an ended game."""

from .teams import position


def test_a_lost_game_reports_its_rounds_and_what_it_lacked():
    park = {"Enclosure A": ["Tyrannosaurus Rex"], "Enclosure E": ["Gallimimus", "Protoceratops"]}
    trouble = {"danger": 19, "escaped": ["Tyrannosaurus Rex"], "continuous": "Outbreak"}
    game = position(phase="act", actor=3, round=9, entertainment=6, enclosures=park, **trouble)
    game.apply("pass")
    assert game.terminated
    assert game.summary() == {
        "rounds": 9,
        "danger": 20,
        "missing dinosaurs": 4,
        "missing medals": 2,
        "missing entertainment": 8,
        "escape in progress": 1,
        "continuous card": 1,
        "dead end": 0,
    }


def test_a_park_whose_pens_cannot_take_the_rest_reports_a_dead_end():
    """Hard asks for four small predators, and they need all four single pens."""
    park = {
        "Enclosure E": ["Apatosaurus", "Stegosaurus"],
        "Enclosure F": ["Ankylosaurus", "Sinoceratops"],
        "Enclosure G": ["Gallimimus", "Protoceratops", "Stygimoloch"],
        "Enclosure H": ["Tyrannosaurus Rex", "Carnotaurus", "Baryonyx"],
    }
    assert position({"mission": "hard"}, enclosures=park).summary()["dead end"] == 0
    park["Enclosure A"] = ["Triceratops Baby"]
    assert position({"mission": "hard"}, enclosures=park).summary()["dead end"] == 1
