"""``andrey-kit doctor``: what is installed, and what is wrong with it."""

import os
import platform
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import redirect_stdout

import click
import importlib_metadata

from andrey_cli.main import OWN_COMMANDS
from andrey_core import registry
from andrey_core.display import counted, safe
from andrey_core.errors import PluginError, nearest
from andrey_core.kinds import KINDS, PROTOCOL_VERSION


@click.command()
def doctor() -> None:
    """Show versions and threads, and find broken plugins.

    This imports every installed plugin. The exit status is 1 if anything is wrong.
    """
    _section("Versions", list(_versions()))
    _section("Threads", list(_threads()))
    _section("Plugins", list(_plugins()))
    with redirect_stdout(sys.stderr):
        problems = [*_unreadable(), *_unloadable(), *_clashes()]
    if problems:
        _section(counted(len(problems), "problem"), [f"- {each}" for each in problems])
    else:
        click.echo("No problems.")
    click.get_current_context().exit(1 if problems else 0)


def _section(title: str, lines: list[str]) -> None:
    click.secho(title, bold=True)
    click.echo("".join(f"  {safe(line)}\n" for line in lines))


def _versions() -> Iterator[str]:
    own = importlib_metadata.distribution(registry.DISTRIBUTION)
    yield f"{own.name} {own.version}, protocol version {PROTOCOL_VERSION}"
    yield f"Python {platform.python_version()} on {platform.platform()} ({sys.executable})"
    for requirement in own.requires or ():
        if "extra ==" not in requirement:
            name = re.split(r"[^\w.-]", requirement)[0]
            try:
                yield f"{name} {importlib_metadata.version(name)}"
            except importlib_metadata.PackageNotFoundError:
                yield f"{name} is missing. Reinstall {own.name}."


def _threads() -> Iterator[str]:
    from threadpoolctl import threadpool_info

    yield counted(os.cpu_count() or 1, "processor")
    try:
        import scipy.linalg  # noqa: F401  (a BLAS is found only once it is loaded)
    except ImportError as error:
        yield f"No BLAS: NumPy or SciPy cannot be imported ({error})."
    for pool in threadpool_info():
        threads = counted(pool["num_threads"], "thread")
        library = f"{pool['internal_api']} {pool['version']}"
        yield f"{pool['user_api'].upper()}: {library}, {threads} ({pool['filepath']})"


def _plugins() -> Iterator[str]:
    offered = defaultdict(list)
    for each in registry.scan().providers:
        offered[each.distribution, each.version].append(f"{each.kind} {each.name}")
    for (distribution, version), names in sorted(offered.items()):
        built_in = distribution == registry.DISTRIBUTION
        listing = counted(len(names), "built-in component") if built_in else ", ".join(names)
        yield f"{distribution} {version}: {listing}"


def _unreadable() -> Iterator[str]:
    for place, reason in registry.scan().unreadable.items():
        yield (
            f"The metadata in {place} cannot be read ({reason}), so its plugins are not found, "
            "and libraries that read all metadata at once, such as networkx, cannot be imported. "
            "Mend this first: reinstall that package, or delete that folder."
        )


def _unloadable() -> Iterator[str]:
    for provider in registry.scan().providers:
        if provider.kind not in KINDS:
            yield (
                f"{provider.qualified_name!r} is of the unknown kind {provider.kind!r}."
                f"{nearest(provider.kind, KINDS)} Upgrade andrey-kit, or report this to the "
                f"authors of {provider.distribution}."
            )
            continue
        try:
            provider.load()
        except PluginError as error:
            yield str(error)


def _clashes() -> Iterator[str]:
    owners = defaultdict(list)
    for provider in registry.scan().providers:
        owners[provider.kind, provider.name].append(provider.qualified_name)
    for (kind, name), qualified in owners.items():
        choices = " or ".join(map(repr, qualified))
        if kind == "command" and name in OWN_COMMANDS:
            yield f"The command {name!r} is andrey-kit's own. For the plugin's, write {choices}."
        elif len(qualified) > 1:
            yield (
                f"Several packages provide the {kind} {name!r}. Write {choices} in its place, "
                "or uninstall one."
            )
