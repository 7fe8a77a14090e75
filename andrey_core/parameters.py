"""Fields for components. Validation, ``describe`` and config files all read one declaration."""

import math
from collections.abc import Callable, Sequence
from numbers import Integral, Real
from typing import Any

import attrs

from andrey_core.config import build, name_of, under
from andrey_core.defaults import DEFAULTS
from andrey_core.display import briefly
from andrey_core.errors import ConfigError, ConfigTypeError, nearest
from andrey_core.registry import providers

# NumPy seeds its generators with 128 bits, and no other setting needs as many.
LARGEST_NUMBER = 2**128 - 1


def _field(default: Any, doc: str, accepts: str, convert: Callable[..., Any], **more: Any) -> Any:
    converter = attrs.Converter(convert, takes_self=True, takes_field=True)
    metadata = {"doc": doc, "accepts": accepts, **more}
    return attrs.field(default=default, converter=converter, metadata=metadata)


def _scalar(
    default: Any,
    doc: str,
    accepts: str,
    expected: type,
    plain: type,
    in_range: Callable[[Any], bool] = lambda _: True,
    choices: Sequence[str] = (),
) -> Any:
    """A field that takes ``None`` only where that is its default."""
    accepts += ", or None" if default is None else ""

    def convert(value: Any, owner: object, field: attrs.Attribute) -> Any:
        if value is None and default is None:
            return None
        right_type = isinstance(value, expected) and isinstance(value, bool) == (plain is bool)
        huge = isinstance(value, int) and abs(value) > LARGEST_NUMBER
        if right_type and not huge and in_range(value):
            return plain(value)
        message = f"{name_of(owner)} accepts {accepts} for {field.name}; got {briefly(value)}."
        refusal = ConfigError if right_type else ConfigTypeError
        raise refusal(
            message + ("" if huge or not choices else nearest(value, choices)), (field.name,)
        )

    return _field(default, doc, accepts, convert)


def number(
    default: float | None, doc: str, *, above: float = -math.inf, below: float = math.inf
) -> Any:
    """A field for a finite number strictly ``above`` and ``below`` the bounds.

    As for every field, ``doc`` is what ``describe`` shows, and None is accepted only where it is
    the ``default``.

    >>> Toy = attrs.make_class("Toy", {"value": number(1, "A width.", above=0)})
    >>> Toy(2).value
    2.0
    """
    bounds = [f" above {above:g}"] * (above > -math.inf) + [f" below {below:g}"] * (
        below < math.inf
    )
    accepts = "a number" + " and".join(bounds)
    return _scalar(default, doc, accepts, Real, float, lambda value: above < value < below)


def level(default: float | None, doc: str) -> Any:
    """A field with a ``default`` and a ``doc``, for a number strictly between 0 and 1.

    >>> Toy = attrs.make_class("Toy", {"value": level(0.05, "A level.")})
    >>> Toy().value
    0.05
    """
    return number(default, doc, above=0, below=1)


def integer(default: int | None, doc: str, *, least: int = 0, most: float = math.inf) -> Any:
    """A field with a ``default`` and a ``doc``, for a whole number from ``least`` to ``most``.

    >>> Toy = attrs.make_class("Toy", {"value": integer(9, "Knots.", least=2)})
    >>> Toy(4).value
    4
    """
    span = f"of at least {least}" if most == math.inf else f"from {least} to {most}"
    return _scalar(
        default, doc, f"a whole number {span}", Integral, int, lambda value: least <= value <= most
    )


def choice(default: str | None, doc: str, *, among: Sequence[str]) -> Any:
    """A field with a ``default`` and a ``doc``, for one word from ``among`` a few.

    >>> Toy = attrs.make_class("Toy", {"value": choice("a", "A way.", among=["a", "b"])})
    >>> Toy("b").value
    'b'
    """
    accepts = "one of " + ", ".join(map(repr, among))
    return _scalar(default, doc, accepts, str, str, lambda value: value in among, among)


def flag(default: bool, doc: str) -> Any:
    """A field with a ``default`` and a ``doc``, for true or false.

    >>> Toy = attrs.make_class("Toy", {"value": flag(False, "A switch.")})
    >>> Toy(True).value
    True
    """
    return _scalar(default, doc, "true or false", bool, bool)


def text(default: str | None, doc: str) -> Any:
    """A field with a ``default`` and a ``doc``, for any text.

    >>> Toy = attrs.make_class("Toy", {"value": text(None, "An address.")})
    >>> Toy("here").value
    'here'
    """
    return _scalar(default, doc, "text", str, str)


def part(kind: str, default: Any, doc: str, *, protocol: type | None = None) -> Any:
    """A field with a ``default`` spec and a ``doc``, for another component of some ``kind``.

    ``protocol`` narrows what the kind allows. None stays None if that is the default; otherwise it
    is the built-in ``none``, in a kind that can be switched off.

    >>> Toy = attrs.make_class("Toy", {"pruner": part("pruner", "cam", "Chooses the edges.")})
    >>> Toy({"use": "cam", "alpha": 0.01}).pruner.alpha
    0.01
    """

    def convert(spec: Any, owner: object, field: attrs.Attribute) -> Any:
        if spec is None and default is None:
            return None
        with under(field.name):
            can_be_off = any(each.qualified_name == DEFAULTS["off"] for each in providers(kind))
            component = build(kind, DEFAULTS["off"] if spec is None and can_be_off else spec)
            if protocol and not isinstance(component, protocol):
                method = next(name for name in vars(protocol) if name[0] != "_")
                raise ConfigError(
                    f"{name_of(owner)} needs a {kind} with the method {method}, "
                    f"which {name_of(component)} lacks."
                )
        return component

    return _field(default, doc, f"any {kind}", convert, kind=kind)
