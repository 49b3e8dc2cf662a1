"""What import-linter cannot see: circles of files within a layer."""

from tests.import_graph import circles, graph


def test_no_files_import_each_other_at_run_time():
    assert circles(graph()) == []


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
