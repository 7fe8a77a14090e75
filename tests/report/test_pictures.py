import subprocess
import sys
import warnings
from io import BytesIO
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from andrey_report.lettering import wrap
from made_up_results import AWKWARD_NAMES, marked_result, random_result, series_result
from PIL import Image

import andrey_core
from andrey_core import DataWarning, build

RESULT = random_result(AWKWARD_NAMES, 20)


def export(extension, result=RESULT):
    return build("exporter", extension).export(result)


def texts(svg):
    return [each.text for each in ElementTree.fromstring(svg).iterfind(".//{*}text")]


def test_a_series_has_one_box_a_column_and_its_facts_on_the_lines():
    written = texts(export("svg", series_result()))
    assert [written.count(label) for label in series_result().structure.labels] == [1] * 8
    assert {"(+) 97% sure", "(−) 89% sure", "(+) lag 1, 3", "(−) lag 1"} <= set(written)
    assert {"hidden 1", "(−) 0.60"} <= set(written)
    assert written[written.index("boiler") + 1 :][:2] == ["▸ <during>", "▸ after"]


def test_every_head_touches_the_box_of_its_effect_also_in_a_loop():
    result = series_result()
    lines, heads, boxes, *_ = result.plot().axes[0].collections
    frames = [path.get_extents().padded(0.01) for path in boxes.get_paths()]
    tips = [path.vertices[0] for path in heads.get_paths()]
    touched = [at for tip in tips for at, frame in enumerate(frames) if frame.contains(*tip)]
    assert sorted(touched) == [2, 3, 4, 5, 6, 7] and len(lines.get_paths()) == 7
    assert sorted(lines.get_edgecolors()[:, 3]) == [0.3] * 2 + [1] * 5, "two are unsteady"


def test_a_pag_has_its_marks():
    _, heads, circles, *_ = marked_result().plot().axes[0].collections
    assert (len(heads.get_paths()), len(circles.get_paths())) == (4, 4)


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("DiabetesPedigreeFunction", ["DiabetesPedigree", "Function"]),
        ("meanServerHTTPResponse", ["meanServerHTTP", "Response"]),
        ("ПродолжительностьЖизни", ["Продолжительность", "Жизни"]),
        ("capital.run.length.average", ["capital.run.", "length.average"]),
        ("fine_particles_2.5", ["fine_particles_2.5"]),
        ("coarse_particles_2.5", ["coarse_particles_", "2.5"]),
        ("electroencephalography", ["electroencephalography"]),
    ],
)
def test_a_long_name_wraps_between_its_words(name, lines):
    assert wrap(name) == lines


@pytest.mark.parametrize("levels", [2, 3])
def test_a_pair_has_no_tick_between_whole_numbers(levels):
    rng = np.random.default_rng(0)
    cause = rng.integers(levels, size=200)
    result = andrey_core.direction({"a": cause, "b": cause + rng.normal(size=200)})
    _, backward, residuals, _ = result.plot().axes
    assert not (np.append(residuals.get_xticks(), backward.get_yticks()) % 1).any()


def test_svg_keeps_names_as_text_whatever_the_users_settings():
    with matplotlib.rc_context({"text.usetex": True, "savefig.bbox": "tight"}):
        before = dict(matplotlib.rcParams)
        picture = export("svg")
        assert dict(matplotlib.rcParams) == before
    assert picture == export("svg")
    assert {line for name in AWKWARD_NAMES for line in wrap(name)} <= set(texts(picture))
    assert b"<script" not in picture


def test_only_undecided_edges_are_dashed_and_headless():
    lines, heads, *_ = random_result("abcde", 6).plot().axes[0].collections
    assert sum(dashes is not None for _, dashes in lines.get_linestyle()) == 2
    assert len(heads.get_paths()) == 4


def test_long_names_that_differ_at_the_end_stay_apart():
    assert wrap("word " * 50 + "1") != wrap("word " * 50 + "2")
    assert len(wrap("x" * 1000)) == 4


def test_png_is_a_picture():
    with warnings.catch_warnings(action="ignore", category=DataWarning):
        image = Image.open(BytesIO(export("png")))
    assert image.format == "PNG" and min(image.size) > 400
    assert 0.01 < (np.asarray(image.convert("L")) < 128).mean() < 0.3


def test_png_says_when_no_font_has_a_character():
    with pytest.warns(DataWarning, match="No installed font"):
        export("png", random_result(["\U0010fff0", "b"], 1))


def test_drawing_leaves_pyplot_unloaded():
    code = (
        "import sys, andrey_core.graph as graph, andrey_core;"
        "result = andrey_core.Result(structure=graph.Graph(('a',), []), ordering=[0]);"
        "assert result.plot()._repr_png_() and 'matplotlib.pyplot' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
