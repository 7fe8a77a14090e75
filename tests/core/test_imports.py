import ast
import tomllib
from graphlib import TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).parents[2]
SOURCES = {
    ".".join(path.relative_to(base).with_suffix("").parts).removesuffix(".__init__"): path
    for base in (ROOT, ROOT / "plugins")
    for path in base.glob("andrey_*/**/*.py")
}


def imported(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (each.name for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            for name in (f"{node.module}.{each.name}" for each in node.names):
                yield name if name in SOURCES else node.module


def test_there_is_no_import_cycle_even_through_late_imports_or_annotations():
    imports = {name: SOURCES.keys() & set(imported(path)) for name, path in SOURCES.items()}
    assert "andrey_core.graph" in imports["andrey_core.result"]
    TopologicalSorter(imports).prepare()


PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))


def test_every_package_has_its_layer():
    linter, packages = PROJECT["tool"]["importlinter"], {each.split(".")[0] for each in SOURCES}
    layered = " | ".join(linter["contracts"][0]["layers"]).split(" | ")
    assert set(linter["root_packages"]) == set(layered) == packages


def test_the_core_holds_no_component_and_names_plugins_only_in_its_defaults():
    groups = PROJECT["project"]["entry-points"].values()
    assert [each for group in groups for each in group.values() if "andrey_core." in each] == []
    naming = {name for name, path in SOURCES.items() if "builtin" in called(path)}
    assert {name for name in naming if name.startswith("andrey_core")} == {
        "andrey_core.defaults",
        "andrey_core.registry",
    }


def called(path):
    nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
    return {ast.unparse(n.func).rpartition(".")[2] for n in nodes if isinstance(n, ast.Call)}
