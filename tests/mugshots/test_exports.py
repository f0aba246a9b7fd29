from uuid import uuid4

import pytest

from accounts.models import Access
from ledger import replay
from mugshots.events import Framing, Mark
from mugshots.importing.staging import Folder
from mugshots.models import Booking, Coding, Offender
from mugshots.operations import codings, expungement, merges, photos
from mugshots.operations.imports.history import import_events
from mugshots.operations.imports.runs import Run
from tests.support.importing import Importer
from tests.support.station import INCIDENT, SCALES, Station, look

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
