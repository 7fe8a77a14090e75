import ast
import inspect
import re
from importlib import import_module
from pathlib import Path

import andrey_core

ROOT = Path(__file__).parents[2]
LISTING = (ROOT / "docs/plugins.md").read_text("utf-8").partition("## Public modules")[2]
PUBLIC = {
    f"{module}.{name}"
    for module, names in re.findall(r"^\| `(andrey_core[\w.]*)` \| (.*) \|$", LISTING, re.M)
    for name in re.findall(r"`(\w+)`", names)
} | {f"andrey_core.{name}" for name in andrey_core.__all__}


def used(path):
    """Every name of the core that a file imports, or reads from a module that it imports."""
    source = path.read_text("utf-8")
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("andrey_core"):
            for each in node.names:
                full = f"{node.module}.{each.name}"
                read = re.findall(rf"\b{each.name}\.(\w+)", source)
                is_module = any(name.startswith(f"{full}.") for name in PUBLIC)
                yield from (f"{full}.{name}" for name in read) if is_module else [full]


def test_plugins_use_only_the_names_that_the_manual_calls_public():
    sources = [*ROOT.glob("plugins/**/*.py"), *ROOT.glob("contrib/*/src/**/*.py")]
    assert {
        (path.name, name) for path in sources for name in used(path) if name not in PUBLIC
    } == set()


def unexplained(value, needs_example):
    text = inspect.getdoc(value) or ""
    try:
        names = set(inspect.signature(value).parameters) - {"self", "cls", "args", "kwargs"}
    except ValueError:  # a class with a built-in constructor
        names = set()
    prose = text.partition(">>> ")[0].lower()
    lacking = [name for name in sorted(names) if not re.search(rf"\b{name}\b", prose)]
    return (
        lacking + ["a docstring"] * (not text) + ["an example"] * (needs_example > (">>> " in text))
    )


def test_every_public_function_and_class_has_an_example_and_names_its_parameters():
    lacking = {}
    for full in sorted(PUBLIC | {f"andrey_core.scm.{name}" for name in andrey_core.scm.__all__}):
        module, _, name = full.rpartition(".")
        value = getattr(import_module(module), name)
        if getattr(value, "__module__", "").startswith("andrey_") and callable(value):
            lacking[full] = unexplained(value, needs_example=True)
            for key, method in inspect.getmembers(value, inspect.isroutine):
                own = inspect.isclass(value) and key in vars(value)
                if own and callable(method) and not key.startswith("_"):
                    lacking[f"{full}.{key}"] = unexplained(method, module == "andrey_core")
    assert {name: gaps for name, gaps in lacking.items() if gaps} == {}
