import gzip
import io
import signal
import sys
from functools import partial

import numpy as np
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
    monkeypatch.setattr(intake, "MOST_ROWS", 500)
    monkeypatch.delattr(pd, "read_csv")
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
