"""Whatever is imported, corrected, merged, moved, sealed and expunged, in whatever order: each
photo is on its owner, and nothing of the expunged remains."""

import random
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from uuid import UUID

import pytest
from django.conf import settings
from django.db import connection

from ledger import replay
from ledger.postgres import query
from ledger.refusals import Conflict
from ledger.verification import verify
from mugshots.events.records import BookingDetails, OffenderDetails
from mugshots.history.versions import details_of
from mugshots.models import Booking, Offender, Photo
from mugshots.operations import merges, offenders, photos
from orders.operations import expungement, sealing
from tests.support.drivers import picture, redact_all
from witnesses.operations.packs import export_pack
from witnesses.queries.redactions import flags_due

pytest_plugins = ["tests.support.importing"]

STEPS = 45
HEADER = "Booking,SID,Last name,First name,Sex,Age,Booked,Photo\n"


@dataclass
class Person:
    surname: str
    given: str
    id: str
    age: int
    # By number, each booking's photo.
    bookings: dict[str, bytes] = field(default_factory=dict)
    # Every name, number and file hash that is theirs.
    traces: set[str] = field(default_factory=set)
    # The ids of their bookings in Mugbook.
    rows: set[UUID] = field(default_factory=set)
    expunged: bool = False


class History:
    def __init__(self, dept, load, seed):
        self.dept, self.load, self.random = dept, load, random.Random(seed)
        self.people = [self.invent(number) for number in range(6)]
        self.owner = {
            sha256(image).hexdigest(): person
            for person in self.people
            for image in person.bookings.values()
        }
        self.cases = []

    def word(self, person=None):
        word = "".join(self.random.choices("bcdfghjklmnpqrstvwxz", k=9)).capitalize()
        if person:
            person.traces.add(word)
        return word

    def invent(self, number):
        person = Person(self.word(), self.word(), self.word(), age=20 + 9 * number)
        person.traces |= {person.surname, person.given, person.id}
        for _ in range(self.random.randint(1, 3)):
            person.bookings[self.word(person)] = picture(self.random.getrandbits(30))
        return person

    def booking(self, **filters):
        """Any that is here, with its owner."""
        found = Booking.with_sealed.filter(**{"sealed": False} | filters).order_by("position")
        if not found:
            raise Conflict("There is none.")
        row = self.random.choice(list(found))
        return row, next(person for person in self.people if row.id in person.rows)

    def import_some(self):
        """With rows that are broken, lack an ID, or give someone else's number or ID."""
        lines, files = [], {}
        for person in self.random.sample(self.people, 4):
            for number, image in person.bookings.items():
                id, known = person.id, [each for each in self.people if each.rows]
                slip = self.random.choice(
                    ["", "", "", "no ID", "no number", "number", "ID", "cells"]
                )
                others = [each for each in known if each is not person and not each.expunged]
                if slip in ("number", "ID") and others:
                    theirs = Booking.with_sealed.filter(id__in=self.random.choice(others).rows)
                    held = theirs.order_by("position").first()
                    if held and slip == "number":
                        number, id = held.booking_number, ""
                    elif held and held.offender.person_id:
                        id = held.offender.person_id
                id, number = id * (slip != "no ID"), number * (slip != "no number")
                name = f"IMG_{len(files)}.jpg"
                files[name] = image
                cells = f"{number},{id},{person.surname},{person.given},M,{person.age},2020-01-01"
                lines.append(f"{cells},{name}{',x,y' * (slip == 'cells')}\n")
        self.random.shuffle(lines)
        self.load(HEADER + "".join(lines), files)
        for row in Booking.with_sealed.all():
            for person in self.people:
                if row.booking_number in person.bookings:
                    person.rows.add(row.id)

    def correct_person(self):
        row, person = self.booking()
        changed = {self.random.choice(["surname", "given_names", "person_id"]): self.word(person)}
        details = details_of(OffenderDetails, row.offender).model_copy(update=changed)
        offenders.correct_offender(self.dept.system, offender=row.offender_id, details=details)

    def correct_number(self):
        row, person = self.booking()
        changed = {"booking_number": self.word(person)}
        details = details_of(BookingDetails, row).model_copy(update=changed)
        offenders.correct_booking(self.dept.system, booking=row.id, details=details)

    def merge(self):
        """A merge with a stranger is a slip, and is undone."""
        (one, person), (other, owner) = self.booking(), self.booking()
        if one.offender_id != other.offender_id:
            merges.merge(self.dept.system, offender=one.offender_id, into=other.offender_id)
            if person is not owner:
                merges.undo_merge(self.dept.system, offender=one.offender_id)

    def move(self):
        """Likewise, a photo that is moved to a stranger is moved back."""
        (source, person), (target, owner) = self.booking(), self.booking()
        if photo := source.photos.order_by("position").first():
            photos.move_photo(self.dept.system, photo=photo.id, booking=target.id)
            if person is not owner:
                photos.move_photo(self.dept.system, photo=photo.id, booking=source.id)

    def mention(self):
        """In a case, and in a reason on someone's photo."""
        (row, _), (_, named) = self.booking(), self.booking()
        said = f"Not {named.given} {named.surname.upper()}?"
        self.cases.append(self.dept.log_case(summary=said))
        self.give_as_reason(said, row.photos)

    def give_as_reason(self, said, among):
        if photo := among.order_by("position").first():
            photos.withdraw_photo(self.dept.system, photo=photo.id, reason=said)
            photos.reinstate_photo(self.dept.system, photo=photo.id, reason="It is.")

    def seal(self):
        row, _ = self.booking()
        subject = self.random.choice([row.id, row.offender_id])
        sealing.seal(self.dept.system, subject=subject, reference="S-1")

    def unseal(self):
        sealing.unseal(self.dept.system, subject=self.booking(sealed=True)[0].id, reference="U-1")

    def expunge(self):
        """Every record of the person, once all of their bookings have been imported."""
        _, person = self.booking(sealed=self.random.random() < 0.3)
        if len(person.rows) < len(person.bookings) or sum(p.expunged for p in self.people) > 2:
            return
        person.traces |= {
            file
            for photo in Photo.with_sealed.filter(booking__in=person.rows)
            for file in photo.files
        }
        self.give_as_reason(f"Not {person.surname}", Photo.objects.exclude(booking__in=person.rows))
        while row := Booking.with_sealed.filter(id__in=person.rows).order_by("position").first():
            subject = self.random.choice([row.id, row.offender_id])
            expungement.expunge(self.dept.system, subject=subject, reference="E-1")
        for flag in flags_due(self.dept.department.id):
            redact_all(self.dept.system, flag.subject)
        person.expunged = True
        # At once, since a later import would sweep up a file that was left.
        stored = {path.name for path in Path(settings.HOME).rglob("*") if self.owns(path)}
        assert not stored & person.traces

    def owns(self, path):
        return str(self.dept.department.id) in str(path)

    def step(self):
        changes = [self.correct_person, self.correct_number, self.merge, self.move, self.mention]
        orders = [self.seal, self.unseal, self.expunge, self.expunge]
        with suppress(Conflict):
            self.random.choice([self.import_some, self.import_some, *changes, *orders])()

    def check_owners(self):
        for photo in Photo.with_sealed.select_related("booking"):
            owner = self.owner[photo.original_sha256]
            held = Booking.with_sealed.filter(offender=photo.booking.offender_id)
            assert set(held.values_list("id", flat=True)) <= owner.rows
            name = Offender.with_sealed.get(id=photo.booking.offender_id)
            assert {name.surname, name.given_names} <= owner.traces


def everything_stored(dept, scratch):
    """Each table, then each file's path and bytes. PostgreSQL's own files are not read."""
    for table in connection.introspection.table_names():
        yield table, str(query(f"SELECT it::text FROM {table} it")).lower()
    own = [path for path in Path(settings.HOME).rglob("*") if str(dept.department.id) in str(path)]
    for path in (*own, *scratch.rglob("*")):
        if path.is_file():
            yield str(path), f"{path} {path.read_bytes().decode('latin-1')}".lower()


@pytest.mark.parametrize("seed", range(4))
def test_each_photo_stays_on_its_owner_and_nothing_of_the_expunged_remains(
    dept, load, seed, tmp_path, monkeypatch
):
    (scratch := tmp_path / "temporary").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(scratch))
    history = History(dept, load, seed)
    history.import_some()
    for _ in range(STEPS):
        history.step()
        history.check_owners()
    history.import_some()
    for case in history.cases[:1]:
        export_pack(dept.system, case=case)

    gone = {
        trace.lower() for person in history.people if person.expunged for trace in person.traces
    }
    assert gone and Photo.with_sealed.exists()
    found = [
        (place, each)
        for place, text in everything_stored(dept, scratch)
        for each in gone
        if each in text
    ]
    assert found == []
    assert verify() and replay.differences() == {}
