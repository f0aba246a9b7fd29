"""What a detective says of someone's looks, and how it is written in an address."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from ledger.refusals import Invalid
from mugshots.models import Catalogue
from mugshots.queries import check_values
from retrieval.particulars import Particulars, SeenMark
from witnesses.queries.opening import Quoted

# Each with its help in the API's schema.
PARAMETERS = {
    "answers": "Points on the catalogue's scales, as in `build:4,hair_length:1`.",
    "seen_sex": "M or F. Unlike a filter, a description ranks people and excludes no one.",
    "seen_age": "Years, as in `27` or `25-29`.",
    "seen_height": "Centimetres, as in `180` or `178-183`.",
    "seen_marks": "Kinds, each with its place if known, as in `tattoo:neck,scar`.",
}
_ANSWER = re.compile(r"(.+):([0-9])")
_RANGE = re.compile(r"([0-9]{1,3})(?:-([0-9]{1,3}))?")


@dataclass(frozen=True)
class Looks:
    answers: Mapping[str, int] = field(default_factory=dict)
    particulars: Particulars = field(default_factory=Particulars)

    def __bool__(self) -> bool:
        return bool(self.answers or self.particulars)

    @classmethod
    def from_parameters(cls, catalogue: Catalogue, given: Mapping[str, Any]) -> "Looks":
        answers = {}
        for item in _items(given, "answers"):
            if not (found := _ANSWER.fullmatch(item)):
                raise Invalid("Write each answer as in build:4.", field="answers")
            answers[found[1]] = int(found[2])
        check_values(catalogue, answers)
        if (sex := given.get("seen_sex", "")) not in ("", "M", "F"):
            raise Invalid("The sex in a description is M or F.", field="seen_sex")
        marks = (item.partition(":") for item in _items(given, "seen_marks"))
        particulars = Particulars(
            sex=sex,
            age=_range(given, "seen_age"),
            height_cm=_range(given, "seen_height"),
            marks=tuple(SeenMark(kind=kind, place=place) for kind, _, place in marks),
        )
        return cls(answers, particulars.checked())

    @classmethod
    def proposed(cls, proposals: Iterable[Quoted]) -> "Looks":
        answers: dict[str, Any] = {}
        said: dict[str, Any] = {"marks": []}
        for each in proposals:
            if each.fact == "answer":
                answers[each.key] = each.value
            elif each.fact == "mark":
                said["marks"].append(SeenMark(kind=each.key, place=str(each.value)))
            else:
                said[each.fact] = each.value
        return cls(answers, Particulars(**said))

    def over(self, other: "Looks") -> "Looks":
        """With the other's values wherever this has none."""
        own = {name: value for name, value in self.particulars if value}
        return Looks({**other.answers, **self.answers}, other.particulars.model_copy(update=own))

    def parameters(self) -> dict[str, str]:
        said = self.particulars
        written = {
            "answers": ",".join(f"{key}:{level}" for key, level in self.answers.items()),
            "seen_sex": said.sex,
            "seen_age": "-".join(map(str, dict.fromkeys(said.age or ()))),
            "seen_height": "-".join(map(str, dict.fromkeys(said.height_cm or ()))),
            "seen_marks": ",".join(f"{m.kind}:{m.place}".rstrip(":") for m in said.marks),
        }
        return {name: text for name, text in written.items() if text}

    def in_words(self, catalogue: Catalogue) -> list[str]:
        scales = (scale_in_words(catalogue, key, level) for key, level in self.answers.items())
        return [*filter(None, self.particulars.in_words().split("; ")), *scales]


def scale_in_words(catalogue: Catalogue, key: str, level: int) -> str:
    entry = catalogue.entries[key]
    return f"{entry.label.lower()} {entry.point_label(level)}"


def _items(given: Mapping[str, Any], name: str) -> list[str]:
    return list(filter(None, map(str.strip, given.get(name, "").split(","))))


def _range(given: Mapping[str, Any], name: str) -> tuple[int, int] | None:
    if not (text := given.get(name, "").strip()):
        return None
    if not (found := _RANGE.fullmatch(text)):
        raise Invalid("Write a whole number, or a range as in 25-29.", field=name)
    return int(found[1]), int(found[2] or found[1])
