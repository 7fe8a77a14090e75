"""The options that several commands share. Most are keys of a pipeline."""

import tomllib
from collections.abc import Callable, Collection
from typing import Any

import click

from andrey_cli.parts import PARTS
from andrey_core.cli.options import format_option, overwrite_option


def _value(text: str) -> Any:
    """As TOML reads it, where it does; a bare word needs no quotes."""
    words = {"none": None, "null": None, "true": True, "false": False}
    if text.lower() in words:
        return words[text.lower()]
    try:
        return tomllib.loads(f"value = {'0' * text.startswith('.')}{text}")["value"]
    except (ValueError, RecursionError):
        return text


def _settings(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> Any:
    settings = {}
    for setting in given:
        key, equals, text = map(str.strip, setting.partition("="))
        if not (key and equals):
            raise click.BadParameter(f"write KEY=VALUE, as in alpha=0.01; got {setting!r}.")
        settings[key] = _value(text)
    return settings


def _once(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> Any:
    """click would keep the last, and so ignore the others in silence."""
    if len(given) > 1:
        raise click.BadParameter("give it once.")
    return given[0] if given else None


def _role(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> Any:
    text = _once(context, option, given)
    return text and {"true": True, "false": False}.get(text.lower(), text)


def _pairs(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> Any:
    """Repeated ``NAME=VALUE``, as each name's values. A name may itself hold an equals sign."""
    values: dict[str, list[str]] = {}
    for pair in given:
        name, equals, value = map(str.strip, pair.rpartition("="))
        if not (name and equals):
            raise click.BadParameter(f"write {option.metavar}; got {pair!r}.")
        values.setdefault(name, []).extend(filter(None, [value]))
    return values or None


def _hidden(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> Any:
    return [] if [each.lower() for each in given] == ["none"] else given or None


def _option(*names: str, metavar: str, help: str, **more: Any) -> Any:
    """An option with a value; unless told otherwise, one that may be given only once."""
    more.setdefault("callback", _once)
    return click.option(*names, metavar=metavar, help=help, multiple=True, **more)


def _repeated(*names: str, metavar: str, help: str, callback: Any = None) -> Any:
    return _option(*names, metavar=metavar, help=help, callback=callback)


def _flag(name: str, help: str) -> Any:
    return click.option(name, is_flag=True, default=None, help=help)


def _part_option(kind: str, help: str) -> Any:
    return _option(f"--{kind.replace('_', '-')}", metavar="NAME", help=f"{help} See `list {kind}`.")


def fit_options(method: str, setting: str, without: Collection[str] = ()) -> Callable[[Any], Any]:
    """The options of a command that fits a table. ``pipeline_keys`` turns them into keys.

    ``method`` and ``setting`` are the help of the two whose meaning varies, and ``without`` names
    those to leave out, such as ``focus``.
    """
    options = {
        "estimator": _option("-m", "--method", "estimator", metavar="NAME", help=method),
        "settings": _repeated(
            "--set", "settings", metavar="KEY=VALUE", help=setting, callback=_settings
        ),
        **{kind: _part_option(kind, help) for kind, help in PARTS.items()},
        **_OPTIONS,
        "overwrite": overwrite_option,
        "style": format_option,
    }

    def decorate(command: Any) -> Any:
        for name, option in reversed(options.items()):
            command = command if name in without else option(command)
        return command

    return decorate


def pipeline_keys(options: dict[str, Any], set_within: str = "") -> dict[str, Any]:
    """The values of ``fit_options`` that were given, by their dotted keys.

    ``set_within`` comes before each key of ``--set``.
    """
    keys = {}
    for name, value in options.items():
        if name == "kinds" and value:
            value = {column: "".join(kinds[-1:]) for column, kinds in value.items()}
        if value is not None and value != () and name not in ("settings", "style"):
            keys[_NESTED.get(name, name)] = value
    settings = {set_within + key: value for key, value in options["settings"].items()}
    for kind in (kind for kind in PARTS if _NESTED[kind] in keys.keys() & settings):
        raise click.UsageError(f"Give the {kind} once: by its own option, or by --set.")
    return keys | settings


_NESTED = {name: f"reading.{name}" for name in ("separator", "decimal", "header", "empty", "kinds")}
_NESTED |= {name: f"estimator.{name}" for name in ("max_lag", *PARTS)}
COLUMNS = "A,B,..."
_OPTIONS = {
    "outputs": _repeated(
        "-o",
        "--output",
        "outputs",
        metavar="FILE",
        help="Also write a file: .html .json .csv .png .svg .dot .graphml .gml .txt. Repeatable.",
    ),
    "columns": _repeated("--columns", metavar=COLUMNS, help="Use only these columns."),
    "drop": _repeated("--drop", metavar=COLUMNS, help="Leave out these columns."),
    "focus": _option("--focus", metavar="COLUMN", help="Show only the part around this column."),
    "first": _repeated("--first", metavar=COLUMNS, help="No other column causes these."),
    "last": _repeated("--last", metavar=COLUMNS, help="These cause no other column."),
    "before": _repeated(
        "--before", metavar=COLUMNS, help="A comes before B, and so on. Repeatable."
    ),
    "hidden": _repeated(
        "--hidden",
        metavar=COLUMNS,
        help="These share a hidden cause; `none` says that nothing is hidden. Repeatable.",
        callback=_hidden,
    ),
    "knowledge": _option(
        "-k", "--knowledge", metavar="FILE", help="What you know already: a TOML or Tetrad file."
    ),
    "time": _option(
        "--time",
        metavar="COLUMN",
        help="The column of times; `true` for rows in order, `false` for independent rows. "
        "Unless given, the table decides.",
        callback=_role,
    ),
    "max_lag": _option(
        "--max-lag", metavar="N", help="The most steps from a cause to its effect.", type=int
    ),
    "unit": _option(
        "--unit",
        metavar="COLUMN",
        help="The column that tells people, sites or runs apart; `false` for none.",
        callback=_role,
    ),
    "condition": _option(
        "--condition", metavar="COLUMN", help="The column that names each row's experiment."
    ),
    "control": _option("--control", metavar="VALUE", help="The baseline among the conditions."),
    "targets": _repeated(
        "--targets",
        metavar="VALUE=A,B",
        help="The columns that a condition acts on. Repeatable.",
        callback=_pairs,
    ),
    "sheet": _option("--sheet", metavar="NAME", help="The sheet of an Excel file."),
    "separator": _option(
        "--separator",
        metavar="CHAR",
        help="What parts the cells, if the guess is wrong; or `tab`, `space`.",
    ),
    "decimal": _option("--decimal", metavar="MARK", help="The decimal mark: a point or a comma."),
    "header": _option(
        "--header", metavar="ROW", help="The row of names, from 1; 0 for none.", type=int
    ),
    "empty": _repeated("--empty", metavar="WORD", help="A word for an empty cell. Repeatable."),
    "kinds": _repeated(
        "--kind",
        "kinds",
        metavar="COLUMN=KIND",
        help="Read a column as number, category, identifier, date, day-first or month-first. "
        "Repeatable.",
        callback=_pairs,
    ),
    "reader": _option("--reader", metavar="NAME", help="The reader. See `list reader`."),
    "parser": _option(
        "--parser", metavar="NAME", help="What tells each column's kind. See `list parser`."
    ),
    "stability": _option(
        "--stability",
        metavar="N",
        help="Fit N subsamples too, and count how often each arrow appears.",
        type=int,
    ),
    "workers": _option("--workers", metavar="N", help="Processes for the subsamples.", type=int),
    "scheduler": _option(
        "--scheduler", metavar="ADDRESS", help="Fit the subsamples on this Dask cluster."
    ),
    "diagnostics": _flag(
        "--diagnostics", "Say how well each column is explained. An HTML report always does."
    ),
    "leaning": _flag(
        "--leaning", "Turn undecided edges into arrows as they lean, for a tool that needs a DAG."
    ),
    "wording": _option(
        "--wording", metavar="NAME", help="What puts the answer in words. See `list wording`."
    ),
    "seed": _option(
        "--seed", metavar="N", help="The seed of every random choice; 0 unless given.", type=int
    ),
}
example_option = click.option(
    "--example", metavar="NAME", help="Use a built-in table, such as greenhouse, instead of a file."
)
