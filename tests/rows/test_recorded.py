import numpy as np
import pytest
from andrey_bench.simulation import simulate
from andrey_models.recording import recordings

from andrey_core import Knowledge, KnowledgeError, discover

SERIES = simulate("linear", rows=400, columns=3, lags=1, seed=0).table


@pytest.mark.parametrize(
    "drift", [np.zeros(400), np.linspace(0, 9, 400)], ids=["level", "drifting"]
)
def test_a_rounded_series_is_known_to_be_rounded(drift):
    class Spy:
        def explain(self, problem, search):
            tied.extend(each.tied for each in recordings(problem))
            return search(problem)

    tied = []
    discover(SERIES.drop(columns="time").add(drift, axis=0).round(1), hidden_finder=Spy())
    assert min(tied) > 0.5


@pytest.mark.parametrize("column", ["time", "flat"])
def test_a_stated_hidden_cause_of_a_column_that_takes_no_part_is_refused(column):
    with pytest.raises(KnowledgeError, match=f"hidden cause of '{column}'"):
        discover(SERIES.assign(flat=1), time="time", knowledge=Knowledge(hidden=[["x1", column]]))
