"""A person on one printed page, for officers. It names no case: paper cannot be restricted."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from typing import Any
from uuid import UUID

from accounts import customs
from accounts.acts import Act
from accounts.models import Access
from accounts.operations import log_access
from accounts.roles import Right
from mugshots import storage
from mugshots.images import placeholder
from mugshots.models import Photo
from people.profile import Profile, profile_of
from web import pdf

OTHER_PHOTOS, MARKS, BOOKINGS = 5, 8, 5
# In characters. The template shrinks what is still too long for the page.
LONGEST = 220


def print_bulletin(act: Act, *, offender: UUID, case: UUID | None = None) -> bytes:
    act.require(Right.READ_OFFENDERS)
    profile = profile_of(act, offender)
    person, portrait = profile.person, profile.portrait
    log_access(act, what=Access.What.READ, subject=person.id, case=case)
    log_access(act, what=Access.What.EXPORTED, subject=person.id, case=case, note="a bulletin")
    others = _other_photos(profile)
    facts = [*profile.identity, *((each.label, each.value) for each in profile.descriptors)]
    printed = customs.current().moment(act.at.astimezone(act.department.zone))
    report = {
        "department": act.department.name,
        "demonstration": act.department.demo,
        "name": person.name,
        "portrait": portrait and _captioned(portrait),
        "photos": [_captioned(each) for each in others],
        "facts": [(label, _cut(value)) for label, value in facts],
        "marks": _first(MARKS, [(each.label, each.value) for each in profile.marks]),
        "bookings": _first(
            BOOKINGS,
            [
                (
                    _day(each.booked_on),
                    " · ".join(filter(None, [each.booking_number, each.charges])),
                )
                for each in profile.bookings
            ],
        ),
        "printed": f"Printed {printed} by {act.user or 'Mugbook'}. {person}.",
    }
    hashes = {each.shown_sha256 for each in (portrait, *others) if each}
    images = dict.fromkeys(hashes, placeholder())
    for sha256 in hashes:
        with suppress(storage.DamagedPhoto):
            images[sha256] = storage.read(act.department.id, sha256)
    return pdf.render("people/bulletin.typ", report, images, act.at)


def _other_photos(profile: Profile) -> list[Photo]:
    """The latest of each kind first, so that earlier faces do not crowd out a tattoo."""
    portrait = profile.portrait
    others = [each for each in profile.current_photos if each != portrait]
    latest = {each.kind: each for each in reversed(others)}.values()
    chosen = list(dict.fromkeys([*latest, *others]))[:OTHER_PHOTOS]
    return [each for each in others if each in chosen]


def _captioned(photo: Any) -> dict[str, str]:
    return {"image": photo.shown_sha256, "caption": _day(photo.day)}


def _first(most: int, rows: Sequence[tuple[str, str]]) -> dict[str, Any]:
    shown = [(label, _cut(value)) for label, value in rows[:most]]
    return {"rows": shown, "more": len(rows) - len(shown)}


def _cut(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= LONGEST else f"{text[: LONGEST - 1]}…"


def _day(day: date | None) -> str:
    return customs.current().day(day) if day else "Date unknown"
