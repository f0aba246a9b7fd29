import pytest

from benchmarks.true_gaps import simulated


@pytest.mark.parametrize(("error", "uneven"), [(0.45, False), (0.7, True)])
def test_the_estimate_of_far_fillers_allows_for_the_raters_noise(error, uneven):
    true, raw, estimate = simulated(error, ratings=4, uneven=uneven)
    assert raw > true + 0.15
    assert estimate == pytest.approx(true, abs=0.05)
