"""Every built-in passes the kit, and every check catches the fault it is for."""

import itertools

import attrs
import click
import numpy as np
import pytest
from andrey_cli.main import main
from click.testing import CliRunner
from matplotlib.figure import Figure

from andrey_core import Constraints, IndependenceResult, Knowledge, Result, build, registry
from andrey_core.description import Description
from andrey_core.effects import Contrast, Effect, Estimate
from andrey_core.graph import Edge
from andrey_core.kinds import KINDS
from andrey_core.named_graph import NamedGraph
from andrey_core.protocols import LocationScaleFit, Ordering, Takes, TermTests
from andrey_core.table import Table
from andrey_core.testing import ConformanceError, assert_conforms, checks, parts

BUILT_IN = [each for each in registry.scan().providers if each.distribution == "andrey-kit"]
SAMPLE_FILES = {
    "knowledge-toml": 'tiers = [["a"], ["b"]]',
    "knowledge-tetrad": "/knowledge\naddtemporal\n1 a\n2 b\n",
    "reader-any": "a,b\n1,2\n3,5\n4,4\n",
    "graph_reader-any": "cause,effect\na,b\n",
}
QUICKER = {"stability": {"n_subsamples": 2, "workers": 1}}
CALLS = itertools.count()
FAR_OFF = {"contrasts": (Contrast(estimate=3, low=2.9, high=3.1),)}


@pytest.fixture
def sample(tmp_path):
    (tmp_path / "sample").touch()
    return tmp_path / "sample"


@pytest.mark.parametrize("provider", BUILT_IN, ids=lambda each: f"{each.kind}-{each.name}")
def test_a_built_in_conforms(provider, sample):
    sample.write_text(SAMPLE_FILES.get(f"{provider.kind}-{provider.name}", ""))
    spec = {"use": provider.qualified_name} | QUICKER.get(provider.name, {})
    assert_conforms(provider.kind, spec, sample=sample)


def component(fields=None, frozen=True, kw_only=True, doc="Faulty on purpose.", **methods):
    body = {name: staticmethod(each) if callable(each) else each for name, each in methods.items()}
    cls = attrs.make_class(
        "Faulty", fields or {}, class_body=body | {"__doc__": doc}, frozen=frozen, kw_only=kw_only
    )
    return cls()


def field(default, **more):
    return {"value": attrs.field(default=default, **more)}


def estimator(*ends, strength=0.5, **more):
    def fit(table, knowledge, seed):
        edges = [Edge(*each, strength) for each in ends]
        return Result.of(table, edges, range(table.shape[1]), {})

    return component(fit=fit, **more)


def orderer(*order):
    return component(order=lambda *_: Ordering(order=order))


def pruner(edges):
    return component(prune=lambda table, order, knowledge, seed: edges(order, knowledge))


def altered(kind, name, **changes):
    """A built-in with other methods or attributes."""
    sound = build(kind, name)
    kept = {key: getattr(sound, key) for key in dir(type(sound)) if not key.startswith("_")}
    return component(**kept | changes)


def forgetful(problem):
    return attrs.evolve(problem, knowledge=Constraints.none(problem.size))


def giving(p_value, log_p_value=None):
    log_p_value = np.log(p_value) if log_p_value is None else log_p_value
    result = IndependenceResult(statistic=1, p_value=p_value, log_p_value=log_p_value)
    return component(test=lambda x, y: result)


def terms(p_value):
    def test_terms(values, families):
        shares = [np.full(len(causes), p_value) for _, causes in families]
        return [TermTests(p_values=each, strengths=each) for each in shares]

    return component(test_terms=test_terms)


def twice_as_sure(x, y):
    """Errs by a factor that a glance at one p-value would not show."""
    z = np.corrcoef(x, y)[0, 1] ** 2 * len(x)
    return IndependenceResult(statistic=z, p_value=np.exp(-1.5 * z), log_p_value=-1.5 * z)


def with_empty_rows(table, effect, causes):
    fit = build("regressor", "likelihood").fit_family(table, effect, causes)
    return attrs.evolve(fit, rows=np.arange(table.shape[0]))


def stateful():
    seen = []
    return component(field(seen), instrument=lambda column: seen.append(1))


def loosening(table, knowledge, seed):
    knowledge.permitted[:] = True


def forward_pairs(order, knowledge):
    return [Edge(*ends, 0.5) for ends in itertools.combinations(order, 2)]


def counted_from_one(frame):
    table = Table.from_data(frame)
    return attrs.evolve(table, values=table.values + np.array([0, 1, 0]))


def saying(**parts):
    return lambda result, python: Description(**parts)


NUMBER = attrs.validators.instance_of(float)
FAULTS = [
    ("declared", "instrument", component(field(1), frozen=False, instrument=np.sign)),
    ("declared", "instrument", component(field(1), kw_only=False, instrument=np.sign)),
    ("declared", "instrument", component(doc=None, instrument=np.sign)),
    ("bad_parameters_refused", "instrument", component(field("any"), instrument=np.sign)),
    (
        "bad_parameters_refused",
        "instrument",
        component(field(0.1, validator=NUMBER), instrument=abs),
    ),
    ("recordable", "instrument", component(field(np.sign), instrument=np.sign)),
    ("picklable", "instrument", component(instrument=np.sign)),
    ("repeatable", "instrument", component(instrument=np.random.default_rng().permutation)),
    ("repeatable", "exporter", component(export=lambda result: bytes(next(CALLS)))),
    ("repeatable", "plotter", component(plot=lambda result: Figure((1 + next(CALLS), 1)))),
    ("stateless", "instrument", stateful()),
    ("input_untouched", "instrument", component(instrument=np.ndarray.sort)),
    ("input_untouched", "orderer", component(order=loosening)),
    ("input_untouched", "exporter", component(export=lambda result: result.metadata.clear())),
    ("valid_result", "estimator", component(fit=lambda *_: np.eye(4))),
    ("valid_result", "estimator", estimator((0, 1), strength=np.nan)),
    ("valid_result", "estimator", estimator(pair=True)),
    ("no_cycles", "estimator", estimator((0, 1), (1, 2), (2, 0))),
    ("no_cycles", "pruner", pruner(lambda *_: [Edge(1, 0, 0.5)])),
    ("knowledge_honoured", "estimator", estimator()),
    ("knowledge_honoured", "orderer", orderer(3, 2, 0, 1)),
    ("knowledge_honoured", "pruner", pruner(forward_pairs)),
    ("knowledge_honoured", "pruner", pruner(lambda *_: [])),
    ("valid_order", "orderer", orderer(0, 1, 2, 2)),
    ("valid_edges", "pruner", pruner(lambda *_: [Edge(1, 0, 0.5)] * 2)),
    ("valid_edges", "pruner", pruner(lambda *_: [Edge(1, -1, 0.5)])),
    ("valid_p_value", "independence_test", giving(0, -np.inf)),
    ("valid_p_value", "independence_test", giving(0.01, -2)),
    ("constant_refused", "independence_test", giving(0.5)),
    ("false_positive_rate", "independence_test", component(test=twice_as_sure)),
    ("false_positive_rate", "regressor", terms(0.01)),
    ("power", "independence_test", giving(0.5)),
    ("power", "regressor", terms(0.5)),
    ("valid_term_tests", "regressor", terms(1.5)),
    (
        "valid_location_scale",
        "regressor",
        component(
            fit_location_scale=lambda x, y: LocationScaleFit(mean=x, scale=y, log_likelihood=0)
        ),
    ),
    ("valid_family_fit", "regressor", component(fit_family=with_empty_rows)),
    ("ties_kept", "instrument", component(instrument=np.argsort)),
    ("confounder_removed", "effect_estimator", component(estimate=lambda *_: Estimate(**FAR_OFF))),
    (
        "right_columns_adjusted",
        "effect_analysis",
        component(analyse=lambda *_: Effect(cause="cause", outcome="outcome", **FAR_OFF)),
    ),
    ("valid_result", "estimator", estimator((0, 1), (1, 2), (2, 0))),
    ("takes_what_it_declares", "estimator", estimator(takes={"time"})),
    ("takes_what_it_declares", "estimator", estimator(takes=Takes(hidden=True))),
    ("takes_what_it_declares", "estimator", estimator((0, 4), takes=Takes(condition=True))),
    ("valid_cleaning", "cleaner", component(clean=lambda table, needed: table)),
    ("roles_kept", "row_model", altered("row_model", "none", takes=Takes(time=True))),
    (
        "edges_carried_back",
        "row_model",
        altered("row_model", "none", pose=lambda made, *_: Result.of(made.table, [], range(4))),
    ),
    ("valid_families", "score", component(bind=lambda problem, edges: problem)),
    ("rows_allowed_for", "score", parts.PlainScore()),
    ("valid_skeleton", "search", component(search=lambda score, problem: [])),
    (
        "skeleton_keeps_knowledge",
        "hidden_finder",
        component(explain=lambda problem, search: search(forgetful(problem))),
    ),
    ("given_columns_used", "search", component(search=lambda *_: parts.true_skeleton())),
    (
        "stated_groups_kept",
        "hidden_finder",
        altered("hidden_finder", "none", takes=Takes(hidden=True)),
    ),
    ("valid_log_odds", "orienter", component(log_odds=lambda skeleton: [1.0, 1.0])),
    ("valid_knowledge", "knowledge", component(read=lambda path: {})),
    ("nonsense_refused", "knowledge", component(read=lambda path: Knowledge())),
    ("valid_graph", "graph_reader", component(read_graph=lambda path: [("a", "b")])),
    ("nonsense_refused", "graph_reader", component(read_graph=lambda path: NamedGraph([]))),
    ("valid_parse", "parser", component(parse=lambda frame: frame)),
    ("valid_parse", "parser", component(parse=lambda frame: Table.from_data(frame.dropna()))),
    ("valid_parse", "parser", component(parse=lambda frame: Table.from_data(frame.bfill()))),
    ("valid_parse", "parser", component(parse=counted_from_one)),
    ("words_any_answer", "wording", altered("wording", "english", word_effect=str)),
    ("words_any_answer", "wording", component(word_result=saying(headlines=["So."]))),
    (
        "words_any_answer",
        "wording",
        altered("wording", "english", word_result=saying(headlines=[])),
    ),
    (
        "words_any_answer",
        "wording",
        altered("wording", "english", word_result=saying(headlines=["So."], edges=[["a"], []])),
    ),
    ("exports_any_result", "exporter", component(export=str)),
    ("plots_any_result", "plotter", component(plot=lambda result: result.table and Figure())),
    ("valid_findings", "diagnostic", component(diagnose=lambda table, result: {"all": table})),
    ("valid_findings", "diagnostic", component(diagnose=lambda *_: {"columns": [{}]})),
    ("valid_table", "example", component(table=np.eye)),
    ("valid_command", "command", component(command=lambda: click.Command("mute"))),
]


@pytest.mark.parametrize(("name", "kind", "faulty"), FAULTS, ids=[f"{n}-{k}" for n, k, _ in FAULTS])
def test_a_faulty_component_fails_its_check(name, kind, faulty, sample):
    [check] = [each for each in checks(kind, faulty, sample=sample) if str(each) == name]
    with pytest.raises(ConformanceError) as caught:
        check()
    # The check must see the fault itself, and not just trip over the component.
    assert caught.value.__cause__ is None or name == "picklable"


def test_every_kind_is_checked_and_every_check_has_a_faulty_component(sample):
    assert {each.kind for each in BUILT_IN} == set(KINDS)
    found = [checks(each.kind, each.qualified_name, sample=sample) for each in BUILT_IN]
    assert set(map(str, itertools.chain(*found))) == {name for name, _, _ in FAULTS}


def test_a_crash_is_a_fault_like_any_other():
    with pytest.raises(ConformanceError, match="valid_order: It raised ZeroDivisionError"):
        assert_conforms("orderer", component(order=lambda *_: 1 / 0))


def test_the_command_prints_each_check():
    done = CliRunner().invoke(main, ["check", "pruner", "cam"])
    assert done.exit_code == 0
    assert "ok    knowledge_honoured" in done.stdout
    assert CliRunner().invoke(main, ["check", "pruner", "can"]).exit_code == 2
