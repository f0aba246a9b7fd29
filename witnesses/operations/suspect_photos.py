"""The photo of a suspect who was never booked. They stay one person through every change of it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO
from uuid import UUID

from PIL import Image as Pillow

from accounts.acts import Act, operation, slow_operation
from accounts.roles import Right
from ledger.refusals import Conflict
from mugshots import images, storage
from mugshots.events.photos import Framing
from mugshots.images import Image
from mugshots.operations.photos import refuse_expunged
from witnesses.core.framing import window_place
from witnesses.events.suspects import SuspectPhotoReframed, SuspectPhotoReplaced
from witnesses.limits import checked_text
from witnesses.models import Suspect
from witnesses.queries.access import find
from witnesses.queries.identities import unbooked_as
from witnesses.queries.obstacles import Obstacle, if_cleared, if_closed, if_in_lineup, refuse


@dataclass(frozen=True)
class Upload:
    """A photo in the standard framing, and in a better one if that would miss the person."""

    standard: Image
    framing: Framing
    centred: Image

    @classmethod
    def of(cls, image: Image) -> "Upload":
        usual = Framing()
        with Pillow.open(BytesIO(images.uncropped(image.original))) as whole:
            shape = images.SIZE[0] / images.SIZE[1]
            across, down = window_place(whole, shape, (usual.across, usual.down))
        framing = Framing(across=across, down=down)
        return cls(image, framing, image if framing == usual else _cut(image.original, framing))

    @property
    def files(self) -> list[str]:
        return [self.standard.original_sha256, self.standard.shown_sha256]


@contextmanager
def keeping(act: Act, image: Image) -> Iterator[dict[str, str]]:
    """Stores it, and gives its hashes for the event that names it. Use it inside an operation."""
    refuse_expunged(act, image)
    with storage.keeping(act.department.id, image):
        yield {"original_sha256": image.original_sha256, "shown_sha256": image.shown_sha256}


def centre(act: Act, suspect: UUID, upload: Upload) -> UUID:
    """Call it inside the operation that gave the suspect this photo."""
    return _frame(act, suspect, upload.framing, upload.centred, automatic=True)


def photo_obstacles(suspect: Suspect) -> Iterator[Obstacle]:
    yield from if_closed(suspect.case)
    if suspect.offender:
        yield Obstacle("This suspect's photos are the gallery's, and are changed in its records.")
    elif not suspect.shown_sha256:
        yield Obstacle("This suspect's photo was expunged.")
    yield from if_cleared(suspect)
    yield from if_in_lineup(suspect)


def original_of(act: Act, suspect: UUID) -> bytes:
    act.require(Right.WORK_CASES)
    if not (sha256 := find(act, Suspect, suspect).original_sha256):
        raise Conflict("The case holds no photo of its own for this suspect.")
    return storage.read(act.department.id, sha256)


@slow_operation(Right.WORK_CASES)
def reframe_photo(
    act: Act, *, suspect: UUID, framing: Framing, expected_version: int | None = None
) -> UUID:
    """Cut afresh from the original. Past lineups keep the photo as it was shown."""
    refuse(photo_obstacles(find(act, Suspect, suspect)))
    version = act.version_of(suspect) if expected_version is None else expected_version
    return _reframe(act, suspect, framing, _cut(original_of(act, suspect), framing), version)


@operation(Right.WORK_CASES)
def _reframe(act: Act, suspect: UUID, framing: Framing, image: Image, version: int) -> UUID:
    refuse(photo_obstacles(find(act, Suspect, suspect)))
    act.expect(suspect, version)
    return _frame(act, suspect, framing, image, automatic=False)


@slow_operation(Right.WORK_CASES)
def replace_photo(act: Act, *, suspect: UUID, image: Image, reason: str) -> UUID:
    """Ratings of the earlier one go. Past lineups keep the photo as it was shown."""
    return _replace(act, suspect, Upload.of(image), checked_text(reason, "reason"))


@operation(Right.WORK_CASES)
def _replace(act: Act, suspect: UUID, upload: Upload, reason: str) -> UUID:
    row = find(act, Suspect, suspect)
    refuse(photo_obstacles(row))
    if row.original_sha256 == upload.standard.original_sha256:
        raise Conflict("This is already their photo. Crop it instead.", field="file")
    namesakes = unbooked_as(row.case, row.name, row.files)
    for other in unbooked_as(row.case, "", upload.files):
        if other not in namesakes:
            raise Conflict(f"This is a photo of another suspect, {other.name}.", field="file")
    with keeping(act, upload.standard) as hashes:
        act.append(suspect, SuspectPhotoReplaced(**hashes, reason=reason))
        return centre(act, suspect, upload)


def _frame(act: Act, suspect: UUID, framing: Framing, image: Image, *, automatic: bool) -> UUID:
    if find(act, Suspect, suspect).shown_sha256 != image.shown_sha256:
        shown = image.shown_sha256
        cut = SuspectPhotoReframed(framing=framing, shown_sha256=shown, automatic=automatic)
        with keeping(act, image):
            act.append(suspect, cut)
    return suspect


def _cut(original: bytes, framing: Framing) -> Image:
    return Image(original, images.framed(original, framing))
