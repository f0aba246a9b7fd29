import pytest


@pytest.fixture
def scenario(dept):
    # Pytest may read this file before Django is set up.
    from tests.support.scenarios import CaseScenario  # noqa: PLC0415

    return CaseScenario(dept)
