import re
from base64 import b64decode
from html.parser import HTMLParser

import attrs
import numpy as np
import pandas as pd
import pytest
from andrey_report.charts import chart
from made_up_results import AWKWARD_NAMES, random_result

import andrey_core
from andrey_core.display import safe
from andrey_core.protocols import Curve
from andrey_core.table import Column


class Page(HTMLParser):
    def __init__(self, result):
        super().__init__()
        self.tags, self.addresses, self.texts = [], [], []
        self.source = andrey_core.build("exporter", "html").export(result).decode()
        self.feed(self.source)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.addresses += [value for key, value in attributes if key in ("src", "href")]

    def handle_data(self, data):
        self.texts.append(data.strip())


def pair(rows=300):
    x, noise = np.random.default_rng(0).normal(size=(2, rows))
    return pd.DataFrame({"$dose$ {": x, "<b>$\\x$": x**2 + 0.3 * noise})


@pytest.fixture(scope="module")
def fitted():
    data = pair()
    data["kind"] = np.where(data.iloc[:, 0] + np.sin(np.arange(300) ** 2) > 0, "<i>high", "low")
    data["who"] = [f"patient-{number}" for number in range(300)]
    return andrey_core.stability(data, n_subsamples=3)


def test_the_report_has_every_part_and_needs_no_network(fitted):
    page = Page(fitted)
    assert page.tags.count("figure") == len(fitted.edges) >= 2
    assert {"Frequency", "How well the graph fits", "Columns set aside", "who"} <= set(page.texts)
    assert {"estimator.n_subsamples", fitted.config["data_hash"]} <= set(page.texts)
    assert all(address.startswith("data:") for address in page.addresses)
    assert not re.search(r"url\(|@import|https?:", page.source)
    assert "i" not in page.tags and "patient-" not in page.source


def test_names_stay_text():
    page = Page(random_result(AWKWARD_NAMES, 30))
    assert set(map(safe, AWKWARD_NAMES)) <= set(page.texts)
    assert "script" not in page.tags and "\x1b" not in page.source


def test_the_report_names_no_folder_and_no_machine():
    estimator = {"use": "x", "scheduler": "secret:8786", "files": ["/secret/a", "C:\\secret\\b"]}
    config = {"estimator": estimator, "data": "secret/table.csv", "seed": 0}
    page = Page(attrs.evolve(random_result("ab", 1, source="/secret"), config=config))
    assert "secret" not in page.source and "['a', 'b']" in page.texts


def test_a_pairs_report_has_both_curves_and_no_cloud_of_rows():
    page = Page(andrey_core.direction(pair(), method="loci"))
    assert page.tags.count("figure") == 2
    picture = b64decode(page.addresses[-1].partition(",")[2])
    assert b"<image" not in picture and b"<use" not in picture


def test_a_pair_is_plotted_both_ways_with_residuals():
    data = pair()
    figure = andrey_core.direction(data, method="loci").plot()
    forward, backward, *residuals = figure.axes
    assert "chosen" in forward.get_title() and "chosen" not in backward.get_title()
    at, median = forward.lines[0].get_data()
    assert np.median(abs(median - at**2)) < 0.15
    assert [len(axes.collections[0].get_offsets()) for axes in residuals] == [300, 300]
    assert figure._repr_png_().startswith(b"\x89PNG")


def test_links_that_only_subsamples_have_are_listed():
    arrows = [{"cause": c, "effect": e, "frequency": 0.25} for c, e in ("ab", "ba", "ac")]
    page = Page(random_result("abc", 0, stability={"frequencies": arrows, "summary": ""}))
    assert page.tags.count("bdi") == 2 and "50%" in page.texts


@pytest.mark.parametrize(
    ("start", "unit"), [(0, 1), (0, 1e-9), (2000, 1), (1.7e9, 10), (-5e7, 1e6)]
)
def test_ticks_stand_where_their_values_are(start, unit):
    at = start + unit * np.linspace(0, 10, 5)
    drawn = chart(Curve(at=at, fitted=np.zeros((5, 3))), Column("x"), Column("y"))
    across = [x for x, _ in drawn.lines[0][1]]
    places, marks = zip(*drawn.x_ticks, strict=True)
    assert np.interp(list(map(float, marks)), at, across) == pytest.approx(places)
