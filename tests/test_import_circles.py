"""No module imports itself by way of others, not even for types or inside a function."""

import ast
import tomllib
from graphlib import TopologicalSorter
from pathlib import Path

import asterview

PACKAGE = Path(asterview.__file__).parent


def module_name(path):
    parts = path.relative_to(PACKAGE.parent).with_suffix("").parts
    return ".".join(parts).removesuffix(".__init__")


def imports_in(path, modules):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                submodule = f"{node.module}.{alias.name}"
                yield submodule if submodule in modules else node.module


def excused_imports():
    """A value's `plot` and `to_table` import their work when they are called."""
    yield "asterview.spectra.spectrum", "asterview.spectra.astropy_objects"
    project = tomllib.loads((PACKAGE.parent / "pyproject.toml").read_text("utf-8"))
    for contract in project["tool"]["importlinter"]["contracts"]:
        for line in contract.get("ignore_imports", ()):
            yield line.split(" -> ")


def test_the_package_has_no_import_circle():
    paths = {module_name(path): path for path in PACKAGE.rglob("*.py")}
    graph = {name: set(imports_in(path, paths)) & paths.keys() for name, path in paths.items()}
    # The root holds the version, which many import, and loads the interface only when it is used.
    del graph["asterview"]
    for importer, imported in excused_imports():
        graph[importer].discard(imported)
    assert "asterview.gui.shell.menus" in graph["asterview.gui.shell.window"]
    TopologicalSorter(graph).prepare()  # It raises, and names the circle.
