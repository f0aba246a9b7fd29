"""How people look by their codings, and what a filler must share with a suspect at a glance."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from io import BytesIO
from statistics import fmean
from uuid import UUID

import numpy as np
from PIL import Image

from mugshots import storage
from mugshots.core.default_catalogue import DEFAULT_CATALOGUE
from mugshots.models import Catalogue, Coding, Photo, Sex
from mugshots.queries import current_catalogue
from witnesses.core import lightness
from witnesses.core import lineups as maths
from witnesses.events.viewings import Shown
from witnesses.models import Suspect

# By feature. None is "not visible", and a feature that no one was asked about is absent.
Looks = Mapping[str, float | None]
LIGHTNESS = "Lightness of the face in the photo"


def coded_looks(photos: Collection[UUID]) -> dict[UUID, Looks]:
    """Each photo's mean coding."""
    levels: dict[UUID, dict[str, list[int]]] = {photo: defaultdict(list) for photo in photos}
    codings = Coding.objects.filter(photo__in=photos, withdrawn=False)
    for coding in codings.prefetch_related("catalogue"):
        for key, value in coding.values.items():
            levels[coding.photo_id][key] += [value] if value else []
    return {
        photo: {key: fmean(each) if each else None for key, each in own.items()}
        for photo, own in levels.items()
    }


def recorded_sexes(photos: Collection[UUID]) -> dict[UUID, str]:
    found = Photo.with_sealed.filter(id__in=photos).values_list("id", "booking__offender__sex")
    return defaultdict(str, found)


@lru_cache(4096)
def _lightness(department: UUID, sha256: str) -> float:
    with Image.open(BytesIO(storage.read(department, sha256))) as photo:
        photo.draft("L", (photo.width // 4, photo.height // 4))
        return lightness.face_lightness(photo)


def table(keys: Sequence[str], rows: Sequence[Looks]) -> maths.Faces:
    values = [[row.get(key) or np.nan for key in keys] for row in rows]
    return np.array(values, dtype=np.float64)


def salient_features(catalogue: Catalogue) -> dict[str, str]:
    """Labels by key. A catalogue that marks none, such as a study's, takes the default's marks."""
    in_use = [catalogue.entries[key] for key in catalogue.in_use]
    usual = {scale.key for scale in DEFAULT_CATALOGUE if scale.salient}
    marked = [e for e in in_use if e.salient] or [e for e in in_use if e.key in usual]
    return {entry.key: entry.label for entry in marked}


@dataclass(frozen=True)
class Standard:
    """A suspect as a filler must match them, whatever the witness described."""

    department: UUID
    sha256: str
    looks: Looks
    sex: str
    salient: Mapping[str, str]

    @classmethod
    def of(cls, suspect: Suspect, shown: Shown) -> "Standard":
        """A coder's rating outweighs the investigator's."""
        coded = coded_looks([shown.photo])[shown.photo]
        seen = {key: value for key, value in coded.items() if value}
        return cls(
            suspect.department_id,
            shown.sha256,
            {**coded, **suspect.looks, **seen},
            recorded_sexes([shown.photo])[shown.photo] or suspect.sex,
            salient_features(current_catalogue(suspect.department_id)),
        )

    @property
    def matched(self) -> dict[str, str]:
        return {key: label for key, label in self.salient.items() if self.looks.get(key)}

    @property
    def unrated(self) -> list[str]:
        return [label for key, label in self.salient.items() if key not in self.looks]

    @property
    def matched_on(self) -> list[str]:
        return [*["Recorded sex"] * self._has_sex, *self.matched.values(), LIGHTNESS]

    @property
    def unmatched(self) -> list[str]:
        hidden = [label for key, label in self.salient.items() if not self.looks.get(key)]
        return [*["Sex"] * (not self._has_sex), *hidden]

    @property
    def _has_sex(self) -> bool:
        return self.sex in (Sex.MALE, Sex.FEMALE)

    def admits(self, sex: str) -> bool:
        """A blank matches only a blank. An X says nothing of how the suspect looks."""
        return self.sex in (sex, Sex.OTHER)

    def misses(self, filler: Looks) -> list[str]:
        """Labels of the salient features on which a filler differs, or is not coded."""
        keys = list(self.salient)
        faces = table(keys, [self.looks, filler])
        (glaring,) = maths.glaring(faces[0], faces[1:], np.ones(len(keys), dtype=np.bool_))
        return [self.salient[keys[index]] for index in np.flatnonzero(glaring)]

    def differences(self, filler: Shown, looks: Looks) -> list[str]:
        """Those, and the lightness of the face. It reads both images."""
        both = (_lightness(self.department, each) for each in (self.sha256, filler.sha256))
        return self.misses(looks) + [LIGHTNESS] * (not lightness.alike(*both))
