"""Sealing, expungement and retention: rules 18 to 21."""

import shutil
from datetime import date
from pathlib import Path

import pytest
from django.conf import settings
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, transaction

from ledger import replay
from ledger.checkpoints import Checkpoint, signing_key
from ledger.refusals import Conflict
from ledger.verification import verify
from mugshots import journal, storage
from mugshots.events.photos import Framing
from mugshots.events.records import Mark
from mugshots.models import Booking, Offender, Order, Photo
from mugshots.operations import merges, photos
from mugshots.operations.imports import jobs
from orders.operations import expungement, sealing
from orders.operations.journal import reapply
from retrieval.filters import SearchFilters
from retrieval.queries import searchable
from tests.mugshots.test_exports import exported
from tests.retrieval.test_searches import order
from tests.support.addresses import body
from tests.support.drivers import INCIDENT, PASSWORD, look, picture
from witnesses.operations import cases
from witnesses.queries.faces import faces
from witnesses.queries.redactions import flags_due

pytest_plugins = ["tests.support.importing"]

NAME = "Quixwarble"
ROSTER = f"""Booking,SID,Name,Booked,Charge
{NAME}-1,S1,"{NAME}, Al",2020-01-01,{NAME} fraud
B-2,S1,"{NAME}, Al",2021-01-01,
,S1,"{NAME}, Al",,
B-3,S2,"Other, Bo",2021-01-01,
,S2,"Other, Bo",,
"""
IMAGE = picture(1, comment=NAME)
PHOTOS = {"B-2.jpg": IMAGE, f"{NAME} S1.jpg": IMAGE, "B-3.jpg": picture(2)}


def traces(dept):
    """The tables and files that hold the name. The database server's own files are not read."""
    with connection.cursor() as cursor:
        found = []
        for table in connection.introspection.table_names(cursor):
            cursor.execute(f"SELECT FROM {table} t WHERE t::text ILIKE %s", [f"%{NAME}%"])
            found += [table] * bool(cursor.rowcount)
    own = str(dept.department.id)
    folders = (
        Path(default_storage.location, own),
        Path(settings.HOME, "imports", own),
        journal.home(),
    )
    files = (path for folder in folders for path in folder.rglob("*") if path.is_file())
    return found + [path.name for path in files if NAME.encode() in path.read_bytes()]


def carry_out(api, action, **more):
    terms = {"action": action, "reference": "24-17", "password": PASSWORD}
    return api.post("/api/v1/orders/", terms | more)


def test_rule_18_a_sealed_booking_vanishes_at_once_and_the_persons_others_stay(dept):
    sealed = dept.book(look(3), booking_number="SECRET-1", booked_on=INCIDENT)
    other = dept.book(look(3), offender=sealed.booking.offender_id)
    viewer, api = dept.start_session().view(), dept.api("supervisor")
    assert order(dept) == [sealed.id]
    assert carry_out(api, "seal", booking_number="secret-1").status_code == 201
    assert order(dept) == [other.id]
    assert list(searchable(dept.department)) == [other]
    assert (
        str(faces(dept.department.id, [viewer.on_page[0].photo])[sealed.id].withheld)
        == "Sealed under order 24-17"
    )
    browser = dept.browser("everything")
    for address in (f"/photos/{sealed.id}/", f"/api/v1/photos/{sealed.id}/image/"):
        assert browser.get(address).status_code == 404
    person = f"offender/{other.booking.offender_id}"
    pages = [
        *(
            f"/admin/mugshots/{end}/"
            for end in ("booking", "photo", "coding", f"{person}/change", f"{person}/history")
        ),
        *("/admin/ledger/envelope/", "/api/v1/bookings/", "/api/v1/codings/", "/api/v1/events/"),
    ]
    shown = [body(browser.get(page)) for page in pages]
    shown += [
        exported(dept, name).decode("latin-1")
        for name in ("bookings", "photos", "codings", "events")
    ]
    assert other.booking.booking_number in shown[0]
    for text in shown:
        assert "SECRET-1" not in text
    assert not any(sealed.original_sha256 in text for text in shown[-4:])
    carry_out(api, "unseal", booking_number="SECRET-1")
    assert order(dept) == [sealed.id]
    assert replay.differences() == {}


def test_rule_18_a_person_with_every_booking_sealed_is_hidden_until_booked_again(dept, load):
    load(ROSTER)
    person = Offender.objects.get(person_id="S1")
    sealing.seal(dept.system, subject=person.id, reference="1")
    assert NAME not in body(dept.browser("supervisor").get("/admin/mugshots/offender/?q=quix"))
    assert load(ROSTER.replace("fraud", "theft")) == {"unchanged": 3, "rejected": 2}
    load("Booking,SID\nB-9,S1\n")
    assert [b.booking_number for b in Offender.objects.get(id=person.id).bookings.all()] == ["B-9"]


def test_rule_18_reports_of_rejected_rows_and_photos_leave_out_a_booking_sealed_since(dept, load):
    load(f"Booking,Name\n0412,{NAME}\n")
    load(
        f"Booking,Name\n412,{NAME},x,y,z\n,Other\n9,New\n",
        {f"{NAME}_0412.jpg": b"x", "9.jpg": b"x"},
    )
    api = dept.api("supervisor")
    address = f"/api/v1/imports/{load.run.folder.path.name}/rejected/?of="

    def reports():
        return [body(api.get(address + name)) for name in ("rows", "photos")]

    assert all(NAME in report for report in reports())
    carry_out(api, "seal", booking_number="412")
    rows, files = reports()
    assert (NAME in rows + files, "Other" in rows, "9.jpg" in files) == (False, True, True)


def test_rule_18_a_supervisor_can_disclose_a_sealed_booking_under_an_order(dept):
    photo, api = dept.book(surname=NAME), dept.api("supervisor")
    carry_out(api, "seal", subject=photo.booking_id)
    page = (
        f"/admin/mugshots/order/{carry_out(api, 'disclose', subject=photo.booking_id).data['id']}"
    )
    for role, sees in (("supervisor", True), ("administrator", False)):
        browser = dept.browser(role)
        assert (NAME in body(browser.get(f"{page}/change/"))) == sees
        assert (browser.get(f"{page}/photo/?photo={photo.id}").status_code == 200) == sees
    assert not Photo.objects.exists()


def test_an_order_needs_the_right_the_password_and_a_reference_without_the_name(dept):
    subject, api = dept.book(surname=NAME).booking_id, dept.api("supervisor")
    assert carry_out(dept.api("investigator"), "expunge", subject=subject).status_code == 403
    assert "password" in carry_out(api, "expunge", subject=subject, password="no").data["detail"]
    named = carry_out(api, "expunge", subject=subject, reference=f"State v. {NAME.upper()}")
    assert "name" in named.data["detail"]
    assert (Booking.objects.count(), Order.objects.count()) == (1, 0)


def test_rule_19_an_expunged_name_is_in_no_table_and_no_file_after_replay_and_reimport(dept, load):
    act, api = dept.act("supervisor"), dept.api("supervisor")
    load(ROSTER, PHOTOS)
    load("Booking,nose\nB-2,3\nB-3,3\n", kind="codings")
    photo = Photo.objects.get(booking__booking_number="B-2")
    photos.reframe_photo(act, photo=photo.id, framing=Framing(turns=2))
    jobs.upload(act, kind="roster", file=SimpleUploadedFile(NAME, ROSTER.encode()), photos=None)
    files = [storage.name_of(dept.department.id, f) for f in Photo.objects.get(id=photo.id).files]
    assert (len(order(dept)), len(files)) == (2, 3)
    assert {
        "ledger_payload",
        "table",
        "rejected-rows.csv",
        "rejected-photos.csv",
        photo.original_sha256,
    } < set(traces(dept))

    preview = api.post("/api/v1/orders/preview/", {"person_id": "S1"}).data
    done = carry_out(api, "expunge", person_id="S1").data
    assert done["details"]["destroyed"] == preview["destroyed"]
    assert (preview["destroyed"]["bookings"], preview["destroyed"]["codings"]) == (2, 1)
    assert traces(dept) == []
    assert not any(map(default_storage.exists, files))
    assert len(order(dept)) == 1
    assert verify() > 0
    assert replay.rebuild() == {}
    assert load(ROSTER, PHOTOS) == {
        "unchanged": 1,
        "rejected": 4,
        "photos_unchanged": 1,
        "photos_rejected": 2,
    }
    assert traces(dept) == []
    certificate = api.get(f"/api/v1/orders/{done['id']}/certificate/").data
    assert Checkpoint(**certificate["checkpoint"]).signed_by(signing_key().public_key())


def test_rule_19_the_journal_bars_old_bookings_and_photos_but_not_a_later_arrest(dept, load):
    load(ROSTER, PHOTOS)
    act = dept.system
    act.at = act.at.replace(year=2022, day=1)
    expungement.expunge(act, subject=Offender.objects.get(person_id="S1").id, reference="1")
    text = "Booking,SID,Booked\nb-2,,\nB-0,S1,2019-01-01\nB-9,S1,2023-01-01\n"
    assert load(text, {"B-9.jpg": IMAGE}) == {"created": 1, "rejected": 2, "photos_rejected": 1}
    with pytest.raises(Conflict, match="expunged"):
        dept.book(booking_number="B-2")


def test_rule_19_an_expungement_survives_a_restore_and_a_forged_journal_is_refused(dept, tmp_path):
    person, kept = dept.book(surname=NAME).booking.offender_id, dept.book()
    with transaction.atomic():
        expungement.expunge(dept.system, subject=person, reference="24-17")
        transaction.set_rollback(True)
    copy = Path(shutil.move(journal.home() / f"{dept.department.id}.jsonl", tmp_path))
    text = copy.read_text()
    copy.write_text(text.replace(str(person), str(kept.booking.offender_id)))
    with pytest.raises(Conflict, match="signature at line 1"):
        reapply(dept.system, tmp_path)
    copy.write_text(text)
    assert [reapply(dept.system, tmp_path) for _ in range(2)] == [{"expunged": 1}, {}]
    assert list(Photo.objects.all()) == [kept]
    assert not Offender.objects.filter(surname=NAME).exists()


def test_rule_19_an_open_case_raises_a_hold_and_its_pages_keep_the_place_and_the_order(dept):
    photo, api = dept.book(look(3), surname=NAME), dept.api("supervisor")
    case = dept.log_case(summary=f"A caller named {NAME.lower()}.")
    dept.log_case(summary=f"{NAME}son is someone else.")
    viewer = dept.start_session(dept.add_witness(case)).view().finish(picked=1)
    subject = photo.booking.offender_id
    refused = carry_out(api, "expunge", subject=subject)
    assert (refused.status_code, refused.data["code"]) == (409, "legal_hold")
    assert carry_out(api, "hold", subject=subject, reason="Trial pending").data["kind"] == "held"
    assert Booking.with_sealed.get().sealed
    cases.close_case(dept.act("supervisor"), case=case, reason="Over")
    done = carry_out(api, "expunge", subject=subject).data
    assert [mention["case"] for mention in done["details"]["mentions"]] == [str(case)]
    assert len(flags_due(dept.department.id, case)) == 1
    shown = viewer.session.showings.get()
    assert (shown.place, faces(dept.department.id, [shown.photo])[photo.id].withheld) == (
        1,
        "Expunged under order 24-17",
    )


def test_rule_19_going_ahead_in_spite_of_an_open_case_is_recorded_with_its_reason(dept):
    subject = dept.book(look(3)).booking_id
    dept.start_session().view()
    details = carry_out(dept.api("supervisor"), "expunge", subject=subject, reason="Ordered").data[
        "details"
    ]
    assert (len(details["holds"]), details["reason"], Offender.with_sealed.count()) == (
        1,
        "Ordered",
        0,
    )


def test_rule_19_expungement_follows_merges_and_spares_a_file_that_another_record_uses(dept, load):
    load("Booking,Name\nA1,One\nA2,Alias\nA3,Stranger\n", {"A2.jpg": IMAGE, "A3.jpg": IMAGE})
    one, alias, stranger = Offender.objects.order_by("position")
    merges.merge(dept.system, offender=alias.id, into=one.id)
    expungement.expunge(dept.system, subject=alias.id, reference="1")
    assert list(Offender.with_sealed.all()) == [stranger]
    assert storage.read(dept.department.id, Photo.objects.get().original_sha256) == IMAGE
    expungement.expunge(dept.system, subject=stranger.id, reference="2")
    assert replay.differences() == {}


def test_a_merge_shows_a_person_once_and_undoing_it_returns_even_later_bookings(dept, load):
    one, other = (dept.book(look(3), person_id=id).booking.offender_id for id in "AB")
    api = dept.api("supervisor")
    assert len(order(dept)) == 2
    api.post(f"/api/v1/offenders/{other}/merge/", {"into": one})
    assert len(order(dept)) == 1
    load("Booking,SID\nLater,B\n")
    assert Booking.objects.filter(offender=one).count() == 3
    api.post(f"/api/v1/offenders/{other}/undo-merge/")
    assert (len(order(dept)), Booking.objects.filter(offender=other).count()) == (2, 2)
    assert replay.differences() == {}


def test_rule_20_juveniles_are_out_by_default_and_an_unknown_age_is_in_and_flagged(dept):
    def book(**facts):
        return dept.book(look(3), booked_on=INCIDENT, **facts).id

    young = [book(age=17), book(birth_date=date(2006, 6, 2)), book(birth_year=2006)]
    adults = [
        book(birth_date=date(2006, 6, 1)),
        book(birth_year=2005),
        book(birth_year=2006, age=18),
    ]
    unknown = book()
    assert set(order(dept)) == {*adults, unknown}
    flagged = dept.api("supervisor").get("/api/v1/bookings/?review=age").data["results"]
    assert [(b["id"], b["age_unknown"]) for b in flagged] == [
        (str(Photo.objects.get(id=unknown).booking_id), True)
    ]
    dept.set_policy(include_juveniles=True)
    assert set(order(dept)) == {*young, *adults, unknown}


def test_rule_20_the_flag_on_an_unknown_age_follows_corrections_and_merges(dept):
    booking, api = dept.book().booking, dept.api("supervisor")
    dated = dept.book(birth_year=1980).booking.offender_id
    own, person = f"/api/v1/bookings/{booking.id}/", f"/api/v1/offenders/{booking.offender_id}/"
    for send, address, data, unknown in (
        (api.patch, own, {"age": 30}, False),
        (api.patch, own, {"age": None}, True),
        (api.post, f"{person}merge/", {"into": dated}, False),
        (api.post, f"{person}undo-merge/", {}, True),
        (api.patch, person, {"birth_year": 1990}, False),
    ):
        assert send(address, data).status_code == 200
        assert api.get(own).data["age_unknown"] == unknown


def test_rule_21_an_unknown_value_excludes_no_one_and_recorded_race_is_no_ranking_input(dept):
    unknown = dept.book(look(3))
    dept.book(look(3), sex="F"), dept.book(look(3), height_cm=150)
    dept.book(look(3), birth_year=1950), dept.book(look(3), marks_checked=True)
    filters = SearchFilters(
        sex="M",
        age_from=20,
        age_to=30,
        height_from=175,
        height_to=190,
        marks=[Mark(kind="tattoo", place="neck")],
    )
    assert order(dept, filters=filters) == [unknown.id]
    before = (order(dept), bytes(Photo.objects.get(id=unknown.id).matrix_row.facts))
    address = f"/api/v1/offenders/{unknown.booking.offender_id}/"
    assert dept.api("supervisor").patch(address, {"race": "B"}).data["race"] == "B"
    assert (order(dept), bytes(Photo.objects.get(id=unknown.id).matrix_row.facts)) == before


def test_a_booking_past_the_retention_period_comes_up_for_review_until_it_is_kept(dept):
    old, browser = dept.book(booked_on=date(1999, 1, 1)).booking, dept.browser("supervisor")
    dept.book(booked_on=dept.system.today)

    def due():
        return list(
            browser.get("/admin/mugshots/booking/?review=retention").context["cl"].result_list
        )

    assert due() == []
    dept.set_policy(retention_years=10)
    assert due() == [old]
    browser.post(f"/admin/mugshots/booking/{old.id}/do/retain/", {"years": 1, "reason": "Appeal"})
    assert due() == []


def test_rule_19_a_restore_from_before_a_merge_was_undone_spares_the_other_person(dept):
    act, kept = dept.system, dept.book()
    wrong = dept.book().booking.offender_id
    merges.merge(act, offender=kept.booking.offender_id, into=wrong)
    with transaction.atomic():
        merges.undo_merge(act, offender=kept.booking.offender_id)
        expungement.expunge(act, subject=wrong, reference="1")
        transaction.set_rollback(True)
    assert reapply(act, journal.home()) == {"expunged": 1}
    assert list(Photo.objects.all()) == [kept]
