"""What the browser table says about a position."""

import re

import pytest

import jpenv
from jpenv.drawing.artist import GameLog, artist_of
from jpenv.drawing.pictures import pieces_of

from .games import GAMES, played, samples


def guide_of(position):
    return position.game.ruleset.artist().guide(position, position.seat)


def why_not(position, action):
    assert position.game.action_id(action) not in position.legal_actions()
    return guide_of(position).why_not(position.game.action_id(action))


@pytest.mark.parametrize("title", GAMES)
def test_every_position_and_every_move_on_the_board_is_explained(title):
    for position in samples(title):
        guide = guide_of(position)
        assert guide.progress() and (guide.ending() if position.done else guide.decision())
        legal = position.legal_actions()
        assert all(map(guide.details, legal))
        pieces = pieces_of(artist_of(position, position.seat).table_scene(narrow=False))
        names = position.game.ruleset.action_names
        kinds = {names[action].split()[0] for action in legal} & {
            "crack",
            "buy",
            "sell",
            "place",
            "pen",
            "dig",
        }
        for action in (action for piece in pieces for action in piece.actions):
            # Where some moves of a kind are legal, a person will wonder about the others.
            if action.split()[0] in kinds and names.index(action) not in legal:
                assert why_not(position, action), action


def test_the_reasons_in_jurassic_parts():
    position = jpenv.game("parts").start(1)
    assert why_not(position, "end turn") == "you have 3 sharp chisels, and must crack until at most 1 is left"
    assert why_not(position, "buy sharpening") == "it costs 1 amber, and you have 0"
    assert why_not(position, "buy tile 22") == "bone piles on the slab are not for sale"
    position.apply("crack 0-2")
    first = min(position.legal_actions(), key=guide_of(position).place_in_list)
    assert position.game.action_name(first) == "crack 0-3"
    position.apply(first)
    assert guide_of(position).decision().startswith("The slab split, and one tile is left")


def test_the_reasons_in_jurassic_world():
    position = jpenv.game("world", players=2).start(0)
    position.apply("place on Enclosure E")
    assert why_not(position, "place on Enclosure E") == "every hexagon there has a marker"
    for action in ("place on laboratory", "keep hammond"):
        position.apply(action)
    assert "needs 2 dinosaurs of one diet" in guide_of(position).decision()
    assert why_not(position, "shop") == "your marker is on Enclosure E"


def log_of(game):
    replay = jpenv.Replay.of(played(game))
    log = GameLog(replay.start, 0, replay.names)
    for action in replay.actions:
        log.play(action)
    return log


def test_the_parts_of_a_score_add_up_to_it():
    log = log_of(jpenv.game("parts", players=3, hands="concealed"))
    _, *parts, total = (row[1:] for row in log.guide().breakdown().rows)
    assert [sum(map(int, column)) for column in zip(*parts, strict=True)] == log.position.scores().tolist()
    assert list(map(int, total)) == log.position.scores().tolist()


def test_the_sources_of_danger_add_up_to_it_and_the_ending_names_the_last():
    log = log_of(jpenv.game("world", mission="hard"))
    guide = log.guide()
    assert 1 + sum(int(amount) for _, amount in guide.breakdown().rows) == log.position.record.danger
    assert "danger reached 20" in guide.ending() and "The last of it came from" in guide.ending()
    assert "A win still needed" in guide.progress()


def world_position(**state):
    return jpenv.Position.from_dict({"game": "world", "options": {"players": 2}, "state": state})


def details(position, action):
    return guide_of(position).details(position.game.action_id(action))


def test_a_tile_is_refused_at_a_filled_enclosure_whether_or_not_one_has_escaped():
    position = world_position(
        phase="act",
        markers=["Enclosure A", "dig site"],
        enclosures={"Enclosure A": ["Baryonyx"]},
        escaped=["Baryonyx"],
        top_row=["Gallimimus"],
    )
    assert why_not(position, "pen Gallimimus") == "Enclosure A is filled"


def test_a_move_tells_what_its_card_needs_and_does():
    assert "needs Pteranodon" in details(world_position(buildings=["Aviary"]), "place on Aviary")
    asking = world_position(
        phase="act", markers=["trade zone", "dig site"], developments=[[], ["Credit Line"]]
    )
    assert "reroll finance" in details(asking, "discard Credit Line")
    assert "3 entertainment" in details(asking, "discard Aviary")
    asking.apply("ask for Credit Line")
    assert details(asking, "accept") == details(asking, "refuse") == "Credit Line: reroll finance"


@pytest.mark.parametrize("title", GAMES)
def test_no_text_shows_markup_or_runs_two_numbers_together(title):
    for position in samples(title):
        guide = guide_of(position)
        texts = [piece.text for piece in pieces_of(artist_of(position, None).table_scene(narrow=False))]
        texts += [
            guide.ending() if position.done else guide.decision(),
            *map(guide.details, position.legal_actions()),
        ]
        assert not re.search(r"`|seat \d+ \d", " | ".join(texts))
