import ast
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
