import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_plugins_import_only_the_modules_that_the_manual_calls_public():
    listing = (ROOT / "docs/plugins.md").read_text("utf-8").partition("## Public modules")[2]
    modules = re.findall(r"`(andrey_core[\w.]*)`", listing)
    packages = tuple(f"{name}." for name in re.findall(r"`([\w.]+)` and its modules", listing))
    private = {
        (path.name, module)
        for path in [*ROOT.glob("plugins/**/*.py"), *ROOT.glob("contrib/*/src/*.py")]
        for module in re.findall(r"(?:from|import) (andrey_core[\w.]*)", path.read_text("utf-8"))
        if module not in modules and not module.startswith(packages)
    }
    assert private == set()
