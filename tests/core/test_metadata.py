"""A result holds each section once, and its metadata shows them."""

import copy
import json
import pickle

import attrs
import pytest

from andrey_core import Result
from andrey_core.graph import Graph
from andrey_core.sections import Diagnostics, Frequency, Stability, Verdict

SECTIONS = {
    "verdict": Verdict("directed", "forward", 2.0, "So."),
    "set_aside": {"b": "Is constant."},
    "stability": Stability(
        n_subsamples=2, subsample_rows=9, summary="", frequencies=[Frequency("a", "b", 0.5)]
    ),
    "diagnostics": Diagnostics({"columns": [{"summary": "Fine."}]}),
}


def result(**parts):
    return Result(structure=Graph(("a", "b"), []), ordering=[0, 1], **parts)


@pytest.mark.parametrize("name", SECTIONS)
def test_a_section_is_the_same_given_either_way_and_gone_once_it_is_cleared(name):
    as_field = result(**{name: SECTIONS[name]}, metadata={"own": 1})
    assert name in as_field.metadata
    as_keys = result(metadata=json.loads(json.dumps(as_field.metadata)))
    assert getattr(as_keys, name) == SECTIONS[name]
    assert as_keys == as_field
    assert attrs.evolve(as_keys, **{name: getattr(result(), name)}).metadata == {"own": 1}


def test_a_field_outranks_what_the_metadata_say():
    old, new = result(**SECTIONS), Verdict("undecided", None, None, "Not so.")
    changed = attrs.evolve(old, verdict=new, metadata=old.metadata | {"own": 1})
    assert (changed.verdict, changed.metadata["verdict"]) == (new, "undecided")
    assert "own" not in old.metadata


def test_keys_that_make_no_section_stay_the_method_s_own():
    assert result(metadata={"margin": 3}).metadata == {"margin": 3}


@pytest.mark.parametrize(
    "change",
    [
        lambda keys: keys.__setitem__("new", 2),
        lambda keys: keys.__delitem__("own"),
        lambda keys: keys.update(new=2),
        lambda keys: keys.setdefault("new", 2),
        lambda keys: keys.pop("own"),
        lambda keys: keys.pop("absent", None),
        lambda keys: keys.popitem(),
        lambda keys: keys.clear(),
    ],
)
def test_the_method_s_own_keys_can_be_written_as_in_any_dict(change):
    found, expected = result(metadata={"own": 1}), {"own": 1}
    assert change(found.metadata) == change(expected)
    assert found.metadata == expected


@pytest.mark.parametrize("duplicate", [copy.copy, lambda keys: pickle.loads(pickle.dumps(keys))])
def test_a_copy_of_the_metadata_is_apart_from_the_result(duplicate):
    found = result(**SECTIONS)
    keys = duplicate(found.metadata)
    assert keys == found.metadata
    keys["new"] = 1
    assert "new" not in found.metadata
