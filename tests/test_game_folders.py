"""Both games' folders have one shape, so that whoever knows one finds their way in the other."""

import ast
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
GAMES = ("parts", "world")

# The other files in these folders are named after the game's own subjects, such as chisels or dice.
SUBJECT_FOLDERS = {
    "rules": {"__init__.py", "legal.py", "scoring.py", "set_up.py", "turns.py"},
    "analysis": {"__init__.py"},
    "drawing": {"__init__.py", "artist.py", "base.py", "guide.py"},
    "sets": {"standard.yaml", "mini.yaml"},
}
FEATURES = ("__init__", "codes", "danger", "markers", "park", "team", "tracks")
ONLY_IN = {
    # The slab's geometry, the observation that lays it out as a grid, and the odds of its face-down tiles.
    "parts": {"outline.py", "symmetries.py", "encoders/planes.py", "reveals.py"}
    # What `actions-v1` adds.
    | {"encoders/actions/details.py"},
    # What cards say, as a schema and in words, and the columns for cards and dinosaurs.
    "world": {"cards.py", "wording.py", "encoders/actions/card_facts.py", "encoders/actions/tile_facts.py"}
    # The inputs of the value network.
    | {f"encoders/features/{name}.py" for name in FEATURES},
}


def files_of(game):
    folder = ROOT / "jpenv" / game
    paths = [path.relative_to(folder) for path in folder.rglob("*") if path.suffix in (".py", ".yaml")]
    return {
        path.as_posix()
        for path in paths
        if path.parts[0] not in SUBJECT_FOLDERS or path.name in SUBJECT_FOLDERS[path.parts[0]]
    }


def imports_within(package, folder):
    """For each module, the modules of the same package that it imports, for types or within functions too."""
    trees = {}
    for path in folder.rglob("*.py"):
        parent = ".".join((package, *path.parent.relative_to(folder).parts))
        module = parent if path.stem == "__init__" else f"{parent}.{path.stem}"
        trees[module] = parent, ast.parse(path.read_text(encoding="utf-8"))
    graph = {module: set() for module in trees}
    for module, (parent, tree) in trees.items():
        for node in ast.walk(tree):
            if isinstance(node, ast.ImportFrom):
                source = resolve_name("." * node.level + (node.module or ""), parent)
                named = [f"{source}.{alias.name}" for alias in node.names]
                graph[module] |= {name if name in trees else source for name in named} & trees.keys()
    return graph


def test_only_the_listed_files_are_in_one_game_alone():
    assert files_of("parts") - files_of("world") == ONLY_IN["parts"]
    assert files_of("world") - files_of("parts") == ONLY_IN["world"]


@pytest.mark.parametrize("game", GAMES)
def test_the_subject_folders_have_their_common_files(game):
    assert {f"{folder}/{name}" for folder, names in SUBJECT_FOLDERS.items() for name in names} <= files_of(
        game
    )


@pytest.mark.parametrize("game", GAMES)
def test_no_imports_run_in_a_circle(game):
    for package, folder in (
        ("jpenv", ROOT / "jpenv"),
        ("jpenv_agents.players.scripted", ROOT / "agents/scripted"),
    ):
        graph = imports_within(f"{package}.{game}", folder / game)
        assert any(graph.values())
        TopologicalSorter(graph).prepare()


@pytest.mark.parametrize("game", GAMES)
def test_only_the_ruleset_reaches_the_drawing(game):
    graph = imports_within(f"jpenv.{game}", ROOT / "jpenv" / game)
    users = {module for module, imported in graph.items() if any(".drawing" in each for each in imported)}
    assert {module for module in users if ".drawing" not in module} == {f"jpenv.{game}.ruleset"}
