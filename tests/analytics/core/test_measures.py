import json
from dataclasses import replace
from math import log2

import numpy as np
import pytest
from hypothesis import given, settings
from pytest import approx
from scipy import stats

from analytics.core.information import mutual_information
from analytics.core.measures import measure
from analytics.core.simulator.simulation import RATER_BIAS, simulate
from tests.analytics.core.evidence_cases import (
    asked_only,
    evidence_of,
    noisy_evidence,
    untidy_evidence,
    with_searches,
)


def first_feature(evidence, **options):
    return measure(evidence, sets={}, **options)["features"][0]


def whole_set(evidence):
    return measure(evidence, sets={"all": range(evidence.features)})["sets"]["all"]


def values(figures):
    return {name: figure["value"] for name, figure in figures.items()}


def figures_in(data):
    if isinstance(data, dict) and "value" in data:
        yield data
    elif isinstance(data, dict | list):
        for part in data.values() if isinstance(data, dict) else data:
            yield from figures_in(part)


@pytest.fixture(scope="module")
def simulated():
    evidence = simulate(photos=1000, seed=0, test=0, second_codings=0.5).study.evidence()
    return measure(evidence, sets={"ten": range(10), "all": range(90)})


@pytest.mark.parametrize(
    ("column", "bits"),
    [([1, 2, 3, 4, 5], log2(5)), ([1, 5], 1), ([1, 1, 2, 3], 1.5), ([4], 0), ([1, 5, 0], 1)],
)
def test_informativeness_is_the_entropy_of_the_visible_levels(column, bits):
    figure = first_feature(evidence_of([[level] for level in column * 12]))["informativeness"]
    assert figure["value"] == approx(bits, abs=1e-5)


def test_informativeness_and_correlation_agree_with_scipy():
    study = simulate(photos=300, seed=1, train=0, test=0).study
    columns = study.codings.values[:, :8].T.astype(float)
    report = measure(evidence_of(columns.T), sets={})
    for x, row, feature in zip(columns, report["correlation"], report["features"], strict=True):
        bits = stats.entropy(np.unique(x[x > 0], return_counts=True)[1], base=2)
        assert feature["informativeness"]["value"] == approx(bits, abs=1e-5)
        results = [stats.pearsonr(x[x * y > 0], y[x * y > 0]) for y in columns]
        assert row == approx([result.statistic for result in results], abs=1e-3)
        closest = feature["orthogonality"]
        assert abs(row[closest["closest"]]) == sorted(map(abs, row))[-2]
        interval = results[closest["closest"]].confidence_interval()
        assert (closest["r"]["low"], closest["r"]["high"]) == approx(interval, abs=1e-5)


def test_a_photo_counts_once_at_the_mean_of_its_codings():
    # Ten photos are coded 1 and 3, ten are coded 2, so every mean is 2.
    evidence = evidence_of([[1]] * 10 + [[2]] * 10 + [[3]] * 10, photo=[*range(20), *range(10)])
    assert first_feature(evidence)["informativeness"] == {"value": 0, "low": 0, "high": 0, "n": 20}


def test_only_searchable_photos_count():
    evidence = evidence_of([[1]] * 12 + [[5]] * 12, [[1]] * 12 + [[0], [1]] * 6)
    photos = replace(evidence.photos, searchable=np.arange(24) < 12)
    feature = first_feature(replace(evidence, photos=photos))
    assert feature["informativeness"]["value"] == 0
    assert feature["consistency"]["mean_deviation"]["value"] == 0
    assert feature["observability"]["skipped"]["value"] == 0


def test_consistency_is_the_mean_deviation_and_the_share_above_the_tolerance():
    # Deviations 0, 1, 2 and 3, and a skip.
    evidence = evidence_of([[2]] * 20, [[2], [1], [4], [5], [0]] * 4)
    assert values(first_feature(evidence)["consistency"]) == {
        "mean_deviation": 1.5,
        "share_above": 0.5,
    }
    assert first_feature(evidence, tolerance=2)["consistency"]["share_above"]["value"] == 0.25


def test_searches_that_produced_the_lead_stay_out_of_consistency():
    evidence = evidence_of([[2]] * 20, [[2]] * 10 + [[4]] * 10)
    figure = first_feature(with_searches(evidence, led=np.arange(20) < 10))["consistency"]
    assert (figure["mean_deviation"]["value"], figure["mean_deviation"]["n"]) == (2, 10)


def test_skips_are_a_share_of_the_times_asked_blind():
    evidence = evidence_of([[3]] * 40, [[0]] * 4 + [[3]] * 12 + [[0]] * 24)
    row = np.arange(40)[:, None]
    evidence = with_searches(evidence, asked=row < 30, asked_blind=row < 16)
    skipped = first_feature(evidence)["observability"]["skipped"]
    assert (skipped["value"], skipped["n"]) == (0.25, 16)


def test_a_share_of_zero_has_wilsons_interval():
    skipped = first_feature(evidence_of([[3]] * 30, [[3]] * 30))["observability"]["skipped"]
    wilson = stats.binomtest(0, 30).proportion_ci(method="wilson")
    assert (skipped["low"], skipped["high"]) == approx(wilson, abs=1e-5)


def test_repeating_the_searches_for_a_target_does_not_narrow_an_interval():
    once = noisy_evidence([1.0], searches=40)
    tenfold = replace(once, searches=once.searches[np.tile(np.arange(40), 10)])
    assert first_feature(tenfold)["consistency"]["mean_deviation"] == approx(
        first_feature(once)["consistency"]["mean_deviation"]
    )


def test_intervals_cover_the_truth_about_95_times_in_100():
    rng = np.random.default_rng(0)
    # Independent, even levels: the mean deviation is 1.6, and 12 of 25 pairs differ by over 1.
    report = measure(evidence_of(*rng.integers(1, 6, (2, 150, 300))), sets={})
    for name, truth in (("mean_deviation", 1.6), ("share_above", 12 / 25)):
        figures = [feature["consistency"][name] for feature in report["features"]]
        assert 0.91 < np.mean([f["low"] <= truth <= f["high"] for f in figures]) < 0.99
    assert np.mean([f["mutual_information"]["low"] == 0 for f in report["features"]]) > 0.95


def test_mutual_information_agrees_with_scipy_on_a_large_table():
    table = 1000 * np.random.default_rng(0).integers(1, 50, (5, 5))
    g = stats.chi2_contingency(table, lambda_="log-likelihood").statistic
    assert mutual_information(table[None])[0] == approx(g / (2 * table.sum() * np.log(2)), abs=1e-4)


def test_mutual_information_finds_little_in_a_small_sample_of_chance():
    tables = np.random.default_rng(0).multinomial(50, [1 / 25] * 25, 500).reshape(-1, 5, 5)
    uncorrected_bias = 16 / (2 * 50 * np.log(2))
    assert mutual_information(tables).mean() < uncorrected_bias / 2


def test_a_copied_feature_is_all_redundancy():
    # Two independent one-bit features and a copy of the first: four patterns among 16 photos.
    measures = whole_set(evidence_of([[1, 1, 1], [1, 5, 1], [5, 1, 5], [5, 5, 5]] * 4))
    expected = {"u_nom": 3 * log2(5), "u_fs": 2, "u_dist": 3 * log2(5) - 3, "u_cor": 1}
    assert values(measures["discrimination"]["counted"]) == approx(expected, abs=1e-5)
    assert values(measures["discrimination"]["tree"]) == approx(expected, abs=0.01)
    assert values(measures["sufficiency"]) == {"u_fs": 2, "u_db": 4, "ratio": 0.5}
    assert measures["informativeness"]["value"] == 1
    assert measures["orthogonality"]["mean_abs_r"]["value"] == approx(1 / 3, abs=1e-5)


def test_transmission_splits_into_lost_noise_and_transmitted():
    # Of the coder's two bits the witness gets one, low or high, and adds a coin toss.
    pairs = [(1, 1), (1, 2), (2, 1), (2, 2), (4, 4), (4, 5), (5, 4), (5, 5)] * 4
    measures = whole_set(evidence_of([[c] for c, _ in pairs], [[w] for _, w in pairs]))
    for partition in measures["transmission"].values():
        assert values(partition) == approx({"u_joint": 3, "u_lost": 1, "u_noise": 1, "u_trans": 1})


def test_counting_rows_saturates_and_the_tree_does_not():
    partition = whole_set(noisy_evidence([1] * 20, photos=512, searches=0))["discrimination"]
    assert partition["counted"]["u_fs"]["value"] == 9
    assert partition["tree"]["u_fs"]["value"] == approx(20 * log2(5), rel=0.02)


def test_sparse_searches_still_give_the_summed_partition():
    evidence = noisy_evidence([1] * 12)
    asked = np.random.default_rng(0).random(evidence.searches.asked.shape) < 0.3
    partitions = whole_set(asked_only(evidence, asked))["transmission"]
    assert partitions["summed"]["u_trans"]["value"] > 0
    assert "asked all" in partitions["counted"]["u_trans"]["reason"]


def test_alpha_matches_krippendorffs_worked_example():
    # "Computing Krippendorff's alpha-reliability": 4 observers, 12 units, interval alpha 0.849.
    observers = [
        [1, 2, 3, 3, 2, 1, 4, 1, 2, 0, 0, 0],
        [1, 2, 3, 3, 2, 2, 4, 1, 2, 5, 0, 3],
        [0, 3, 3, 3, 2, 3, 4, 2, 2, 5, 1, 0],
        [1, 2, 3, 3, 2, 4, 4, 1, 2, 5, 1, 0],
    ]
    rater, photo = np.divmod(np.arange(48), 12)
    alpha = first_feature(evidence_of(np.reshape(observers, (48, 1)), photo=photo, rater=rater))
    assert (alpha["agreement"]["value"], alpha["agreement"]["n"]) == (approx(0.849, abs=5e-4), 11)


def test_a_rater_agreeing_with_themselves_is_not_agreement():
    twice = {"codings": [[1], [5]] * 20, "photo": [*range(20)] * 2}
    assert first_feature(evidence_of(**twice, rater=[3] * 40))["agreement"]["value"] is None
    assert first_feature(evidence_of(**twice))["agreement"]["value"] == 1


def test_a_rater_who_codes_one_point_higher_has_a_bias_of_one():
    low = np.tile([[1, 2], [3, 4], [2, 2]], (5, 1))
    evidence = evidence_of([*low, *(low + 1)], photo=[*range(15)] * 2, rater=[9] * 15 + [4] * 15)
    raters = measure(evidence, sets={})["raters"]
    assert [(r["rater"], r["bias"]["value"], r["paired_bias"]["value"]) for r in raters] == [
        (4, 1, 1),
        (9, -1, -1),
    ]


def test_the_simulated_raters_biases_are_recovered(simulated):
    raters = simulated["raters"]
    assert np.corrcoef([r["bias"]["value"] for r in raters], RATER_BIAS.mean(axis=1))[0, 1] > 0.9
    leans = [(r["rater"], lean) for r in raters for lean in r["leans"]]
    assert len(leans) > 10
    assert all(RATER_BIAS[r, lean["feature"]] * lean["bias"]["value"] > 0 for r, lean in leans)


def test_a_report_on_90_features_fits_in_an_event(simulated):
    assert len(json.dumps(simulated)) < 300_000


def test_too_little_evidence_gives_a_reason_and_no_number():
    figures = list(figures_in(measure(noisy_evidence([1, 1], photos=9), sets={"both": [0, 1]})))
    assert len(figures) > 30
    assert all(figure["value"] is None and figure["reason"] for figure in figures)


def test_a_set_outside_the_catalogue_is_refused():
    with pytest.raises(ValueError, match="not in the catalogue"):
        measure(noisy_evidence([1]), sets={"stale": [1]})


@pytest.mark.filterwarnings("error")
@settings(max_examples=120, deadline=None, derandomize=True)
@given(untidy_evidence())
def test_any_evidence_gives_plain_data_whose_partitions_add_up(evidence):
    report = measure(evidence, sets={"all": range(evidence.features), "none": []})
    assert repr(json.loads(json.dumps(report, allow_nan=False))) == repr(report)
    for figure in figures_in(report):
        assert (figure["value"] is None) == ("reason" in figure)
        assert figure["value"] is None or figure["low"] <= figure["value"] <= figure["high"]
    measures = report["sets"]["all"]
    for partition in (*measures["discrimination"].values(), *measures["transmission"].values()):
        whole, *parts = values(partition).values()
        assert parts == [None] * 3 if whole is None else whole == approx(sum(parts), abs=1e-4)
