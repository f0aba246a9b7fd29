"""Reading a roster without a database."""

import csv
from datetime import date
from io import StringIO

from mugshots.importing.rosters import Options, open_roster
from tests.support.installation import ROOT

REPORTED = ROOT / "data/reported"
TODAY = date(2025, 6, 1)


def bookings_in(path, **options):
    with open_roster(path) as roster:
        return list(roster.bookings(Options(**options), TODAY))


def table(folder, header, *rows):
    """The bookings of a CSV file. `header` is one line, and each row a list of cells."""
    text = StringIO()
    csv.writer(text).writerows([header.split(","), *rows])
    (folder / "roster.csv").write_text(text.getvalue(), "utf-8", newline="")
    return bookings_in(folder / "roster.csv")


def one(folder, header, *cells):
    (reading,) = table(folder, f"Booking,{header}", ["7", *cells])
    return reading
