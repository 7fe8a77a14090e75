import doctest
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from andrey_bench.simulation import simulate
from andrey_kit_causal_learn import estimators, graphs
from causallearn.search.ConstraintBased.FCI import fci

import andrey_core
from andrey_core import Constraints, Knowledge, KnowledgeError, Table
from andrey_core.fitting import check_result
from andrey_core.formats.graphs import read_named_graph
from andrey_core.metrics import compare
from andrey_core.testing import checks

METHODS = ["pc", "ges", "fci", "direct_lingam"]


@pytest.mark.parametrize(
    "check", [check for method in METHODS for check in checks("estimator", method)], ids=str
)
def test_contract(check):
    check()


@pytest.mark.parametrize("module", [estimators, graphs])
def test_the_docstrings_examples_run(module):
    failed, attempted = doctest.testmod(module)
    assert attempted and not failed


@pytest.fixture
def table():
    """a -> c <- b, c -> d with a falling line, and e - f apart."""
    a, b, c, d, e, f = np.random.default_rng(1).uniform(-1, 1, (6, 2000))
    c = c + a + b
    return pd.DataFrame({"d": d - c, "c": c, "b": b, "a": a, "e": e, "f": f + e})


@pytest.mark.parametrize("method", ["pc", "ges"])
def test_a_cpdag_has_the_arrows_that_colliders_give_and_no_others(table, method):
    result = andrey_core.discover(table, method=method)
    assert result.structure.kind == "cpdag"
    assert sorted(result.structure.oriented_edges()) == [
        ("a", "c", "directed"),
        ("b", "c", "directed"),
        ("c", "d", "directed"),
        ("e", "f", "undirected"),
    ]
    edges = result.edges.set_index("cause")
    assert edges.sign.to_dict() == {"a": "+", "b": "+", "c": "-", "e": "+"}
    assert edges.strength[["a", "c", "e"]].tolist() == pytest.approx([0.5, 0.75, 0.5], abs=0.04)


def test_direct_lingam_orients_every_link(table):
    result = andrey_core.discover(table * [1, 1e4, 1e-4, 1, 1, 1], method="direct_lingam")
    assert compare(result, ["ac", "bc", "cd", "ef"]).shd == 0


def test_fci_finds_a_hidden_cause_and_prints_nothing(capsys):
    a, b, c, d, hidden = np.random.default_rng(0).normal(size=(5, 2000))
    data = {"a": a, "b": b + a + hidden, "c": c + d + hidden, "d": d}
    result = andrey_core.discover(data, method="fci", knowledge=Knowledge(forbidden=[("a", "d")]))
    edges = result.edges
    assert sorted(edges.cause + edges.marks + edges.effect) == ["ao->b", "b<->c", "do->c"]
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize("seed", range(3))
def test_a_pag_is_the_one_that_the_library_prints(seed, tmp_path):
    data = simulate("linear-gaussian", rows=3000, columns=7, edges=6, hidden=1, group=2, seed=seed)
    printed, _ = fci(data.table.to_numpy(), node_names=list(data.table), show_progress=False)
    result = andrey_core.discover(data.table, method="fci")
    (tmp_path / "printed.txt").write_text(str(printed))
    scores = compare(result, read_named_graph(tmp_path / "printed.txt"))
    assert (scores.shd, scores.settled_precision) == (0, 1) and scores.hidden_f1 in (None, 1)


@pytest.mark.parametrize("method", ["pc", "fci", "direct_lingam"])
@pytest.mark.parametrize("seed", range(8))
def test_an_order_is_kept_also_against_the_data(method, seed):
    data = simulate("mixed", rows=150, columns=7, edges=12, seed=seed).table
    first, also, early, late, later, last, _ = np.random.default_rng(seed).permutation(list(data))
    known = Knowledge(first=[first, also], tiers=[[early], [late, later]], last=[last])
    result = andrey_core.discover(data, method=method, knowledge=known)
    arrows = [edge[:2] for edge in result.structure.oriented_edges() if edge[2] == "directed"]
    assert arrows and not {(late, early), (later, early)} & set(arrows)
    assert not [edge for edge in arrows if edge[1] in (first, also) or edge[0] == last]


@pytest.mark.parametrize("method", ["pc", "fci", "direct_lingam"])
def test_a_chain_of_before_is_kept_against_the_data(table, method):
    result = andrey_core.discover(
        table, method=method, knowledge=Knowledge(before=[["d", "c", "a"]])
    )
    assert {("d", "c"), ("c", "a")} <= {edge[:2] for edge in result.structure.oriented_edges()}


@pytest.mark.parametrize(
    ("method", "knowledge"),
    [
        *((method, Knowledge(required=[("a", "e")])) for method in METHODS),
        *((method, Knowledge(hidden=[["a", "e"]])) for method in METHODS),
        ("ges", Knowledge(first=["a"])),
        ("fci", Knowledge(hidden=[])),
        ("direct_lingam", Knowledge(forbidden=[("a", "d")])),
    ],
)
def test_knowledge_that_a_method_cannot_keep_is_refused(table, method, knowledge):
    with pytest.raises(KnowledgeError, match=method):
        andrey_core.discover(table, method=method, knowledge=knowledge)


@pytest.mark.parametrize("kind", ["cpdag", "pag"])
def test_any_marks_become_a_graph_of_their_kind(kind):
    rng = np.random.default_rng(0)
    table, nothing = Table.from_data(rng.normal(size=(30, 6))), Constraints.none(6)
    noted = 0
    for _ in range(100):
        marks = rng.choice([-1, 1, 2] if kind == "pag" else [-1, 1], (6, 6)) * (
            1 - np.eye(6, dtype=int)
        )
        result = graphs.to_result(table, table.values, marks, kind, nothing)
        check_result(result, table, nothing, kind)
        assert len(result.edges) == 15
        noted += bool(result.notes)
    assert noted


@pytest.mark.parametrize("method", METHODS)
def test_a_sum_of_other_columns_is_named(table, method):
    with pytest.raises(andrey_core.DataError, match="'total' is a weighted sum"):
        andrey_core.discover(table.assign(total=table.a + table.b), method=method)


def test_the_example_pipeline_compares_them_with_the_default(tmp_path):
    folder = shutil.copytree(Path(__file__).parents[2] / "pipelines", tmp_path / "pipelines")
    scores = andrey_core.run(folder / "causal-learn.toml").scores.set_index("estimator")
    assert list(scores.index) == ["default", *METHODS]
    assert (scores.link_f1 > 0.6).all()
