import re
from base64 import b64decode
from html.parser import HTMLParser

import attrs
import numpy as np
import pandas as pd
import pytest
from andrey_report.charts import chart, contrast_chart
from andrey_report.fits import curves
from made_up_results import AWKWARD_NAMES, marked_result, random_result, series_result

import andrey_core
from andrey_core.column import Column
from andrey_core.design import Design
from andrey_core.display import safe
from andrey_core.edge import Edge
from andrey_core.effects import Contrast, Effect, Point
from andrey_core.protocols import Curve
from andrey_core.result import Result
from andrey_core.sections import Frequency, Stability
from andrey_core.table import Table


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
    arrows = [Frequency(cause, effect, 0.25) for cause, effect in ("ab", "ba", "ac")]
    stability = Stability(n_subsamples=4, subsample_rows=9, summary="", frequencies=arrows)
    page = Page(attrs.evolve(random_result("abc", 0), stability=stability))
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


def test_a_series_report_has_its_lags_hidden_causes_changes_notes_and_questions():
    result = series_result()
    page = Page(result)
    assert {"Lag", "by time", "97%", "89%", "Hidden causes", "hidden 1", "80%"} <= set(page.texts)
    assert {"<during>", *result.notes, "acts at lag 2 on", "shares a hidden cause with"} <= set(
        page.texts
    )
    [question] = result.questions
    assert {question.text, question.option, question.python, question.reverse.option} <= set(
        page.texts
    )
    assert "5 links" in page.texts and not {"time", "during"} & set(page.tags)


def test_a_pags_report_explains_each_mark():
    texts = Page(marked_result()).texts
    assert [texts.count(mark) for mark in ("o-o", "o->", "<->")] == [2, 2, 2]


def test_each_effect_has_its_sentence_and_the_charts_that_it_can_have():
    slope = Contrast(estimate=0.5, low=0.4, high=0.6)
    levels = [Contrast(level="<u>", low=-1, high=2), Contrast(level="b", obstacle="No overlap.")]
    effects = [
        Effect(
            cause="a", outcome="b", contrasts=[slope], curve=[Point(0, 1, 0, 2), Point(1, 2, 1, 3)]
        ),
        Effect(cause="b", outcome="c", baseline="<i>", event="<s>", contrasts=levels),
        Effect(cause="a", outcome="c", contrasts=[Contrast(obstacle="A cause is hidden.")]),
    ]
    page = Page(attrs.evolve(random_result("abc", 0), effects=effects))
    assert {effect.sentence for effect in effects} <= set(page.texts)
    assert (page.tags.count("figure"), page.tags.count("circle")) == (3, 1)
    assert "nan" not in page.source.partition("base64")[0] and not {"u", "i", "s"} & set(page.tags)
    drawn = contrast_chart(effects[1])
    [(_, low, high)] = drawn.band
    assert (drawn.zero - low) / (high - low) == pytest.approx(1 / 3)


def test_a_curve_in_a_series_is_of_the_causes_past_given_the_effects_own():
    cause, effect = np.random.default_rng(0).normal(size=(2, 1500))
    for now in range(2, len(cause)):
        cause[now] += 0.8 * cause[now - 1]
        effect[now] += 0.8 * effect[now - 1] + 0.5 * cause[now - 2]
    shuffled = pd.DataFrame({"x": cause, "y": effect, "t": range(1500)}).sample(
        frac=1, random_state=0
    )
    table, edges = Table.from_data(shuffled), [Edge(0, 1, 0.5, "given", lag=2)]
    own_past = Edge(1, 1, 0.6, "given", lag=1)
    result = Result.of(table, [*edges, own_past], range(3), design=Design(time=2))
    [(_, curve, *_)] = curves(table, result, edges)
    # Without the effect's own past, the slope is near 1.4.
    assert np.polyfit(curve.at, curve.fitted[:, 1], 1)[0] == pytest.approx(0.5, abs=0.1)


def test_a_curve_in_a_panel_is_within_units_unless_its_cause_is_their_trait():
    rng = np.random.default_rng(0)
    unit, level, trait = np.repeat([np.arange(200), *rng.normal(size=(2, 200))], 8, axis=1)
    dose = 2 * level + rng.normal(size=1600)
    pain = 2 * level - 0.5 * dose + 2 * trait + rng.normal(size=1600)
    table = Table.from_data({"dose": dose, "trait": trait, "pain": pain, "unit": unit})
    edges = [Edge(0, 2, 0.5), Edge(1, 2, 0.5)]
    fitted = curves(table, Result.of(table, edges, range(4), design=Design(unit=3)), edges)
    slopes = [np.polyfit(curve.at, curve.fitted[:, 1], 1)[0] for _, curve, *_ in fitted]
    # With the units pooled, pain rises with the dose.
    assert slopes == pytest.approx([-0.5, 2], abs=0.2)


@pytest.mark.parametrize("values", [[0, 1], [1, 2, 3]])
def test_a_cause_has_ticks_only_at_values_that_it_can_take(values):
    rng = np.random.default_rng(0)
    cause = rng.choice(values, 200)
    table, edges = (
        Table.from_data({"x": cause, "y": cause + rng.normal(size=200)}),
        [Edge(0, 1, 0.5)],
    )
    [(_, *fitted)] = curves(table, Result.of(table, edges, [0, 1]), edges)
    assert [mark for _, mark in chart(*fitted).x_ticks] == list(map(str, values))
