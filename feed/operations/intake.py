"""Turning a whole file into imports and waiting photos. Doing it twice does it once."""

import shutil
import zipfile
from dataclasses import dataclass
from datetime import datetime
from hashlib import file_digest, sha256
from pathlib import Path, PurePosixPath
from uuid import UUID

from django.db import transaction

from accounts.acts import Act
from feed import contents, file_times, queries
from feed.drop_folder import Dropped
from feed.waiting_room import WaitingPhoto, WaitingRoom
from ledger import store
from ledger.files import write_durably
from ledger.refusals import Invalid
from mugshots import images
from mugshots.events.imports import ImportArrived
from mugshots.importing import nist
from mugshots.importing.folders import files_in
from mugshots.importing.rosters import is_plain_zip
from mugshots.importing.staging import Folder
from mugshots.operations.imports.expected_photos import hashed

CUT_SHORT = "Its last row seems to be cut short. Have it sent again, or check it and import it."


@dataclass
class Intake:
    act: Act
    # Stands for this version of this file.
    key: str
    dropped: Dropped
    seen_at: datetime

    @property
    def room(self) -> WaitingRoom:
        return WaitingRoom(self.act.department.id)

    def take(self, copy: Path) -> None:
        path = _printable(self.dropped.name)
        if not is_plain_zip(copy):
            self._sort(copy, path, path)
            return
        try:
            self._unpack(copy, path)
        except Invalid as refusal:
            self._add_import(copy, path, "refused", problem=str(refusal))

    def _unpack(self, archive: Path, path: str) -> None:
        """So that each member can wait, and be expunged, by itself."""
        with files_in(archive) as members:
            with zipfile.ZipFile(archive) as opened:
                size = sum(member.file_size for member in opened.infolist())
            if 3 * size > shutil.disk_usage(archive).free:
                raise Invalid("The server's disk has no room to unpack the ZIP.")
            copy, problems = self.room.scratch("member"), []
            for place, member in enumerate(members):
                try:
                    content = member.read()
                except Invalid as refusal:
                    problems.append(f"{member.name}: {refusal}")
                    continue
                if content:
                    write_durably(copy, [content])
                    name = str(PurePosixPath(path).parent / member.name)
                    self._sort(copy, name, f"{path}/{member.name}", place)
        if problems:
            count = (
                f"Files in the ZIP that could not be read: {len(problems):,}. The rest were taken."
            )
            raise Invalid(f"{count} {problems[0]}")

    def _sort(self, copy: Path, name: str, path: str, place: int | None = None) -> None:
        """`path` goes through the ZIP, if any, whose own name says nothing of whose a photo is."""
        with copy.open("rb") as file:
            if contents.is_marker(name, file):
                return
            is_photo = contents.is_photo(name, file)
        if not is_photo:
            self._add_import(copy, path, "table", place)
        elif copy.stat().st_size > images.MAX_BYTES:
            problem = f"The photo is larger than {images.MAX_BYTES // 2**20} MB."
            self._add_import(copy, path, "refused", place, problem=problem)
        else:
            content = copy.read_bytes()
            photo = WaitingPhoto(
                id=self._id(place),
                name=name,
                sha256=sha256(content).hexdigest(),
                arrived_at=self.act.at,
                deliveries=self._deliveries(path),
            )
            self.room.keep(photo, content)

    def _add_import(
        self, copy: Path, path: str, upload: str, place: int | None = None, problem: str = ""
    ) -> None:
        department, id = self.act.department.id, UUID(self._id(place))
        with copy.open("rb") as file:
            digest = hashed(department, file_digest(file, "sha256").hexdigest())
            is_short = contents.ending(path, file) == contents.Ending.SHORT
        arrived = ImportArrived(written_at=self._written_at(copy, path, digest), digest=digest)
        notes = {
            "name": path,
            "delivery": self._deliveries(path)[-1],
            "refusal": problem,
            "doubt": CUT_SHORT if is_short else "",
        }
        folder = Folder.of(department, id)
        # Under the lock, so that an expungement finds either the import or its scratch file.
        with transaction.atomic():
            store.lock(department)
            if not self.act.version_of(id):
                folder.move_in(upload, copy)
                for name in filter(notes.get, notes):
                    folder.keep(name, [notes[name].encode()])
                self.act.create(arrived, id)

    def _written_at(self, copy: Path, path: str, digest: str) -> datetime:
        modified = min(self.dropped.modified, self.act.at)
        times = (modified, self.act.at, self.act.department.zone)
        with copy.open("rb") as file:
            start = file.read(nist.START_BYTES)
            content = start + file.read(images.MAX_BYTES) if nist.is_transaction(start) else b""
        try:
            # A date in a transaction's name is as likely a birth date or a booking number.
            stated = (
                file_times.of_transaction(nist.parse(content), *times)
                if content
                else file_times.by_name(path, *times)
            )
        except Invalid:
            stated = None
        repeated = queries.imports(self.act.department).filter(digest=digest).order_by("position")
        return stated or repeated.values_list("written_at", flat=True).first() or modified

    def _id(self, place: int | None) -> str:
        return hashed(self.act.department.id, self.key, place)

    def _deliveries(self, path: str) -> tuple[str, ...]:
        folders = reversed(PurePosixPath(path).parents)
        return tuple(hashed(self.act.department.id, self.seen_at, each) for each in folders)


def _printable(name: str) -> str:
    """A file's name may be any bytes."""
    return name.encode(errors="replace").decode()
