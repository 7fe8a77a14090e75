"""Files that release 0.1.0 wrote. Never edit them: every later release opens and runs them."""

import json
import shutil
import warnings
from pathlib import Path

import pytest

from andrey_core import load, run
from andrey_core.formats.results import to_document

RELEASE = Path(__file__).parents[1] / "files" / "release-0.1.0"
RESULTS = sorted(path.name for path in RELEASE.glob("*.json"))


def holds(new, old):
    """Whether everything in ``old`` is in ``new``, which may have more keys."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], old[key]) for key in old)
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


@pytest.mark.parametrize("name", RESULTS)
def test_a_result_opens_whole_and_saves_again(name, tmp_path):
    stored, result = json.loads((RELEASE / name).read_text()), load(RELEASE / name)
    if name == "undecided.json":
        assert result.edges.orientation.tolist() == ["undecided"]
        del stored["edges"]
    assert holds(to_document(result), stored | {"format": 2})
    for extension in ("json", "txt", "gml", "csv"):
        result.save(tmp_path / f"again.{extension}")
    assert load(tmp_path / "again.json") == result


@pytest.mark.parametrize("name", RESULTS)
def test_a_result_runs_again(name):
    with warnings.catch_warnings(action="ignore"):
        again, earlier = run(RELEASE / name), load(RELEASE / name)
    assert again.structure.labels == earlier.structure.labels
    assert holds(again.config["estimator"], earlier.config["estimator"])
    assert holds(again.config["knowledge"], earlier.config["knowledge"])


@pytest.mark.parametrize("name", ["loci.json", "selector.json", "composed.json"])
def test_a_published_method_gives_what_it_gave_from_data_of_the_same_hash(name):
    with warnings.catch_warnings(action="error"):
        again, earlier = run(RELEASE / name), load(RELEASE / name)
    assert again.edges.strength.tolist() == pytest.approx(earlier.edges.strength.tolist())
    assert again.metadata.get("margin") == pytest.approx(earlier.metadata.get("margin"))


def test_a_pipeline_runs_and_replaces_its_old_output(tmp_path):
    folder = shutil.copytree(RELEASE, tmp_path / "study")
    result = run(folder / "pipeline.toml", outputs=folder / "study.json")
    assert ("rain", "soil", "directed") in result.structure.oriented_edges()
    assert result.stability.n_subsamples == 2
    assert load(folder / "study.json") == result
