import pandas as pd
import pytest
from toy_estimators import frame


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """``study/plant.csv``, seen from the folder above it."""
    monkeypatch.chdir(tmp_path)
    (study := tmp_path / "study").mkdir()
    pd.DataFrame(frame()).to_csv(study / "plant.csv", index=False)
    return study
