"""``list`` and ``describe``: what is installed, and the parameters of each."""

import inspect
import json
import sys
from contextlib import redirect_stdout
from typing import Any

import attrs
import click

from andrey_core import registry
from andrey_core.cli.options import format_option
from andrey_core.errors import PluginError
from andrey_core.kinds import KINDS


def _summary(provider: registry.Provider) -> str:
    try:
        with redirect_stdout(sys.stderr):
            return inspect.cleandoc(provider.load().__doc__ or "").partition("\n")[0]
    except PluginError:
        return "Broken; `andrey-kit doctor` says why."


def _name(provider: registry.Provider) -> str:
    """As it must be written: with its distribution only if another has the same name."""
    rivals = [each for each in registry.providers(provider.kind) if each.name == provider.name]
    return provider.name if len(rivals) == 1 else provider.qualified_name


@click.command("list")
@click.argument("kind", required=False)
@format_option
def list_components(kind: str | None, style: str) -> None:
    """List the installed methods and other components.

    KIND narrows the list, to estimator for example.
    """
    from andrey_cli import terminal

    entries = [
        {
            "kind": each.kind,
            "name": _name(each),
            "distribution": each.distribution,
            "summary": _summary(each),
        }
        for each_kind in ([kind] if kind else KINDS)
        for each in registry.providers(each_kind)
    ]
    if style == "json":
        click.echo(json.dumps(entries, indent=2))
        return
    rows = []
    for entry in entries:
        origin = f" ({entry['distribution']})" * (entry["distribution"] != registry.DISTRIBUTION)
        rows.append([entry["kind"], entry["name"], entry["summary"] + origin])
    terminal.console().print(terminal.table(["kind", "name", "what it is"], rows))


def _parameter(field: attrs.Attribute) -> dict[str, Any]:
    default: Any = field.default
    if isinstance(default, attrs.Factory):  # type: ignore[arg-type]
        default = "(computed)"
    return {
        "name": field.name,
        "default": "(required)" if default is attrs.NOTHING else default,
        "accepts": field.metadata.get("accepts", ""),
        "meaning": field.metadata.get("doc", ""),
    }


@click.command()
@click.argument("kind")
@click.argument("name")
@format_option
def describe(kind: str, name: str, style: str) -> None:
    """Show a component's parameters and their defaults.

    For example: andrey-kit describe estimator likelihood
    """
    from andrey_cli import terminal

    provider = registry.find(kind, name)
    component = provider.load()
    description = inspect.cleandoc(component.__doc__ or "")
    parameters = list(map(_parameter, attrs.fields(component)))
    if style == "json":
        entry = attrs.asdict(provider) | {"description": description, "parameters": parameters}
        click.echo(json.dumps(entry, indent=2, default=str))
        return
    console = terminal.console()
    console.print(
        f"{provider.name}: {kind} of {provider.distribution} {provider.version}", style="bold"
    )
    console.print("", description.replace("``", "`"), "", sep="\n")
    header = ["parameter", "default", "accepts", "meaning"]
    rows = [list(each.values()) for each in parameters]
    console.print(terminal.table(header, rows) if rows else "It has no parameters.")
