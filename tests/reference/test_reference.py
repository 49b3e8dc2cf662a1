import re

import pytest

import jpenv
from jpenv.core.registry import GAMES

from .pages import page, path_of

pytestmark = pytest.mark.parametrize("game_id", GAMES)


def test_the_page_is_current(game_id):
    assert path_of(game_id).read_text(encoding="utf-8") == page(game_id), "run: python -m tests.reference"


def test_the_tables_cover_every_action_and_every_index_once(game_id):
    game = jpenv.game(game_id)
    text = path_of(game_id).read_text(encoding="utf-8")
    sections = dict(re.findall(r"(?ms)^##+ `?([\w-]+)`?$(.*?)(?=^#|\Z)", text))
    encoders = [game.encoder(name) for name in game.ruleset.encoders()]
    sizes = {each.name: each.space.shape[-1] for each in encoders if each.fields}
    assert sizes.pop("flat-v1") == sizes["flat-v0"] + sizes["components-v0"]
    tables = game.encoder("rows").tables
    sizes |= {name: rows.shape[1] for name, rows in tables.items() if name != "table"}
    for title, size in {"Actions": game.num_actions, **sizes}.items():
        spans = re.findall(r"(?m)^\| (\d+)(?: to (\d+))? \|", sections[title])
        covered = [index for first, last in spans for index in range(int(first), int(last or first) + 1)]
        if title == "actions-v1":
            slices = game.encoder(title).slices
            covered += [at for name in game.encoder("actions-v0").slices for at in range(size)[slices[name]]]
        assert sorted(covered) == list(range(size))
    for first, name in re.findall(r"(?m)^\| (\d+)[^|]*\| `[^|]+` \| `([^|]+)` \|", sections["Actions"]):
        assert game.action_name(int(first)) == name
