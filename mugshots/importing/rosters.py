"""A roster as a stream of bookings, in memory that does not grow with the file."""

import marshal
import sqlite3
import zipfile
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from datetime import date
from functools import partial
from itertools import groupby, islice
from pathlib import Path

from ledger.refusals import Invalid
from ledger.registry import Value
from mugshots.core import keys
from mugshots.importing import ages, columns, dates, folders, identifiers, measures, nist
from mugshots.importing.bookings import Layout, ParsedBooking, read_booking
from mugshots.importing.tables import Table, read_table

_DATES = ("birth_date", "booked_on")


class Options(Value):
    """What a file cannot say for itself."""

    # By header: a field, or "" to ignore the column. Others are recognised as usual.
    columns: dict[str, str] = {}
    date_order: dates.Order | None = None
    weight_unit: measures.WeightUnit | None = None
    encoding: str = ""


class Roster:
    def __init__(self, table: Table, transactions: nist.Transactions | None = None) -> None:
        self.table, self.transactions = table, transactions
        self.total_rows = 0
        # How many of its dates can only have the day first, and how many the month.
        self.date_orders = Counter[dates.Order]()

    def fields(self, options: Options) -> list[str]:
        fields = columns.mapped(self.table.headers, options.columns)
        if self.transactions and "booking_number" not in fields:
            fields[self.table.headers.index(nist.CONTROL_NUMBER)] = "booking_number"
        return fields

    def ignored(self, options: Options) -> list[str]:
        """The headers of the columns, or the numbers of the Type-2 fields, that are not read."""
        own = nist.OWN_HEADERS if self.transactions else ()
        fields = zip(self.table.headers, self.fields(options), strict=True)
        return [header for header, field in fields if not field and header not in own]

    def bookings(
        self, options: Options, today: date, limit: int | None = None
    ) -> Iterator[ParsedBooking]:
        """The whole file is looked over before the first, so that a refusal comes before any."""
        # A scratch file that has no name, and vanishes with the process. It brings together the
        # rows of each booking, however far apart they are.
        with closing(sqlite3.connect("")) as scratch:
            layout = self._survey(scratch, options, today, limit)
            ordered = scratch.execute(
                "SELECT (SELECT min(rowid) FROM rows same WHERE same.key = rows.key) AS first,"
                " number, cells FROM rows ORDER BY first, rowid"
            )
            for _, group in groupby(ordered, key=lambda row: row[0]):
                reading = read_booking([(n, marshal.loads(cells)) for _, n, cells in group], layout)
                if self.transactions:
                    self._annotate(reading, layout, self.transactions)
                yield reading

    def _survey(
        self, scratch: sqlite3.Connection, options: Options, today: date, limit: int | None
    ) -> Layout:
        headers, places = self.table.headers, dict[str, list[int]]()
        for place, field in enumerate(self.fields(options)):
            if field:
                places.setdefault(field, []).append(place)
        if "booking_number" not in places:
            raise Invalid(
                "No column was recognised as the booking number. Say which it is, from: "
                f"{', '.join(headers[:40])}.",
                field="columns",
            )
        at = {field: some[0] for field, some in places.items()}
        days = {field: dates.DateClues(headers[at[field]]) for field in _DATES if field in at}
        weights = measures.WeightClues(headers[at["weight"]] if "weight" in at else "")
        stated_ages, fillers = ages.AgeClues(), set[str]()
        birth = at.get("birth_date", at.get("birth_year"))

        def noted() -> Iterator[tuple[str, int, bytes]]:
            self.total_rows = 0
            for number, cells in islice(self.table.rows(), limit):
                self.total_rows += 1
                for field, evidence in days.items():
                    evidence.note(number, cells[at[field]])
                if "weight" in at:
                    height = cells[at["height"]] if "height" in at else ""
                    weights.note(number, cells[at["weight"]], height)
                if "age" in at and "booked_on" in at and birth is not None:
                    stated_ages.note(cells[at["age"]], cells[birth], cells[at["booked_on"]], today)
                booking = identifiers.number_in(cells[at["booking_number"]])
                if identifiers.is_filler(booking):
                    fillers.add(booking)
                key = keys.identifier(booking)
                yield key or f"row {self.total_rows}", number, marshal.dumps(cells)

        scratch.execute("CREATE TABLE rows (key TEXT, number INTEGER, cells BLOB)")
        scratch.executemany("INSERT INTO rows VALUES (?, ?, ?)", noted())
        scratch.execute("CREATE INDEX by_key ON rows (key)")
        self.date_orders = sum((clues.votes for clues in days.values()), Counter())
        return Layout(
            headers,
            places,
            dates.styles(days, options.date_order),
            options.weight_unit or weights.verdict(),
            today,
            stated_ages.stated_on(today),
            _stand_ins(scratch, fillers),
        )

    @staticmethod
    def _annotate(reading: ParsedBooking, layout: Layout, transactions: nist.Transactions) -> None:
        reading.problem = transactions.problems.get(reading.rows[0][0], reading.problem)
        if layout.headers[layout.places["booking_number"][0]] == nist.CONTROL_NUMBER:
            reading.flags.append(
                "Booking number: the transaction's control number (1.009) stands in for it."
            )


def _stand_ins(scratch: sqlite3.Connection, fillers: set[str]) -> set[str]:
    """Those that no series in the file reaches. Each of their rows is set apart from the others."""
    found = set()
    for filler in fillers:
        beside = keys.identifier(identifiers.neighbour(filler))
        if not scratch.execute("SELECT 1 FROM rows WHERE key = ?", [beside]).fetchone():
            found.add(filler)
            key = keys.identifier(filler)
            scratch.execute("UPDATE rows SET key = 'row ' || rowid WHERE key = ?", [key])
    return found


@contextmanager
def open_roster(path: Path, encoding: str = "", limit: int | None = None) -> Iterator[Roster]:
    """A table, an ANSI/NIST transaction, or a folder or ZIP of transactions. Judged by content."""
    with ExitStack() as stack:
        if path.is_dir() or is_plain_zip(path):
            files = stack.enter_context(folders.files_in(path))[:limit]
        elif nist.is_transaction(_start(path)):
            files = [folders.File(path.name, partial(folders.read_loose, path, path.resolve()))]
        else:
            yield Roster(read_table(path, columns.is_known, encoding))
            return
        transactions = nist.read_transactions(files)
        if len(transactions.problems) == len(files):
            raise Invalid(
                "The folder or ZIP holds no ANSI/NIST transaction that can be read, and a table "
                f"must be sent unzipped. {transactions.problems.get(1, '')}".strip()
            )
        yield Roster(transactions.table, transactions)


def _start(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(nist.START_BYTES)


def is_plain_zip(path: Path) -> bool:
    """Workbooks are ZIP files too."""
    try:
        with zipfile.ZipFile(path) as archive:
            return not {"[Content_Types].xml", "mimetype"}.intersection(archive.namelist())
    except zipfile.BadZipFile:
        return False
