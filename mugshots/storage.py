"""Where photos are kept. A file's name is its hash, under its department."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any
from uuid import UUID

from django.core.files.base import ContentFile
from django.core.files.storage import FileSystemStorage, default_storage

from ledger.files import write_durably
from mugshots.images import Image


class DurableFolder(FileSystemStorage):
    """A file is whole and on disk, or absent, before any event can name it."""

    def get_available_name(self, name: str, max_length: int | None = None) -> str:
        return name

    def _save(self, name: str, content: Any) -> str:
        write_durably(Path(self.path(name)), content.chunks())
        return name


def name_of(department: UUID, sha256: str) -> str:
    return f"{department}/{sha256[:2]}/{sha256}"


def keep(department: UUID, image: Image) -> None:
    default_storage.save(name_of(department, image.original_sha256), ContentFile(image.original))
    default_storage.save(name_of(department, image.shown_sha256), ContentFile(image.shown))


def read(department: UUID, sha256: str) -> bytes:
    with default_storage.open(name_of(department, sha256)) as file:
        return bytes(file.read())


def destroy(department: UUID, hashes: Iterable[str]) -> None:
    for sha256 in hashes:
        default_storage.delete(name_of(department, sha256))
