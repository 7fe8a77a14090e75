"""``andrey-kit check``: the conformance kit, without pytest."""

from pathlib import Path

import click

from andrey_core.display import counted, safe


@click.command()
@click.argument("kind")
@click.argument("name")
@click.option(
    "--sample",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="For a reader of tables, knowledge or graphs: a file in its format.",
)
def check(kind: str, name: str, sample: Path | None) -> None:
    """Check that a component keeps the contract of its kind.

    The exit status is 1 if it does not. Example: andrey-kit check orderer score_jacobian
    """
    from andrey_core.testing import checks

    found, failed = checks(kind, name, sample=sample), 0
    for each in found:
        fault = each.fault()
        failed += fault is not None
        mark = click.style("FAIL", fg="red") if fault else click.style("ok  ", fg="green")
        click.echo(f"{mark}  {each!s:<23} {safe(fault or each.promise)}")
    if kind in ("reader", "knowledge", "graph_reader") and not sample:
        click.echo("\nGive --sample FILE to check its reading too.")
    verdict = f"fails {failed} of" if failed else "passes all"
    click.echo(f"\nThe {kind} {safe(name)} {verdict} {counted(len(found), 'check')}.")
    click.get_current_context().exit(1 if failed else 0)
