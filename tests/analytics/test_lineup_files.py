"""Lineup files as laboratories save them, with and without showups."""

import json
from io import StringIO

import pytest
from django.core.management import call_command

from tests.support.rosters import REPORTED

MIXED = REPORTED / "showups-with-lineups-a.csv"


def figures(path, *options):
    call_command("lineup_stats", path, "--json", *options, stdout=(output := StringIO()))
    found = json.loads(output.getvalue())
    return pytest.approx([found["correct_id_rate"], found["false_id_rate"]])


def test_a_showup_pick_designates_no_innocent_suspect_in_the_lineups():
    assert figures(MIXED) == [4 / 6, (1 + 4 / 2) / 10]
    assert figures(MIXED, "--designated") == [4 / 6, 1 / 10]


def test_any_pick_at_a_showup_is_of_its_suspect(tmp_path):
    (tmp_path / "a.csv").write_text(
        MIXED.read_text().replace("Absent,suspectId", "Absent,fillerId")
    )
    assert figures(tmp_path / "a.csv", "--designated") == [4 / 6, 1 / 10]


def test_headers_may_be_written_as_words():
    assert figures(REPORTED / "lineup-header-a.csv") == [1 / 2, 1 / 12]


def test_a_lineup_file_is_forgiven_what_a_roster_is(tmp_path):
    text = MIXED.read_text().replace("confidence", "Confidence (0-100)").replace(",", "|")
    (tmp_path / "a.csv").write_text(f"Experiment 2\n\n{text}\nTotal: 16\n", "utf-16")
    assert figures(tmp_path / "a.csv") == [4 / 6, 3 / 10]
