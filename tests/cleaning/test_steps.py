import attrs
import numpy as np
import pandas as pd
import pytest
from andrey_rows.account import copies_note
from numpy.testing import assert_array_equal

from andrey_core import Table, build
from andrey_core.design import Design

pytestmark = pytest.mark.filterwarnings("error")
ROWS = 600
prepare = build("cleaner", "likelihood").clean


def draws(seed=0):
    return np.random.default_rng(seed)


def readings(columns=5, seed=0, rows=ROWS):
    return pd.DataFrame(draws(seed).normal(50, 10, (rows, columns))).add_prefix("v")


def prepared(frame, needed=()):
    return prepare(Table.from_data(frame), frame.columns.isin(needed))


def aside(frame, needed=()):
    return {frame.columns[at]: why for at, why in prepared(frame, needed).set_aside.items()}


def emptied(frame):
    return np.isnan(prepared(frame).table.values)


def untouched(frame):
    found = prepared(frame)
    return not (found.notes or found.set_aside or found.copies.any())


@pytest.mark.parametrize(
    ("make", "codes"),
    [
        (lambda t: t.v0, [-999]),
        (lambda t: t.v0, [-999, 9999]),
        (lambda t: t.v0, [-1234.5]),
        (lambda t: t.v0.round() % 5 + 1, [97, 98, 99]),
        (lambda t: (t.v0 > 50) * 1.0, [-9]),
        (lambda t: (t.v0 > 50) * 1.0, [8, 9]),
        (lambda t: t.v0.round() % 5 + 1, [9]),
        (lambda t: t.v0.round() % 7 + 1, [-7, -8, -9]),
        (lambda t: np.exp(t.v0 / 5), [-99]),
    ],
)
def test_codes_far_from_the_readings_are_emptied_and_named(make, codes):
    frame = readings().assign(v0=make)
    frame.loc[:29, "v0"] = np.resize(codes, 30)
    assert np.argwhere(emptied(frame)).tolist() == [[row, 0] for row in range(30)]
    (note,) = prepared(frame).notes
    assert "'v0'" in note and str(codes[0]) in note


@pytest.mark.parametrize("value", [-999, 0, 300])
@pytest.mark.parametrize("count", [1, 25])
@pytest.mark.parametrize("columns", [2, 8])
def test_rows_filled_with_one_value_are_emptied(value, count, columns):
    frame = readings(columns)
    frame.iloc[5 : 5 + count] = value
    assert_array_equal(emptied(frame), frame == value)
    assert "data row" in prepared(frame).notes[0]


@pytest.mark.parametrize("factor", [10, 0.001, -1])
def test_a_row_in_another_unit_is_emptied(factor):
    frame = readings(8) * np.arange(1, 9)
    frame.iloc[5] *= factor
    assert np.flatnonzero(emptied(frame).any(axis=1)).tolist() == [5]


def chain(noise):
    return pd.DataFrame(noise.cumsum(axis=1))


HONEST = {
    "cauchy": lambda rng: chain(rng.standard_cauchy((ROWS, 5))),
    "log-normal": lambda rng: np.exp(chain(rng.normal(size=(ROWS, 5)))),
    "heaps of zeros": lambda rng: (
        chain(rng.lognormal(size=(ROWS, 4))) * (rng.random((ROWS, 1)) < 0.7)
    ),
    "a few zeros": lambda rng: chain(rng.gamma(2, size=(ROWS, 3))) * (rng.random((ROWS, 1)) < 0.95),
    "a dose or none": lambda rng: readings(3).assign(v0=lambda t: (t.v0 + 900) * (t.v1 > 50)),
    "a ladder of doses": lambda rng: readings(3).assign(v0=rng.choice([0, 1, 10, 100], ROWS)),
    "a ladder of threes": lambda rng: readings(3).assign(v0=rng.choice([0, 1, 3, 9], ROWS)),
    "counts with a tail": lambda rng: readings(3).assign(v0=rng.geometric(0.6, ROWS) - 1),
    "few discrete columns": lambda rng: chain(rng.integers(3, size=(ROWS, 4))),
    "many sparse columns": lambda rng: pd.DataFrame(rng.random((ROWS, 40)) < 0.04),
    "ages and counts": lambda rng: pd.DataFrame(
        {"age": (age := rng.integers(18, 80, ROWS)), "visits": rng.poisson(age / 4)}
    ).assign(pay=np.sin(age / 8) + (age > 64) + rng.normal(0, 0.2, ROWS)),
    "a noisy law": lambda rng: readings(3).assign(
        v2=lambda t: (t.v0 * t.v1 * rng.normal(1, 0.002, ROWS)).round(1)
    ),
    "a noisy line on a grid": lambda rng: readings(3).assign(
        v0=rng.integers(50, size=ROWS), v1=lambda t: 2 * t.v0 + rng.normal(0, 0.1, ROWS)
    ),
    "a pair with an exact link": lambda rng: readings(1).assign(y=lambda t: np.log(t.v0)),
}


@pytest.mark.parametrize("kind", HONEST)
def test_honest_tables_are_left_alone(kind):
    assert sum(untouched(HONEST[kind](draws(seed))) for seed in range(1, 11)) >= 9


@pytest.mark.parametrize(
    "frame", [readings(), readings(2).round(1), readings(12) // 10, readings(3) // 10]
)
def test_copied_rows_are_marked(frame):
    copied = pd.concat([frame] * 3).sample(frac=1, random_state=0)
    kept = copied[~prepared(copied).copies]
    assert len(kept) == pytest.approx(ROWS, abs=3)
    assert len(kept.drop_duplicates()) == len(frame.drop_duplicates())


def test_some_rows_copied_under_new_numbers_are_marked():
    frame = pd.concat([readings(), readings()[:100]]).assign(row=range(ROWS + 100))
    found = prepared(frame)
    assert np.flatnonzero(found.copies).tolist() == list(range(ROWS, ROWS + 100))
    assert "100 left out, the first in data row 601" in copies_note(found)


@pytest.mark.parametrize("moved", "NSW")
@pytest.mark.parametrize("baseline", [False, True])
@pytest.mark.parametrize("prefix", ["region", None])
def test_one_hot_columns_become_one_category_under_the_true_cause(moved, baseline, prefix):
    region = pd.Series(draws().choice(list("NESW"), ROWS))
    dummies = pd.get_dummies(region, prefix=prefix, drop_first=baseline)
    frame = dummies.assign(x=readings().v0 + 20 * (region == moved), flag=readings().v1 > 50)
    found = prepared(frame)
    (carrier,) = set(range(dummies.shape[1])) - found.set_aside.keys()
    assert frame.columns[carrier].endswith(moved) and len(found.table.columns[carrier].levels) == 4
    assert (region.groupby(found.table.values[:, carrier]).nunique() == 1).all()


def test_two_columns_that_exclude_each_other_stay_apart():
    frame = readings().assign(male=lambda t: t.v0 > 50, pregnant=lambda t: ~t.male & (t.v1 > 55))
    assert untouched(frame)


@pytest.mark.parametrize(
    "codes", [np.arange(1, 41), np.arange(24), np.arange(150) / 10, draws().choice(99_999, 30)]
)
def test_unordered_codes_become_a_category(codes):
    for seed in range(5):
        rng = draws(seed)
        group, frame = rng.integers(len(codes), size=1000), readings(rows=1000, seed=seed + 9)
        frame[["v0", "v1"]] += rng.normal(0, 10, (len(codes), 2))[group]
        found = prepared(frame.assign(region=codes[group]))
        assert found.table.columns[-1].kind == "category" and "'region'" in found.notes[0]


def test_an_invariant_of_repeated_patients_stays_a_number():
    patient = np.repeat(np.arange(100), 6)
    frame = readings() + readings(seed=1, rows=100).to_numpy()[patient]
    frame = frame.assign(patient=patient, age=draws().integers(20, 60, 100)[patient])
    kinds = [column.kind for column in prepared(frame).table.columns[-2:]]
    assert kinds == ["category", "number"]


def body(rows=ROWS):
    rng = draws(3)
    height = rng.normal(1.7, 0.1, rows)
    weight = rng.normal(25, 3, rows) * height**2
    return readings(3, rows=rows).assign(height=height.round(2), weight=weight.round(1))


@pytest.mark.parametrize("digits", [1, 3, 15])
@pytest.mark.parametrize("rows", [100, 3000])
@pytest.mark.parametrize(
    "formula",
    [
        lambda t: t.weight / t.height**2,
        lambda t: t.v0 * t.v1,
        lambda t: t.v0 * t.v1 / t.v2,
        lambda t: 10 * np.log(t.weight),
        lambda t: 100 * t.v0 / (t.v0 + t.v1),
        lambda t: 100 * (t.v0 - t.v1) / t.v1,
        lambda t: (t.v0 + t.v1 + t.v2) / 3,
        lambda t: t.weight * 2.2046,
    ],
)
def test_a_computed_column_is_set_aside(formula, rows, digits):
    frame = body(rows).round(2).assign(c=lambda t: t.v0 > 50)
    frame = frame.assign(computed=formula(frame).round(digits))
    assert list(aside(frame)) == ["computed"]


@pytest.mark.parametrize("digits", [1, 15])
def test_a_ratio_computed_before_its_sources_were_rounded_is_set_aside(digits):
    height, weight = readings().v0 / 100 + 1.2, readings().v1 + 25
    frame = pd.DataFrame({"height": height.round(2), "weight": weight.round(1)})
    assert list(aside(frame.assign(BMI=(weight / height**2).round(digits)))) == ["BMI"]


def test_a_formula_is_found_among_empty_cells_and_spares_what_knowledge_needs():
    frame = body().assign(bmi=lambda t: (t.weight / t.height**2).round(1))
    wide = frame.join(readings(25, seed=5).add_prefix("w"))
    reasons = aside(wide.mask(draws().random(wide.shape) < 0.1))
    assert list(reasons) == ["bmi"]
    assert reasons["bmi"] == "It is a product or ratio of 'height' and 'weight', but for rounding."
    assert list(aside(frame, ["bmi"])) == ["weight"]


@pytest.mark.parametrize("digits", [0, 1, 15])
@pytest.mark.parametrize("parts", [3, 6])
def test_one_of_the_shares_goes_but_never_the_cause(digits, parts):
    shares = pd.DataFrame(100 * draws().dirichlet([3] * parts, ROWS)).round(digits).add_prefix("s")
    for cause in shares:
        (gone,) = aside(shares.assign(y=shares[cause] + readings().v0))
        assert gone in set(shares) - {cause}


def spoilt():
    frame = body().assign(bmi=lambda t: (t.weight / t.height**2).round(1))
    group = draws().integers(30, size=ROWS)
    frame = frame.assign(code=group, v0=frame.v0 + draws(1).normal(0, 10, 30)[group])
    frame = frame.join(pd.get_dummies(draws(2).choice(list("abc"), ROWS), dtype=float))
    frame.loc[:9, "v1"] = -999
    return pd.concat([frame, frame[50:90]], ignore_index=True)


def test_order_and_units_change_nothing():
    frame = spoilt()
    other = (frame * 10.0 ** draws().integers(-6, 7, frame.shape[1])).sample(frac=1, random_state=0)
    other = other.iloc[:, ::-1]
    first, second = prepared(frame), prepared(other)
    assert aside(frame).keys() == aside(other).keys() and len(first.set_aside) == 3
    assert first.copies.sum() == second.copies.sum() == 40
    assert_array_equal(emptied(frame)[other.index], emptied(other)[:, ::-1])
    assert [each.kind for each in first.table.columns] == [
        each.kind for each in second.table.columns[::-1]
    ]


def test_the_columns_of_the_design_are_left_as_they_are():
    table = Table.from_data(spoilt().assign(step=lambda t: t.index))
    design = Design(time=table.labels.index("step"), unit=table.labels.index("code"))
    found = prepare(attrs.evolve(table, design=design), np.zeros(table.shape[1], bool))
    assert found.table.design == design and not found.copies.any()
    for index in design.role_columns:
        assert index not in found.set_aside and found.table.columns[index] == table.columns[index]


@pytest.mark.parametrize("rows", [200, 2000])
def test_a_few_slips_do_not_hide_a_formula(rows):
    frame = body(rows)
    slips = 0.02 * (np.arange(rows) % 70 == 0)
    assert list(aside(frame.assign(c=(frame.weight / frame.height**2 + slips).round(2)))) == ["c"]


@pytest.mark.parametrize(
    "words",
    [
        ("Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly Agree"),
        ("never", "rarely", "sometimes", "often", "always"),
        ("POOR", "GOOD", "VERY_GOOD"),
    ],
)
def test_a_rating_scale_in_words_gets_its_order(words):
    steps = draws().integers(len(words), size=ROWS)
    answers = np.where(np.arange(ROWS) == 7, None, np.array(words)[steps])
    others = np.array(["good", "poor", "north"])[steps % 3]
    table = prepared(readings().assign(answer=answers, other=draws(1).permutation(others))).table
    assert table.columns[-2].ordered and table.columns[-2].levels == words
    assert_array_equal(table.values[:, -2], np.where(np.arange(ROWS) == 7, np.nan, steps))
    assert not table.columns[-1].ordered


@pytest.mark.parametrize(
    "make",
    [
        lambda t: np.where(t.sex == "m", 1, 0),
        lambda t: np.where(t.sex == "m", "he", "she"),
        lambda t: t.one + t.two,
        lambda t: 6 - t.one,
    ],
)
def test_an_exact_function_of_few_valued_columns_is_set_aside(make):
    ratings = pd.DataFrame(draws().integers(1, 5, (ROWS, 2)), columns=["one", "two"])
    frame = readings(2).join(ratings).assign(sex=draws(1).choice(["f", "m"], ROWS))
    assert list(aside(frame.assign(worked_out=make))) == ["worked_out"]


@pytest.mark.parametrize(("name", "kind"), [("region", "category"), ("years", "number")])
def test_where_only_some_values_stand_out_a_name_like_a_codes_decides(name, kind):
    codes = draws().integers(1, 21, ROWS)
    frame = readings(2).assign(**{name: codes})
    frame["v0"] += 25 * np.isin(codes, [4, 13])
    assert prepared(frame).table.columns[-1].kind == kind
