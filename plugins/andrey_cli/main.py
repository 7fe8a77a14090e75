"""Finds the subcommands, and turns whatever ends one into a message and an exit status."""

import errno
import os
import sys
import warnings
from pkgutil import resolve_name
from typing import Any

import click

from andrey_cli.messages import say
from andrey_core import registry
from andrey_core.config import build
from andrey_core.errors import ConfigError, DataError, PluginError, UsageError, nearest

NOT_PRINTED, BAD_USAGE, BAD_DATA, INTERRUPTED = 1, 2, 3, 130
WRITE_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.EBADF)
OWN_COMMANDS = {
    "discover": "andrey_cli.fit:discover",
    "direction": "andrey_cli.fit:direction",
    "effect": "andrey_cli.effect:effect",
    "run": "andrey_cli.fit:run",
    "list": "andrey_cli.catalogue:list_components",
    "describe": "andrey_cli.catalogue:describe",
    "check": "andrey_cli.check:check",
    "doctor": "andrey_cli.doctor:doctor",
}


def _plugin_command(name: str) -> click.Command:
    plugin = build("command", name)
    try:
        command = plugin.command()
    except (Exception, SystemExit) as error:
        raise PluginError(f"The command {name!r} fails to start ({error!r}).") from error
    if not isinstance(command, click.Command):
        raise PluginError(f"The command {name!r} is not a click command.")
    return command


def _unavailable(name: str, error: Exception) -> click.Command:
    """Stands in for a broken command, so that the list of commands can still be shown."""

    def refuse() -> None:
        raise error

    return click.Command(
        name,
        callback=refuse,
        help="Unavailable; run it to see why.",
        add_help_option=False,
        context_settings={"ignore_unknown_options": True, "allow_extra_args": True},
    )


class Commands(click.Group):
    """Imports a subcommand only when it is run or listed."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        plugins = [provider.name for provider in registry.providers("command")]
        return list(dict.fromkeys([*OWN_COMMANDS, *plugins]))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in OWN_COMMANDS:
            return resolve_name(OWN_COMMANDS[cmd_name])
        if cmd_name.rpartition(":")[2] not in (names := self.list_commands(ctx)):
            if ctx.resilient_parsing:  # a shell asks for completions, and wants no error
                return None
            raise ConfigError(
                f"There is no command {cmd_name!r}.{nearest(cmd_name, names)} "
                f"The commands are {', '.join(names)}."
            )
        try:
            return _plugin_command(cmd_name)
        except UsageError as error:
            return _unavailable(cmd_name, error)

    def main(self, *arguments: Any, **options: Any) -> Any:
        """A closed pipe is left to click, which ends quietly."""
        if sys.stdout is None:
            say("Error: Standard output is closed, so there is nowhere to print.")
            sys.exit(NOT_PRINTED)
        try:
            return super().main(*arguments, **options)
        except OSError as error:
            if error.filename or error.errno not in WRITE_ERRORS:
                raise
            # Python would try the buffered text again as it exits, and fail aloud.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            say(f"Error: Cannot print the output: {error.strerror}.")
            sys.exit(NOT_PRINTED)

    def invoke(self, ctx: click.Context) -> Any:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: say(f"Warning: {message}")
            try:
                return super().invoke(ctx)
            except (UsageError, DataError, MemoryError, KeyboardInterrupt) as error:
                message, status = _ending(error)
                say("\nError: ".join([message, *getattr(error, "__notes__", ())]))
        ctx.exit(status)


def _ending(error: BaseException) -> tuple[str, int]:
    if isinstance(error, KeyboardInterrupt):
        kept = getattr(error, "result", None) is not None
        return "Interrupted." + " What was finished is kept." * kept, INTERRUPTED
    if isinstance(error, MemoryError):
        return "Error: Out of memory. Use fewer rows or columns.", BAD_DATA
    return f"Error: {error}", BAD_USAGE if isinstance(error, UsageError) else BAD_DATA


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name=registry.DISTRIBUTION, prog_name=registry.DISTRIBUTION)
def main() -> None:
    """Find out which columns of a table cause which.

    \b
    Try:  andrey-kit discover --example greenhouse
    Then: andrey-kit discover table.csv --output report.html
    """
