import gzip
import io
import re
import signal
import sys
from datetime import timedelta
from functools import partial
from zipfile import ZipFile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from andrey_core import ConfigError, DataError, DataWarning, Result, Table, intake, read_table
from andrey_core.graph import Graph

pytestmark = pytest.mark.filterwarnings("error")

FRAME = pd.DataFrame(
    {
        "weight": [1234.5, 987.25, np.nan, 20.0] * 3,
        "site": ["north field", "café", "east", None] * 3,
        "count": [*range(-2, 21, 2)],
    }
)
CLEAN = FRAME.to_csv(index=False, lineterminator="\n")
HEADER, BODY = CLEAN.split("\n", 1)


def csv_of(**options):
    return FRAME.to_csv(**{"index": False, "lineterminator": "\n"} | options)


def same(frame, expected=FRAME):
    return Table.from_data(frame).digest() == Table.from_data(expected).digest()


@pytest.fixture
def read(tmp_path):
    def read(content, name="table.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(tmp_path / name, **options)

    return read


SAVED_FORMS = {
    "clean": CLEAN,
    "tabs": csv_of(sep="\t"),
    "bars": csv_of(sep="|"),
    "spaces": csv_of(sep=" ", na_rep="NA").replace("east", "  east  "),
    "spaces and decimal commas": csv_of(sep=" ", decimal=",", na_rep="NA"),
    "semicolons": csv_of(sep=";"),
    "decimal commas": csv_of(sep=";", decimal=","),
    "quoted decimal commas": csv_of(decimal=","),
    "thousands points": csv_of(sep=";", decimal=",").replace("1234", "1.234"),
    "thousands commas": CLEAN.replace("1234.5", '"1,234.5"'),
    "all quoted": csv_of(quoting=1).replace("\n", "  \n"),
    "byte-order mark": "\ufeff" + CLEAN,
    "windows": CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "doubled line ends": CLEAN.replace("\n", "\r\r\n"),
    "title": "Harvest, by bed\n" + CLEAN,
    "padded title": "Harvest,,\n,,\n" + CLEAN,
    "export details": "Exported,today\nRows,12\n\n" + CLEAN,
    "comments": "# one, two, three\n" + CLEAN,
    "commented header": "# " + CLEAN,
    "group names": "size,place,\n" + CLEAN,
    "separator line": "sep=;\n" + csv_of(sep=";"),
    "empty rows": f"\n{HEADER}\n,\n{BODY}  \n,,\n\n".replace("\n20", "\n\n,,\n20"),
    "notes below": CLEAN + "\nSource: the gardener\nAll weights in grams\n",
    "padded notes below": CLEAN + "Source: the gardener,,\n,Sites as named in May,\n",
    "padding": CLEAN.replace(",", " , "),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "trailing separator below the header": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "pandas index": csv_of(index=True),
    "pandas index twice": pd.read_csv(io.StringIO(csv_of(index=True))).to_csv(),
    "R row names": csv_of(index=True, index_label=False),
    "separate accents": CLEAN.replace("é", "e\u0301"),
    "spaces after quotes": csv_of(quoting=1).replace('",', '" , '),
    "comments around": '# a pot, "so\n' + CLEAN + "# end, of, the, file\n",
    "comment above spaces": "# weighed on a dry Monday\n" + csv_of(sep=" ", na_rep="NA"),
    "comment as wide as the table": "# dry warm Monday\n" + csv_of(sep=" ", na_rep="NA"),
    "title above spaces": "Harvest by bed\n" + csv_of(sep=" ", na_rep="NA"),
    "long title above spaces": "The harvest of each bed\n" + csv_of(sep=" ", na_rep="NA"),
    "tabs after quotes": csv_of(quoting=1).replace('",', '"\t,').replace("\n", "\t\n"),
    "footer as wide as the table": csv_of(sep=" ", na_rep="NA") + "# the end\n",
    "header repeated": CLEAN.replace("\n20", f"\n{HEADER}\n20"),
    "header repeated with its mark": CLEAN.replace("\n20", f"\n\ufeff{HEADER}\n20"),
    "formula errors": csv_of(na_rep="#DIV/0!"),
    "gzip": gzip.compress(CLEAN.encode()),
    **{f"missing as {word}": csv_of(na_rep=word) for word in ["NA", "null", "?", "-", ".", "*"]},
}


@pytest.mark.parametrize("form", SAVED_FORMS)
def test_saved_forms_read_as_the_clean_file(read, form):
    frame = read(SAVED_FORMS[form])
    assert same(frame), frame
    assert frame["weight"].dtype == float


@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.tuples(*[st.floats(-1e9, 1e9)] * 2), min_size=1, max_size=6),
    st.sampled_from([(",", "."), ("\t", "."), ("\t", ","), (";", ",")]),
)
def test_floats_read_back_to_the_last_bit(tmp_path_factory, rows, marks):
    frame = pd.DataFrame([(0.5, 0.25), *rows], columns=["x, m", "y, s"])
    path = tmp_path_factory.getbasetemp() / "floats.txt"
    frame.to_csv(path, index=False, sep=marks[0], decimal=marks[1])
    assert same(read_table(path), frame)


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(SAVED_FORMS["gzip"])))
    assert same(read_table("-"))


@pytest.mark.parametrize("total", ["5,Total,\n", "6725.25,,108\n"])
def test_a_total_row_is_left_out(read, total):
    with pytest.warns(DataWarning, match="last row"):
        assert same(read(CLEAN + total))


SAMPLES = pd.DataFrame(
    np.random.default_rng(0).normal(50, 9, (30, 3)).round(1), ["a"] * 15 + ["b"] * 15, [*"xyz"]
).rename_axis("site")


def summaries(**labels):
    return SAMPLES.agg(list(labels.values())).set_axis(list(labels)).round(2)


@pytest.mark.parametrize(
    "parts",
    [
        [SAMPLES, summaries(Total="sum", Mean="mean")],
        [summaries(TOTAL="sum"), SAMPLES],
        [summaries(Average="mean"), SAMPLES, summaries(Min="min", Max="max", SD="std", N="count")],
        [SAMPLES, SAMPLES.describe()],
        [SAMPLES, summaries(Total="sum", N="count", Skewness="skew", Range="max")],
        [summaries(Kurtosis="kurt", Mean="mean"), SAMPLES],
        [SAMPLES, summaries(a="mean", b="sum").set_axis(["", ""])],
        [summaries(Everything="sum"), SAMPLES],
        [
            part
            for site, rows in SAMPLES.groupby("site")
            for part in (rows, rows.agg(["sum"]).set_axis([f"{site} Total"]))
        ]
        + [summaries(**{"Grand Total": "sum"})],
    ],
)
def test_summary_rows_are_left_out_wherever_they_stand(read, parts):
    with pytest.warns(DataWarning, match="up the others"):
        assert same(read(pd.concat(parts).to_csv(index_label="site")), SAMPLES.reset_index())


@pytest.mark.parametrize(
    "names", [["Ann"] * 29 + ["Max"], ["poor", "average"] * 15, ["Total Recall"] + ["Up"] * 29]
)
def test_samples_with_the_name_of_a_summary_stay(read, names):
    assert len(read(SAMPLES.set_axis(names).to_csv(index_label="name"))) == 30


@pytest.mark.parametrize("word", ["average", "mean", "total", "median", "max", "all", "50%", "n"])
@pytest.mark.parametrize("place", range(3))
def test_a_level_with_the_name_of_a_summary_stays(read, word, place):
    grades = np.roll(["poor", word, "good"], place).tolist() * 10
    assert read(SAMPLES.set_axis(grades).to_csv(index_label="grade")).grade.tolist() == grades


@pytest.mark.parametrize("header", ["x y z", "x,y,z", "made on Monday\nx y z"])
@pytest.mark.parametrize("delimiter", [" ", ",", "\t"])
def test_numpy_text(read, header, delimiter):
    np.savetxt(saved := io.StringIO(), SAMPLES, header=header, footer="done", delimiter=delimiter)
    assert same(read(saved.getvalue()), SAMPLES)


@pytest.mark.parametrize("separator", [";", "\t"])
def test_a_late_decimal_comma_settles_an_early_point(read, separator):
    text = "a;b\n1.234;1\n" + "987;2\n" * 300 + "5;1,5\n"
    assert read(text.replace(";", separator))["a"][0] == 1234


@pytest.mark.parametrize("name", ["sales_to_date", "YearToDate", "date_value", "cost at due date"])
def test_an_amount_with_date_in_its_name_is_a_number(read, name):
    assert read(f"{name},b\n45292,1\n31000,2\n")[name].tolist() == [45292, 31000]


def test_a_region_named_na_is_kept(read):
    assert read("region,x\nNA,1\nEU,NA\n,3\n").count().tolist() == [2, 2]


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("a:b\n1:2\n", {"separator": ":"}, {"a": [1], "b": [2]}),
        ("a;b\n1.234;1\n9;2\n", {"decimal": ","}, {"a": [1234, 9], "b": [1, 2]}),
        ("a;b\n1.234;1\n9;2\n", {"decimal": "."}, {"a": [1.234, 9], "b": [1, 2]}),
        ("x,y\n\n7,3\n1,2\n", {"header": 3}, {"7": [1], "3": [2]}),
        ("u,v\nw,x\n", {"header": 0}, {0: ["u", "w"], 1: ["v", "x"]}),
        ("a,b\n1,2\nLost,-9.0\n", {"empty": ["lost", -9]}, {"a": [1], "b": [2]}),
        ("a,b\n07,1\nNA,2\n", {"kinds": {"A": "category"}}, {"a": ["07", "NA"], "b": [1, 2]}),
        ("a,b\n0:01:30,1\n", {"kinds": {"0": "number"}}, {"a": [90], "b": [1]}),
        *(
            (f"a,b\n{cell},1\n", {"kinds": {"a": kind}}, {"a": [pd.Timestamp(day)], "b": [1]})
            for cell, kind, day in [
                ("01/02/2024", "day-first", "2024-02-01"),
                ("01/02/2024", "month-first", "2024-01-02"),
                ("20240131", "date", "2024-01-31"),
                ("1999", "date", "1999-01-01"),
                ("45292", "date", "2024-01-01"),
            ]
        ),
    ],
)
def test_what_the_user_states_overrides_the_guess(read, text, options, expected):
    assert read(text, **options).to_dict("list") == expected


def test_a_declared_identifier_reaches_the_table(read):
    table = Table.from_data(read(CLEAN, kinds={"count": "identifier"}).iloc[:, 1:])
    assert table.columns[1].kind == "identifier" and len(set(table.values[:, 1])) == len(FRAME)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"separator": "||"}, "one plain character"),
        ({"seperator": ";"}, "Did you mean 'separator'"),
        ({"header": 99}, "Row 99 is empty"),
        ({"kinds": {"wieght": "number"}}, "Did you mean 'weight'"),
        ({"kinds": {"site": "categroy"}}, "Did you mean 'category'"),
        ({"kinds": {"site": "number"}}, "'north field' in data row 1"),
        ({"kinds": {"site": "date"}}, "holds no dates"),
    ],
)
def test_a_statement_that_does_not_fit_is_refused(read, options, cause):
    with pytest.raises((ConfigError, DataError), match=cause):
        read(CLEAN, **options)


def test_a_table_without_a_header_loses_no_row(read):
    with pytest.warns(DataWarning, match="no header"):
        frame = read("0.5 2\n1.5 7\n2.5 3\n")
    assert frame.to_dict("list") == {0: [0.5, 1.5, 2.5], 1: [2, 7, 3]}


@pytest.mark.parametrize(
    "header", ["0,1,2", "2019,2020,2021", "id,2019,2021", "a,b,NA", "10m,20m,50m"]
)
def test_numbers_can_be_names(read, header):
    frame = read(f"{header}\n5,3,8\n1,9,4\n7,7,2\n")
    assert (",".join(frame.columns), len(frame)) == (header, 3)


def test_a_table_of_words(read):
    frame = read("Survey\ndiet,pain\nmeat,None\nfish,mild\nfish,None\n")
    assert frame.to_dict("list") == {
        "diet": ["meat", "fish", "fish"],
        "pain": ["None", "mild", "None"],
    }


@pytest.mark.parametrize("name", ["day", "Week", "Datum", "visit_date"])
@pytest.mark.parametrize("step", ["D", "B", "MS"])
@pytest.mark.parametrize("shuffled", [False, True])
def test_a_calendar_of_numbers_is_read_as_dates(read, name, step, shuffled):
    days = pd.Series(pd.date_range("2023-05-01", periods=40, freq=step).repeat(2))
    days = days.sample(frac=1, random_state=0) if shuffled else days
    for numbers in (days - pd.Timestamp("1899-12-30")).dt.days, days.dt.strftime("%Y%m%d"):
        frame = read(pd.DataFrame({name: numbers, "x": 1.5}).to_csv(index=False))
        assert list(frame[name]) == list(days)


@pytest.mark.parametrize("rows", [30, 3000, 30_000])
def test_an_amount_named_day_is_a_number(read, rows):
    visitors = np.random.default_rng(rows).normal(40_000, 2000, (rows, 2)).astype(int)
    frame = pd.DataFrame(visitors, columns=["day", "night"])
    assert same(read(frame.to_csv(index=False)), frame)


def test_lakhs_are_numbers(read):
    assert list(read('pay,age\n"12,34,567.5",30\n"45,000",41\n')["pay"]) == [1234567.5, 45000]


def test_serial_dates_are_dates(read):
    frame = read("start_date,cost\n45292,45292\n45293,45300\n")
    assert [column.kind for column in Table.from_data(frame).columns] == ["date", "number"]


def test_years_above_a_column_of_names_are_a_header(read):
    assert list(read("land,2019,2020\nnorth,1,5\nsouth,2,7\n")) == ["land", "2019", "2020"]


@pytest.mark.parametrize("row", [1, 2, 12])
def test_a_row_of_words_is_never_taken_for_the_header(read, row):
    lines = csv_of(index=True).splitlines()
    lines[row] = "0,broken,east,broken"
    frame = read("\n".join(lines))
    assert len(frame) == len(FRAME)
    with pytest.raises(DataError, match=f"'weight'.*'broken' in data row {row}"):
        Table.from_data(frame)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("\n , \n", "empty"),
        (CLEAN + "1,east\n", "Line 14.* has 2 cells, but the table has 3"),
        (CLEAN + "north fi", "Line 14.* has 1 cell,"),
        (CLEAN + "\nSecond week\n" + BODY, "Line 15, which starts with 'Second week'"),
        (CLEAN + "1,east,2,3\n", "Line 14.* has 4 cells"),
        (f"{HEADER}\n1,2\n{BODY}", "Line 2,"),
        (f"{HEADER}\n1,2,3,4\n{BODY}", "Line 2,"),
        ("a,b\n1,2\n3,4,5\n", "Line 3,"),
        ("a,b\n1,5,2\n7,25,3\n4,5,9\n", "Line 2,"),
        (CLEAN + '1,"east,2\n3,east,4\n', "Line 14.*quotation"),
        ("a,b,a\n1,2,3\n", "repeats the name 'a'"),
        ("a:b\n1:2\n", "only one column"),
        ("a;b\n1.234;1\n987;2\n", "decimals or thousands"),
        pytest.param("a;b\n" + "987;2\n" * 300 + "1.234;1\n", "or thousands", id="late point"),
        (",a,b,c\na,1,.5,.2\nb,.5,1,.3\nc,.2,.3,1\n", "covariance"),
        ("100\na\tb\tc\n2.0\n0.5\t1.0\n0.2\t0.3\t1.5\n", "covariance"),
        ("/covariance\n100\na b c d\n1\n.5 1\n.2 .3 1\n.1 .1 .1 1\n", "covariance"),
        (CLEAN.encode("latin-1"), "UTF-8"),
        (CLEAN.encode("utf-16"), "UTF-8"),
        (SAVED_FORMS["gzip"][:-12], "cut short"),
        (b"PK\x03\x04 and no more", "damaged"),
        (b"PAR1 and no more", "damaged"),
        (b"\xd0\xcf\x11\xe0", "Save it as .xlsx"),
        pytest.param("a," * 2**20, "line is longer", id="endless line"),
        pytest.param("1," * 10_001, "more columns", id="too wide"),
    ],
)
def test_what_cannot_be_read_is_named(read, content, cause):
    with pytest.raises(DataError, match=f"table.csv.*{cause}"):
        read(content)


def test_too_many_rows_are_refused_before_parsing(read, monkeypatch):
    monkeypatch.setattr(intake, "MOST_TABLE_ROWS", 500)
    monkeypatch.delattr(pd, "read_csv")
    monkeypatch.delattr("andrey_readers.delimited._check_lines")
    with pytest.raises(DataError, match="more rows"):
        read(CLEAN + BODY * 100)


def test_an_interruption_inside_pandas_stays_one(read, monkeypatch):
    class Interrupted(io.StringIO):
        read = staticmethod(partial(signal.default_int_handler, signal.SIGINT))

    parse = pd.read_csv
    monkeypatch.setattr(pd, "read_csv", lambda _, **options: parse(Interrupted(), **options))
    with pytest.raises(KeyboardInterrupt):
        read(CLEAN)


def test_a_url_is_not_fetched():
    with pytest.raises(ConfigError, match="No such file"):
        read_table("file:///table.csv")


def test_a_result_is_not_saved_over_its_table(read, tmp_path):
    read(CLEAN)
    with pytest.raises(ConfigError, match="never overwritten"):
        Result(structure=Graph(("a", "b"), []), ordering=[0, 1]).save(tmp_path / "table.csv")


def workbook(**sheets):
    content = io.BytesIO()
    with pd.ExcelWriter(content) as book:
        for name, frame in sheets.items():
            frame.to_excel(book, sheet_name=name, startrow=2, startcol=1)
    return content.getvalue()


def test_excel_finds_the_sheet_with_the_table(read):
    assert same(read(workbook(notes=pd.DataFrame({"note": ["hello"]}), data=FRAME), "table.xlsx"))


def test_excel_asks_which_of_two_tables(read):
    content = workbook(first=FRAME * 2, second=FRAME)
    assert same(read(content, sheet="second"))
    with pytest.raises(DataError, match="--sheet"):
        read(content)
    with pytest.raises(ConfigError, match="Did you mean 'second'"):
        read(content, sheet="secnd")


def sheet_of(rows, change=lambda sheet: None):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    change(book.active)
    book.save(content)
    return content.getvalue()


@pytest.mark.parametrize("style", ["[h]:mm:ss", "mm:ss"])
def test_excel_durations_are_seconds(read, style):
    def shown(sheet):
        sheet["A2"].number_format = sheet["A3"].number_format = style

    rows = [["wait", "cost"], [timedelta(seconds=60), 1], [timedelta(seconds=95), 2]]
    assert read(sheet_of(rows, shown))["wait"].tolist() == [60, 95]


def test_merged_cells_hold_their_value_throughout(read):
    def merge(sheet):
        for cells in ["A1:E1", "A2:A3", "B2:C2", "D2:E2", "A4:A5", "B5:C5", "A7:E8"]:
            sheet.merge_cells(cells)

    rows = [["Trial"], ["site", "mass", None, "pulse"], [None, "pre", "post", "pre", "post"]]
    rows += [["north", 1, 2, 3, 4], [None, 5, None, 7, 8], ["south", 9, 8, 7, 5], ["A note"]]
    frame = read(sheet_of(rows, merge))
    assert list(frame) == ["site", "mass pre", "mass post", "pulse pre", "pulse post"]
    assert frame.to_numpy().tolist()[1:] == [["north", 5, 5, 7, 8], ["south", 9, 8, 7, 5]]


@pytest.mark.parametrize("size", ["A1", "A1:B3", "A1:XFD1048576"])
def test_a_sheets_declared_size_is_ignored(read, size):
    with (
        ZipFile(io.BytesIO(workbook(data=FRAME))) as old,
        ZipFile(new := io.BytesIO(), "w") as book,
    ):
        for name in old.namelist():
            book.writestr(
                name, re.sub(rb'(?<=dimension ref=")[^"]*', size.encode(), old.read(name))
            )
    assert same(read(new.getvalue()))


def test_a_stray_cell_far_from_the_table_is_named(read):
    content = sheet_of([["a", "b"], [1, 2], [3, 5]], lambda sheet: sheet.cell(20_000, 16_384, "x"))
    with pytest.raises(DataError, match="XFD20000"):
        read(content)


@pytest.mark.parametrize("levels", [["low", "NA", "high"], [1, 5, 20]])
def test_parquet_keeps_a_category(read, levels):
    frame = pd.DataFrame({"dose": pd.Categorical(levels[::-1], levels, ordered=True), "x": 1})
    assert Table.from_data(read(frame.to_parquet())).columns == Table.from_data(frame).columns


def test_parquet_keeps_a_named_index(read):
    assert same(read(FRAME.set_index("weight").to_parquet(), "table.parquet"))


@pytest.mark.parametrize(
    ("start", "module", "extra"),
    [(b"PAR1", "pyarrow", "parquet"), (b"PK\x03\x04", "openpyxl", "excel")],
)
def test_a_missing_reader_names_its_extra(read, monkeypatch, start, module, extra):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(ConfigError, match=rf"andrey-kit\[{extra}\]"):
        read(start)
