import json
from collections import Counter
from io import StringIO

import numpy as np
import pytest
from django.core.management import CommandError, call_command
from scipy.stats import binomtest, norm

from analytics.core.lineups.detection import LineupResponse, analyse
from tests.support.drivers import look
from tests.support.scripted import adjudicate, answer, fraction, tables

HEADER = "lineupSize,targetLineup,responseType,confidence"
ROWS = [
    *["6,targetPresent,suspectId,90"] * 2,
    "6,targetPresent,suspectId,50",
    "6,targetPresent,rejectId,",
    "6,targetAbsent,fillerId,50",
    "4,targetAbsent,fillerId,90",
    *["6,targetAbsent,rejectId,70"] * 3,
]


@pytest.fixture
def stats(tmp_path):
    def run(contents, *options):
        file, output = tmp_path / "lineups.csv", StringIO()
        text = "\n".join(contents) if isinstance(contents, list) else contents
        file.write_bytes(text.encode() if isinstance(text, str) else text)
        call_command("lineup_stats", file, "--json", *options, stdout=output)
        return json.loads(output.getvalue())

    return run


def test_the_laboratory_file_gives_pywitnesss_figures(stats, shared_data):
    found = stats((shared_data / "lineups/lab-lineups.csv").read_bytes())
    expected = {
        "correct_id_rate": 0.619687,
        "false_id_rate": 0.047404,
        "d_prime": 1.975221,
        "pauc": 0.020542,
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected, abs=1e-6)


def test_a_filler_pick_counts_as_a_share_of_its_own_lineup(stats):
    found, first, second = stats([HEADER, *ROWS]), 1 / 4 / 5, 1 / 6 / 5
    assert (found["correct_id_rate"], found["false_id_rate"]) == pytest.approx(
        (0.75, first + second)
    )
    assert found["d_prime"] == pytest.approx(norm.ppf(0.75) - norm.ppf(first + second))
    assert found["pauc"] == pytest.approx(first * 0.5 / 2 + second * (0.5 + 0.75) / 2)
    assert [band["accuracy"]["value"] is None for band in found["confidence_accuracy"]] == [
        False,
        True,
        False,
    ]


@pytest.mark.parametrize("name", ["suspectId", "designateId"])
def test_with_a_designated_innocent_suspect_filler_picks_are_no_false_ids(stats, name):
    found = stats([HEADER, *ROWS, f"6,targetAbsent,{name},50"])
    assert (found["innocent_suspect"], found["false_id_rate"]) == ("designated", 1 / 6)


def test_no_false_id_gives_a_finite_d_prime_and_an_interval_with_width(stats):
    found = stats([HEADER, *ROWS], "--designated")
    assert (found["false_id_rate"], found["pauc"]) == (0, 0)
    assert found["d_prime"] == pytest.approx(norm.ppf(0.75) - norm.ppf(0.1))
    assert found["intervals"]["false_id_rate"][1] > 0.4
    assert found["confidence_accuracy"][-1]["accuracy"]["low"] < 0.6


def test_a_rate_that_was_seen_has_an_interval_that_excludes_never(stats):
    found = stats([HEADER, *ROWS, "6,targetAbsent,suspectId,50"])
    wilson = binomtest(1, 6).proportion_ci(method="wilson")
    assert found["intervals"]["false_id_rate"] == pytest.approx(wilson)


def test_an_id_without_a_confidence_counts_as_the_least_confident(stats):
    blank, lowest = (stats([HEADER, *ROWS, f"6,targetAbsent,fillerId,{c}"]) for c in ("NA", "-5"))
    assert (blank["pauc"], blank["false_id_rate"]) == (lowest["pauc"], lowest["false_id_rate"])


def test_a_larger_group_of_the_same_mix_bends_no_curve(stats):
    def shape(found):
        return [
            found["pauc"],
            *(band["accuracy"]["value"] for band in found["confidence_accuracy"]),
        ]

    assert shape(stats([HEADER, *ROWS, *ROWS[4:] * 6])) == pytest.approx(
        shape(stats([HEADER, *ROWS]))
    )


def test_a_file_as_a_spreadsheet_saves_it_gives_the_same_figures(stats):
    rows = [f"{row.replace(',', '; ').upper()};note;{n}" for n, row in enumerate(ROWS)]
    saved = "\ufeff" + "\r\n".join([f"{HEADER.replace(',', ';')};other;", "", *rows])
    assert stats(saved.replace("90", "90,0").replace("50", "50%")) == stats([HEADER, *ROWS])


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([HEADER, *ROWS[:4]], "no targetAbsent lineup"),
        ([HEADER, "6,targetPresent,maybe,50"], "line 2, column responseType: 'maybe'"),
        ([HEADER, "6,targetPresent,suspectId,high"], "column confidence: 'high' is not a number"),
        ([HEADER, "0,targetPresent,suspectId,5"], "column lineupSize"),
        (["lineupSize,targetLineup,confidence"], "'responseType' is missing"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(stats, lines, message):
    with pytest.raises(CommandError, match=message):
        stats(lines)


def test_bootstrap_intervals_cover_the_truth_about_95_times_in_100():
    random, covered = np.random.default_rng(3), 0
    for _ in range(100):
        tally = Counter()
        for present, n, chance in ((True, 150, 0.6), (False, 90, 0.2)):
            picks = int(random.binomial(n, chance))
            tally[LineupResponse(present, 6, "suspect", 50)] = picks
            tally[LineupResponse(present, 6, "rejection", 50)] = n - picks
        found = analyse(tally, designated=True).d_prime
        covered += found["low"] < norm.ppf(0.6) - norm.ppf(0.2) < found["high"]
    assert 90 <= covered <= 99


def test_the_dashboard_and_the_command_agree_on_the_exported_lineups(dept, stats):
    people = [dept.book(look(3, 3, 3, 1 + n % 5, 1 + n // 5, 1 + n * 2 % 5)) for n in range(20)]
    suspect, other = people[:2]
    for picks, truth in (
        (True, suspect),
        (False, suspect),
        (True, suspect),
        (False, other),
        (True, None),
    ):
        case = dept.log_case()
        witness = dept.add_witness(case)
        dept.start_session(witness, kind="description").view()
        viewer = dept.present(dept.lineup(witness, dept.suspect(case, suspect)))
        answer(viewer.acknowledge(), suspect if picks else None)
        if truth:
            adjudicate(viewer, truth)
    found = tables(dept, "lineups")
    assert fraction(found["summary"]["Picked the suspect"]["value"]) == (3, 5)
    assert fraction(found["summary"]["Unresolved"]["value"]) == (1, 5)
    on_page = [row["value"] for row in found["detection"].values()]
    assert [fraction(figure) for figure in on_page[:2]] == [(2, 3), (0, 1)]
    read = stats(dept.browser("analyst").get("/dashboards/lineups/pywitness.csv").content)
    assert read["innocent_suspect"] == "designated"
    assert [read[name] for name in read["intervals"]] == [figure["value"] for figure in on_page]
    assert list(read["intervals"].values()) == [[each["low"], each["high"]] for each in on_page]
