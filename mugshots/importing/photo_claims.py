"""What a roster says of whose photo is whose, from every row: rejected ones too."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from ledger.refusals import Invalid
from mugshots.core import keys
from mugshots.core.photo_kinds import PhotoKind
from mugshots.importing import codes, columns, photo_labels, photo_names
from mugshots.importing.folders import File
from mugshots.importing.identifiers import number_in
from mugshots.importing.staging import EXPUNGED
from mugshots.importing.tables import Row

REJECTED = "Its row in the roster was rejected."
_DIGITS = re.compile(r"\d+")
PHOTO_COLUMNS = {
    PhotoKind.FACE: "photo",
    PhotoKind.PROFILE: "profile_photo",
    PhotoKind.MARK: "mark_photo",
    PhotoKind.OTHER: "other_photo",
}
# A plain photo column may name any kind of picture.
_COLUMNS = {name: None if kind == PhotoKind.FACE else kind for kind, name in PHOTO_COLUMNS.items()}


@dataclass(frozen=True)
class PhotoAssignment:
    """A file, and the booking that it is for. With no number, the file's own name is to tell."""

    file: File
    number: str | None = None
    problem: str = ""


@dataclass
class PhotoClaims:
    headers: Sequence[str] = ()
    fields: Sequence[str] = ()
    # Each file here is only a name, as a row typed it.
    named: list[PhotoAssignment] = field(default_factory=list)
    # The images inside ANSI/NIST transactions.
    enclosed: list[PhotoAssignment] = field(default_factory=list)
    # By key, each number that a row typed and that must not lead to whoever holds it today: as
    # typed, and the number to which it was corrected, or "" if the row was rejected.
    diverted: dict[str, tuple[str, str]] = field(default_factory=dict)
    # For each image named under a header that was not recognised, the key of its row's booking.
    mentioned: dict[str, set[str]] = field(default_factory=dict)

    def note(self, rows: Sequence[Row], *, number: str, problem: str) -> None:
        """One booking's rows, and why they were rejected, if they were."""
        problem = problem and (EXPUNGED if problem == EXPUNGED else REJECTED)
        files = dict.fromkeys(file for _, cells in rows for file in self._files(cells))
        self.named += [PhotoAssignment(file, number, problem) for file in files]
        for name in (name for _, cells in rows for name in self._mentions(cells)):
            self.mentioned.setdefault(name, set()).add("" if problem else keys.identifier(number))
        for _, cells in rows:
            # A stray comma may have pushed the number along.
            at, shift = self.fields.index("booking_number"), max(len(cells) - len(self.fields), 0)
            for text in filter(None, map(number_in, cells[at : at + shift + 1])):
                if problem or keys.identifier(text) != keys.identifier(number):
                    self.diverted[keys.identifier(text)] = text, "" if problem else number

    def on(self, files: Sequence[File] | None) -> list[PhotoAssignment]:
        """At least one for each file. A roster that names its photos is the only way to match."""
        if files is None:
            return self.enclosed
        if not _COLUMNS.keys() & set(self.fields):
            return [*self.enclosed, *map(PhotoAssignment, files)]
        index, wanted, unmet = _Index(files), defaultdict(list), []
        for claim in self.named:
            best = index.nearest(claim.file)
            if len(best) == 1 and not _other_batch(claim.file, best[0]):
                wanted[best[0]].append(claim)
            elif not claim.problem:
                why = "Several files have this name." if best[1:] else "There is no such file."
                unmet.append(replace(claim, problem=f"The roster names it. {why}"))
        settled = (claim for file in files for claim in _settled(file, wanted[file]))
        return [*self.enclosed, *unmet, *settled]

    def booking_for(self, file: File, numbers: Mapping[str, str]) -> str:
        """The key of the booking that the file's name means. `numbers` gives those held, by key."""
        named = map(keys.identifier, photo_names.candidates(file.name))
        typed = {key: self.diverted[key][0] for key in named if key in self.diverted}
        key = photo_names.booking_in(file.name, {**typed, **numbers})
        if key in typed and not (key := keys.identifier(self.diverted[key][1])):
            raise Invalid(REJECTED)
        if key not in self.mentioned.get(steps(file.name)[0], [key]):
            raise Invalid("Another row names it, in an ignored column. Map that column to photos.")
        return key

    def _mentions(self, cells: Sequence[str]) -> Iterator[str]:
        for header, meaning, cell in zip(self.headers, self.fields, cells, strict=False):
            if "." in cell and not meaning:
                name = steps(cell)[0]
                if photo_names.has_image_extension(name) and not columns.is_known(header):
                    yield name

    def _files(self, cells: Sequence[str]) -> Iterator[File]:
        said = dict(zip(self.fields, cells, strict=False)).get("photo_kind", "")
        for header, name, cell in zip(self.headers, self.fields, cells, strict=False):
            if name in _COLUMNS:
                kind = _COLUMNS[name] or photo_labels.kind_called(header)
                for text in re.split(r"\s*[;|\n]\s*", cell):
                    if not codes.says_nothing(text):
                        yield File(text, bytes, kind=kind or photo_labels.kind_called(said))


def _settled(file: File, claims: Sequence[PhotoAssignment]) -> list[PhotoAssignment]:
    """Several rows may name one file. In any doubt it goes to none of them."""
    if not claims:
        return [
            PhotoAssignment(file, "", "The roster names its photos, and no row names this one.")
        ]
    nearest = set(_Index([claim.file for claim in claims]).nearest(file))
    agreed = len({steps(each.name) for each in nearest}) == 1
    doubt = "Its name fits the photo of another row as well. Give the files' whole paths."
    problem = next((c.problem for c in claims if c.file in nearest and c.problem), "")
    settled = [
        PhotoAssignment(
            replace(file, kind=claim.file.kind or file.kind),
            claim.number,
            claim.problem or problem or ("" if agreed and claim.file in nearest else doubt),
        )
        for claim in claims
    ]
    return list(dict.fromkeys(settled))


class _Index:
    """Files by the ends of their paths, since a roster may give a path on the jail's server."""

    def __init__(self, files: Sequence[File]) -> None:
        self.by_ending = defaultdict(list)
        for file in files:
            for ending in _endings(file):
                self.by_ending[ending].append(file)

    def nearest(self, file: File) -> list[File]:
        return next(filter(None, map(self.by_ending.get, _endings(file))), [])


def _endings(file: File) -> list[tuple[str, ...]]:
    """The longest first, each with the extension and then without it."""
    name, *folders = steps(file.name)
    names = (name, f"{photo_names.stem(name)}.*")
    return [(each, *folders[:count]) for count in range(len(folders), -1, -1) for each in names]


def _other_batch(typed: File, file: File) -> bool:
    """2024/IMG_0001.jpg is not 2025/IMG_0001.jpg, although only the second was sent."""
    return any(
        one != other and _DIGITS.sub("0", one) == _DIGITS.sub("0", other)
        for one, other in zip(steps(typed.name)[1:], steps(file.name)[1:], strict=False)
    )


def steps(path: str) -> tuple[str, ...]:
    """The name, then the folders from the inside outwards. A Mac writes accents apart."""
    plain = unicodedata.normalize("NFC", path).casefold()
    return tuple(plain.replace("\\", "/").split("/")[::-1])
