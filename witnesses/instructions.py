"""What a witness is told and asked before any photo. Reworded instructions are a new version.

Earlier versions stay, since a program may go on showing and acknowledging the one that it knows.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any
from uuid import UUID

from django.utils import translation
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext

from mugshots.events.catalogue import CatalogueEntry
from witnesses import instruction_versions
from witnesses.models import WitnessSession, Wording
from witnesses.terms import Kind

VERSION = 2
BEFORE_PHOTOS = (
    _("The person you saw may or may not be in the photos."),
    _("You do not have to pick anyone."),
    _("The investigation will go on whether or not you pick someone."),
    _("It matters as much to clear innocent people as to find the right one."),
    _("Hair and facial hair may have changed since a photo was taken."),
)
_QUESTIONS = (_("If you are not sure of an answer, choose “I don’t know”. Please do not guess."),)
_ORDER = (_("The photos are in random order, and the officer cannot help you choose."),)
_UNSURE = (_("If you are not sure, choose “I cannot say”. Please do not guess."),)
_ONCE = (_("You will see the photos one at a time. Each comes only once, and you cannot go back."),)
_ALONE = (_("Tell us only what you remember yourself, not what others have told you."),)
_TEXT: dict[str, tuple[object, ...]] = {
    Kind.LINEUP: BEFORE_PHOTOS + _ORDER + _UNSURE,
    Kind.DESCRIPTION: _ALONE + _QUESTIONS,
}


def wording_in_use(department: UUID) -> Wording | None:
    return Wording.objects.filter(department=department).order_by("number").last()


def current_version(department: UUID) -> int:
    wording = wording_in_use(department)
    return instruction_versions.joined(wording.number if wording else 0, VERSION)


def may_acknowledge(department: UUID, version: int) -> bool:
    """Any of Mugbook's versions will do, but only with the department's present wording."""
    wording, standard = instruction_versions.parts(version)
    in_use, latest = instruction_versions.parts(current_version(department))
    return wording == in_use and 1 <= standard <= latest


def for_session(session: WitnessSession, version: int) -> tuple[str, ...]:
    wording, standard = instruction_versions.parts(version)
    lines = _TEXT.get(session.kind, BEFORE_PHOTOS + _QUESTIONS)
    if standard >= 2:
        if session.by_filters and session.kind == Kind.VIEWING:
            lines = BEFORE_PHOTOS + _UNSURE
        elif session.is_lineup and session.lineup.is_sequential:
            lines = _ONCE + lines
    if wording and session.kind != Kind.DESCRIPTION:
        own = Wording.objects.get(department=session.department_id, number=wording)
        lines += tuple(own.lines(lineup=session.is_lineup, language=session.language))
    with translation.override(session.language):
        return tuple(map(str, lines))


@dataclass(frozen=True)
class Question:
    feature: str
    label: str
    text: str
    low: str
    high: str
    # What each of the five points means. Empty where the catalogue has no words for one.
    points: tuple[str, ...]
    answered: bool = False
    value: int | None = None
    certain: bool = False

    @property
    def choices(self) -> list[str]:
        """For a list that shows no numbers of its own."""
        if all(self.points):
            return list(self.points)
        return [f"{level} {words}".strip() for level, words in enumerate(self.points, start=1)]

    @property
    def answer(self) -> str:
        return self.choices[self.value - 1] if self.value else ""


def worded(entry: CatalogueEntry, language: str, **answer: Any) -> Question:
    return Question(entry.key, *_wording(entry, language), **answer)


@lru_cache(maxsize=4096)
def _wording(entry: CatalogueEntry, language: str) -> tuple[str, str, str, str, tuple[str, ...]]:
    """Translated by feature, since adjectives agree with their noun. Rewordings stay as typed."""
    texts = (entry.label, entry.question or entry.label, entry.low, entry.high, *entry.point_words)
    with translation.override(language):
        label, text, low, high, *points = (each and pgettext(entry.key, each) for each in texts)
    return label, text, low, high, tuple(points)


@lru_cache(maxsize=1024)
def part_wording(group: str, language: str) -> str:
    with translation.override(language):
        return pgettext("group", group)
