"""`rows` tells what `flat` and the component file do, and gives every action to the row that it names."""

import numpy as np
import pytest

import jpenv
import jpenv_agents

PARTS = [
    {},
    {"players": 4, "items": 2},
    {"players": 5, "components": "retail", "items": 1, "hands": "concealed"},
    {"players": 3, "components": "mini"},
]
WORLD = [{}, {"players": 6, "employees": "random", "errata": False}, {"players": 2, "components": "mini"}]


def observed(game, players=("heuristic", "random")):
    """For each step and a seat: the fields of `flat`, and those of each table, by name."""
    flat, rows = game.encoder("flat"), game.encoder("rows")
    space = rows.space
    for seed, name in enumerate(players):
        agent = jpenv_agents.load(name, game)
        position = game.start(seed)
        while not position.done and len(position.history) < 250:
            position.apply(agent.act(position.view(seed=seed)))
            seat = len(position.history) % game.players
            values, observation = position.observe(seat, "flat"), position.observe(seat, "rows")
            assert space.contains(observation)
            fields = {each.name: values[flat.slices[each.name]].reshape(each.shape) for each in flat.fields}
            tables = {
                name: {field: table[:, where].T for field, where in rows.tables[name].slices.items()}
                for name, table in rows.split(observation).items()
            }
            for field, found in tables["table"].items():
                same(found, fields[field])
            yield fields, tables


def same(found, wanted):
    assert np.ravel(found).tolist() == np.ravel(wanted).tolist()


@pytest.mark.parametrize("options", PARTS)
def test_the_slab_is_that_of_flat(options):
    game = jpenv.game("parts", **options)
    rows = game.encoder("rows")
    # Action g cracks gap g.
    gaps = rows.tables["tiles"].actions[:, :12:2]
    for flat, tables in observed(game):
        tiles, pieces = tables["tiles"], tables["pieces"]
        for name in ("present", "face_down", "first_half", "peeked"):
            same(tiles[name], flat[f"tile_{name}"])
        same(tiles["piece"] == 1 + np.arange(len(flat["tile_piece"]))[:, None], flat["tile_piece"])
        by_gap = np.column_stack([flat["gap_cost"] > 0, flat["gap_rocks"], flat["gap_chisel"].T])
        joined = (gaps >= 0) & (flat["tile_present"][rows.neighbours] & flat["tile_present"][:, None] > 0)
        same(tiles["sides"].T, by_gap[gaps] * joined[..., None])
        for name in ("unseen", "pool", "leader", "own_secret", "loose"):
            same(pieces[name], flat[name])
        same(pieces["on_slab"], flat["tile_piece"].sum(axis=1))


@pytest.mark.parametrize("options", WORLD)
def test_the_park_is_that_of_flat(options):
    game = jpenv.game("world", **options)
    for flat, tables in observed(game):
        dinosaurs, spaces, seats = tables["dinosaurs"], tables["spaces"], tables["seats"]
        buildings = {name: values[:, -len(flat["buildings"]) :] for name, values in spaces.items()}
        enclosures = slice(5, 5 + len(flat["enclosures"]))
        same(dinosaurs["stage"], [flat[name] for name in ("dig_site", "bottom_row", "top_row", "park")])
        same(dinosaurs["enclosure"], (1 + np.arange(len(flat["enclosures"]))) @ flat["enclosures"])
        for name in ("escaped", "named"):
            same(dinosaurs[name], flat[name])
        same(spaces["markers"], flat["markers"])
        same(spaces["filled"][0, enclosures], flat["enclosures"].any(axis=1))
        same(spaces["escape"][0, enclosures], flat["enclosures"] @ flat["escaped"] > 0)
        same(buildings["in_play"], flat["buildings"])
        same(buildings["condition"], flat["building_conditions"])
        same(tables["developments"]["holder"], flat["developments"])
        same(tables["developments"]["condition"], flat["development_conditions"])
        same(tables["developments"]["asked"], flat["asked"])
        same(tables["dangers"]["in_play"], flat["continuous"])
        decks = {"building": buildings, "development": tables["developments"], "danger": tables["dangers"]}
        for deck, cards in decks.items():
            same(cards["unseen"], flat[f"unseen_{deck}_cards"])
            same(cards["place"], flat[f"{deck}_deck"])
        same(seats["present"], flat["seats"])
        for name in ("deciding", "actor", "hammond"):
            same(seats[name], flat[name])


def test_a_row_has_its_printed_values():
    game = jpenv.game("world")
    rows = game.encoder("rows")
    tables = rows.split(game.start(0).observe(1, "rows"))

    def row(table, number, *fields):
        return [tables[table][number, rows.tables[table].slices[name]].tolist() for name in fields]

    assert row("seats", 0, "dice") == [[2, 3, 1, 1, 2, 3]]  # The Researcher
    assert row("dinosaurs", 3, "group", "medal", "targets") == [[0, 1, 0, 0], [0, 1, 0], [8, 9, 10]]
    assert row("spaces", 11, "hexagons", "pens") == [[1], [3]]
    monorail = row("spaces", 14, "ability", "target", "build", "step", "single_use")
    assert monorail == [[0, 0, 0, 1, 0, 0], [7], [9], [4], [0]]
    assert row("developments", 1, "target", "bonus") == [[6], [0, 3, 0, 0, 0, 0]]
    assert row("developments", 10, "extra_die", "reroll") == [[0, 0, 1, 0, 0, 0], [0] * 6]
    assert row("dangers", 2, "amounts", "escapes", "ability") == [[2, 0, 0], [0, 0, 0, 1], [0] * 6]


def test_each_drawn_set_shows_its_own_values():
    game = jpenv.game("world", components="random")
    batch = jpenv.batch(game, 8)
    batch.reset(0)
    rows = game.encoder("rows")
    found = rows.split(batch.observe(encoder="rows"))["dinosaurs"][
        ..., rows.tables["dinosaurs"].slices["targets"]
    ]
    wanted = batch.observe(encoder="components")[:, game.encoder("components").slices["tile_targets"]]
    assert len(np.unique(wanted, axis=0)) > 1
    same(found.transpose(0, 2, 1), wanted)


@pytest.mark.parametrize(
    ("name", "table", "number", "actions"),
    [
        (
            "parts",
            "pieces",
            3,
            ["pick Velociraptor 1", "buy Velociraptor 1", "sell Velociraptor 1", "complete Velociraptor"],
        ),
        ("world", "spaces", 14, ["place on Monorail", "discard Monorail"]),
        ("world", "spaces", 0, ["place on dig site"]),
        ("world", "seats", 2, ["give hammond +2"]),
        ("world", "developments", 6, ["ask for Credit Line", "discard Credit Line"]),
    ],
)
def test_every_action_belongs_to_the_row_that_it_names(name, table, number, actions):
    game = jpenv.game(name)
    tables = game.encoder("rows").tables
    assert [game.action_name(each) for each in tables[table].actions[number] if each >= 0] == actions
    listed = np.concatenate([rows.actions for rows in tables.values()], axis=None)
    assert set(listed) == set(range(-1, game.num_actions))
