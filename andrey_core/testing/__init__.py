"""The conformance kit: checks that a component keeps the contract of its kind.

One test::

    def test_contract():
        assert_conforms("orderer", "resit")

Or one for each check::

    @pytest.mark.parametrize("check", checks("orderer", "resit"), ids=str)
    def test_contract(check):
        check()
"""

from andrey_core.testing.subject import ConformanceError
from andrey_core.testing.suite import Check, assert_conforms, checks

__all__ = ["Check", "ConformanceError", "assert_conforms", "checks"]
