"""Files to import, and importing them. As a plugin of test modules: PYTEST_DONT_REWRITE."""

import zipfile
from io import BytesIO

import nistitl
import pytest

from mugshots.importing.rosters import Options
from mugshots.operations.imports import jobs
from tests.support.installation import ROOT

ROSTERS = ROOT / "data/rosters"


def zipped(files):
    content = BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def transaction(control, fields, images):
    """`fields` are Type-2's by number, and `images` are Type-10's as (kind, bytes, place)."""
    message = nistitl.Message()
    message.TOT, message[0].TCN = "MUG", control
    record = nistitl.AsciiRecord(2)
    record.IDC = 0
    for tag, value in fields.items():
        record += nistitl.Field(2, tag, value)
    message += record
    for index, (kind, content, place) in enumerate(images, start=1):
        record = nistitl.AsciiRecord(10)
        record.IDC = index
        for tag, value in ((3, kind), (5, "20200102"), (40, place)):
            record += nistitl.Field(10, tag, value)
        record += nistitl.BinaryField(10, 999, content)
        message += record
    return message.NIST


class Importer:
    def __init__(self, dept, folder):
        self.dept, self.folder = dept, folder

    def saved(self, name, content):
        (self.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return self.folder / name

    def __call__(self, table=None, photos=None, kind="roster", **options):
        """The counts that are not zero. `photos` is a ZIP's bytes, or its files by name."""
        photos = zipped(photos) if isinstance(photos, dict) else photos
        self.run = jobs.import_now(
            self.dept.system,
            kind=kind,
            table=table and self.saved("table", table),
            photos=photos and self.saved("photos", photos),
            options=Options(**options),
        )
        return dict(+self.run.counts)

    def reasons(self, report="rows"):
        return {int(row[-2]): row[-1] for row in list(self.run.folder.rejected(report))[1:]}


@pytest.fixture
def load(dept, tmp_path):
    return Importer(dept, tmp_path)
