"""Rules 18 and 19: the sealed and the expunged neither come back nor stay named."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from ledger import replay
from ledger.refusals import Conflict, Invalid
from ledger.verification import verify
from mugshots import journal
from mugshots.events.records import BookingDetails, OffenderDetails
from mugshots.models import Booking, Offender, Order, Photo
from mugshots.operations import offenders, photos
from mugshots.operations.imports import jobs
from orders.operations import holds, sealing
from orders.operations.expungement import expunge, hold
from orders.tasks import end_holds
from tests.orders.test_lasting_orders import Held
from tests.orders.test_sealing_and_expungement import NAME, traces
from tests.support.addresses import body
from tests.support.drivers import DepartmentDriver, look, picture
from witnesses.operations.packs import export_pack

pytest_plugins = ["tests.support.importing"]

HEADER = "Booking,SID,Last name,First name,Booked\n"
ROW = f"24-0311,S100,{NAME},Anselm,2020-01-01\n"


def order(dept, action, subject=None, reference="E-1"):
    subject = subject or Offender.objects.get(surname=NAME).id
    return {"seal": sealing.seal, "expunge": expunge}[action](
        dept.system, subject=subject, reference=reference
    )


@pytest.mark.parametrize("action", ["seal", "expunge"])
def test_the_old_roster_brings_no_one_back_whose_numbers_were_corrected(dept, load, action):
    load(HEADER + ROW)
    booking, act = Booking.objects.get(), dept.system
    renumbered = BookingDetails(booking_number="24-0312", booked_on=booking.booked_on)
    offenders.correct_booking(act, booking=booking.id, details=renumbered)
    details = OffenderDetails(person_id="S101", surname=NAME, given_names="Anselm")
    offenders.correct_offender(act, offender=booking.offender_id, details=details)
    order(dept, action)
    load(HEADER + ROW, {"24-0311.jpg": picture(1)})
    assert not (Offender.objects.exists() or Booking.objects.exists() or Photo.objects.exists())
    if action == "expunge":
        assert load(HEADER + ROW.replace("24-0311", "19-0001")) == {"rejected": 1}
        assert traces(dept) == []


def test_a_number_that_was_a_slip_is_not_barred_for_the_booking_that_rightly_has_it(dept):
    slip, act = dept.book(booking_number="7001", surname=NAME).booking, dept.system
    offenders.correct_booking(act, booking=slip.id, details=BookingDetails(booking_number="7002"))
    owner = dept.book(booking_number="7001").booking
    order(dept, "expunge")
    taller = BookingDetails(booking_number="7001", height_cm=190)
    offenders.correct_booking(act, booking=owner.id, details=taller)
    assert Booking.objects.get().height_cm == 190


@pytest.mark.parametrize(
    ("zone", "hour", "last_barred"), [("Pacific/Auckland", 20, 11), ("America/Los_Angeles", 2, 9)]
)
def test_the_bar_ends_with_the_orders_own_day_in_the_departments_time_zone(
    dept, load, zone, hour, last_barred
):
    dept.set_policy(time_zone=zone)
    dept.department.refresh_from_db()
    load(HEADER + ROW)
    act = replace(dept.system, at=datetime(2024, 3, 10, hour, tzinfo=UTC))
    expunge(act, subject=Offender.objects.get().id, reference="E-1")
    rows = (f"B{day},S100,,,2024-03-{day:02}\n" for day in (last_barred, last_barred + 1))
    load(HEADER + "".join(rows))
    assert Booking.objects.get().booked_on.day == last_barred + 1


@pytest.mark.parametrize("damage", ["missing", "an older copy", "altered"])
def test_a_journal_that_lacks_an_order_stops_every_change_until_it_is_repaired(dept, load, damage):
    load(HEADER + ROW)
    sealed, other = (dept.book().booking for _ in range(2))
    order(dept, "expunge")
    path = journal.path_of(dept.department.id)
    older = path.read_bytes()
    order(dept, "seal", sealed.id, "S-2")
    path.write_bytes(older if damage == "an older copy" else older + b"{}\n")
    if damage == "missing":
        path.unlink()
    for change in (
        lambda: load(HEADER + ROW),
        dept.book,
        lambda: order(dept, "seal", other.id),
    ):
        with pytest.raises(Conflict, match="journal of orders"):
            change()
    administrator = dept.user("administrator").username
    repair = ["repair_journal", "--department", dept.slug, "--administrator"]
    with pytest.raises(CommandError, match="does not allow"):
        call_command(*repair, dept.user("coder").username)
    call_command(*repair, administrator)
    barred = journal.barred(dept.department.id)
    assert barred.sealing(sealed.booking_number) == "S-2"
    assert bool(barred.holds("booking", "24-0311")) == (damage != "missing")
    with pytest.raises(CommandError, match="is intact"):
        call_command(*repair, administrator)


def test_one_departments_damaged_journal_does_not_stop_anothers_due_expungement(db, monkeypatch):
    all_held = [Held(DepartmentDriver()) for _ in range(3)]
    for held in all_held:
        held.hold()
        held.close()
    for held in all_held[::2]:
        journal.path_of(held.dept.department.id).write_text("spoilt")
    monkeypatch.setattr(holds, "GRACE", timedelta())
    end_holds()
    assert set(Offender.with_sealed.values_list("id", flat=True)) == {
        held.person for held in all_held[::2]
    }


def test_exporting_a_pack_does_not_restart_a_holds_seven_days(dept):
    held = Held(dept)
    held.hold()
    held.close()
    export_pack(held.on(6), case=held.case)
    assert [held.left_on(day) for day in (6, 8)] == [1, 0]


@pytest.mark.parametrize(
    "reference",
    ["State v. Ng", "In re anselm", "re Oldname", "CR 240311", "24-0311/E", "File S-100"],
)
def test_an_orders_reference_may_hold_no_name_or_number_that_the_person_ever_had(dept, reference):
    facts = {"given_names": "Anselm", "person_id": "S100"}
    person = dept.book(surname="Oldname", booking_number="24-0311", **facts).booking.offender_id
    renamed = OffenderDetails(surname="Ng", **facts)
    offenders.correct_offender(dept.system, offender=person, details=renamed)
    for action in ("seal", "expunge"):
        with pytest.raises(Invalid, match="kept for good"):
            order(dept, action, person, reference)


def test_the_name_is_blacked_out_of_reasons_that_were_typed_on_other_records(dept):
    dept.book(surname=NAME, given_names="Will", booking_number="24-0311")
    other, act = dept.book(look(3)), dept.system
    dept.start_session().view().finish()
    said = f"This is {NAME.lower()} (240311), and will go."
    photos.withdraw_photo(act, photo=other.id, reason=said)
    offenders.retain_booking(act, booking=other.booking_id, years=1, reason=said)
    hold(act, subject=other.booking_id, reference="H-1", reason=said)
    named = Offender.objects.get(surname=NAME).id
    expunge(act, subject=named, reference="E-1", despite_hold="Ordered")
    assert traces(dept) == []
    assert Order.objects.get(kind="held").details["reason"] == (
        "This is ██████████ (██████), and will go."
    )
    assert verify() and replay.differences() == {}


LATER = (
    f"{HEADER}"
    f",,{NAME},Anselm,\n"
    f",,{NAME.upper()},,\n"
    f"x,y,z,{NAME},Anselm,2020-01-01,extra\n"
    f",S100,Alias,Ann,\n"
    f",,Bystander,Bo,\n"
    f"{ROW}"
    f"24-0999,S200,Plain,Pat,2021-01-01\n"
)


@pytest.mark.parametrize("action", ["seal", "expunge"])
def test_reports_and_previews_of_later_imports_do_not_name_the_person(dept, load, action):
    load(HEADER + ROW)
    order(dept, action)
    api = dept.api("supervisor")
    file = SimpleUploadedFile("later.csv", LATER.encode())
    job = jobs.upload(dept.system, kind="roster", file=file, photos=None)
    previews = [
        body(dept.browser("supervisor").get(f"/admin/mugshots/import/{job}/change/", follow=True)),
        str(api.post(f"/api/v1/imports/{job}/preview/").data),
    ]
    load(LATER, {f"{NAME}_Anselm.jpg": picture(1), "x/24-0311 b.jpg": b"x", "stray.jpg": b"x"})
    rows, files = (load.run.folder.report(name).read_text() for name in ("rows", "photos"))
    assert all("Plain" in preview for preview in previews)
    assert ("Bystander" in rows, "stray.jpg" in files) == (True, True)
    for text in (*previews, rows, files):
        assert not [
            word for word in (NAME, "Anselm", "S100", "24-0311") if word.lower() in text.lower()
        ]


def test_a_namesakes_rejected_row_stays_in_the_report(dept, load):
    load(HEADER + ROW + "24-0312,S300,Brown,Bea,2020-01-01\n")
    for person in Offender.objects.all():
        order(dept, "expunge", person.id)
    load(f"Booking,Last name,First name,Hair\n,{NAME},Zoe,\n,Other,,Brown\n")
    report = load.run.folder.report("rows").read_text()
    assert ("Zoe" in report, "Other" in report) == (True, True)
