"""A jail system that drops files in a watched folder. As a plugin: PYTEST_DONT_REWRITE."""

import os
from datetime import timedelta
from hashlib import sha256
from pathlib import Path

import pytest
from django.conf import settings
from django.test import TestCase
from django.utils import timezone

from feed import drop_folder, queries
from feed.operations import looking
from feed.operations.settings import set_feed
from feed.waiting_room import WaitingRoom
from mugshots.importing.staging import Folder
from mugshots.models import Booking, Photo
from tests.support.drivers import picture

_SEEDS = {sha256(picture(seed)).hexdigest(): seed for seed in range(20)}


class Jail:
    def __init__(self, dept):
        self.dept, self.department, self.ahead = dept, dept.department, timedelta()
        self.folder = drop_folder.path_of(dept.department)
        self.folder.mkdir(parents=True, exist_ok=True)
        set_feed(dept.system, on=True)

    def drop(self, files, hours_old=None):
        """Each is text, bytes, or the seed of a picture."""
        for name, content in files.items():
            (path := self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            content = picture(content) if isinstance(content, int) else content
            path.write_bytes(content.encode() if isinstance(content, str) else content)
            if hours_old is not None:
                os.utime(path, (self.now.timestamp() - hours_old * 3600,) * 2)

    @property
    def now(self):
        return timezone.now() + self.ahead

    def look(self, commit=True, **later):
        self.ahead += timedelta(**later)
        # Inside a test's transaction, what follows a commit would never run.
        with TestCase.captureOnCommitCallbacks(execute=commit):
            looking.look(self.department, at=self.now)

    def send(self, files, hours_old=None):
        """Drops them, and lets the feed see that they stay as they are."""
        self.drop(files, hours_old)
        self.look()
        self.look(minutes=1)
        assert not self.status.feed.trouble

    @property
    def status(self):
        return queries.status(self.department, self.now)

    @property
    def held(self):
        return queries.details(self.dept.system).held_files

    @property
    def left(self):
        return sorted(p.name for p in self.folder.rglob("*") if not p.is_dir())

    @property
    def waiting(self):
        return sorted(photo.name for photo in WaitingRoom(self.department.id).photos())

    def bookings(self, *columns):
        rows = Booking.objects.filter(department=self.department)
        found = rows.values_list("booking_number", *columns or ["offender__surname"])
        return {number: rest[0] if len(rest) == 1 else tuple(rest) for number, *rest in found}

    @property
    def photos(self):
        """Each booking's number with the seed of each of its pictures."""
        rows = Photo.objects.filter(department=self.department)
        pairs = rows.values_list("booking__booking_number", "original_sha256")
        return {(number, _SEEDS.get(original)) for number, original in pairs}

    def reasons(self, report):
        folders = (each for each in Folder.every(self.department.id) if report in each.reports)
        return [row[-1] for folder in folders for row in list(folder.rejected(report))[1:]]

    def files_holding(self, *secrets):
        """By name or by content, in the watched folder and in Mugbook's own."""
        own = (
            Path(settings.HOME, part, str(self.department.id)) for part in ("imports", "waiting")
        )
        wanted = [each.encode() if isinstance(each, str) else each for each in secrets]
        return [
            path
            for folder in (self.folder, *own)
            for path in folder.rglob("*")
            for text in [bytes(path) + (path.read_bytes() if path.is_file() else b"")]
            if any(each in text for each in wanted)
        ]


@pytest.fixture
def jail(dept):
    return Jail(dept)
