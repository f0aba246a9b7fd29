from uuid import uuid4

import pytest

from accounts.models import Access
from ledger import replay
from ledger.refusals import Conflict
from mugshots.events.photos import Framing
from mugshots.events.records import Mark
from mugshots.importing.staging import Folder
from mugshots.models import Booking, Coding, Offender, Photo
from mugshots.operations import codings, merges, photos
from mugshots.operations.imports.exported_events import import_events
from mugshots.operations.imports.runs import Run
from orders.operations import expungement, sealing
from tests.support.drivers import INCIDENT, SCALES, DepartmentDriver, look, portrait
from tests.support.importing import Importer

pytest_plugins = ["tests.support.importing"]


def exported(dept, name):
    return b"".join(dept.api("supervisor").get(f"/api/v1/exports/?of={name}").streaming_content)


def contents(dept):
    own = {"department": dept.department}
    person = (f"offender__{name}" for name in ("surname", "birth_year", "race"))
    booking = ("booking_number", "booked_on", "height_cm", "charges", "marks", "marks_checked")
    return (
        list(Booking.objects.filter(**own).order_by("booking_number").values(*person, *booking)),
        Offender.objects.filter(**own, merged_into=None).count(),
        sorted(
            (
                c.photo.booking.booking_number,
                c.photo.original_sha256,
                str(c.rater),
                sorted(c.values.items()),
            )
            for c in Coding.objects.filter(**own)
        ),
    )


@pytest.fixture
def gallery(dept):
    marks = [Mark(kind="tattoo", place="neck", description="a swallow; blue"), Mark(kind="scar")]
    facts = {"booked_on": INCIDENT, "height_cm": 180, "marks": marks, "marks_checked": True}
    first = dept.book(look(1, None), surname="=SUM(A1)", birth_year=1980, race="NA", **facts)
    second = dept.book(look(2, 3, 4), charges="Theft\n-Arson", person_id="007")
    gone, act = dept.book(look(5)), dept.system
    codings.record_coding(dept.act("coder"), photo=first.id, values=look(2, 2))
    photos.reframe_photo(act, photo=first.id, framing=Framing(turns=1))
    photos.move_photo(act, photo=gone.id, booking=second.booking_id)
    expungement.expunge(act, subject=gone.booking_id, reference="1")
    merges.merge(act, offender=dept.book().booking.offender_id, into=first.booking.offender_id)
    return dept


def test_bookings_photos_and_codings_export_in_forms_that_import_again(gallery, load, tmp_path):
    files = {name: exported(gallery, name) for name in ("bookings", "photos", "codings")}
    assert b'"\'=SUM(A1)"' in files["bookings"]
    assert Access.objects.filter(what="exported").count() == 3
    assert load(files["bookings"], files["photos"]) == {"unchanged": 3, "photos_unchanged": 4}
    assert load(files["codings"], kind="codings") == {"unchanged": 4}
    other = Importer(DepartmentDriver(scales=SCALES[::-1]), tmp_path)
    assert other(files["bookings"], files["photos"]) == {"created": 3, "photos_added": 4}
    assert other(files["codings"], kind="codings") == {"created": 4}
    assert contents(other.dept) == contents(gallery)


def test_events_export_in_a_form_that_imports_again(gallery, load):
    paths = [load.saved(name, exported(gallery, name)) for name in ("events", "photos")]
    other = DepartmentDriver(scales=SCALES[2:])
    runs = [Run(s.system, Folder.of(s.department.id, uuid4())) for s in (other, other, gallery)]
    for run in runs:
        import_events(run, *paths)
    assert contents(other) == contents(gallery)
    assert [run.changed_anything for run in runs] == [True, False, False]
    assert replay.differences() == {}


def bring(load, dept, other):
    paths = [load.saved(name, exported(dept, name)) for name in ("events", "photos")]
    import_events(Run(other.system, Folder.of(other.department.id, uuid4())), *paths)


def test_imported_events_do_not_bring_back_an_expunged_person_under_another_number(dept, load):
    other = DepartmentDriver()
    dept.book(person_id="A1", booked_on=INCIDENT, grey=90)
    expunged = other.book(person_id="A1").booking.offender_id
    expungement.expunge(other.system, subject=expunged, reference="E")
    with pytest.raises(Conflict, match="expunged"):
        bring(load, dept, other)


def test_a_photo_that_imported_events_add_to_a_sealed_booking_is_sealed(dept, load):
    other, booking = DepartmentDriver(), dept.book().booking_id
    bring(load, dept, other)
    copy = Booking.objects.get(department=other.department)
    sealing.seal(other.system, subject=copy.id, reference="S")
    photos.add_photo(dept.system, booking=booking, image=portrait(9))
    bring(load, dept, other)
    assert [photo.sealed for photo in Photo.with_sealed.filter(booking=copy)] == [True, True]
