"""Checking the files that records name against their hashes, and naming those that fail."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from uuid import UUID

from django.db import transaction

from accounts.models import Department
from ledger import store
from mugshots import damage_notes, storage
from mugshots.models import Photo


@dataclass(frozen=True)
class Damage:
    # Its name in the photo storage, and in a backup's `files` folder.
    file: str
    problem: str
    # None for a case's own photo of a suspect.
    photo: UUID | None

    def __str__(self) -> str:
        whose = f"photo {self.photo}" if self.photo else "a suspect's photo"
        return f"{self.file} ({whose}) is {self.problem}"


def in_words(damaged: Collection[Damage]) -> str:
    return "\n  ".join([f"Damaged photo files: {len(damaged):,}.", *map(str, damaged)])


def check_all(sound: Callable[[str, bytes], None] | None = None) -> list[Damage]:
    """Read every department's files. `sound` is given the name and content of each good one."""
    found = []
    for department in Department.objects.order_by("slug").values_list("id", flat=True):
        needed = storage.needed(department)
        for sha256 in set(damage_notes.noted(department)) - needed:
            damage_notes.forget(department, sha256)
        if failed := _read(department, sorted(needed), sound):
            # An expungement destroys its files before it commits, and holds this lock until then.
            with transaction.atomic():
                store.lock(department)
            found += _named(department, failed)
    return found


def check_again(department: UUID, hashes: Collection[str]) -> list[Damage]:
    """Those of a few noted files that have not been put back since."""
    return _named(department, _read(department, hashes))


def _read(
    department: UUID, hashes: Iterable[str], sound: Callable[[str, bytes], None] | None = None
) -> dict[str, str]:
    """By hash, what is wrong with each that fails."""
    failed, noted = {}, set(damage_notes.noted(department))
    for sha256 in hashes:
        try:
            content = storage.read(department, sha256)
        except storage.DamagedPhoto as damage:
            failed[sha256] = "missing" if damage.missing else "altered"
            continue
        if sha256 in noted:
            damage_notes.forget(department, sha256)
        if sound:
            sound(storage.name_of(department, sha256), content)
    return failed


def _named(department: UUID, failed: dict[str, str]) -> list[Damage]:
    """A file that was expunged meanwhile is rightly absent."""
    needed = storage.needed(department, among=failed)
    for sha256 in failed.keys() - needed:
        damage_notes.forget(department, sha256)
    photos = Photo.with_sealed.filter(storage.holding(failed), department=department)
    owners = {file: id for id, files in photos.values_list("id", "files") for file in files}
    return [
        Damage(storage.name_of(department, sha256), problem, owners.get(sha256))
        for sha256, problem in failed.items()
        if sha256 in needed
    ]
