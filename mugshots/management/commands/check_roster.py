from datetime import timedelta
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser
from django.utils import timezone

from mugshots.importing.rosters import open_roster
from mugshots.importing.staging import ADDED
from mugshots.management.reading import ReadingCommand


class Command(ReadingCommand):
    help = "Show each booking in a roster or ANSI/NIST file as it would be imported."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        self.add_reading_options(parser)

    def read(self, **given: Any) -> None:
        options = self.options(given)
        # With no department there is no time zone, so it is the latest date anywhere.
        today = (timezone.now() + timedelta(hours=14)).date()
        with open_roster(given["file"], options.encoding) as roster:
            for reading in roster.bookings(options, today):
                if reading.problem:
                    for row, _ in reading.rows:
                        self.stderr.write(f"Row {row} would be rejected. {reading.problem}")
                    continue
                line = reading.facts
                if found := roster.transactions:
                    line["photos"] = [p for row, _ in reading.rows for p in found.photos[row]]
                said = (f"{name.replace('_', ' ')}: {v}" for name, v in line.items() if v)
                self.report(line, "; ".join(said))
            if ignored := [header for header in roster.ignored(options) if header not in ADDED]:
                self.stderr.write(f"Ignored columns: {', '.join(ignored)}. See --column.")
