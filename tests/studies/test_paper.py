import pytest
from PIL import Image

from analytics.core.simulator import simulate
from studies.core.paper import curves
from studies.core.paper.tables import compare_with_paper


@pytest.fixture(autouse=True)
def small_galleries(monkeypatch):
    monkeypatch.setattr(curves, "GALLERY_SIZES", (100, 1000, 3000))


def test_the_tables_stand_beside_the_papers_and_the_plots_are_written(tmp_path):
    text = compare_with_paper(seed=0, out=tmp_path / "plots")
    table_1, table_2 = (line.split() for line in text.splitlines() if "all searches" in line)
    # The paper's discussion gives these two means, which checks the rows copied from its tables.
    assert (table_1[4], table_2[5]) == ("12.6", "34.8")
    assert text.count("\nSimulated") == 4 and "does not reproduce" in text
    plots = list((tmp_path / "plots").iterdir())
    assert len(plots) == 4
    for plot in plots:
        with Image.open(plot) as image:
            assert image.format == "PNG" and str(plot) in text


def test_rank_improves_with_features_and_worsens_with_errors_omissions_and_photos():
    study = simulate(photos=300, seed=0, train=100, test=100).study
    for curve in curves.curves(study, seed=0):
        for ranks in curve.lines.values():
            assert len(ranks) == len(curve.x)
            assert ranks[-1] < ranks[0] if curve.name == "features" else ranks[-1] >= ranks[0]
        first = next(iter(curve.lines.values()))
        assert max(first) > 5 * min(first)
