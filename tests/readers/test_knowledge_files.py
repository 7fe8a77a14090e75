import pytest

from andrey_core import DataError, Knowledge, read_knowledge, read_table
from andrey_core.formats.graphs import read_named_graph

TETRAD = """/knowledge
addtemporal

10 yield
1*  sun "soil type"
2  heat  // in the shade

forbiddirect
sun yield

requiredirect
sun heat"""
COMMAS = """/knowledge comma
addtemporal
1* sun, soil type
2 "heat"
3 yield
forbiddirect
sun,yield
requiredirect
sun , heat"""
TOML = """
tiers = [["sun", "soil type"], ["heat"], ["yield"]]
forbidden = [["sun", "yield"], ["sun", "soil type"], ["soil type", "sun"]]
required = [["sun", "heat"]]
"""
EXPECTED = Knowledge(
    tiers=[["sun", "soil type"], ["heat"], ["yield"]],
    forbidden=[("sun", "yield"), ("sun", "soil type"), ("soil type", "sun")],
    required=[("sun", "heat")],
)


@pytest.fixture
def saved(tmp_path):
    def saved(name, text):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return saved


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("known.txt", TETRAD),
        ("known", "\ufeff" + TETRAD.replace("\n", " \r\n").replace("  ", "\t")),
        ("known.txt", TETRAD.replace("/knowledge", "# notes").replace("direct", "Direct")),
        ("known.txt", COMMAS),
        ("known.toml", TOML),
        ("known.TOML", "\ufeff" + TOML.replace("\n", "\r\n")),
    ],
)
def test_each_form_says_the_same(saved, name, text):
    assert read_knowledge(saved(name, text)) == EXPECTED


@pytest.mark.parametrize("name", ["cafe\u0301 sales", "Café  Sales "])
def test_a_name_copied_from_the_header_finds_its_column(saved, name):
    labels = list(read_table(saved("table.csv", f"{name},rain\n1,2\n")))
    knowledge = read_knowledge(saved("known.toml", f'required = [["rain", "{name}"]]'))
    assert knowledge.resolve(labels).required[1, 0]


def test_a_source_can_be_named(saved):
    assert read_knowledge(saved("known.txt", TOML), source="toml") == EXPECTED


@pytest.mark.parametrize("ban", ["forbiddirect\na b", "addtemporal\n1* a b"])
def test_in_tetrad_a_required_edge_overrides_a_forbidden_one(saved, ban):
    knowledge = read_knowledge(saved("known.txt", f"{ban}\nrequiredirect\na b"))
    assert knowledge.resolve("ab").required[0, 1]


def test_a_tier_with_a_dash_causes_only_the_next(saved):
    knowledge = read_knowledge(saved("known.txt", "addtemporal\n0- a\n1 b\n2 c d"))
    assert knowledge.forbidden == (("a", "c"), ("a", "d"))


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("known.txt", "", "empty"),
        ("known.txt", TOML, "Line 2.*end the file's name in .toml"),
        ("known.txt", TETRAD.replace("forbiddirect", "forbidirect"), "Line 8.*'forbiddirect'"),
        ("known.txt", TETRAD.replace("requiredirect", "requiredgroup"), "Line 11"),
        ("known.txt", TETRAD + " yield", "Line 12"),
        ("known.txt", TETRAD.replace("2  heat", "heat"), "Line 6"),
        ("known.txt", "addtemporal\n1 a, b", "Line 2 has commas"),
        ("known.toml", "# nothing", "empty"),
        ("known.toml", TETRAD, "not valid TOML.*line 1"),
        ("known.toml", TOML.replace("required", "require"), "Did you mean 'required'"),
        ("known.toml", 'required = ["sun", "heat"]', "pairs of columns"),
        ("known.toml", '[tiers]\nfirst = ["sun"]', "lists of columns"),
    ],
)
def test_what_is_not_understood_is_refused(saved, name, text, cause):
    with pytest.raises(DataError, match=f"{name}.*{cause}"):
        read_knowledge(saved(name, text))


def test_a_graph_keeps_its_names_as_text(saved):
    path = saved("true.csv", "The truth\n\nEffect;Cause;note\n01;NA;x\n\n2.0;01;\n")
    assert [link[:2] for link in read_named_graph(path).links] == [("NA", "01"), ("01", "2.0")]


@pytest.mark.parametrize(
    ("text", "cause"), [("from,to\na,b", "header"), ("cause,effect\na,", "Row 2")]
)
def test_a_graph_needs_both_ends(saved, text, cause):
    with pytest.raises(DataError, match=cause):
        read_named_graph(saved("true.csv", text))
