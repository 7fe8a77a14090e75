import numpy as np
import pandas as pd
import pytest

from andrey_core import Knowledge, KnowledgeError, discover

ROWS = 120


def base(columns=3, seed=0):
    values = np.random.default_rng(seed).normal(size=(ROWS, columns))
    return pd.DataFrame(values, columns=[chr(ord("a") + at) for at in range(columns)])


def reasons(table, **options):
    result = discover(table, **options)
    aside = {each["column"]: each["reason"] for each in result.metadata["set_aside"]}
    assert not aside.keys() & {*result.edges.cause, *result.edges.effect}
    return aside


@pytest.mark.parametrize(
    ("name", "make", "reason"),
    [
        ("flat", lambda t: 7, "is constant"),
        ("blank", lambda t: np.nan, "is empty"),
        ("sparse", lambda t: t.a.where(t.index < 5) ** 2, "only 5 filled cells"),
        ("counter", lambda t: t.index + 1, "identifier"),
        ("patient_id", lambda t: 1000 + 7 * t.index, "identifier"),
        ("code", lambda t: [f"P{row}" for row in t.index], "identifier"),
        ("when", lambda t: pd.date_range("2020-01-01", periods=ROWS), "dates"),
        ("note", lambda t: [f"seen on round {row} by the gate" for row in t.index], "free text"),
        ("a_fahrenheit", lambda t: 32 + 1.8 * t.a, "duplicates 'a'"),
        ("a_partly", lambda t: -t.a.where(t.index % 3 > 0), "duplicates 'a'"),
        ("total", lambda t: t.a + t.b + t.c, "combination of 'a', 'b' and 'c'"),
    ],
)
def test_a_column_is_set_aside_by_name_with_its_reason(name, make, reason):
    table = base().assign(**{name: make})
    aside = reasons(table)
    assert list(aside) == [name] and reason in aside[name]
    assert list(reasons(table.iloc[::-1, ::-1])) == [name]


def test_overlapping_relations_are_all_removed():
    table = base().assign(
        sum=lambda t: t.a + t.b, twice=lambda t: 2 * t.b, all=lambda t: t.sum(axis=1)
    )
    kept = table.drop(columns=list(reasons(table)))
    assert kept.shape[1] == np.linalg.matrix_rank(kept) == 3


def test_a_total_is_found_when_hardly_any_row_is_whole():
    table = base(25).assign(total=lambda t: t.a + t.b)
    table = table.mask(np.random.default_rng(1).random(table.shape) < 0.08)
    assert list(reasons(table)) == ["total"]


def test_a_category_under_other_names_is_a_duplicate():
    codes = np.random.default_rng(0).integers(3, size=ROWS)
    table = base().assign(site=np.array(["n", "e", "s"])[codes], site_code=codes)
    assert reasons(table) == {"site_code": "It duplicates 'site'."}


def test_ranks_grids_and_close_copies_take_part():
    assert reasons(base().rank()) == {}
    near = base().assign(grid=np.linspace(0, 1, ROWS), near=lambda t: t.a + 1e-3 * t.b**2)
    assert reasons(near) == {}


@pytest.mark.parametrize("name", ["price_index", "NO", "acid", "identity_score", "monkey"])
def test_distinct_whole_numbers_under_an_ordinary_name_take_part(name):
    assert reasons(base().assign(**{name: lambda t: t.index**2})) == {}


def test_knowledge_chooses_among_duplicates_and_cannot_require_a_constant():
    table = base().assign(again=lambda t: t.a, flat=1)
    assert list(reasons(table, knowledge=Knowledge(required=[("again", "b")]))) == ["a", "flat"]
    with pytest.raises(KnowledgeError, match="'flat', but that column cannot take part"):
        discover(table, knowledge=Knowledge(required=[("flat", "b")]))


@pytest.mark.parametrize("digits", [0, 12])
@pytest.mark.parametrize("seed", range(3))
def test_links_between_shares_of_a_whole_have_no_direction(digits, seed):
    shares = 100 * np.random.default_rng(seed).dirichlet([3, 4, 5, 2], 500)
    result = discover(pd.DataFrame(shares.round(digits), columns=[*"abcd"]))
    assert set(result.edges.confidence) <= {0.5}
    assert any("add up to a constant" in note for note in result.notes)


def test_the_parts_of_a_total_are_no_shares():
    table = base().assign(total=lambda t: t.a + t.b + t.c)
    assert not any("add up" in note for note in discover(table).notes)
