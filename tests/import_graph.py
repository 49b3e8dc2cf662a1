"""Which file imports which, read from the source. An import inside a function counts like any other."""

import ast
from importlib.util import resolve_name
from pathlib import Path

from scipy.sparse import lil_array
from scipy.sparse.csgraph import connected_components

ROOT = Path(__file__).parents[1]
PACKAGES = {"jpenv": ROOT / "jpenv", "jpenv_agents": ROOT / "agents"}


def modules(packages):
    found = {}
    for package, folder in packages.items():
        for path in folder.rglob("*.py"):
            parts = path.relative_to(folder).with_suffix("").parts
            found[".".join((package, *parts)).removesuffix(".__init__")] = path
    return found


def run_time_nodes(node):
    """Like `ast.walk`, without the bodies of `if TYPE_CHECKING`."""
    yield node
    for_types = isinstance(node, ast.If) and ast.unparse(node.test).endswith("TYPE_CHECKING")
    for child in node.orelse if for_types else ast.iter_child_nodes(node):
        yield from run_time_nodes(child)


def imported(node, package, known):
    """The modules that one statement names. `import_module("name")` counts too."""
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    if isinstance(node, ast.ImportFrom):
        base = resolve_name("." * node.level + (node.module or ""), package)
        return [f"{base}.{alias.name}" if f"{base}.{alias.name}" in known else base for alias in node.names]
    if isinstance(node, ast.Call) and ast.unparse(node.func).endswith(("import_module", "resolve_name")):
        names = [each.value for each in node.args[:1] if isinstance(each, ast.Constant)]
        return [resolve_name(name.partition(":")[0], package) for name in names]
    return []


def graph(packages=PACKAGES, with_types=False):
    known = modules(packages)
    edges = {}
    for name, path in known.items():
        package = name if path.name == "__init__.py" else name.rpartition(".")[0]
        tree = ast.parse(path.read_text(encoding="utf-8"))
        nodes = ast.walk(tree) if with_types else run_time_nodes(tree)
        edges[name] = {each for node in nodes for each in imported(node, package, known) if each in known}
    return edges


def circles(edges):
    """Each group of files in which every file leads to every other."""
    names = sorted(edges)
    matrix = lil_array((len(names), len(names)))
    for row, name in enumerate(names):
        for other in edges[name]:
            matrix[row, names.index(other)] = 1
    count, labels = connected_components(matrix, connection="strong")
    groups = [
        {name for name, label in zip(names, labels, strict=True) if label == each} for each in range(count)
    ]
    return sorted((group for group in groups if len(group) > 1), key=sorted)
