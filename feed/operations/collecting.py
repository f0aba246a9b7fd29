"""Deciding which files in the watched folder are whole, and clearing it of those taken."""

import logging
import os
import re
from collections import Counter
from datetime import timedelta

from django.conf import settings

from accounts.acts import Act
from feed import contents
from feed.contents import Ending
from feed.drop_folder import Changed, DropFolder, Dropped, has_writer
from feed.events import FilesTaken
from feed.models import Feed
from feed.operations.intake import Intake
from feed.waiting_room import Sighting, WaitingRoom
from ledger.disk import is_disk_full
from ledger.files import write_durably
from mugshots import journal
from mugshots.importing import photo_names
from mugshots.importing.folders import is_litter
from mugshots.operations.imports.expected_photos import hashed
from mugshots.operations.imports.jobs import KEPT_FOR
from mugshots.report_privacy import PrivacyFilter

# For how many quiet periods a file must stay unchanged.
PATIENCE = {Ending.PROVEN: 1, Ending.AT_A_ROW: 1, Ending.UNENDED: 4, Ending.SHORT: 72}
_TROUBLES = {
    "link": "Links and special files, which are not followed",
    "unread": "Files or subfolders that Mugbook cannot read",
    "kept": "Files that Mugbook may not delete",
    "full": "Files for which the server's disk has no room",
}
log = logging.getLogger(__name__)


class Collection:
    """One look at the folder. A file leaves it only once Mugbook's own copy is safe on disk."""

    def __init__(self, act: Act) -> None:
        self.act, self.department = act, act.department.id
        self.folder, self.room = DropFolder(act.department), WaitingRoom(self.department)
        self.quiet = timedelta(seconds=settings.FEED_QUIET_SECONDS)
        self.stalled = self.quiet * PATIENCE[Ending.SHORT]
        self.order = journal.newest_order(self.department)
        self.troubles, self.taken = Counter[str](), 0
        self.seen: dict[str, Sighting] = {}
        # Whether a file that may hold rows is still on its way.
        self.rows_are_coming = False

    @property
    def trouble(self) -> str:
        found = (kind for kind in _TROUBLES if self.troubles[kind])
        return " ".join(f"{_TROUBLES[kind]}: {self.troubles[kind]:,}." for kind in found)

    def carry_out(self) -> None:
        listing, earlier = self.folder.listing(), self.room.sightings()
        self.troubles["unread"] = listing.unread_folders
        files = {
            hashed(self.department, each.name, *each.version): each
            for each in sorted(listing.files, key=lambda each: (each.modified, each.name))
        }
        new = Sighting(since=self.act.at, order=self.order)
        self.seen = {key: earlier.get(key, new) for key in files}
        self.room.note(self.seen)
        spent = [each for key, each in files.items() if self._is_spent(key, each)]
        self.room.drop_scratch()
        if self.taken:
            self.act.append(Feed.activity_of(self.department), FilesTaken(files=self.taken))
        self.room.note(self.seen)
        for each in (*spent, *self._spent_folders(listing.empty_folders)):
            try:
                self.folder.remove(each)
            except (Changed, FileNotFoundError):
                continue
            except OSError:
                self.troubles["kept"] += 1

    def _is_spent(self, key: str, dropped: Dropped) -> bool:
        """Takes it if it is ready, and says whether it may now be deleted."""
        age = self.act.at - self.seen[key].since
        if dropped.is_temporary or is_litter(dropped.name):
            return age >= (self.stalled if self._predates_an_order(key) else KEPT_FOR)
        if not dropped.is_plain:
            self.troubles["link"] += age >= self.quiet
            return age >= KEPT_FOR
        spent = False
        try:
            spent = age >= self.quiet and self._take_if_whole(key, dropped, age)
        except (Changed, FileNotFoundError, BlockingIOError):
            pass  # The next look finds it as it is then.
        except Exception as error:
            # One file costs only itself. The error's text would give its name.
            log.error("The feed could not take a file: %s", type(error).__name__)
            self.troubles["full" if is_disk_full(error) else "unread"] += 1
        if not self.seen[key].taken and age < self.stalled:
            self.rows_are_coming |= not photo_names.has_image_extension(dropped.name)
        return spent

    def _take_if_whole(self, key: str, dropped: Dropped, age: timedelta) -> bool:
        with self.folder.opened(dropped) as file:
            ending, writing = contents.ending(dropped.name, file), has_writer(file)
            if not self.seen[key].taken:
                if age < (self.stalled if writing else self.quiet * PATIENCE[ending]):
                    return False
                file.seek(0)
                copy = self.room.scratch("file")
                write_durably(copy, iter(lambda: file.read(2**20), b""))
                dropped.require(os.fstat(file.fileno()))
                if dropped.status.st_size:
                    Intake(self.act, key, dropped, self.seen[key].since).take(copy)
                self.taken += 1
                self.seen[key] = self.seen[key].model_copy(update={"taken": True})
        if self._predates_an_order(key) or age >= KEPT_FOR:
            return True
        if writing:
            return False
        # What a stalled copy adds to a deleted file is lost. One that stays is taken again, whole.
        if ending == Ending.SHORT:
            return age >= 2 * self.stalled
        return ending == Ending.PROVEN or writing is False or age >= self.stalled

    def _predates_an_order(self, key: str) -> bool:
        """It may then hold someone who has been expunged."""
        return self.seen[key].order != self.order

    def _spent_folders(self, folders: list[Dropped]) -> list[Dropped]:
        """A folder may be named for a person. One such as "photos" is the jail's to reuse."""
        screen = PrivacyFilter(self.department, sealed_too=False)
        return [
            each
            for each in folders
            if screen.hides_file(each.name)
            or self.act.at - each.modified
            > (self.stalled if re.search(r"\d", each.name) else KEPT_FOR)
        ]
