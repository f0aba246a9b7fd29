import pytest


@pytest.fixture
def inquiry(station):
    # Pytest may read this file before Django is set up.
    from tests.witnesses.inquiry import Inquiry  # noqa: PLC0415

    return Inquiry(station)
