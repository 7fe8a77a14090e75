"""What every component promises, whatever its kind."""

import json
import math
import pickle
from typing import Any

import attrs

from andrey_core.config import spec_of
from andrey_core.testing.snapshots import same, snapshot
from andrey_core.testing.subject import Subject, expect, raises


def declared(subject: Subject) -> None:
    """It is a frozen, keyword-only attrs class with a docstring."""
    cls = type(subject.component)
    expect(attrs.has(cls), "It is not an attrs class. Use @attrs.frozen(kw_only=True).")
    frozen = (attrs.exceptions.FrozenError,)
    for field in attrs.fields(cls):
        value = getattr(subject.component, field.name)
        expect(
            field.kw_only and raises(frozen, setattr, subject.component, field.name, value),
            f"{field.name!r} is positional or can be changed. Use @attrs.frozen(kw_only=True).",
        )
    expect(cls.__doc__, "It has no docstring, so `andrey-kit list` has nothing to say of it.")


def bad_parameters_refused(subject: Subject) -> None:
    """A parameter of the wrong type, or NaN, is refused when the component is built."""

    def rebuild(name: str, value: Any) -> None:
        attrs.evolve(subject.component, **{name: value})

    for field in attrs.fields(type(subject.component)):
        numeric = type(getattr(subject.component, field.name)) in (int, float)
        for bad in (object(), *(("many", math.nan) if numeric else ())):
            expect(
                raises((TypeError, ValueError), rebuild, field.alias, bad),
                f"It takes {bad!r} for {field.name!r}. Declare that with andrey_core.parameters.",
            )


def recordable(subject: Subject) -> None:
    """Its parameters can be saved with a result."""
    expect(
        not raises((TypeError, ValueError), json.dumps, spec_of(subject.component)),
        "A parameter is neither a plain value nor a component, so a saved run cannot be repeated.",
    )


def picklable(subject: Subject) -> None:
    """It can be sent to a worker process."""
    copy = pickle.loads(pickle.dumps(subject.component))
    expect(same(snapshot(copy), snapshot(subject.component)), "It differs after pickling.")


def repeatable(subject: Subject) -> None:
    """The same input gives the same output, whatever came between."""
    first, _, again = (snapshot(subject.on_sample(number)) for number in (0, 1, 0))
    expect(
        same(first, again),
        "Two calls on one input disagree. Keep no state, and draw random numbers from a generator "
        "made from the seed.",
    )


def stateless(subject: Subject) -> None:
    """A call leaves the component as it was."""
    before = snapshot(subject.component)
    subject.on_sample(2)
    expect(same(before, snapshot(subject.component)), "A call changed one of its fields.")


def input_untouched(subject: Subject) -> None:
    """A call leaves its arguments as they were."""
    arguments = subject.arguments(0)
    before = snapshot(arguments)
    subject(*arguments)
    expect(same(before, snapshot(arguments)), "A call changed its input. Work on a copy.")


OF_THE_CLASS = (declared, bad_parameters_refused, recordable, picklable)
OF_A_CALL = (repeatable, stateless, input_untouched)
