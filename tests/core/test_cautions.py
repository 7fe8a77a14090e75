import numpy as np
import pytest

from andrey_core.cautions import cautions
from andrey_core.table import Column, Table


def warned(values):
    return " ".join(cautions(Table(values, tuple(map(Column, range(values.shape[1]))))))


@pytest.mark.parametrize(("shape", "few"), [((40, 3), 1), ((150, 100), 1), ((150, 10), 0)])
def test_too_few_rows(shape, few):
    assert ("too few" in warned(np.random.default_rng(0).random(shape))) == few
