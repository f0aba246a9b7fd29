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
from mugshots.operations.imports.history import import_events
from mugshots.operations.imports.runs import Run
from orders.operations import expungement, sealing
from tests.support.importing import Importer
from tests.support.station import INCIDENT, SCALES, Station, look, portrait

pytest_plugins = ["tests.support.importing"]


def exported(station, name):
    return b"".join(station.api("supervisor").get(f"/api/v1/exports/?of={name}").streaming_content)


def contents(station):
    own = {"department": station.department}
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
def gallery(station):
    marks = [Mark(kind="tattoo", place="neck", description="a swallow; blue"), Mark(kind="scar")]
    facts = {"booked_on": INCIDENT, "height_cm": 180, "marks": marks, "marks_checked": True}
    first = station.book(look(1, None), surname="=SUM(A1)", birth_year=1980, race="NA", **facts)
    second = station.book(look(2, 3, 4), charges="Theft\n-Arson", person_id="007")
    gone, act = station.book(look(5)), station.system
    codings.record_coding(station.act("coder"), photo=first.id, values=look(2, 2))
    photos.reframe_photo(act, photo=first.id, framing=Framing(turns=1))
    photos.move_photo(act, photo=gone.id, booking=second.booking_id)
    expungement.expunge(act, subject=gone.booking_id, reference="1")
    merges.merge(act, offender=station.book().booking.offender_id, into=first.booking.offender_id)
    return station


def test_bookings_photos_and_codings_export_in_forms_that_import_again(gallery, load, tmp_path):
    files = {name: exported(gallery, name) for name in ("bookings", "photos", "codings")}
    assert b'"\'=SUM(A1)"' in files["bookings"]
    assert Access.objects.filter(what="exported").count() == 3
    assert load(files["bookings"], files["photos"]) == {"unchanged": 3, "photos_unchanged": 4}
    assert load(files["codings"], kind="codings") == {"unchanged": 4}
    other = Importer(Station(scales=SCALES[::-1]), tmp_path)
    assert other(files["bookings"], files["photos"]) == {"created": 3, "photos_added": 4}
    assert other(files["codings"], kind="codings") == {"created": 4}
    assert contents(other.station) == contents(gallery)


def test_events_export_in_a_form_that_imports_again(gallery, load):
    paths = [load.saved(name, exported(gallery, name)) for name in ("events", "photos")]
    other = Station(scales=SCALES[2:])
    runs = [Run(s.system, Folder.of(s.department.id, uuid4())) for s in (other, other, gallery)]
    for run in runs:
        import_events(run, *paths)
    assert contents(other) == contents(gallery)
    assert [run.changed_anything for run in runs] == [True, False, False]
    assert replay.differences() == {}


def bring(load, station, other):
    paths = [load.saved(name, exported(station, name)) for name in ("events", "photos")]
    import_events(Run(other.system, Folder.of(other.department.id, uuid4())), *paths)


def test_imported_events_do_not_bring_back_an_expunged_person_under_another_number(station, load):
    other = Station()
    station.book(person_id="A1", booked_on=INCIDENT, grey=90)
    expunged = other.book(person_id="A1").booking.offender_id
    expungement.expunge(other.system, subject=expunged, reference="E")
    with pytest.raises(Conflict, match="expunged"):
        bring(load, station, other)


def test_a_photo_that_imported_events_add_to_a_sealed_booking_is_sealed(station, load):
    other, booking = Station(), station.book().booking_id
    bring(load, station, other)
    copy = Booking.objects.get(department=other.department)
    sealing.seal(other.system, subject=copy.id, reference="S")
    photos.add_photo(station.system, booking=booking, image=portrait(9))
    bring(load, station, other)
    assert [photo.sealed for photo in Photo.with_sealed.filter(booking=copy)] == [True, True]
