"""Where things lie in a framed photo, and what a change to all the photos hides (rule 26)."""

import re
from dataclasses import dataclass

from retrieval.core.photo_measures import Box
from witnesses.core.fillers.portraits import Mark

# Each is wide enough for a close portrait and for one that takes in the shoulders.
_PLACES: dict[str, Box] = {
    "face": (0.15, 0.15, 0.85, 0.85),
    "head": (0.1, 0, 0.9, 0.6),
    "neck": (0.22, 0.7, 0.78, 1),
}
_EYES: Box = (0.22, 0.36, 0.78, 0.54)
# The parts of the face that a record's words may name.
_PARTS: dict[str, Box] = {
    "forehead": (0.22, 0.16, 0.78, 0.4),
    "temple": (0.12, 0.25, 0.88, 0.48),
    "(eye)?brow": (0.22, 0.32, 0.78, 0.47),
    "eye": _EYES,
    "cheek": (0.15, 0.45, 0.85, 0.72),
    "nose": (0.38, 0.4, 0.62, 0.66),
    "lip|mouth": (0.33, 0.55, 0.67, 0.8),
    "chin|jaw": (0.25, 0.62, 0.75, 0.92),
}
_SCALES = {"scars": ("face",), "tattoos": ("face", "neck")}
_COLOURS = ("hair_redness", "skin_redness")
# As a share of the photo. A smaller cover hides nothing that could be seen.
_LEAST_AREA = 0.002


def could_show(mark: Mark) -> bool:
    return mark.place in ("", *_PLACES)


def zone_of(mark: Mark) -> Box | None:
    """None for a mark that could be anywhere, or that is not in the photo."""
    if mark.place == "face":
        for words, part in _PARTS.items():
            if re.search(rf"\b({words})s?\b", mark.description, re.IGNORECASE):
                return part
    return _PLACES.get(mark.place)


def cover_for(mark: Mark) -> Box | None:
    """One is proposed only where it would leave the face to be recognised."""
    zone = zone_of(mark)
    return zone if zone in (_PLACES["neck"], _PARTS["forehead"]) else None


@dataclass(frozen=True)
class Changes:
    grey: bool = False
    covers: tuple[Box, ...] = ()

    def hide_mark(self, mark: Mark) -> bool:
        zone = zone_of(mark)
        zones = [zone] if zone else _PLACES.values() if could_show(mark) else []
        return any(map(self._reach, zones))

    def hide_feature(self, key: str) -> bool:
        if key in ("glasses", "sunglasses"):
            return any(_overlap(cover, _EYES) >= 0.8 * _area(_EYES) for cover in self.covers)
        places = _SCALES.get(key, ())
        return (self.grey and key in _COLOURS) or any(self._reach(_PLACES[p]) for p in places)

    def _reach(self, zone: Box) -> bool:
        """Only the officer sees where in its zone a mark is, so any cover in the zone will do."""
        return any(
            _overlap(cover, zone) >= max(_LEAST_AREA, min(_area(cover), _area(zone)) * 0.6)
            for cover in self.covers
        )


def remedy_for(key: str) -> str:
    """Glasses have none, since a cover over them would hide the eyes."""
    return "cover" if key in _SCALES else "grey" if key in _COLOURS else ""


def _area(box: Box) -> float:
    return max(box[2] - box[0], 0) * max(box[3] - box[1], 0)


def _overlap(a: Box, b: Box) -> float:
    return _area((max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3])))
