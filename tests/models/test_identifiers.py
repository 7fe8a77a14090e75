import pytest
from andrey_models.identifiers import names_an_identifier


@pytest.mark.parametrize(
    ("names", "surely", "loosely"),
    [
        (["id", "ID", "uid", "id_user", "user id", "userId", "index", "Order No."], True, True),
        (["patient", "Plot", "NO", "zip code", "blood_sample", "api key"], False, True),
        (["acid", "video", "casino", "price index", "sample size", "COVID", 3], False, False),
    ],
)
def test_names(names, surely, loosely):
    assert {names_an_identifier(name) for name in names} == {surely}
    assert {names_an_identifier(name, loosely=True) for name in names} == {loosely}
