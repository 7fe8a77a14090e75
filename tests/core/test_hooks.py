import pytest

from andrey_core import observing, stage
from andrey_core.hooks import hookimpl


def listener(heard, mark, **options):
    class Listener:
        @hookimpl(**options)
        def stage_started(self):
            heard.append(mark)

    return Listener()


def wrapper(heard, option, fails=None):
    class Wrapper:
        @hookimpl(**{option: True})
        def stage_started(self, name):
            assert fails != "before"
            heard.append(f"before {name}")
            outcome = yield
            assert fails != "after"
            heard.append(f"after {name}")
            return outcome

    return Wrapper()


@pytest.mark.parametrize("option", ["wrapper", "hookwrapper"])
def test_observers_are_called_in_the_order_that_they_ask_for(option):
    heard = []
    first, last = listener(heard, "first", tryfirst=True), listener(heard, "last", trylast=True)
    outer, inner = (first, wrapper(heard, option)), (listener(heard, "plain"), last)
    with observing(*outer), observing(*inner), stage("work"):
        assert heard == ["before work", "first", "plain", "last", "after work"]


def test_an_argument_with_a_default_gets_its_value():
    heard = []

    class Listener:
        @hookimpl
        def stage_started(self, name, total=None, own=3):
            heard.append((name, total, own))

    with observing(Listener()), stage("work", 7):
        assert heard == [("work", 7, 3)]


@pytest.mark.parametrize("option", ["wrapper", "hookwrapper"])
@pytest.mark.parametrize("fails", ["before", "after"])
def test_a_wrapper_that_raises_is_dropped_and_costs_the_others_nothing(option, fails):
    heard = []
    with observing(listener(heard, "plain"), wrapper([], option, fails)):
        with (
            pytest.warns(RuntimeWarning, match="goes on without it") as caught,
            stage("one"),
            stage("two"),
        ):
            assert heard == ["plain", "plain"]
        assert len(caught) == 1
