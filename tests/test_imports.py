"""What import-linter cannot see: circles of files within a layer, and whether the docs tell the truth."""

import re

import pytest

from tests.import_graph import ROOT, circles, graph

# A game makes positions, a position gives views, and a view resamples positions or is encoded by a function.
# Their signatures name each other, although their code runs one way.
CIRCLES_OF_TYPES = [
    {"jpenv.core.views", "jpenv.core.games", "jpenv.core.position"},
]


def test_no_files_import_each_other_at_run_time():
    assert circles(graph()) == []


def test_only_the_listed_files_name_each_others_types():
    assert circles(graph(with_types=True)) == CIRCLES_OF_TYPES


def test_core_never_imports_drawing_at_run_time():
    used = {each for name, found in graph().items() if name.startswith("jpenv.core") for each in found}
    assert "jpenv.compiled.engine" in used
    assert [name for name in used if name.startswith("jpenv.drawing")] == []


def test_a_circle_is_found_however_it_is_written(tmp_path):
    sources = {
        "a": "from . import b",
        "b": "def late():\n    import sample.c",
        "c": "def hidden():\n    import_module('sample.a')",
        "d": "from .e import E",
        "e": "if TYPE_CHECKING:\n    from .d import D",
    }
    for name, source in sources.items():
        (tmp_path / f"{name}.py").write_text(source)
    at_run_time = {"sample.a", "sample.b", "sample.c"}
    assert circles(graph({"sample": tmp_path})) == [at_run_time]
    assert circles(graph({"sample": tmp_path}, with_types=True)) == [at_run_time, {"sample.d", "sample.e"}]


def documented_layers(package):
    page = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    rows = re.search(rf"(?m)^\| Layer of `{package}` .*\n.*\n((?:\|.*\n)+)", page)[1].splitlines()
    return [re.findall(r"`(\w+)`", row.split("|")[1]) for row in rows]


def test_the_architecture_page_states_the_layers_that_the_linter_holds():
    linter = pytest.importorskip("importlinter.api", reason="import-linter needs Python 3.11")
    contracts = linter.read_configuration(str(ROOT / "pyproject.toml"))["contracts_options"]
    held = {
        each["containers"][0]: [layer.split(" | ") for layer in each["layers"]]
        for each in contracts
        if each["type"] == "layers"
    }
    assert held == {
        package: documented_layers(package)
        for package in ("jpenv", "jpenv_agents", "jpenv_agents.evaluation")
    }
