"""Bad options, component files and positions get an error that names the cause."""

import json
import warnings

import pytest

import jpenv
from jpenv.world.components import SETS
from tests.lockstep.world.changed_sets import pinned

from .teams import position

NOBODY = [None] * 4


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"players": 1}, "players: 1 is not valid.*2 to 6"),
        ({"players": 7}, "players: 7 is not valid.*2 to 6"),
        ({"players": 2.5}, "players: 2.5 is not valid"),
        ({"mission": "impossible"}, "mission 'impossible'.*easy.*medium.*hard"),
        ({"mision": "easy"}, "mision.*mission"),
        ({"errata": "perhaps"}, "errata"),
        ({"max_rounds": 0}, "max_rounds: 0 is not valid"),
        ({"employees": 4}, "employees: 4 is not valid"),
        ({"employees": ["Director", "Mascot"]}, "name 4 different employees"),
        ({"players": 2, "employees": ["Mascot", "mascot"]}, "name 2 different employees"),
        ({"players": 2, "employees": ["Director", "Janitor"]}, "Janitor.*Researcher"),
        ({"observation": "pixels"}, "pixels.*flat.*actions"),
        ({"reward": "score"}, "score.*progress"),
    ],
)
def test_a_bad_option_is_refused(options, complaint):
    with pytest.raises(jpenv.OptionError, match=complaint):
        jpenv.game("world", **options)


def test_names_may_be_given_in_any_letter_case_and_as_one_text():
    game = jpenv.game("World", players=2, mission="HARD", employees="director, dinosaur  expert")
    assert (game.options["mission"], game.options["employees"]) == ("hard", ["Director", "Dinosaur Expert"])


def test_a_named_line_up_that_cannot_win_on_its_dice_gets_a_warning():
    with pytest.warns(
        UserWarning, match="Director, Mascot cannot always win.*dig, research or pen"
    ) as caught:
        jpenv.game("world", players=2, employees=["Director", "Mascot"])
    assert caught[0].filename == __file__


@pytest.mark.parametrize("players", range(2, 7))
def test_no_default_line_up_gets_that_warning(players):
    line_up = jpenv.game("world", players=players).start(0).to_dict()["state"]["employees"]
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert jpenv.game("world", players=players, mission="hard", employees=line_up).players == players


def changed(path, value):
    content = place = pinned()
    *steps, last = [int(step) if step.isdigit() else step for step in path.split(".")]
    for step in steps:
        place = place[step]
    place[last] = value
    return content


def enclosures(*pens):
    return [{"name": f"Pen {number}", "pens": size} for number, size in enumerate(pens)]


def condition(kind, **keys):
    return {"kind": kind, **keys}


@pytest.mark.parametrize(
    ("path", "value", "complaint"),
    [
        ("format", 2, "format"),
        ("game", "parts", "for 'parts', not 'world'"),
        ("board.row_tiles", 0, r"board.row_tiles.*0 is not valid"),
        ("board.enclosures.0.pens", 4, r"enclosures\[0\].pens.*1 to 3"),
        ("board.enclosures.0.name", "Gift Shop", "'Gift Shop' is there twice"),
        ("tracks.silver", 3, "bronze < silver < gold"),
        ("timer.abilities", ["finance"], "timer.abilities"),
        ("employees.0.finance", 4, r"employees\[0\].finance.*1 to 3"),
        ("employees.0.finance", {"value": 2, "source": "hearsay"}, "source.*hearsay"),
        ("line_ups.0", ["Director", "Director"], r"line_ups\[0\].*2 different employees"),
        ("line_ups.0", ["Director", "Mascot"], r"line_ups\[0\].*cannot win the mission 'easy'"),
        ("dinosaurs.1.name", "tyrannosaurus rex", "is there twice"),
        ("dinosaurs.0.group", "fish", "fish.*big predator"),
        ("missions.2.big_predators", 4, "mission 'hard' cannot be met.*no filling"),
        ("missions.0.entertainment", 21, "mission 'easy' cannot be met.*track ends at 20"),
        ("board.enclosures", enclosures(3, 3, 3, 1, 1), "mission 'hard' cannot be met"),
        ("board.enclosures", enclosures(3, 3, 1), "mission 'medium' cannot be met"),
        ("danger_cards.0.effects", [{"kind": "meteor"}], r"danger_cards\[0\].*effect 'meteor'.*raise_danger"),
        ("developments.0.effects", [{"kind": "teleport"}], r"developments\[0\].*effect 'teleport'.*bonus"),
        ("developments.0.effects", [{"kind": "bonus", "ability": "finance"}], "needs the key 'amount'"),
        ("danger_cards.0.effects", [{"kind": "escape", "amount": 2}], "takes no 'amount'"),
        ("danger_cards.0.effects", [{"kind": "forbid_buildings"}], "needs a `neutralise` test"),
        ("danger_cards.0.effects", [{"kind": "escape"}, {"kind": "escape"}], "'escape' is there twice"),
        ("danger_cards.0.effects", [{"kind": "escape", "names": ["Nessie"]}], "Dinosaur Escape!.*Nessie"),
        ("danger_cards", pinned()["danger_cards"][1:2], "all are continuous"),
        ("danger_cards.1.neutralise.target", 19, "nobody can pass the construction test of Malfunction"),
        ("buildings.0.condition", condition("weather"), "condition 'weather'.*dinosaurs"),
        ("buildings.0.condition", condition("entertainment", level=21), "Botanical Garden.*can never hold"),
        (
            "buildings.0.condition",
            condition("any_of", of=[condition("all_spaces_built")] * 5),
            "Botanical Garden: the condition is too long",
        ),
        ("buildings", pinned()["buildings"][1:3], "none can raise entertainment from 1"),
        ("dinosaurs", [{**tile, "medal": "gold"} for tile in pinned()["dinosaurs"]], "0 are bronze.*two of"),
    ],
)
def test_a_broken_component_file_is_refused_with_its_name(tmp_path, path, value, complaint):
    file = tmp_path / "my-box.yaml"
    file.write_text(json.dumps(changed(path, value)))
    with pytest.raises(jpenv.ComponentError, match=f"(?s)my-box.yaml.*{complaint}"):
        jpenv.game("world", components=file)


def test_a_copy_of_the_standard_file_plays_with_a_corrected_value(tmp_path):
    file = tmp_path / "my-box.yaml"
    text = (SETS / "standard.yaml").read_text()
    file.write_text(text.replace("main_street_target: {value: 6, source: assumed}", "main_street_target: 9"))
    state = {"phase": "act", "markers": ["main street", None, None, None]}
    game = jpenv.Position.from_dict({"game": "world", "options": {"components": str(file)}, "state": state})
    game.apply("shop")
    assert game.to_dict()["state"]["rolls"][0]["target"] == 9


def test_the_standard_file_marks_the_source_of_every_value():
    assert '"user"' not in jpenv.game("world").components.model_dump_json()


@pytest.mark.parametrize(
    ("state", "complaint"),
    [
        ({"dinosaurs": []}, "dinosaurs"),
        ({"phase": "lunch"}, "lunch.*place"),
        ({"danger": 21}, "danger: 21 is too high"),
        ({"danger": 20}, "'terminated' exactly when"),
        ({"entertainment": 0}, "entertainment: 0 is not valid"),
        ({"round": 201}, "round: 201 is too high"),
        ({"hammond": 4}, "hammond: give a seat from 0 to 3"),
        ({"seat": 2}, "seat 0 decides"),
        ({"employees": ["Director"] * 4}, "4 different employees"),
        ({"top_row": ["Nessie"]}, "top_row.*Nessie"),
        ({"top_row": ["Baryonyx"], "bottom_row": ["Baryonyx"]}, "Baryonyx is already in bottom_row"),
        ({"top_row": ["Baryonyx", "Gallimimus", "Pteranodon", "Apatosaurus"]}, "room for only 3"),
        ({"bag": [], "dig_site": ["Baryonyx"]}, "while the bag has a tile, it must have 6"),
        ({"enclosures": {"Enclosure E": ["Baryonyx"]}}, "Enclosure E takes exactly 2"),
        ({"enclosures": {"Enclosure E": ["Baryonyx", "Gallimimus"]}}, "must share one diet"),
        ({"escaped": ["Baryonyx"]}, "only tiles in `enclosures`"),
        ({"buildings": ["Aviary", "Monorail", "Gift Shop", "Food Court", "Gyrosphere"]}, "room for only 4"),
        ({"buildings": ["Aviary"], "building_deck": {"known": ["Aviary"]}}, "Aviary is already in buildings"),
        ({"removed_buildings": ["Aviary"]}, "only single-use buildings"),
        ({"developments": [[]]}, "one entry for each of the seats"),
        ({"continuous": "Sabotage"}, "that card is immediate"),
        ({"markers": ["Aviary", None, None, None]}, "Aviary is not in play"),
        ({"markers": ["trade zone", "trade zone", None, None]}, "trade zone has room for only 1"),
        ({"markers": [None, "dig site", None, None]}, "placed clockwise"),
        ({"phase": "hammond"}, "every seat has one"),
        ({"phase": "over"}, "'over' exactly when"),
        ({"phase": "deck", "markers": ["dig site", *NOBODY[1:]]}, "open one of these: main street"),
        ({"phase": "replace", "markers": ["dig site", *NOBODY[1:]]}, "swap: give it in the phase"),
        ({"phase": "consent", "markers": ["trade zone", *NOBODY[1:]], "asked": "Credit Line"}, "other than"),
        ({"phase": "pen", "markers": ["Enclosure E", *NOBODY[1:]], "chosen": ["Baryonyx"]}, "chosen: name"),
        ({"phase": "discard development", "markers": ["trade zone", *NOBODY[1:]]}, "holds more than 1"),
        ({"rolls": [{"seat": 0, "ability": "finance", "dice": [7], "target": 5}]}, "7 is not valid"),
    ],
)
def test_an_impossible_position_is_refused(state, complaint):
    with pytest.raises(jpenv.PositionError, match=complaint):
        position(**state)


def test_an_illegal_action_is_named_and_changes_nothing():
    game = jpenv.game("world").start(0)
    before = game.to_dict()
    with pytest.raises(jpenv.IllegalActionError, match="'shop'.*not legal for seat 0.*place on dig site"):
        game.apply("shop")
    assert game.to_dict() == before
