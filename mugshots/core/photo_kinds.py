"""What a photo shows. Only a face from the front is searched, coded or shown to a witness."""

from enum import StrEnum


class PhotoKind(StrEnum):
    FACE = "face"
    PROFILE = "profile"
    MARK = "mark"
    OTHER = "other"


LABELS = {
    PhotoKind.FACE: "Face, from the front",
    PhotoKind.PROFILE: "Profile or side view",
    PhotoKind.MARK: "Scar, mark or tattoo",
    PhotoKind.OTHER: "Other picture",
}
