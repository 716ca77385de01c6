"""Every built-in backend passes the kit that plugins are held to."""

import pytest

from compsent.registry import discovery
from compsent.testing import cases


@pytest.mark.parametrize("case", cases(*discovery.built_in().backends), ids=str)
def test_conformance(case):
    case.run()
