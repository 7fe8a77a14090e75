import attrs
import numpy as np
import pandas as pd
import pytest
from toy_estimators import Correlated, NeedsRows, frame

import andrey_core
from andrey_core import DataError, DataWarning, Knowledge, hooks
from andrey_core.pairs import pair_result


def shares(data, method, n_subsamples=20, **parameters):
    result = andrey_core.stability(data, method=method, n_subsamples=n_subsamples, **parameters)
    return result.arrow_shares()


@attrs.frozen
class Recording(Correlated):
    seen: list = attrs.field(factory=list)

    def fit(self, table, knowledge, seed):
        self.seen.append(pd.DataFrame(table.values, columns=table.labels))
        return super().fit(table, knowledge, seed)


def test_frequencies_count_subsamples_without_repeated_rows():
    method = Recording()
    found = shares(frame(), method, fraction=0.4)
    whole, *parts = method.seen
    assert [len(part.drop_duplicates().merge(whole)) for part in parts] == [48] * 20
    linked = np.mean([abs(part.c.corr(part.d)) > 0.3 for part in parts])
    assert 0 < linked < 1
    assert found["c", "d"] == found["d", "c"] == linked / 2


def test_the_graph_is_that_of_the_whole_table_and_survives_saving(tmp_path):
    result = andrey_core.stability(frame(), method=Correlated(), n_subsamples=5)
    assert result.structure == andrey_core.discover(frame(), method=Correlated()).structure
    assert list(result.frequencies) == ["cause", "effect", "frequency"]
    assert result.frequencies.frequency.is_monotonic_decreasing
    result.save(tmp_path / "result.json")
    assert andrey_core.load(tmp_path / "result.json").frequencies.equals(result.frequencies)
    result.save(tmp_path / "edges.csv")
    assert pd.read_csv(tmp_path / "edges.csv").frequency[0] == 0.5


def test_a_tie_broken_by_position_does_not_look_stable():
    found = shares(frame(), Correlated(orientation="assumed"), 100)
    assert found["a", "b"] + found["b", "a"] == pytest.approx(1)
    assert 0.35 < found["a", "b"] < 0.65


@pytest.mark.parametrize("seed", range(3))
def test_units_and_the_order_of_rows_and_columns_change_nothing(seed):
    rng = np.random.default_rng(seed)
    data = pd.DataFrame(frame(seed=seed)).round(1)
    other = (data * [1e-6, 3, 1e5, 0.1] + 7).iloc[rng.permutation(120), rng.permutation(4)]
    method = Correlated(orientation="assumed")
    assert list(shares(data, method).items()) == list(shares(other, method).items())
    assert shares(data, method) != shares(data, method, seed=1)


def test_workers_change_nothing():
    assert shares(frame(), Correlated(), workers=2) == shares(frame(), Correlated(), workers=1)


def test_knowledge_follows_the_shuffled_columns():
    found = shares(frame(), Correlated(), knowledge=Knowledge(forbidden=[("b", "a")]))
    assert ("a", "b") in found and ("b", "a") not in found


def test_columns_set_aside_take_no_share_of_an_arrow():
    a, noise = np.random.default_rng(0).uniform(-1, 1, (2, 200))
    data = pd.DataFrame({"a": a, "b": np.sin(3 * a) + 0.2 * noise}).sort_values("a")
    padded = data.assign(copy=data.a, total=data.a + data.b, id=range(200), same=1)
    assert shares(padded, "likelihood", 6) == shares(data, "likelihood", 6) == {("a", "b"): 1}
    assert shares(padded[["a", "id", "same"]], "likelihood", 2) == {}


class NeverSure:
    pair = True

    def fit(self, table, knowledge, seed):
        finding = {"margin": 0, "strength": 0.5, "evidence": "", "metadata": {}}
        return pair_result(table, knowledge, verdict="undecided", leaning="forward", **finding)


def test_an_undecided_pair_counts_half_each_way():
    method = {"use": "stability", "estimator": NeverSure(), "n_subsamples": 4}
    result = andrey_core.direction(pd.DataFrame(frame())[["a", "b"]], method=method)
    assert result.arrow_shares() == {("a", "b"): 0.5, ("b", "a"): 0.5}
    assert "'b' --> 'a': frequency 50%" in str(result)


def test_failed_fits_count_against_every_arrow_and_are_reported():
    data = frame()
    data["d"][:2] = 1000
    with pytest.warns(DataWarning, match="A rare value is missing"):
        result = andrey_core.stability(data, method=NeedsRows(needed=1), n_subsamples=20)
    failed = result.metadata["stability"]["failed"]
    assert failed and f"failed on {failed} of 20" in str(result)
    assert result.arrow_shares()["a", "b"] == (20 - failed) / 40
    with pytest.raises(DataError, match="larger fraction") as raised:
        shares(data, NeedsRows(needed=2))
    assert len(raised.value.result.edges)


def test_progress_counts_subsamples():
    steps = []

    class Observer:
        @hooks.hookimpl
        def stage_advanced(self, name):
            steps.append(name)

    with andrey_core.observing(Observer()):
        shares(frame(), Correlated(), 7)
    assert steps == ["subsamples"] * 7
