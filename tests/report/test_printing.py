import unicodedata

import attrs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from made_up_results import AWKWARD_NAMES, random_result

import andrey_core
from andrey_core.display import safe
from andrey_core.graph import Edge, Graph

RESULT = andrey_core.Result(
    structure=Graph(
        ("crop", "rain", "温度", "id"),
        [Edge(1, 0, 0.5, "supported"), Edge(2, 1, 0.25, "undecided")],
    ),
    ordering=[2, 1, 0, 3],
    metadata={"set_aside": [{"column": "id", "reason": "It is an identifier."}]},
)


def test_printing_names_columns_and_marks_what_is_undecided():
    lines = str(RESULT).splitlines()
    assert lines[3:5] == [
        "温度   -?-  rain    0.25      undecided",
        "rain   -->  crop    0.50      supported",
    ]
    assert "Set aside 'id': It is an identifier." in lines


def test_a_pair_prints_its_answer():
    finding = {"verdict": "directed", "leaning": "backward", "margin": 9, "evidence": "Clearly."}
    graph = Graph(("y", "x"), [Edge(1, 0, 0.5)])
    result = andrey_core.Result(structure=graph, ordering=[1, 0], metadata=finding)
    assert str(result) == "'x' causes 'y'. Clearly."


def test_the_prompt_echoes_part_of_a_long_result_and_print_all():
    result = random_result(range(30), 100)
    assert "and 40 more" in repr(result)
    assert str(result).count("supported") == 66


@settings(derandomize=True, deadline=None)
@given(st.text(st.characters(exclude_categories=())))
def test_safe_text_is_one_line_without_controls(text):
    shown = safe(text)
    assert len(shown.encode().decode().splitlines()) <= 1
    assert not any(unicodedata.category(each) == "Cc" for each in shown)
    assert safe(shown) == shown


def test_ordinary_text_is_left_alone():
    assert safe("é\u00a0温 a\\b می\u200cشود") == "é\u00a0温 a\\b می\u200cشود"


def test_no_name_acts_in_a_terminal_or_a_notebook():
    result = random_result(AWKWARD_NAMES, 20)
    assert not set(str(result)) & set("\x1b\x00\u202e")
    assert "<script" not in result._repr_html_()
    assert "&lt;script&gt;" in result._repr_html_()


def test_frequencies_are_shown_both_ways():
    arrows = [("rain", "crop", 0.75), ("crop", "rain", 0.125)]
    records = [{"cause": c, "effect": e, "frequency": share} for c, e, share in arrows]
    stability = {
        "frequencies": records,
        "summary": "Of 8.",
        "n_subsamples": 8,
        "subsample_rows": 50,
    }
    result = attrs.evolve(RESULT, metadata={"stability": stability})
    assert result.frequencies.to_dict("records") == records
    assert str(result).splitlines()[4].split()[-2:] == ["75%", "12%"]
    with pytest.raises(AttributeError, match=r"andrey_core\.stability"):
        _ = RESULT.frequencies


def test_a_loaded_result_prints_plots_and_saves(tmp_path):
    RESULT.save(str(tmp_path / "result.json"))
    loaded = andrey_core.load(tmp_path / "result.json")
    assert str(loaded) == str(RESULT)
    assert "rain" in {text.get_text() for text in loaded.plot().axes[0].texts}
    loaded.save(tmp_path / "report.html")
    assert "It is an identifier." in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_diagnosing_needs_the_results_own_columns():
    with pytest.raises(andrey_core.ConfigError, match="holds no rows"):
        RESULT.diagnose()
    with pytest.raises(andrey_core.DataError, match="same columns"):
        RESULT.diagnose({"a": [1.0, 2.5, 3.0], "b": [2.0, 1.5, 0.0]})
